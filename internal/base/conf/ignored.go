package conf

// Ignored is a key of Hive or Hadoop that can change an answer or refuse a statement there, and has no effect here.
type Ignored struct {
	Key     string
	Default string // Hive 4's
	Instead string // what minihive does, whatever the value
}

// IgnoredKeys lists the keys that draw a warning when they are set to anything but their default.
func IgnoredKeys() []Ignored { return ignored[:] }

// Keys that only tune a cluster are not listed. To honour a key, declare it and delete its row.
var ignored = [...]Ignored{
	// Queries and functions.
	{"hive.autogen.columnalias.prefix.includefuncname", "false", "a column without an alias is named by its position alone"},
	{"hive.optimize.bi.enabled", "false", "no aggregate or window is replaced by an approximate one"},
	{"hive.optimize.metadataonly", "false", "a partition without rows adds nothing to an answer"},
	{"hive.query.results.cache.nontransactional.tables.enabled", "false", "every query reads the files as they are"},
	{"hive.sample.seednumber", "0", "TABLESAMPLE by PERCENT always picks the same rows"},
	{"hive.test.mode", "false", "whole tables are read, and written under their own names"},
	{"hive.variable.substitute.depth", "40", "variables can nest 40 deep"},
	{"hive.vectorized.adaptor.suppress.evaluate.exceptions", "false", "an error in a function fails the statement"},

	// Limits and permissions.
	{"hive.enforce.bucketmapjoin", "false", "no join is refused for its buckets"},
	{"hive.enforce.sortmergebucketmapjoin", "false", "no join is refused for its buckets"},
	{"hive.exec.driver.run.hooks", "", "no hook runs"},
	{"hive.exec.pre.hooks", "", "no hook runs"},
	{"hive.query.lifetime.hooks", "", "no hook runs"},
	{"hive.query.max.length", "10Mb", "a statement can have 16 MB"},
	{"hive.query.timeout.seconds", "0s", "a statement runs until it ends or is interrupted"},
	{"hive.security.authorization.enabled", "false", "no privilege is checked, and no row or column is masked"},
	{"hive.semantic.analyzer.hook", "", "no hook runs"},
	{"hive.stats.reliable", "false", "a write succeeds even if its statistics cannot be saved"},
	{"hive.strict.checks.large.query", "false", "the newer hive.strict.checks keys decide what is refused"},

	// TRANSFORM.
	{"hive.exec.script.allow.partial.consumption", "false", "a script that succeeds may leave some of its input unread"},
	{"hive.exec.script.wrapper", "", "a script runs as it is written"},
	{"hive.script.recordreader", "org.apache.hadoop.hive.ql.exec.TextRecordReader", "a script writes lines of text"},
	{"hive.script.recordwriter", "org.apache.hadoop.hive.ql.exec.TextRecordWriter", "a script reads lines of text"},
	{"hive.script.serde", "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", "a script reads and writes delimited text"},
	{"hive.transform.escape.input", "false", "tabs and line breaks reach a script as they are"},

	// Creating and changing tables.
	{"hive.concatenate.external.table", "false", "CONCATENATE takes external tables too"},
	{"hive.create.as.acid", "false", "a new table is a plain one"},
	{"hive.create.as.external.legacy", "false", "a table is external only if it says EXTERNAL"},
	{"hive.create.as.insert.only", "false", "a new table is a plain one"},
	{"hive.default.storage.handler.class", "", "a table has a storage handler only if it says STORED BY"},
	{"hive.external.table.purge.default", "false", "dropping an external table keeps its files"},
	{"hive.metastore.disallow.incompatible.col.type.changes", "true", "a column can be changed to any type"},
	{"hive.metastore.warehouse.dir", "/user/hive/warehouse", "managed tables lie in the folder that --warehouse names"},
	{"hive.metastore.warehouse.external.dir", "", "an external table without a LOCATION lies in the warehouse"},
	{"hive.strict.managed.tables", "false", "a managed table need not be transactional"},
	{"metastore.catalog.default", "hive", "the metastore's default catalog is used"},

	// Writes and partitions.
	{"hive.constraint.notnull.enforce", "true", "NOT NULL is enforced"},
	{"hive.error.on.empty.partition", "false", "an insert with dynamic partitions may write no rows"},
	{"hive.exec.dynamic.partition.type.conversion", "true", "a partition value is cast to the type of its key"},
	{"hive.fileformat.check", "true", "LOAD DATA refuses a file that is not Parquet for a Parquet table"},
	{"hive.merge.cardinality.check", "true", "MERGE fails if two rows of its source match one of its table"},
	{"hive.metastore.partition.inherit.table.properties", "", "a new partition takes no properties from its table"},
	{"hive.metastore.partition.name.whitelist.pattern", "", "no partition value is refused for its characters"},
	{"hive.msck.path.validation", "throw", "MSCK skips a folder that names no partition, with a warning"},
	{"hive.output.file.extension", "", "the name of a file ends as its format and codec require"},
	{"hive.typecheck.on.insert", "true", "a partition value is cast to the type of its key"},

	// Reading files.
	{"hive.exec.schema.evolution", "true", "a file's columns are converted to the table's types"},
	{"hive.file.max.footer", "100", "a footer can have any number of lines"},
	{"hive.io.exception.handlers", "", "a damaged file fails the statement"},
	{"io.skip.checksum.errors", "false", "a damaged file fails the statement"},
	{"mapred.max.map.failures.percent", "0", "any failure fails the statement"},
	{"mapred.max.reduce.failures.percent", "0", "any failure fails the statement"},
	{"mapreduce.input.linerecordreader.line.maxlength", "2147483647", "no line is skipped for its length"},
	{"mapreduce.input.pathFilter.class", "", "no class chooses the files to read"},
	{"mapreduce.map.failures.maxpercent", "0", "any failure fails the statement"},
	{"mapreduce.map.skip.maxrecords", "0", "any failure fails the statement"},
	{"mapreduce.reduce.failures.maxpercent", "0", "any failure fails the statement"},

	// Parquet.
	{"parquet.crypto.factory.class", "", "files are not encrypted"},
	{"parquet.encryption.column.keys", "", "files are not encrypted"},
	{"parquet.encryption.footer.key", "", "files are not encrypted"},
	{"parquet.encryption.uniform.key", "", "files are not encrypted"},

	// ORC, Avro and RCFile.
	{"hive.avro.proleptic.gregorian", "false", "Avro files are written in the Gregorian calendar, and say so"},
	{"hive.avro.timestamp.legacy.conversion.enabled", "true", "the timestamps of Avro files are shifted by the full history of a zone"},
	{"hive.avro.timestamp.write.legacy.conversion.enabled", "false", "the timestamps of Avro files are written as they are"},
	{"hive.io.rcfile.tolerate.corruptions", "false", "a damaged file fails the statement"},
	{"orc.skip.corrupt.data", "false", "a damaged file fails the statement"},
	{"orc.tolerate.missing.schema", "true", "columns that an ORC file calls _col0, _col1 and so on are matched by position"},
	{"orc.write.format", "0.12", "ORC files are written as version 0.12"},

	// Output.
	{"hive.cli.print.escape.crlf", "false", "the hive format prints line breaks as they are"},
	{"hive.ddl.output.format", "text", "SHOW and DESCRIBE give rows, which --format json prints as JSON"},
	{"hive.decode.partition.name", "false", "SHOW PARTITIONS prints names with their escapes"},
	{"hive.describe.partitionedtable.ignore.stats", "false", "it does not change what DESCRIBE prints"},
	{"hive.display.partition.cols.separately", "true", "DESCRIBE lists the partition keys in a section of their own"},
	{"hive.fetch.output.serde", "org.apache.hadoop.hive.serde2.DelimitedJSONSerDe", "--format decides how rows are printed"},
	{"hive.query.result.fileformat", "SequenceFile", "a line break in a value does not split its row"},
}
