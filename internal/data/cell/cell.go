// Package cell writes the values of a vector as Hive prints them.
package cell

import (
	"strconv"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Writer appends the text of a row that is not NULL.
type Writer = func(dst []byte, row int) []byte

// WriterOf decides on a vector's type once for all its rows.
func WriterOf(v *vec.Vector) Writer {
	t := v.Type
	switch {
	case t.IsInteger():
		values := v.Int64s()
		return func(dst []byte, row int) []byte { return strconv.AppendInt(dst, values[row], 10) }
	case t.Layout() == types.Views && t.Kind != types.KindChar:
		values := v.Strings()
		return func(dst []byte, row int) []byte { return append(dst, values.At(row)...) }
	case t.Kind == types.KindDate:
		values := v.Int64s()
		return func(dst []byte, row int) []byte { return types.AppendDate(dst, values[row]) }
	case t.Kind == types.KindDecimal && t.Layout() == types.Int64s:
		values := v.Int64s()
		return func(dst []byte, row int) []byte {
			return types.AppendDecimal(dst, types.Widen(values[row]), int(t.Scale))
		}
	default:
		return func(dst []byte, row int) []byte { return types.AppendText(dst, t, v.Value(row)) }
	}
}
