package ast

// Expressions. Parentheses leave no node, and (a, b) is a call of struct.
//
//	x IS NULL                          Function isnull x; also isnotnull, istrue, isnottrue, isfalse, isnotfalse
//	x IN (a, b)                        Function in x a b
//	x BETWEEN a AND b                  Function between x a b
//	CASE WHEN c THEN a ELSE b END      Function when c a b
//	CASE x WHEN v THEN a ELSE b END    Function case x v a b
//	x NOT IN, BETWEEN, LIKE, RLIKE     Not over the plain form; NOT EXISTS too
//	x LIKE ANY (a, b)                  Or over like; LIKE ALL gives And
//	x LIKE p ESCAPE e                  Function like x p e
//	x IS NOT DISTINCT FROM y           Operator <=>; IS DISTINCT FROM gives Not over it
//	x || y                             Function concat x y
//	extract(YEAR FROM x)               Function year x; week gives weekofyear, dow gives dayofweek
//	floor(x TO DAY)                    Function floor_day x
//	substring(x FROM a FOR b)          Function substring x a b
//	trim(LEADING c FROM x)             Function ltrim x c; also rtrim and trim
//	CURRENT_DATE                       Function current_date; also current_timestamp and current_user
//	GROUPING__ID                       TableOrCol, as any column
const (
	// Identifier: Text is the name without backticks, in the letter case written
	Identifier Kind = "<Identifier>"
	TableOrCol Kind = "TOK_TABLE_OR_COL" // name; a regex column list is one too
	Dot        Kind = "."                // expr name
	Index      Kind = "["                // expr expr
	And        Kind = "and"              // expr expr+; printed in nested pairs
	Or         Kind = "or"               // expr expr+; printed in nested pairs
	Not        Kind = "not"              // expr
	// Operator: expr expr, or expr for - + ~; Text is one of = <> < <= > >= <=> + - * / % div & | ^ ~ like rlike
	Operator Kind = "<Operator>"
	// Function: name expr* {WithinGroup IgnoreNulls WindowSpec}; see [Node.Arguments]
	Function         Kind = "TOK_FUNCTION"
	FunctionDistinct Kind = "TOK_FUNCTIONDI"   // as Function
	FunctionStar     Kind = "TOK_FUNCTIONSTAR" // name {WindowSpec}: count(*)
	// Cast: type expr string?; the string is the pattern of CAST(… FORMAT …)
	Cast        Kind = "TOK_CAST"
	WithinGroup Kind = "TOK_WITHIN_GROUP" // OrderBy
	IgnoreNulls Kind = "TOK_IGNORE_NULLS"
	// WindowSpec: {Identifier DistributeBy OrderBy WindowRows WindowRange}; the Identifier names a WindowDef
	WindowSpec Kind = "TOK_WINDOWSPEC"
	// WindowRows: bound bound: ROWS; an end that is not written is Current
	WindowRows  Kind = "TOK_WINDOWRANGE"
	WindowRange Kind = "TOK_WINDOWVALUES"    // bound bound: RANGE
	Preceding   Kind = "preceding"           // expr?; none means UNBOUNDED
	Following   Kind = "following"           // as Preceding
	Current     Kind = "current"             // CURRENT ROW
	Exists      Kind = "TOK_SUBQUERY_EXISTS" // query
	InSubquery  Kind = "TOK_SUBQUERY_IN"     // query expr
	// AnySubquery: query expr; Text is the comparison in: expr < ANY (query)
	AnySubquery    Kind = "TOK_SUBQUERY_SOME"
	AllSubquery    Kind = "TOK_SUBQUERY_ALL"  // as AnySubquery
	ScalarSubquery Kind = "TOK_SUBQUERY_EXPR" // query
	Default        Kind = "TOK_DEFAULT_VALUE" // DEFAULT, in a row of Values
)

// Literals. A number's Text has no suffix, and a minus sign before it is an Operator.
const (
	Null           Kind = "TOK_NULL"
	BooleanLiteral Kind = "<BooleanLiteral>" // Text is "true" or "false"
	// IntLiteral: 1: digits, which may be too many for an INT or a BIGINT
	IntLiteral      Kind = "<IntLiteral>"
	TinyIntLiteral  Kind = "<TinyIntLiteral>"  // 1Y
	SmallIntLiteral Kind = "<SmallIntLiteral>" // 1S
	BigIntLiteral   Kind = "<BigIntLiteral>"   // 1L
	// NumberLiteral: 1.5: a decimal, or a double if it has too many digits
	NumberLiteral  Kind = "<NumberLiteral>"
	DecimalLiteral Kind = "<DecimalLiteral>" // 1.5BD, 1e3BD
	DoubleLiteral  Kind = "<DoubleLiteral>"  // 1e3, 1D
	FloatLiteral   Kind = "<FloatLiteral>"   // 1F
	// StringLiteral: Text is the value: escapes resolved, adjacent strings joined
	StringLiteral           Kind = "<StringLiteral>"
	DateLiteral             Kind = "TOK_DATELITERAL"             // Text is the string, not yet checked
	TimestampLiteral        Kind = "TOK_TIMESTAMPLITERAL"        // as DateLiteral
	TimestampLocalTZLiteral Kind = "TOK_TIMESTAMPLOCALTZLITERAL" // as DateLiteral
	// CharsetLiteral: string; Text names the character set of its bytes, as in _UTF-8 0xC3A9
	CharsetLiteral Kind = "TOK_CHARSETLITERAL"
	// Interval: expr; Text is year, month, day, hour, minute, second, "year to month" or "day to second"
	Interval  Kind = "TOK_INTERVAL"
	Parameter Kind = "TOK_PARAMETER" // a ?; Text is its number in the statement, from 0
)

// Types.
const (
	// TypeName: int*; Text is Hive's own name in lower case, such as int, decimal or "timestamp with local time zone"
	TypeName   Kind = "<TypeName>"
	ListType   Kind = "TOK_LIST"      // type
	MapType    Kind = "TOK_MAP"       // type type
	StructType Kind = "TOK_STRUCT"    // TabCol+
	UnionType  Kind = "TOK_UNIONTYPE" // type+
)
