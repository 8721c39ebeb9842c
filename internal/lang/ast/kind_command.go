package ast

// Statements other than queries and inserts.
const (
	Explain Kind = "TOK_EXPLAIN" // statement ExplainOption*
	// ExplainOption: Text is the word in lower case: ast, logical, cbo, cost, analyze, formatted, html, extended, …
	ExplainOption  Kind = "<ExplainOption>"
	CreateDatabase Kind = "TOK_CREATEDATABASE" // name {IfNotExists Comment Location Properties}
	DropDatabase   Kind = "TOK_DROPDATABASE"   // name {IfExists Cascade}
	AlterDatabase  Kind = "TOK_ALTERDATABASE"  // name (Properties|Location|Owner)
	Use            Kind = "TOK_SWITCHDATABASE" // name
	// CreateTable: TabName {IfNotExists External Temporary Transactional, and the parts of a table below}
	CreateTable   Kind = "TOK_CREATETABLE"
	DropTable     Kind = "TOK_DROPTABLE"     // TabName {IfExists Purge}
	TruncateTable Kind = "TOK_TRUNCATETABLE" // TabName {PartSpec Force}
	// CreateView: TabName As {OrReplace IfNotExists TabColList Comment Properties}; its TabCols have no type
	CreateView Kind = "TOK_CREATEVIEW"
	DropView   Kind = "TOK_DROPVIEW"   // TabName {IfExists}
	AlterTable Kind = "TOK_ALTERTABLE" // TabName change {PartSpec}
	AlterView  Kind = "TOK_ALTERVIEW"  // TabName (Rename|SetProperties|UnsetProperties|As)
	// Msck: TabName {Repair PartSpec}; Text is "add", "drop" or "sync"; also ALTER TABLE … RECOVER PARTITIONS
	Msck    Kind = "TOK_MSCK"
	Load    Kind = "TOK_LOAD"    // string Tab {Local Overwrite}
	Analyze Kind = "TOK_ANALYZE" // Tab {ForColumns NoScan CacheMetadata}
	// CreateMacro: name TabColList expr {OrReplace Temporary}; a parameter without a type is a name in the list
	CreateMacro Kind = "TOK_CREATEMACRO"
	DropMacro   Kind = "TOK_DROPMACRO"    // name {IfExists Temporary}
	Resource    Kind = "TOK_RESOURCE_URI" // string; Text is jar, file or archive
	// CreateFunction: name string Resource* {Temporary}; the string is the Java class; the name may be database.function
	CreateFunction     Kind = "TOK_CREATEFUNCTION"
	DropFunction       Kind = "TOK_DROPFUNCTION"        // name {IfExists Temporary}
	ShowDatabases      Kind = "TOK_SHOWDATABASES"       // {Pattern}
	ShowTables         Kind = "TOK_SHOWTABLES"          // {Identifier Pattern}; the Identifier is the database
	ShowViews          Kind = "TOK_SHOWVIEWS"           // as ShowTables
	ShowColumns        Kind = "TOK_SHOWCOLUMNS"         // TabName {Pattern}
	ShowPartitions     Kind = "TOK_SHOWPARTITIONS"      // TabName {PartSpec Where OrderBy Limit}
	ShowCreateTable    Kind = "TOK_SHOW_CREATETABLE"    // TabName
	ShowCreateDatabase Kind = "TOK_SHOW_CREATEDATABASE" // name
	ShowProperties     Kind = "TOK_SHOW_TBLPROPERTIES"  // TabName string?
	ShowFunctions      Kind = "TOK_SHOWFUNCTIONS"       // {Pattern}
	// DescribeTable: TabName {PartSpec TabColName Extended Formatted}; TabColName is a column, then fields within it
	DescribeTable    Kind = "TOK_DESCTABLE"
	DescribeDatabase Kind = "TOK_DESCDATABASE" // name {Extended}
	DescribeFunction Kind = "TOK_DESCFUNCTION" // name {Extended}; the name may be an operator
	// NeedsACID: Text names the statement: COMMIT, SHOW LOCKS, …
	NeedsACID Kind = "TOK_NEEDS_ACID"
	// Unsupported: Text names the statement: GRANT, CREATE INDEX, EXPORT, CREATE MATERIALIZED VIEW, …
	Unsupported Kind = "TOK_UNSUPPORTED"
)

// The parts of a table. Constraints and SKEWED BY are parsed and dropped.
const (
	TabColList    Kind = "TOK_TABCOLLIST" // TabCol*
	TabCol        Kind = "TOK_TABCOL"     // name type {Comment NotNull DefaultValue}
	NotNull       Kind = "TOK_NOT_NULL"
	DefaultValue  Kind = "TOK_COLUMN_DEFAULT" // expr
	Comment       Kind = "TOK_COMMENT"        // Text is the comment
	PartitionedBy Kind = "TOK_TABLEPARTCOLS"  // TabCol+, or in CREATE TABLE AS possibly name+
	// Buckets: TabColName int OrderBy?; each Asc or Desc holds a name
	Buckets Kind = "TOK_ALTERTABLE_BUCKETS"
	// RowFormat: {FieldsTerminated EscapedBy ItemsTerminated KeysTerminated LinesTerminated NullDefined}
	RowFormat        Kind = "TOK_TABLEROWFORMAT"
	FieldsTerminated Kind = "TOK_TABLEROWFORMATFIELD"     // Text is the string
	EscapedBy        Kind = "TOK_TABLEROWFORMATESCAPE"    // Text is the string
	ItemsTerminated  Kind = "TOK_TABLEROWFORMATCOLLITEMS" // Text is the string
	KeysTerminated   Kind = "TOK_TABLEROWFORMATMAPKEYS"   // Text is the string
	LinesTerminated  Kind = "TOK_TABLEROWFORMATLINES"     // Text is the string
	NullDefined      Kind = "TOK_TABLEROWFORMATNULL"      // Text is the string
	Serde            Kind = "TOK_SERDE"                   // {Properties}; Text is the class
	// FileFormat: Text is the word after STORED AS in lower case, or "" with children string string: the two classes
	FileFormat     Kind = "TOK_FILEFORMAT_GENERIC"
	StorageHandler Kind = "TOK_STORAGEHANDLER"  // {Properties}; Text is what follows STORED BY
	Location       Kind = "TOK_TABLELOCATION"   // Text is the path
	Properties     Kind = "TOK_TABLEPROPERTIES" // Property*
	Property       Kind = "TOK_TABLEPROPERTY"   // string string?; only UNSET has keys without values
	LikeTable      Kind = "TOK_LIKETABLE"       // TabName
	LikeFile       Kind = "TOK_LIKEFILE"        // name string: the format and the path
	As             Kind = "TOK_AS"              // query
)

// The changes of ALTER TABLE.
const (
	Rename             Kind = "TOK_ALTERTABLE_RENAME"            // TabName
	RenamePartition    Kind = "TOK_ALTERTABLE_RENAMEPART"        // PartSpec
	ExchangePartition  Kind = "TOK_ALTERTABLE_EXCHANGEPARTITION" // PartSpec TabName
	AddColumns         Kind = "TOK_ALTERTABLE_ADDCOLS"           // TabColList {Cascade}
	ReplaceColumns     Kind = "TOK_ALTERTABLE_REPLACECOLS"       // TabColList {Cascade}
	ChangeColumn       Kind = "TOK_ALTERTABLE_RENAMECOL"         // name TabCol {First After Cascade}
	First              Kind = "TOK_FIRST"
	After              Kind = "TOK_AFTER"                      // name
	SetProperties      Kind = "TOK_ALTERTABLE_PROPERTIES"      // Properties
	UnsetProperties    Kind = "TOK_ALTERTABLE_DROPPROPERTIES"  // Properties {IfExists}
	SetSerde           Kind = "TOK_ALTERTABLE_SERIALIZER"      // Serde
	SetSerdeProperties Kind = "TOK_ALTERTABLE_SERDEPROPERTIES" // Properties
	SetFileFormat      Kind = "TOK_ALTERTABLE_FILEFORMAT"      // FileFormat
	SetLocation        Kind = "TOK_ALTERTABLE_LOCATION"        // Location
	SetBuckets         Kind = "TOK_ALTERTABLE_CLUSTER_SORT"    // Buckets?; none for NOT CLUSTERED
	AddPartitions      Kind = "TOK_ALTERTABLE_ADDPARTS"        // Partition+ {IfNotExists}
	Partition          Kind = "TOK_PARTITION"                  // PartSpec {Location}
	DropPartitions     Kind = "TOK_ALTERTABLE_DROPPARTS"       // PartSpec+ {IfExists Purge}
	Concatenate        Kind = "TOK_ALTERTABLE_MERGEFILES"
	// UpdateStatistics: Properties {Identifier}; the Identifier is the column
	UpdateStatistics Kind = "TOK_ALTERTABLE_UPDATESTATS"
	// NoChange: what has no effect here: TOUCH, constraints, skew, NOT SORTED, SET OWNER
	NoChange Kind = "TOK_ALTERTABLE_NOCHANGE"
)

// Small options.
const (
	IfExists      Kind = "TOK_IFEXISTS"
	IfNotExists   Kind = "TOK_IFNOTEXISTS"
	OrReplace     Kind = "TOK_ORREPLACE"
	External      Kind = "external"
	Temporary     Kind = "temporary"
	Transactional Kind = "transactional"
	Cascade       Kind = "TOK_CASCADE"
	Purge         Kind = "purge"
	Force         Kind = "TOK_FORCE"
	Repair        Kind = "repair"
	Local         Kind = "local"
	Overwrite     Kind = "overwrite"
	Extended      Kind = "extended"
	Formatted     Kind = "formatted"
	Owner         Kind = "TOK_OWNER"   // Text is the user or role
	Pattern       Kind = "TOK_PATTERN" // Text is the pattern after LIKE
	ForColumns    Kind = "TOK_COLUMNS" // name*; none means all
	NoScan        Kind = "noscan"
	CacheMetadata Kind = "TOK_CACHE_METADATA"
)
