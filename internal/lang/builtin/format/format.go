// Package format holds the functions that write values by the patterns of Java's DecimalFormat and Formatter.
package format

import (
	"fmt"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return []*fn.Function{{
		Name: "format_number",
		Doc:  "format_number(a, digits) writes a number like 1,234.50. In place of digits it takes a Java pattern, such as '#,##0.0#'.",
		Scalar: fn.Overloads(
			fn.Takes(param.Number, param.AnyInteger).Returns(types.String, fn.EachRow(formatWithDigits)),
			fn.Takes(param.Number, param.String).Returns(types.String, fn.WithPattern(1, compileNumberFormat, formatNumber))),
	}, {
		Name:   "printf",
		Doc:    "printf(format, a, ...) writes values by a format of Java's Formatter, such as '%-8s%,10.2f'.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes(param.String).Repeated(param.Primitive).Then(bindPrintf),
	}}
}

// JavaString is what toString gives for the object in which Hive holds a value.
func JavaString(t types.Type, v types.Value) string {
	switch t.Kind {
	case types.KindDecimal:
		return string(types.AppendShortDecimal(nil, v.Num, int(t.Scale)))
	case types.KindBinary:
		return fmt.Sprintf("% x", v.Str)
	default:
		return types.Text(t, v)
	}
}
