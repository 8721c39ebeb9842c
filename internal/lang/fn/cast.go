package fn

import (
	"context"
	"math"
	"strconv"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Cast returns the kernels that convert between two types. A value that does not convert becomes NULL.
func Cast(from, to types.Type) (newKernel func() Kernel, err error) {
	if !types.CanCast(from, to) {
		return nil, diag.Errorf("cannot cast %s to %s", from, to)
	}
	return conversion(from, to)(Call{Name: "cast", Args: []Arg{{Type: from}}})
}

// CastValue converts one value. It is NULL if the value, or its type, does not convert.
func CastValue(v types.Value, from, to types.Type) types.Value {
	if from == to || !v.Valid {
		return v
	}
	newKernel, err := Cast(from, to)
	if err != nil {
		return types.Null
	}
	out := vec.New(to)
	out.Reset(1)
	if newKernel().Eval(context.Background(), []*vec.Vector{vec.Of(from, v)}, out) != nil {
		return types.Null
	}
	return out.Value(0)
}

func conversion(from, to types.Type) code {
	switch {
	case from == types.Void:
		return alwaysNull
	case from == to:
		return passOn
	case from.IsNested():
		return castNested(from, to)
	case from.Layout() == types.Views:
		return castFromText(to)
	case to.IsText():
		return castToText(from, to)
	case from == types.Date && to == types.Timestamp:
		return unary(midnight)
	case from == types.Date:
		return alwaysNull
	case from == types.Timestamp:
		return castFromTimestamp(to)
	case to == types.Timestamp:
		return castToTimestamp(from)
	case from == types.Boolean:
		return via(types.TinyInt, unary(func(b bool) int64 { return int64(vec.Bit(b)) }), to)
	default:
		return castNumber(from, to)
	}
}

// via runs first, whose result has the type middle, and casts that on.
func via(middle types.Type, first code, to types.Type) code {
	return func(call Call) (func() Kernel, error) {
		newFirst, err := first(call)
		if err != nil {
			return nil, err
		}
		newSecond, err := Cast(middle, to)
		return func() Kernel {
			step, finish, between := newFirst(), newSecond(), []*vec.Vector{vec.New(middle)}
			return KernelFunc(func(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
				between[0].Reset(out.Len())
				between[0].AddNulls(out)
				if err := step.Eval(ctx, args, between[0]); err != nil {
					return err
				}
				defer out.AddNulls(between[0])
				return finish.Eval(ctx, between, out)
			})
		}, err
	}
}

func castFromText(to types.Type) code {
	switch {
	case to == types.String || to == types.Binary:
		return passOn
	case to.IsText():
		return eachRow(func(r *row) { r.setBytes(to.Clip(r.bytes(0))) })
	case to.IsInteger():
		return eachRow(func(r *row) { r.setIntOrNull(types.ParseInt(to, r.bytes(0))) })
	case to.IsFloating():
		return eachRow(func(r *row) { r.setFloatOrNull(types.ParseFloat(to, r.bytes(0))) })
	default:
		return eachRow(func(r *row) {
			value, _ := types.ParseText(to, r.bytes(0))
			r.setValue(value)
		})
	}
}

func castToText(from, to types.Type) code {
	write := func(r *row) []byte { return types.AppendText(r.buffer(), from, r.value(0)) }
	switch {
	case from.IsInteger():
		write = func(r *row) []byte { return strconv.AppendInt(r.buffer(), r.int(0), 10) }
	case from == types.Boolean:
		write = func(r *row) []byte { return append(r.buffer(), [...]string{"FALSE", "TRUE"}[vec.Bit(r.bool(0))]...) }
	}
	return eachRow(func(r *row) { r.setBuffer(to.Clip(write(r))) })
}

// exactSeconds holds any timestamp as a number of seconds.
var exactSeconds = types.Decimal(types.MaxPrecision, 9)

func castFromTimestamp(to types.Type) code {
	switch {
	case to == types.Date:
		return unary(types.Int128.Days)
	case to == types.Boolean:
		return unary(func(t types.Int128) bool { return t != types.Int128{} })
	case to.IsInteger():
		return unaryOrNull(func(t types.Int128) (int64, bool) { return t.Hi, to.Wrap(t.Hi) == t.Hi })
	default:
		return via(exactSeconds, unary(nanosOf), to)
	}
}

func nanosOf(t types.Int128) types.Int128 {
	return types.Product(t.Hi, types.NanosPerSecond).Add(types.Int128{Lo: t.Lo})
}

// castToTimestamp reads an integer as milliseconds since 1970, but any other number as seconds.
func castToTimestamp(from types.Type) code {
	fromMillis := func(n int64) types.Int128 { return types.Seconds(n/1000, n%1000*1e6) }
	switch {
	case from == types.Boolean:
		return unary(func(b bool) types.Int128 { return fromMillis(int64(vec.Bit(b))) })
	case from.IsInteger():
		return unary(fromMillis)
	case from.IsFloating():
		return unaryOrNull(func(f float64) (types.Int128, bool) {
			return timeOfNanos(decimalOfFloat(f, types.Double, exactSeconds))
		})
	default:
		return eachRow(func(r *row) { r.setWideOrNull(timeOfNanos(towardZero.exact(r.wide(0), int(from.Scale), 9, 9))) })
	}
}

func timeOfNanos(nanos types.Int128, ok bool) (types.Int128, bool) {
	quotient, remainder := nanos.QuoRem(types.Widen(types.NanosPerSecond))
	seconds, fits := quotient.Narrow()
	return types.Seconds(seconds, int64(remainder.Lo)), ok && fits && math.Abs(float64(seconds)) < math.MaxInt64/1000
}

// castNested converts the children of an array, a map or a struct, and keeps its shape.
func castNested(from, to types.Type) code {
	return func(Call) (func() Kernel, error) {
		newKernels := make([]func() Kernel, len(from.Fields()))
		for c, field := range from.Fields() {
			var err error
			if newKernels[c], err = Cast(field.Type, to.Fields()[c].Type); err != nil {
				return nil, err
			}
		}
		return func() Kernel { return nestedCaster(newKernels) }, nil
	}
}

func nestedCaster(newKernels []func() Kernel) Kernel {
	kernels := make([]Kernel, len(newKernels))
	for c, newKernel := range newKernels {
		kernels[c] = newKernel()
	}
	return KernelFunc(func(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
		if out.Layout() == types.Spans {
			copy(out.Spans(), args[0].Spans())
		}
		for c, kernel := range kernels {
			source, target := args[0].Child(c), out.Child(c)
			target.Reset(source.Len())
			target.AddNulls(source)
			if err := kernel.Eval(ctx, []*vec.Vector{source}, target); err != nil {
				return err
			}
			target.AddNulls(source)
			target.Flatten()
		}
		return nil
	})
}
