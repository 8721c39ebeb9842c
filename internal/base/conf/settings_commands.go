package conf

// Standing in for a cluster's commands.
var (
	Root = declare("minihive.root", "", text,
		"A folder under which every absolute path and URI that a script names lies. `--root` sets it.")
	SiteMetastoreURIs = declare("minihive.metastore.site.uris", "", text,
		"The metastore that `hive-site.xml` names. It serves unless `hive.metastore.uris` is set, and is only read until "+
			"`minihive.remote.writes` is.")
	GuardCSV = declare("minihive.csv.guard", "true", boolean,
		"Put a `'` before text that a spreadsheet would run, in the `csv` output format.")
)

// Java functions.
var (
	JavaClasspath = declare("minihive.java.classpath", "$HIVE_HOME/lib/*", text,
		"Hive's jars, for Java functions. Hadoop's are added from `$HADOOP_HOME`.")
	AuxiliaryJars = declare("hive.aux.jars.path", "", commaList,
		"Jars in which every Java function's class is looked for, separated by commas.")
	AddedJars = declare("hive.added.jars.path", "", commaList,
		"The jars from ADD JAR, separated by commas.")
)

// Metastore is the address of the metastore that is the catalog. It is empty if the warehouse's own catalog serves.
func (s Settings) Metastore() string {
	if MetastoreURIs.IsSet(s) {
		return MetastoreURIs.Get(s)
	}
	return SiteMetastoreURIs.Get(s)
}

// MetastoreIsReadOnly reports whether the catalog is a metastore that the user has neither named nor opened for writing.
func (s Settings) MetastoreIsReadOnly() bool {
	return s.Metastore() != "" && !MetastoreURIs.IsSet(s) && !RemoteWrites.Get(s)
}
