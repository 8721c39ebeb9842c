package conf

// New tables and partitions.
var (
	DefaultPartitionName = declare("hive.exec.default.partition.name", "__HIVE_DEFAULT_PARTITION__", text,
		"The value in the name of a new partition whose key is NULL or empty. Any but the default is an ordinary value of a text key.")
	DefaultTableProperties = declare("hive.table.parameters.default", "", commaList,
		"Properties for every new table, as `key=value` with commas between them.")
	DefaultManagedFormat = declare("hive.default.fileformat.managed", "none", text,
		"The format of a managed table that names none, in place of `hive.default.fileformat`.")
	DefaultSerDe = declare("hive.default.serde", "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", text,
		"The SerDe of a text table that names none.")
	LikeProperties = declare("hive.ddl.createtablelike.properties.whitelist", "", commaList,
		"The properties that `CREATE TABLE LIKE` copies.")
)
