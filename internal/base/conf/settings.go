package conf

// Predicate pushdown and the other transforms.
var (
	PPD = declare("hive.optimize.ppd", "true", exactBoolean,
		"Push predicates toward the scans. Off, no scan skips anything because of a filter.")
	Transitivity = declare("hive.ppd.recognizetransivity", "true", boolean,
		"Copy a predicate on a join key to the keys that it equals. Also spelt `hive.ppd.recognizetransitivity`.")
	RemoveDuplicateFilters = declare("hive.ppd.remove.duplicatefilters", "true", boolean,
		"Delete a filter whose conjuncts were all placed anew.")
	PPDStorage = declare("hive.optimize.ppd.storage", "true", boolean,
		"Give a scan's predicate to the reader, if `hive.optimize.index.filter` is on too.")
	IndexFilter = declare("hive.optimize.index.filter", "true", boolean,
		"Let the reader skip by statistics, if `hive.optimize.ppd.storage` is on too.")
	PPDWindowing = declare("hive.optimize.ppd.windowing", "true", boolean,
		"Let the CBO sink filters on PARTITION BY keys below a window.")
	LimitPushdownMemory = declare("hive.limit.pushdown.memory.usage", "0.1", number,
		"0 turns top-N off.")
	ConstantPropagation = declare("hive.optimize.constant.propagation", "true", boolean,
		"Fold constants, and put them in place of columns known to equal them.")
	BucketPruning = declare("hive.tez.bucket.pruning", "true", boolean,
		"Read only the buckets that can hold the values of `=` and `IN`.")
	PointLookup = declare("hive.optimize.point.lookup", "true", boolean,
		"Turn ORs of equalities into IN.")
	PointLookupMin = declare("hive.optimize.point.lookup.min", "2", count,
		"The fewest ORed equalities that become an IN.")
	OuterJoinFilters = declare("hive.outerjoin.supports.filters", "true", boolean,
		"False filters the preserved side of an outer join by its ON conditions, which changes the answer.")
	MergeJoins = declare("hive.merge.nway.joins", "false", boolean,
		"Let joins on the same keys share one exchange.")
	DeduplicateExchanges = declare("hive.optimize.reducededuplication", "true", boolean,
		"Drop an exchange whose rows an earlier one has already brought together.")
	RemoveIdentityProjections = declare("hive.optimize.remove.identity.project", "true", boolean,
		"Drop a select operator that changes nothing.")
	RemoveEmptyBranches = declare("hive.optimize.null.scan", "true", boolean,
		"Do not run the parts of a plan that can yield no row.")
	RemoveSubquerySorts = declare("hive.remove.orderby.in.subquery", "true", boolean,
		"Drop a sort whose order nothing can observe.")
	ShareWork = declare("hive.optimize.shared.work", "true", boolean,
		"Let the CBO compute aggregates over the same tables in one pass.")
	FetchConversion = declare("hive.fetch.task.conversion", "more", oneOf("none", "minimal", "more"),
		"Unless `none`, a query that only filters, projects and limits one table is a single fetch stage.")
	RuntimeFilters = declare("minihive.runtime.filters", "true", boolean,
		"A join's build side filters the scans of its probe side. Needs `hive.optimize.ppd`.")
	RulesOff = declare("minihive.optimizer.rules.off", "", commaList,
		"Optimizer rules to leave out, by the names that `minihive compare --rules` prints.")
	ValidatePlans = declare("minihive.plan.validate", "false", boolean,
		"Check the plan after every rule, and name the rule that breaks it. This is for finding bugs in minihive.")
)

// The cost-based optimizer and statistics.
var (
	CBO = declare("hive.cbo.enable", "true", exactBoolean,
		"Choose plans by cost. Off, joins run in the order written, as far as their conditions connect them.")
	BroadcastJoins = declare("hive.auto.convert.join", "true", boolean,
		"Broadcast the build side of a join where that is cheaper.")
	AutoGather = declare("hive.stats.autogather", "true", boolean,
		"Keep row counts and sizes current on every write.")
	ColumnAutoGather = declare("hive.stats.column.autogather", "true", boolean,
		"Keep column statistics current on every write.")
	EstimateStats = declare("hive.stats.estimate", "true", boolean,
		"Guess the column statistics that are missing.")
	DistinctPercent = declare("hive.stats.ndv.estimate.percent", "20", number,
		"The guess for distinct values, in percent of the rows.")
	NullsPercent = declare("hive.stats.num.nulls.estimate.percent", "5", number,
		"The guess for NULLs, in percent of the rows.")
	AnswerFromStats = declare("hive.compute.query.using.stats", "true", exactBoolean,
		"Answer `count`, `min` and `max` from statistics that are exact and current.")
	FetchColumnStats = declare("hive.stats.fetch.column.stats", "true", boolean,
		"Use column statistics in estimates.")
	Sampling = declare("minihive.stats.sampling", "true", boolean,
		"Run filters and joins on samples of the rows, for better estimates. Needs `hive.stats.fetch.column.stats`.")
	RowCountScope = declare("hive.query.reexecution.stats.persist.scope", "query", oneOf("query", "hiveserver", "metastore"),
		"With `metastore`, the actual rows of operators are kept in the warehouse, and serve as the estimates of later runs.")
)

// KeepsRowCounts reports whether runs store their actual rows, and plans use them.
func (s Settings) KeepsRowCounts() bool { return RowCountScope.Get(s) == "metastore" }

// The language.
var (
	NullsLast = declare("hive.default.nulls.last", "true", exactBoolean,
		"NULL sorts as the largest value; false, as the smallest.")
	GroupByPosition = declare("hive.groupby.position.alias", "false", boolean,
		"A number in GROUP BY is the position of a selected column; false, it is a constant.")
	OrderByPosition = declare("hive.orderby.position.alias", "true", boolean,
		"The same for ORDER BY and SORT BY.")
	BothPositions = declare("hive.groupby.orderby.position.alias", "false", boolean,
		"Turns both of those on.")
	QuotedIdentifiers = declare("hive.support.quoted.identifiers", "column", oneOf("column", "none", "standard"),
		"With `none`, a selected name in backticks is a regular expression over the column names.")
	SubstituteVariables = declare("hive.variable.substitute", "true", boolean,
		"Replace `${…}` in statements.")
	AddedFiles = declare("hive.added.files.path", "", commaList,
		"The files from ADD FILE, separated by commas.")
	TimeZone = declare("hive.local.time.zone", "LOCAL", text,
		"The zone of the clock and of conversions to and from Unix time.")
)

// Tables and writes.
var (
	DynamicPartitions = declare("hive.exec.dynamic.partition", "true", boolean,
		"Allow inserts that take partition values from the rows.")
	DynamicPartitionMode = declare("hive.exec.dynamic.partition.mode", "nonstrict", strictness,
		"`strict` wants at least one static partition key in an insert. Any other value is `nonstrict`.")
	MaxDynamicPartitions = declare("hive.exec.max.dynamic.partitions", "1000", count,
		"The most partitions that one insert may write.")
	DefaultFormat = declare("hive.default.fileformat", "TextFile", text,
		"The format of a table that names none.")
	DropIgnoresMissing = declare("hive.exec.drop.ignorenonexistent", "true", boolean,
		"Dropping a table, view or partition that does not exist is no error.")
	CompressOutput = declare("hive.exec.compress.output", "false", boolean,
		"Compress the text, Avro, SequenceFile and RCFile files that are written.")
	StrictText = declare("minihive.text.strict", "true", boolean,
		"Refuse to write to a text table a value that would not read back, such as one with a line break. Off, it is only a warning.")
	LockTimeout = declare("minihive.lock.timeout", "600", number,
		"How many seconds a statement waits for a table that another one is using.")
	SubstituteFormat = declare("minihive.format.substitute", "false", boolean,
		"Store new managed tables as Parquet when they are declared as ORC, or in a format that minihive lacks.")
	LocationMap = declare("minihive.location.map", "", text,
		"Prefixes to rewrite in every path, such as `hdfs://nn/warehouse=./data,s3a://bucket=./bucket`.")
	MetastoreURIs = declare("hive.metastore.uris", "", text,
		"`thrift://host:port` of a Hive Metastore to use as the catalog.")
)

// Execution and output.
var (
	Engine = declare("hive.execution.engine", "local", oneOf("local", "mr", "tez", "spark"),
		"`mr` and `tez` run locally too; `spark` runs on Spark once `minihive.spark.url` is set.")
	SparkURL = declare("minihive.spark.url", "", text,
		"`host:port` of a Spark Thrift Server.")
	Threads = declare("minihive.threads", "all", threads,
		"How many cores a statement uses.")
	MemoryLimit = declare("minihive.memory.limit", "70%", memorySize,
		"A size such as `256MB`, or a share of the machine or container. Operators spill to disk past it.")
	SpillDir = declare("minihive.spill.dir", "", text,
		"Where spill files go; by default the system's temporary folder.")
	BatchRows = declare("minihive.batch.rows", "2048", between(1, 1<<16),
		"How many rows pass between operators at a time.")
	PrintHeader = declare("hive.cli.print.header", "false", boolean,
		"Print column names in the `hive` format.")
	IgnoreErrors = declare("hive.cli.errors.ignore", "false", boolean,
		"Go on with a script after a statement fails.")
)
