package spark

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// alike are the functions that Spark has under the same name, with the same answers.
var alike = []fn.ID{
	fn.Abs, fn.Array, fn.Atan, fn.Cbrt, fn.Ceil, fn.CharacterLength, fn.Concat, fn.ConcatWs, fn.Cos, fn.Crc32, fn.DateDiff,
	fn.Day, fn.DayOfWeek, fn.Degrees, fn.Exp, fn.Floor, fn.Instr, fn.Length, fn.Ln, fn.Log10, fn.Log2, fn.Lower, fn.Ltrim,
	fn.Md5, fn.Month, fn.NamedStruct, fn.Negative, fn.OctetLength, fn.Positive, fn.Power, fn.Quarter, fn.Radians,
	fn.RegexpReplace, fn.Repeat, fn.Replace, fn.Reverse, fn.Round, fn.Rtrim, fn.Sha1, fn.Sign, fn.Sin, fn.SortArray,
	fn.Struct, fn.Tan, fn.ToDate, fn.Trim, fn.Upper, fn.UUID, fn.WeekOfYear, fn.Year,
}

// template spells a call with that many arguments.
type template struct {
	function  fn.ID
	arguments int
	sql       string
}

// templates are for the functions that Spark writes differently.
var templates = []template{
	{fn.Add, 2, "($1 + $2)"},
	{fn.Subtract, 2, "($1 - $2)"},
	{fn.Multiply, 2, "($1 * $2)"},
	{fn.Divide, 2, "($1 / $2)"},
	{fn.Remainder, 2, "($1 % $2)"},
	{fn.IntegerDivide, 2, "($1 DIV $2)"},
	{fn.BitAnd, 2, "($1 & $2)"},
	{fn.BitOr, 2, "($1 | $2)"},
	{fn.BitXor, 2, "($1 ^ $2)"},
	{fn.BitNot, 1, "(~ $1)"},
	{fn.ShiftRight, 2, "shiftright($1, CAST($2 AS int))"},
	{fn.Sqrt, 1, "IF($1 < 0, NULL, sqrt($1))"},
	{fn.Asin, 1, "IF(abs($1) > 1, NULL, asin($1))"},
	{fn.Acos, 1, "IF(abs($1) > 1, NULL, acos($1))"},
	{fn.Rand, 0, "rand()"},

	{fn.Like, 2, "($1 LIKE $2)"},
	{fn.Rlike, 2, "($1 RLIKE IF($2 = '', '(?!)', $2))"},
	{fn.Substr, 2, "IF(abs($2) > length($1), '', substr($1, $2))"},
	{fn.Substr, 3, "IF(abs($2) > length($1) AND $3 IS NOT NULL, '', substr($1, $2, $3))"},
	// With an empty pattern, Spark leaves out the empty part at the end.
	{fn.Split, 2, "IF($2 = '' AND $1 <> '', concat(split($1, ''), array('')), split($1, $2))"},

	{fn.DateAdd, 2, "date_add($1, CAST($2 AS int))"},
	{fn.DateSub, 2, "date_sub($1, CAST($2 AS int))"},

	{fn.Size, 1, "coalesce(cardinality($1), -1)"},
	{fn.Index, 2, "$1[$2]"},
	{fn.ArrayContains, 2, "coalesce(array_contains($1, $2), false)"},
	{fn.MapKeys, 1, "coalesce(map_keys($1), array())"},
	{fn.MapValues, 1, "coalesce(map_values($1), array())"},
}

// call spells a call so that it has Hive's type, where Spark's may be another.
func (r *renderer) call(e *expr.Expr) string {
	if why := r.doubt(e); why != "" {
		return r.refuseCall(e, why)
	}
	sql := r.untypedCall(e, each(e.Args, r.expr))
	if e.Type == types.Boolean {
		return sql
	}
	return as(e.Type, sql)
}

func (r *renderer) refuseCall(e *expr.Expr, why string) string {
	return r.refuse("the function %s %s", e.Fn.Name, why)
}

func (r *renderer) untypedCall(e *expr.Expr, args []string) string {
	id := e.Fn.ID
	at := slices.IndexFunc(templates, func(t template) bool { return t.function == id && t.arguments == len(args) })
	if at >= 0 {
		return r.fill(templates[at].sql, args...)
	}
	if slices.Contains(alike, id) {
		return e.Fn.Name + "(" + strings.Join(args, ", ") + ")"
	}
	switch id {
	case fn.Greatest:
		return r.extreme("array_max", args)
	case fn.Least:
		return r.extreme("array_min", args)
	case fn.Map:
		return r.makeMap(args)
	case fn.Hash:
		return r.hashAll(expr.Types(e.Args), args)
	case fn.LastDay, fn.NextDay:
		return toText(e.Fn.Name+"("+strings.Join(args, ", ")+")", types.Date)
	case fn.RegexpExtract:
		return r.regexpExtract(args)
	case fn.GetJSONObject:
		return r.getJSONObject(e, args[0])
	case fn.ParseURL:
		return r.parseURL(e, args)
	case fn.Reflect:
		return r.reflect(e, args)
	case fn.Hour, fn.Minute, fn.Second:
		return r.clockPart(e, args[0])
	case fn.AddMonths:
		return r.addMonths(e, args)
	case fn.DateFormat:
		return r.formatTime(e, args[0], 1)
	case fn.FromUnixTime:
		return r.formatTime(e, "from_utc_timestamp(timestamp_seconds("+args[0]+"), "+r.timeZone(e)+")", 1)
	case fn.UnixTimestamp:
		return r.unixTimestamp(e, args)
	default:
		return r.refuse("the function %s", e.Fn.Name)
	}
}

// extreme is NULL if any argument is, where Spark's greatest and least pass over it.
func (r *renderer) extreme(function string, args []string) string {
	return r.fill("IF(size(array_compact($1)) < size($1), NULL, "+function+"($1))", "array("+strings.Join(args, ", ")+")")
}

// makeMap gives a key that comes again the later value, where Spark fails.
func (r *renderer) makeMap(args []string) string {
	if len(args) == 0 {
		return "map()"
	}
	var entries []string
	for pair := range slices.Chunk(args, 2) {
		entries = append(entries, "named_struct('key', "+pair[0]+", 'value', "+pair[1]+")")
	}
	lastEntry := r.lambda(func(key string) string {
		return "element_at(filter($1, " + r.lambda(func(entry string) string { return entry + ".key <=> " + key }) + "), -1)"
	})
	return r.fill("map_from_entries(transform(array_distinct($1.key), "+lastEntry+"))", "array("+strings.Join(entries, ", ")+")")
}

// doubt says why a call of a function that is otherwise translated may have another answer on Spark.
func (r *renderer) doubt(e *expr.Expr) string {
	is := func(ids ...fn.ID) bool { return slices.Contains(ids, e.Fn.ID) }
	argumentTypes := expr.Types(e.Args)
	hasInterval := slices.ContainsFunc(argumentTypes, types.Type.IsInterval)
	switch {
	case slices.Contains(argumentTypes, types.Binary) &&
		!is(fn.Md5, fn.Length, fn.OctetLength, fn.Hash, fn.Array, fn.Map, fn.Struct, fn.NamedStruct):
		return "of a binary"
	case hasInterval && !is(fn.Add, fn.Subtract):
		return "of an interval"
	case is(fn.Subtract) && e.Type.IsInterval():
		return "that gives an interval"
	case is(fn.Add, fn.Subtract) && e.Type.IsTemporal() && !hasInterval:
		return "of a date and a number"
	case is(fn.Like) && (e.Args[1].Op != expr.OpLiteral || strings.Contains(e.Args[1].Value.Str, `\`)):
		return "with a pattern that may hold a backslash"
	case is(fn.Rlike) && conf.GoogleRegexEngine.Get(r.env.Settings):
		return "with " + conf.GoogleRegexEngine.Key
	case is(fn.Trim, fn.Ltrim, fn.Rtrim) && len(e.Args) > 1:
		return "with a list of characters"
	case is(fn.Round) && len(e.Args) > 1 && e.Args[1].Op != expr.OpLiteral:
		return "with a scale that is not constant"
	case is(fn.DateFormat, fn.FromUnixTime, fn.UnixTimestamp) && conf.DateFormatter.Get(r.env.Settings) != "":
		return "with " + conf.DateFormatter.Key
	default:
		return ""
	}
}
