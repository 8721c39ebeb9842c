package fn

// ID identifies a built-in function to the phases after binding, for which a name is only something to print: a user's
// function may hide a built-in one of the same name. Only the functions that some phase treats specially have an ID.
// For all others, and for users' functions, it is zero.
type ID uint8

// Operators and conditions.
const (
	Add ID = iota + 1
	Subtract
	Multiply
	Divide
	Remainder
	IntegerDivide
	Pmod
	Negative
	Positive
	BitAnd
	BitOr
	BitXor
	BitNot
	ShiftRight
	Greatest
	Least

	// Mathematics.
	Abs
	Sign
	Round
	Floor
	Ceil
	Sqrt
	Cbrt
	Power
	Exp
	Ln
	Log2
	Log10
	Sin
	Cos
	Tan
	Asin
	Acos
	Atan
	Degrees
	Radians
	Rand

	// Strings.
	Like
	Rlike
	Length
	CharacterLength
	OctetLength
	Instr
	Substr
	Concat
	ConcatWs
	Upper
	Lower
	Trim
	Ltrim
	Rtrim
	Repeat
	Space
	Lpad
	Rpad
	Replace
	Reverse
	Hash
	MurmurHash
	Crc32
	Md5
	Sha1
	RegexpExtract
	RegexpReplace
	Split
	GetJSONObject
	ParseURL
	Reflect
	UUID

	// Dates and times.
	Year
	Quarter
	Month
	WeekOfYear
	Day
	DayOfWeek
	Hour
	Minute
	Second
	ToDate
	DateAdd
	DateSub
	DateDiff
	LastDay
	NextDay
	AddMonths
	DateFormat
	FromUnixTime
	UnixTimestamp

	// Arrays, maps and structs.
	Array
	Map
	Struct
	NamedStruct
	Index
	Size
	ArrayMember
	MapKeys
	MapValues
	ArrayContains
	SortArray

	// Aggregates.
	Count
	Sum
	Avg
	Min
	Max
	VarPop
	VarSamp
	StddevPop
	StddevSamp
	CollectList
	CollectSet

	// Window functions.
	RowNumber
	Rank
	DenseRank
	PercentRank
	CumeDist
	Ntile
	Lag
	Lead
	FirstValue
	LastValue

	// Table functions.
	Explode
	PosExplode
	Inline

	// LastID is the greatest ID.
	LastID = Inline
)

// Traits is a set of facts about a function that the evaluator and the optimizer rely on.
type Traits uint8

const (
	// Volatile functions may answer the same arguments differently. They are never folded, moved or shared.
	Volatile Traits = 1 << iota
	// SeesNulls is set if a NULL argument can give a result other than NULL. For all other scalar functions the
	// evaluator sets those NULLs itself.
	SeesNulls
	// Monotonic functions never fall as their only argument, a date or a timestamp, rises. Bounds pass through them.
	Monotonic
	// IgnoresOrder is set for an aggregate that depends only on which values it gets, apart from rounding errors.
	IgnoresOrder
	// Distinct is set for an aggregate that gets each value once, as if every call said DISTINCT.
	Distinct
	// UserDefined functions run a user's code, so they must never be called on rows that the optimizer made up.
	UserDefined
	// Remote functions run in another process, which their kernel calls once for each batch.
	Remote
)

// Has reports whether f has any of the traits.
func (f *Function) Has(traits Traits) bool { return f.Traits&traits != 0 }
