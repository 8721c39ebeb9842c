package spark

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
)

// Regular expressions for the text that the types package reads. Spark by itself takes other text, such as 2024 for a date.
const (
	blank = `[\x00-\x20]*`

	integerText = `\A` + blank + `([-+]?(?:\d+\.?\d*|\.\d+))` + blank + `\z`
	decimalText = `\A` + blank + `([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)` + blank + `\z`
	// After a short year, a long day means that the date is written the other way round.
	dateText = `\A` + blank + `(\d{4}-\d\d?-\d\d?|\d{1,3}-\d\d?-\d\d?+(?!\d))`

	clockText     = `(?:[01]?\d|2[0-3])(?::[0-5]?\d(?::[0-5]?\d(?:\.\d+)?)?)?`
	zoneText      = `Z?(?:UTC)?(?:GMT)?(?:[-+]\d{1,4}(?::[0-5]?\d)?|[A-Z].*/.*)?`
	timestampText = `\A` + blank + `\d+-\d+-\d\d?([ T]` + clockText + `)` + blank + zoneText + blank + `\z`
)

// cast spells one of Hive's conversions.
func (r *renderer) cast(sql string, from, to types.Type) string {
	switch {
	case from == types.Void, from == types.Date && (to.IsNumeric() || to == types.Boolean):
		return as(to, "NULL")
	case from.IsNested() && to.IsNested():
		return r.castNested(sql, from, to)
	case from.IsText() && to.IsText():
		return clip(sql, to)
	case from == to:
		return sql
	case from.IsInterval(), to.IsInterval(), from.IsNested(), from == types.Binary && !to.IsText():
		return r.refuse("a cast from %s to %s", from, to)
	case to.IsText():
		return clip(toText(sql, from), to)
	case from.IsText():
		return r.fromText(sql, to)
	case from == types.Timestamp:
		return r.fromTimestamp(sql, to)
	case to == types.Timestamp && from != types.Date:
		return r.toTimestamp(sql, from)
	case from.Kind == types.KindDecimal && to.IsInteger():
		return "try_cast(" + sql + " AS " + typeName(to) + ")" // too large is NULL, where a plain cast wraps around
	case from == types.Float && to.Kind == types.KindDecimal:
		return as(to, as(types.String, sql)) // Spark would widen it first, which adds digits
	default:
		return as(to, sql)
	}
}

// clip cuts text to the length of a VARCHAR or CHAR, which Spark's casts do not.
func clip(sql string, to types.Type) string {
	switch to.Kind {
	case types.KindVarchar:
		return fmt.Sprintf("substr(%s, 1, %d)", sql, to.Length)
	case types.KindChar:
		return fmt.Sprintf("rtrim(substr(%s, 1, %d))", sql, to.Length)
	default:
		return sql
	}
}

func toText(sql string, from types.Type) string {
	const mostPlainDigits = 6 // with more after the point, Spark writes a small decimal with an exponent
	switch {
	case from == types.Boolean:
		return "upper(" + as(types.String, sql) + ")"
	case from.IsTemporal(): // Spark writes a plus before a year of five digits
		return "replace(" + as(types.String, sql) + ", '+')"
	case from.Kind == types.KindDecimal && from.Scale > mostPlainDigits:
		return "format_number(" + sql + ", " + quote("0."+strings.Repeat("0", int(from.Scale))) + ")"
	default:
		return as(types.String, sql)
	}
}

// matched is the first group of a regular expression in a text, or empty if that does not match.
func matched(sql, pattern string) string { return group(sql, pattern, 1) }

func group(sql, pattern string, number int) string {
	return "regexp_extract(" + sql + ", " + quote(pattern) + ", " + strconv.Itoa(number) + ")"
}

func (r *renderer) fromText(sql string, to types.Type) string {
	switch {
	case to.IsInteger():
		return as(to, matched(sql, integerText))
	case to.Kind == types.KindDecimal:
		return as(to, matched(sql, decimalText))
	case to.IsFloating(): // Spark also reads inf, and these words in any case
		return as(to, r.fill("IF($1 RLIKE '(?i)inf|nan' AND $1 NOT RLIKE 'Infinity|NaN', NULL, $1)", sql))
	case to == types.Boolean:
		return "(lower(" + sql + ") NOT IN ('', 'false', '0', 'off', 'no'))"
	case to == types.Date:
		return as(to, dateIn(sql))
	case to == types.Timestamp: // a date that is followed by something other than a time is that day's midnight
		return as(to, r.fill("concat("+dateIn("$1")+", "+matched("$1", timestampText)+")", sql))
	default:
		return as(to, sql)
	}
}

// dateIn is the date that a text starts with, with the four digits that Spark wants in a year. It is NULL if there is none.
func dateIn(sql string) string {
	return "regexp_substr(concat('000', " + matched(sql, dateText) + "), " + quote(`\d{4}-.*`) + ")"
}

// exactSeconds holds any of Spark's timestamps as a number of seconds.
var exactSeconds = types.Decimal(25, 6)

func (r *renderer) fromTimestamp(sql string, to types.Type) string {
	switch {
	case to == types.Date:
		return as(to, sql)
	case to == types.Boolean:
		return "(unix_micros(" + sql + ") <> 0)"
	case to.IsInteger():
		return "try_cast(unix_seconds(" + sql + ") AS " + typeName(to) + ")"
	default:
		return as(to, as(exactSeconds, "unix_micros("+sql+") * 0.000001"))
	}
}

// toTimestamp reads an integer as milliseconds since 1970, and a decimal as seconds.
func (r *renderer) toTimestamp(sql string, from types.Type) string {
	switch {
	case from.IsInteger(), from == types.Boolean:
		return "timestamp_millis(" + as(types.BigInt, sql) + ")"
	case from.Kind == types.KindDecimal && from.Scale <= exactSeconds.Scale:
		return "timestamp_seconds(" + sql + ")"
	default: // may have nanoseconds
		return r.refuse("a cast from %s to timestamp", from)
	}
}

func (r *renderer) castNested(sql string, from, to types.Type) string {
	convert := func(field int, sql string) string {
		return r.cast(sql, from.Fields()[field].Type, to.Fields()[field].Type)
	}
	switch from.Kind {
	case types.KindArray:
		return "transform(" + sql + ", " + r.lambda(func(element string) string { return convert(0, element) }) + ")"
	case types.KindMap:
		entry := r.lambda(func(entry string) string {
			return "struct(" + convert(0, entry+".key") + ", " + convert(1, entry+".value") + ")"
		})
		return "map_from_entries(transform(map_entries(" + sql + "), " + entry + "))"
	default:
		return as(to, r.eachMember(sql, from, convert))
	}
}

// eachMember makes a struct of what convert makes of the members of another. Its members are named 0, 1 and so on.
func (r *renderer) eachMember(sql string, t types.Type, convert func(field int, sql string) string) string {
	return r.let(sql, func(value string) string {
		var members []string
		for i, field := range t.Fields() {
			members = append(members, quote(strconv.Itoa(i)), convert(i, member(value, field)))
		}
		return "IF(" + value + " IS NULL, NULL, named_struct(" + strings.Join(members, ", ") + "))"
	})
}
