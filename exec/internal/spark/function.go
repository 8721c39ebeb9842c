package spark

import (
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// alike are the functions that Spark has under the same name, with the same answers.
var alike = []fn.ID{
	fn.Abs, fn.Array, fn.Atan, fn.Cbrt, fn.Ceil, fn.CharacterLength, fn.Concat, fn.ConcatWs, fn.Cos, fn.Crc32, fn.DateDiff,
	fn.Day, fn.DayOfWeek, fn.Degrees, fn.Exp, fn.Floor, fn.Greatest, fn.Hour, fn.Instr, fn.LastDay, fn.Least, fn.Length,
	fn.Ln, fn.Log10, fn.Log2, fn.Lower, fn.Ltrim, fn.MapKeys, fn.MapValues, fn.Md5, fn.Minute, fn.Month, fn.Negative,
	fn.OctetLength, fn.Positive, fn.Quarter, fn.Radians, fn.Repeat, fn.Replace, fn.Reverse, fn.Rtrim, fn.Second, fn.Sha1,
	fn.Sign, fn.Sin, fn.Struct, fn.Tan, fn.ToDate, fn.Trim, fn.Upper, fn.WeekOfYear, fn.Year,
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
	{fn.Power, 2, "power($1, $2)"},
	{fn.Like, 2, "($1 LIKE $2)"},
	{fn.Rlike, 2, "IF($2 = '' AND $1 IS NOT NULL, false, $1 RLIKE $2)"},
	{fn.Substr, 2, "IF(abs($2) > length($1), '', substr($1, $2))"},
	{fn.Substr, 3, "IF(abs($2) > length($1) AND $3 IS NOT NULL, '', substr($1, $2, $3))"},
	{fn.DateAdd, 2, "date_add($1, CAST($2 AS int))"},
	{fn.DateSub, 2, "date_sub($1, CAST($2 AS int))"},
	{fn.Size, 1, "coalesce(cardinality($1), -1)"},
	{fn.Index, 2, "$1[$2]"},
	{fn.Round, 1, "round($1)"},
	{fn.Round, 2, "round($1, $2)"},
	{fn.Rand, 0, "rand()"},
}

// repeatsArguments are the functions whose translation computes an argument twice.
var repeatsArguments = []fn.ID{fn.Sqrt, fn.Asin, fn.Acos, fn.Rlike, fn.Substr, fn.Greatest, fn.Least}

func (r *renderer) call(e *expr.Expr) string {
	name, args := e.Fn.Name, each(e.Args, r.expr)
	if why := doubt(e); why != "" {
		return r.refuse("the function %s %s", name, why)
	}
	id := e.Fn.ID
	fits := func(t template) bool { return t.function == id && t.arguments == len(args) }
	if at := slices.IndexFunc(templates, fits); at >= 0 {
		var pairs []string
		for i, arg := range args {
			pairs = append(pairs, "$"+strconv.Itoa(i+1), arg)
		}
		return r.typed(e, strings.NewReplacer(pairs...).Replace(templates[at].sql))
	}
	if !slices.Contains(alike, id) {
		return r.refuse("the function %s", name)
	}
	sql := name + "(" + strings.Join(args, ", ") + ")"
	if id == fn.Greatest || id == fn.Least { // Spark passes over a NULL
		sql = "IF(" + strings.Join(args, " IS NULL OR ") + " IS NULL, NULL, " + sql + ")"
	}
	return r.typed(e, sql)
}

// typed gives a call's result Hive's type, where Spark's may be another.
func (r *renderer) typed(e *expr.Expr, sql string) string {
	if e.Type == types.Boolean || e.Type.IsText() {
		return sql
	}
	return r.as(e.Type, sql)
}

// doubt says why a call of a function that is otherwise translated may have another answer on Spark.
func doubt(e *expr.Expr) string {
	id := e.Fn.ID
	has := func(test func(types.Type) bool) bool { return slices.ContainsFunc(expr.Types(e.Args), test) }
	switch {
	case has(func(t types.Type) bool { return t == types.Binary }) && id != fn.Md5 && id != fn.Length && id != fn.OctetLength:
		return "of a binary"
	case slices.ContainsFunc(e.Args, (*expr.Expr).Volatile) && slices.Contains(repeatsArguments, id):
		return "of a random value"
	case has(types.Type.IsInterval) && id != fn.Add && id != fn.Subtract:
		return "of an interval"
	case id == fn.Subtract && e.Type.IsInterval():
		return "that gives an interval"
	case (id == fn.Add || id == fn.Subtract) && e.Type.IsTemporal() && !has(types.Type.IsInterval):
		return "of a date and a number"
	case id == fn.Like && (e.Args[1].Op != expr.OpLiteral || strings.Contains(e.Args[1].Value.Str, `\`)):
		return "with a pattern that may hold a backslash"
	case (id == fn.Trim || id == fn.Ltrim || id == fn.Rtrim) && len(e.Args) > 1:
		return "with a list of characters"
	case id == fn.Round && len(e.Args) > 1 && e.Args[1].Op != expr.OpLiteral:
		return "with a scale that is not constant"
	}
	return ""
}
