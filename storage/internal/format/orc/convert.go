package orc

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
)

// converts reports whether Hive reads a stored column as a type. Of nested types it checks only the outermost.
func converts(stored *node, to types.Type) bool {
	from := stored.natural
	isNumber := func(t types.Type) bool { return t.IsNumeric() || t == types.Boolean }
	switch {
	case from.IsNested() || to.IsNested():
		return from.Kind == to.Kind && (from.Kind != types.KindUnion || len(from.Fields()) <= len(to.Fields()))
	case to == types.Void || to.IsInterval():
		return false
	case from == to, from.IsText(), to.IsText():
		return true
	case from == types.Instant || to == types.Instant:
		return types.CanCast(from, to)
	case isNumber(from):
		return isNumber(to) || to == types.Timestamp
	case from == types.Timestamp:
		return isNumber(to) || to == types.Date
	default:
		return from == types.Date && to == types.Timestamp
	}
}

// decodedType is the type in which a scalar's reader gives its values.
func (b *binding) decodedType() types.Type {
	from := b.stored.natural
	isUnbounded := b.stored.Kind == message.Decimal && b.stored.Precision == 0
	if holdsAsIs(from, b.to) || isUnbounded && b.to.Kind == types.KindDecimal {
		return b.to
	}
	return from
}

// holdsAsIs reports whether every value of from is one of to, with the same bits.
func holdsAsIs(from, to types.Type) bool {
	switch {
	case from.IsText():
		keepsSpaces := to.Kind == types.KindVarchar || from.Kind == types.KindChar
		return to == types.String || to == types.Binary || to.IsText() && keepsSpaces && from.Length > 0 && from.Length <= to.Length
	case from.IsInteger() && to.IsInteger(), from.IsFloating() && to.IsFloating():
		return from.Kind <= to.Kind
	case from.Kind == types.KindDecimal && to.Kind == types.KindDecimal:
		return from.Scale == to.Scale && from.Precision <= to.Precision
	default:
		return from == to
	}
}

// keepsOrder reports whether a conversion never turns a greater value into a smaller one.
func keepsOrder(from, to types.Type) bool {
	return from.IsNumeric() && to.IsNumeric() || from.IsTemporal() && to.IsTemporal()
}

// neverFails reports whether a conversion makes no value NULL.
func neverFails(from, to types.Type) bool {
	return to.IsText() && !from.IsFloating() || from.IsNumeric() && to.IsFloating() || from.IsTemporal() && to.IsTemporal()
}

// converter changes a scalar's values into the table's type as Hive's reader does. That is mostly as CAST does, but a value
// that does not fit is always NULL.
type converter struct {
	name     string
	from, to types.Type
	kernel   fn.Kernel
}

// newConverter returns nil if a scalar is decoded in the table's type.
func newConverter(column *binding) *converter {
	from, to := column.decodedType(), column.to
	if from == to {
		return nil
	}
	c := &converter{name: column.stored.name, from: from, to: to}
	if from.IsInteger() && to.IsInteger() {
		c.kernel = fn.KernelFunc(narrowIntegers)
	} else if convert := unlikeCast(from, to); convert != nil {
		c.kernel = eachValue(convert)
	} else {
		c.kernel = castKernel(from, to)
	}
	return c
}

func castKernel(from, to types.Type) fn.Kernel {
	newKernel, err := fn.Cast(from, to)
	if err != nil {
		return fn.KernelFunc(func(context.Context, []*vec.Vector, *vec.Vector) error { return err })
	}
	return newKernel()
}

func narrowIntegers(_ context.Context, args []*vec.Vector, out *vec.Vector) error {
	results := out.Int64s()
	for i, value := range args[0].Int64s() {
		results[i] = out.Type.Wrap(value)
		if results[i] != value {
			out.SetNull(i)
		}
	}
	return nil
}

func eachValue(convert func(types.Value) types.Value) fn.Kernel {
	return fn.KernelFunc(func(_ context.Context, args []*vec.Vector, out *vec.Vector) error {
		for i := range out.Len() {
			if !out.IsNull(i) {
				out.SetValue(i, convert(args[0].Value(i)))
			}
		}
		return nil
	})
}

// unlikeCast returns the conversion between two types if it is not that of CAST, and otherwise nil.
func unlikeCast(from, to types.Type) func(types.Value) types.Value {
	isWhole := to.IsInteger() || to == types.Boolean
	switch {
	case from.IsText() && isWhole:
		return func(v types.Value) types.Value { return parseWhole(v.Str, to) }
	case from.IsFloating() && isWhole:
		return func(v types.Value) types.Value { return truncate(v.Float, to) }
	case from == types.Timestamp && to == types.Boolean:
		return func(v types.Value) types.Value { return types.BoolValue(v.Num.Hi != 0) }
	case from == types.Float && to.Kind == types.KindDecimal:
		return func(v types.Value) types.Value {
			return parseDecimal(types.AppendFloat(nil, types.Double, v.Float), to)
		}
	case (from.IsInteger() || from == types.Boolean) && to == types.Timestamp:
		return func(v types.Value) types.Value { return timestampOf(float64(v.Int())) }
	case from.IsFloating() && to == types.Timestamp:
		return func(v types.Value) types.Value { return timestampOf(v.Float) }
	case to.IsText() && (from.IsFloating() || from.Kind == types.KindDecimal || from == types.Binary):
		return func(v types.Value) types.Value { return asText(v, from, to) }
	default:
		return nil
	}
}

func wholeValue(n int64, to types.Type) types.Value {
	switch {
	case to == types.Boolean:
		return types.BoolValue(n != 0)
	case to.Wrap(n) != n:
		return types.Null
	default:
		return types.IntValue(n)
	}
}

// parseWhole takes no spaces and no fraction.
func parseWhole(text string, to types.Type) types.Value {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return types.Null
	}
	return wholeValue(n, to)
}

func truncate(f float64, to types.Type) types.Value {
	if f >= math.MinInt64 && f < math.MaxInt64 {
		return wholeValue(int64(f), to)
	}
	return types.Null
}

func parseDecimal(text []byte, to types.Type) types.Value {
	value, _ := types.ParseText(to, text)
	return value
}

// timestampOf rounds seconds since 1970 to milliseconds.
func timestampOf(seconds float64) types.Value {
	if math.IsNaN(seconds) || math.Abs(seconds) >= math.MaxInt64/1000 {
		return types.Null
	}
	whole := math.Floor(seconds)
	millis := math.Floor((seconds-whole)*1000 + 0.5)
	return types.WideValue(types.Seconds(int64(whole), int64(millis)*nanosPerMilli))
}

// asText shows a FLOAT as the DOUBLE that it is, a DECIMAL without the zeros that end it, and BINARY in hexadecimal.
func asText(v types.Value, from, to types.Type) types.Value {
	var text []byte
	switch {
	case from == types.Binary:
		text = fmt.Appendf(nil, "% x", v.Str)
	case from.Kind == types.KindDecimal:
		text = types.AppendShortDecimal(nil, v.Num, int(from.Scale))
	case math.IsNaN(v.Float):
		return types.Null
	default:
		text = types.AppendFloat(nil, types.Double, v.Float)
	}
	return types.StringValue(string(to.Clip(text)))
}

func (c *converter) convert(out, stored *vec.Vector) error {
	out.Reset(stored.Len())
	out.AddNulls(stored)
	if err := c.kernel.Eval(context.Background(), []*vec.Vector{stored}, out); err != nil {
		return diag.Errorf("%s: %w", c.name, err)
	}
	out.AddNulls(stored)
	return nil
}

// value converts one value, which becomes NULL if it cannot be.
func (c *converter) value(stored types.Value) types.Value {
	out := vec.New(c.to)
	if err := c.convert(out, vec.Of(c.from, stored)); err != nil {
		return types.Null
	}
	return out.Value(0)
}

// convertingReader converts what another reads. It converts a dictionary once.
type convertingReader struct {
	values    columnReader
	converter *converter
	stored    *vec.Vector
	converted *vec.Dictionary
	warn      func(text string) // nil once it has been called
}

func newConvertingReader(values columnReader, converter *converter, warn func(string)) *convertingReader {
	return &convertingReader{values: values, converter: converter, stored: vec.New(converter.from), warn: warn}
}

func (r *convertingReader) read(out *vec.Vector, n int, picked picks) error {
	if err := r.values.read(r.stored, n, picked); err != nil {
		return err
	}
	if err := r.convert(out); err != nil {
		return err
	}
	if r.warn != nil && out.NullCount() > r.stored.NullCount() {
		c := r.converter
		r.warn(fmt.Sprintf("%s is stored as %s, and values that do not fit the table's %s are read as NULL", c.name, c.from, c.to))
		r.warn = nil
	}
	return nil
}

func (r *convertingReader) convert(out *vec.Vector) error {
	dictionary, codes := r.stored.Codes()
	if dictionary == nil {
		return r.converter.convert(out, r.stored)
	}
	if r.converted == nil {
		entries := vec.New(r.converter.to)
		if err := r.converter.convert(entries, dictionary.Values); err != nil {
			return err
		}
		entries.Flatten()
		r.converted = &vec.Dictionary{Values: entries}
	}
	out.GatherCodes(r.converted, codes)
	return nil
}

func (r *convertingReader) skip(n int) error { return r.values.skip(n) }
