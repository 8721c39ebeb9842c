package ast

// Queries. Only the outermost Query of a statement has a real destination or several Inserts.
const (
	// Query: From? Insert+ {CTE}; several Inserts are a multi-insert
	Query Kind = "TOK_QUERY"
	// UnionAll: query query {CTE}; under ORDER BY, LIMIT or INSERT it is wrapped as SELECT * FROM (…) _u1
	UnionAll          Kind = "TOK_UNIONALL"
	UnionDistinct     Kind = "TOK_UNIONDISTINCT"     // as UnionAll
	IntersectAll      Kind = "TOK_INTERSECTALL"      // as UnionAll
	IntersectDistinct Kind = "TOK_INTERSECTDISTINCT" // as UnionAll
	ExceptAll         Kind = "TOK_EXCEPTALL"         // as UnionAll
	ExceptDistinct    Kind = "TOK_EXCEPTDISTINCT"    // as UnionAll
	CTE               Kind = "TOK_CTE"               // Subquery+, in the order written
	// From: source, which is a TabRef, Subquery, Values, join or lateral view
	From Kind = "TOK_FROM"
	// Insert: (Destination|InsertInto) (Select|SelectDistinct) {clauses, from Where to Limit}; see LateralView too
	Insert Kind = "TOK_INSERT"
	// Destination: (Tab|Dir) {IfNotExists}: INSERT OVERWRITE, or the rows of a plain query
	Destination Kind = "TOK_DESTINATION"
	InsertInto  Kind = "TOK_INSERT_INTO" // Tab {TabColName}
	Tab         Kind = "TOK_TAB"         // TabName PartSpec?
	// Dir: TmpFile for a plain query, else string {Local RowFormat Serde FileFormat}
	Dir            Kind = "TOK_DIR"
	TmpFile        Kind = "TOK_TMP_FILE" // the client, as a destination
	Select         Kind = "TOK_SELECT"   // SelExpr+; hints are dropped
	SelectDistinct Kind = "TOK_SELECTDI" // SelExpr+
	// SelExpr: (expr|AllColRef|Transform) name*; several names are those of a table function's columns
	SelExpr   Kind = "TOK_SELEXPR"
	AllColRef Kind = "TOK_ALLCOLREF" // TabName?: * or t.*; also as a function's argument
	// Transform: ExprList Serde string Serde (TabColName|TabColList)?; each Serde is empty or holds (RowFormat|Serde)
	Transform     Kind = "TOK_TRANSFORM"
	ExprList      Kind = "TOK_EXPLIST"        // expr*
	Where         Kind = "TOK_WHERE"          // expr
	GroupBy       Kind = "TOK_GROUPBY"        // expr*
	RollupGroupBy Kind = "TOK_ROLLUP_GROUPBY" // expr+: ROLLUP(…) or WITH ROLLUP
	CubeGroupBy   Kind = "TOK_CUBE_GROUPBY"   // expr+: CUBE(…) or WITH CUBE
	// GroupingSets: expr* GroupingSet+; the exprs are the keys, absent in GROUP BY GROUPING SETS (…)
	GroupingSets Kind = "TOK_GROUPING_SETS"
	GroupingSet  Kind = "TOK_GROUPING_SETS_EXPRESSION" // expr*
	Having       Kind = "TOK_HAVING"                   // expr
	Windows      Kind = "WINDOW"                       // WindowDef+
	WindowDef    Kind = "TOK_WINDOWDEF"                // name WindowSpec
	Qualify      Kind = "TOK_QUALIFY"                  // expr
	OrderBy      Kind = "TOK_ORDERBY"                  // (Asc|Desc)+
	ClusterBy    Kind = "TOK_CLUSTERBY"                // expr+
	DistributeBy Kind = "TOK_DISTRIBUTEBY"             // expr+; also a window's PARTITION BY
	SortBy       Kind = "TOK_SORTBY"                   // (Asc|Desc)+
	// Limit: count, or offset count; each is an int or a Parameter
	Limit Kind = "TOK_LIMIT"
	// Asc: expr {NullsFirst NullsLast}; with neither, the default order of NULLs applies
	Asc        Kind = "TOK_TABSORTCOLNAMEASC"
	Desc       Kind = "TOK_TABSORTCOLNAMEDESC" // as Asc
	NullsFirst Kind = "TOK_NULLS_FIRST"
	NullsLast  Kind = "TOK_NULLS_LAST"
)

// Statements that change rows.
const (
	Update     Kind = "TOK_UPDATE_TABLE"       // TabRef SetColumns {Where}
	Delete     Kind = "TOK_DELETE_FROM"        // TabRef {Where}
	Merge      Kind = "TOK_MERGE"              // TabRef (TabRef|Subquery) expr (Matched|NotMatched)+
	Matched    Kind = "TOK_MATCHED"            // {Where SetColumns}; it deletes unless it has the latter
	NotMatched Kind = "TOK_NOT_MATCHED"        // {Where TabColName} ExprList
	SetColumns Kind = "TOK_SET_COLUMNS_CLAUSE" // Assignment+
	Assignment Kind = "TOK_ASSIGNMENT"         // name? name (expr|Default); the first name is the table's
)

// Sources of rows.
const (
	// TabRef: TabName {Identifier BucketSample SplitSample Properties AsOfVersion AsOfTime}; the Identifier is the alias
	TabRef Kind = "TOK_TABREF"
	// TabName: name, or database name; parquet.`path` is two names too
	TabName  Kind = "TOK_TABNAME"
	Subquery Kind = "TOK_SUBQUERY" // query name TabColName?; a missing alias is made up
	// Values: ExprList+, one a row; always as SELECT * FROM Values, with columns col1, col2, …
	Values         Kind = "TOK_VALUES"
	BucketSample   Kind = "TOK_TABLEBUCKETSAMPLE" // int int expr*: BUCKET x OUT OF y ON …
	SplitSample    Kind = "TOK_TABLESPLITSAMPLE"  // number; Text is "percent", "rows" or "bytes"
	AsOfVersion    Kind = "TOK_AS_OF_VERSION"     // expr
	AsOfTime       Kind = "TOK_AS_OF_TIME"        // expr
	Join           Kind = "TOK_JOIN"              // source source (expr|Using)?; also a comma
	CrossJoin      Kind = "TOK_CROSSJOIN"         // as Join
	LeftOuterJoin  Kind = "TOK_LEFTOUTERJOIN"     // as Join
	RightOuterJoin Kind = "TOK_RIGHTOUTERJOIN"    // as Join
	FullOuterJoin  Kind = "TOK_FULLOUTERJOIN"     // as Join
	LeftSemiJoin   Kind = "TOK_LEFTSEMIJOIN"      // as Join
	LeftAntiJoin   Kind = "TOK_LEFTANTISEMIJOIN"  // as Join
	Using          Kind = "TOK_USING"             // name+
	// LateralView: (Select (SelExpr Function name* TabAlias)) source; no source inside the Insert of a multi-insert
	LateralView      Kind = "TOK_LATERAL_VIEW"
	LateralViewOuter Kind = "TOK_LATERAL_VIEW_OUTER" // as LateralView
	TabAlias         Kind = "TOK_TABALIAS"           // name
	TabColName       Kind = "TOK_TABCOLNAME"         // name+
	PartSpec         Kind = "TOK_PARTSPEC"           // PartVal+
	// PartVal: name expr?; Text is the comparison, which is "=" outside DROP and SHOW PARTITIONS
	PartVal Kind = "TOK_PARTVAL"
)
