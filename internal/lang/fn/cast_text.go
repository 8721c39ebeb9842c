package fn

import (
	"context"
	"strconv"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func castFromText(to types.Type) Code {
	switch {
	case to == types.String || to == types.Binary:
		return PassOn
	case to.IsText():
		return EachRow(func(r *Row) { r.SetBytes(to.Clip(r.Bytes(0))) })
	case to.IsInteger():
		return parseEach(func(text []byte) (int64, bool) { return types.ParseInt(to, text) })
	case to.IsFloating():
		return parseEach(func(text []byte) (float64, bool) { return types.ParseFloat(to, text) })
	case to.Kind == types.KindDecimal:
		return EachRow(func(r *Row) { r.SetWideOrNull(types.ParseDecimal(to, r.Bytes(0))) })
	case to == types.Date:
		return parseEach(types.ParseDate)
	case to == types.Timestamp:
		return parseEach(types.CastTimestamp)
	default:
		return EachRow(func(r *Row) {
			value, _ := types.ParseText(to, r.Bytes(0))
			r.SetValue(value)
		})
	}
}

// parseEach makes NULL of the texts that do not parse.
func parseEach[T vec.Fixed](parse func([]byte) (T, bool)) Code {
	const longText = 64 << 10 // which is worth a look at the context
	return Stateless(func(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
		texts := args[0].Strings()
		valid := args[0].Validity()
		results := vec.Values[T](out)
		for i := range results {
			if valid.IsNull(i) {
				continue
			}
			text := texts.At(i)
			if len(text) >= longText && ctx.Err() != nil {
				return ctx.Err()
			}
			var ok bool
			results[i], ok = parse(text)
			if !ok {
				out.SetNull(i)
			}
		}
		return nil
	})
}

func castToText(from, to types.Type) Code {
	if from.IsInteger() && to == types.String {
		return EachBatch(writeIntegers)
	}
	write := textWriter(from)
	if to == types.String {
		return EachRow(func(r *Row) { r.SetBuffer(write(r)) })
	}
	return EachRow(func(r *Row) { r.SetBuffer(to.Clip(write(r))) })
}

// textWriter returns a function that writes a row's first argument into the row's buffer.
func textWriter(t types.Type) func(r *Row) []byte {
	switch {
	case t.IsInteger():
		return func(r *Row) []byte { return strconv.AppendInt(r.Buffer(), r.Int(0), 10) }
	case t.IsFloating():
		return func(r *Row) []byte { return types.AppendFloat(r.Buffer(), t, r.Float(0)) }
	case t.Kind == types.KindDecimal:
		return func(r *Row) []byte { return types.AppendDecimal(r.Buffer(), r.Wide(0), int(t.Scale)) }
	case t == types.Date:
		return func(r *Row) []byte { return types.AppendDate(r.Buffer(), r.Int(0)) }
	case t == types.Timestamp:
		return func(r *Row) []byte { return types.AppendTimestamp(r.Buffer(), r.Wide(0)) }
	case t == types.Boolean:
		return func(r *Row) []byte {
			if r.Bool(0) {
				return append(r.Buffer(), "TRUE"...)
			}
			return append(r.Buffer(), "FALSE"...)
		}
	default:
		return func(r *Row) []byte { return types.AppendText(r.Buffer(), t, r.Value(0)) }
	}
}
