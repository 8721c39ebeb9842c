package spark

import (
	"fmt"

	"github.com/minihive/minihive/internal/data/types"
)

// The text that both engines read as a value. Spark also takes 2024 for a date, and 1d for a double.
const (
	dateText   = `^\s*\d{4}-\d\d?-\d\d?( .*)?$`
	timeText   = `^\s*\d{4}-\d\d?-\d\d?( \d\d?:\d\d?:\d\d?(\.\d+)?)?\s*$`
	numberText = `^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$`
)

func (r *renderer) cast(sql string, from, to types.Type) string {
	only := func(pattern string) string {
		return r.as(to, fmt.Sprintf("nullif(regexp_extract(%s, %s, 0), '')", sql, quote(pattern)))
	}
	switch {
	case from.IsText() && to.IsText():
		return clip(sql, to)
	case to.IsText() && !from.IsNested() && !from.IsInterval() && from != types.Boolean && from != types.Binary:
		return clip(r.as(to, sql), to)
	case from == types.Boolean && to.IsText():
		return clip("upper("+r.as(to, sql)+")", to)
	case from.IsText() && to == types.Date:
		return only(dateText)
	case from.IsText() && to == types.Timestamp:
		return only(timeText)
	case from.IsText() && to.Kind == types.KindDecimal:
		return only(numberText)
	case from.Kind == types.KindDecimal && to.IsInteger():
		return fmt.Sprintf("try_cast(%s AS %s)", sql, to) // too large is NULL, where a plain cast wraps around
	case from == types.Void, from.IsText() && (to.IsInteger() || to.IsFloating() || to == types.Binary),
		from.IsTemporal() && to.IsTemporal(), from == types.Boolean && to.IsNumeric(),
		from.IsInteger() && (to.IsNumeric() || to == types.Boolean),
		from.Kind == types.KindDecimal && to.IsNumeric(), from.IsFloating() && to.IsFloating(),
		from == types.Double && to.IsNumeric():
		return r.as(to, sql)
	}
	return r.refuse("a cast from %s to %s", from, to)
}

// clip cuts text to the length of a VARCHAR or CHAR, which Spark's casts do not.
func clip(sql string, to types.Type) string {
	switch to.Kind {
	case types.KindVarchar:
		return fmt.Sprintf("substr(%s, 1, %d)", sql, to.Length)
	case types.KindChar:
		return fmt.Sprintf("rtrim(substr(%s, 1, %d))", sql, to.Length)
	}
	return sql
}
