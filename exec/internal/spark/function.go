package spark

import (
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
)

// alike are the functions that Spark has under the same name, with the same answers.
var alike = []string{
	"abs", "array", "atan", "cbrt", "ceil", "character_length", "concat", "concat_ws", "cos", "crc32", "datediff",
	"day", "dayofweek", "degrees", "exp", "floor", "greatest", "hour", "instr", "last_day", "least", "length", "ln", "log10", "log2",
	"lower", "ltrim", "map_keys", "map_values", "md5", "minute", "month", "negative", "octet_length", "positive", "quarter",
	"radians", "repeat", "replace", "reverse", "rtrim", "second", "sha1", "sign", "sin", "struct", "tan", "to_date", "trim", "upper",
	"weekofyear", "year",
}

// templates spell the functions that Spark writes differently. The key ends with the number of arguments.
var templates = map[string]string{
	"+2": "($1 + $2)", "-2": "($1 - $2)", "*2": "($1 * $2)", "/2": "($1 / $2)", "%2": "($1 % $2)", "div2": "($1 DIV $2)",
	"&2": "($1 & $2)", "|2": "($1 | $2)", "^2": "($1 ^ $2)", "~1": "(~ $1)",
	"shiftright2": "shiftright($1, CAST($2 AS int))",
	"sqrt1":       "IF($1 < 0, NULL, sqrt($1))",
	"asin1":       "IF(abs($1) > 1, NULL, asin($1))",
	"acos1":       "IF(abs($1) > 1, NULL, acos($1))",
	"power2":      "power($1, $2)",
	"like2":       "($1 LIKE $2)",
	"rlike2":      "IF($2 = '' AND $1 IS NOT NULL, false, $1 RLIKE $2)",
	"substr2":     "IF(abs($2) > length($1), '', substr($1, $2))",
	"substr3":     "IF(abs($2) > length($1) AND $3 IS NOT NULL, '', substr($1, $2, $3))",
	"date_add2":   "date_add($1, CAST($2 AS int))",
	"date_sub2":   "date_sub($1, CAST($2 AS int))",
	"size1":       "coalesce(cardinality($1), -1)",
	"index2":      "$1[$2]",
	"round1":      "round($1)",
	"round2":      "round($1, $2)",
	"rand0":       "rand()",
}

// repeatsArguments are the functions whose translation computes an argument twice.
var repeatsArguments = []string{"sqrt", "asin", "acos", "rlike", "substr", "greatest", "least"}

func (r *renderer) call(e *expr.Expr) string {
	name, args := e.Fn.Name, each(e.Args, r.expr)
	if why := doubt(e); why != "" {
		return r.refuse("the function %s %s", name, why)
	}
	if template, ok := templates[name+strconv.Itoa(len(args))]; ok {
		var pairs []string
		for i, arg := range args {
			pairs = append(pairs, "$"+strconv.Itoa(i+1), arg)
		}
		return r.typed(e, strings.NewReplacer(pairs...).Replace(template))
	}
	if !slices.Contains(alike, name) {
		return r.refuse("the function %s", name)
	}
	sql := name + "(" + strings.Join(args, ", ") + ")"
	if name == "greatest" || name == "least" { // Spark passes over a NULL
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
	name := e.Fn.Name
	has := func(test func(types.Type) bool) bool { return slices.ContainsFunc(expr.Types(e.Args), test) }
	switch {
	case has(func(t types.Type) bool { return t == types.Binary }) && name != "md5" && name != "length" && name != "octet_length":
		return "of a binary"
	case slices.ContainsFunc(e.Args, (*expr.Expr).Volatile) && slices.Contains(repeatsArguments, name):
		return "of a random value"
	case has(types.Type.IsInterval) && name != "+" && name != "-":
		return "of an interval"
	case name == "-" && e.Type.IsInterval():
		return "that gives an interval"
	case (name == "+" || name == "-") && e.Type.IsTemporal() && !has(types.Type.IsInterval):
		return "of a date and a number"
	case name == "like" && (e.Args[1].Op != expr.OpLiteral || strings.Contains(e.Args[1].Value.Str, `\`)):
		return "with a pattern that may hold a backslash"
	case strings.HasSuffix(name, "trim") && len(e.Args) > 1:
		return "with a list of characters"
	case name == "round" && len(e.Args) > 1 && e.Args[1].Op != expr.OpLiteral:
		return "with a scale that is not constant"
	}
	return ""
}
