package fn

import (
	"context"
	"errors"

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
	case from.Kind == types.KindInstant || to.Kind == types.KindInstant:
		return castInstant(from, to)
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
		source := args[0].Child(c)
		target := out.Child(c)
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
