package fn

import (
	"context"
	"errors"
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
	return Conversion(from, to)(Call{Name: "cast", Args: []Arg{{Type: from}}})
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
	kernel := newKernel()
	defer kernel.Close()
	out := vec.New(to)
	out.Reset(1)
	if err := kernel.Eval(context.Background(), []*vec.Vector{vec.Of(from, v)}, out); err != nil {
		return types.Null
	}
	return out.Value(0)
}

// Conversion is the code that casts a function's first argument. The types must be a pair that CanCast.
func Conversion(from, to types.Type) Code {
	switch {
	case from == types.Void:
		return AlwaysNull
	case from == to:
		return PassOn
	case from.IsNested():
		return castNested(from, to)
	case from.Layout() == types.Views:
		return castFromText(to)
	case to.IsText():
		return castToText(from, to)
	case from == types.Date && to == types.Timestamp:
		return Unary(types.Midnight)
	case from == types.Date:
		return AlwaysNull
	case from == types.Timestamp:
		return castFromTimestamp(to)
	case from == types.Boolean:
		return ThenCast(Unary(func(b bool) int64 { return int64(vec.Bit(b)) }), types.TinyInt, to)
	case to == types.Timestamp:
		return castToTimestamp(from)
	default:
		return castNumber(from, to)
	}
}

// ThenCast runs first, whose result has the type middle, and casts that on.
func ThenCast(first Code, middle, to types.Type) Code {
	return func(call Call) (func() Kernel, error) {
		newFirst, err := first(call)
		if err != nil {
			return nil, err
		}
		newCast, err := Cast(middle, to)
		if err != nil {
			return nil, err
		}
		return func() Kernel { return &chainedKernel{newFirst(), newCast(), []*vec.Vector{vec.New(middle)}} }, nil
	}
}

type chainedKernel struct {
	first, second Kernel
	between       []*vec.Vector
}

func (k *chainedKernel) Eval(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
	middle := k.between[0]
	middle.Reset(out.Len())
	middle.AddNulls(out)
	if err := k.first.Eval(ctx, args, middle); err != nil {
		return err
	}
	err := k.second.Eval(ctx, k.between, out)
	out.AddNulls(middle)
	return err
}

func (k *chainedKernel) Close() error { return errors.Join(k.first.Close(), k.second.Close()) }

func castFromText(to types.Type) Code {
	switch {
	case to == types.String || to == types.Binary:
		return PassOn
	case to.IsText():
		return EachRow(func(r *Row) { r.SetBytes(to.Clip(r.Bytes(0))) })
	case to.IsInteger():
		return EachRow(func(r *Row) { r.SetIntOrNull(types.ParseInt(to, r.Bytes(0))) })
	case to.IsFloating():
		return EachRow(func(r *Row) { r.SetFloatOrNull(types.ParseFloat(to, r.Bytes(0))) })
	case to.Kind == types.KindDecimal:
		return EachRow(func(r *Row) { r.SetWideOrNull(types.ParseDecimal(to, r.Bytes(0))) })
	case to == types.Date:
		return EachRow(func(r *Row) { r.SetIntOrNull(types.ParseDate(r.Bytes(0))) })
	case to == types.Timestamp:
		return EachRow(func(r *Row) { r.SetWideOrNull(types.CastTimestamp(r.Bytes(0))) })
	default:
		return EachRow(func(r *Row) {
			value, _ := types.ParseText(to, r.Bytes(0))
			r.SetValue(value)
		})
	}
}

func castToText(from, to types.Type) Code {
	write := textWriter(from)
	return EachRow(func(r *Row) { r.SetBuffer(to.Clip(write(r))) })
}

// textWriter returns a function that writes a row's first argument into the row's buffer.
func textWriter(t types.Type) func(r *Row) []byte {
	switch {
	case t.IsInteger():
		return func(r *Row) []byte { return strconv.AppendInt(r.Buffer(), r.Int(0), 10) }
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

// castNested converts the children of an array, a map or a struct, and keeps its shape.
func castNested(from, to types.Type) Code {
	return func(Call) (func() Kernel, error) {
		var newKernels []func() Kernel
		for c, field := range from.Fields() {
			newKernel, err := Cast(field.Type, to.Fields()[c].Type)
			if err != nil {
				return nil, err
			}
			newKernels = append(newKernels, newKernel)
		}
		return func() Kernel {
			var kernels childKernels
			for _, newKernel := range newKernels {
				kernels = append(kernels, newKernel())
			}
			return kernels
		}, nil
	}
}

// childKernels converts a nested value with one kernel for each child.
type childKernels []Kernel

func (kernels childKernels) Eval(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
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
}

func (kernels childKernels) Close() (err error) {
	for _, kernel := range kernels {
		err = errors.Join(err, kernel.Close())
	}
	return err
}
