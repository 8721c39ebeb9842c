package minihive

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/fn"
)

// RegisterFunction lets SQL call a Go function under a name, which hides any built-in function of that name.
//
// The function takes and returns bool, signed integers, floating-point numbers, string, []byte, time.Time, or
// slices of them, and may return an error as well, which fails the statement. A NULL argument makes the result NULL,
// unless the parameter is a pointer, which is then nil; a nil result is NULL.
//
// It is called from several goroutines at once, and must give the same result for the same arguments.
func (db *DB) RegisterFunction(name string, function any) error {
	g, err := inspect(function)
	if err != nil {
		return fmt.Errorf("function %s: %w", name, err)
	}
	name = strings.ToLower(name)
	declared := &fn.Function{Name: name, Doc: name + " is a Go " + g.function.Type().String() + ".", Scalar: g.bind}
	declared.Traits = fn.SeesNulls | fn.UserDefined
	return db.change(func(s *engine.Session) error {
		s.Functions[name] = declared
		return nil
	})
}

// goFunction is a registered function and its signature in Hive's types.
type goFunction struct {
	function reflect.Value
	fn.Signature
}

func inspect(function any) (g goFunction, err error) {
	g.function = reflect.ValueOf(function)
	if g.function.Kind() != reflect.Func || g.function.IsNil() {
		return g, fmt.Errorf("%T is not a function that can be called", function)
	}
	t := g.function.Type()
	if t.IsVariadic() || t.NumOut() != 1 && (t.NumOut() != 2 || t.Out(1) != reflect.TypeFor[error]()) {
		return g, errors.New("it must take a fixed number of arguments, and return a value and perhaps an error")
	}
	g.Params = make([]types.Type, t.NumIn())
	for i := range g.Params {
		g.Params[i], err = hiveType(t.In(i))
		if err != nil {
			return g, err
		}
	}
	g.Result, err = hiveType(t.Out(0))
	return g, err
}

func (g goFunction) bind(call fn.Call) (*fn.Scalar, error) {
	if len(call.Args) != len(g.Params) {
		return nil, fmt.Errorf("%s takes %d arguments, not %d", call.Name, len(g.Params), len(call.Args))
	}
	for i, arg := range call.Args {
		want := g.Params[i]
		narrows := want.IsInteger() && arg.Type.IsNumeric() && arg.Type.Kind > want.Kind // it would wrap around, silently
		if narrows || !types.CanCast(arg.Type, want) {
			return nil, fmt.Errorf("argument %d of %s must be %s, not %s", i+1, call.Name, want, arg.Type)
		}
	}
	return &fn.Scalar{Signature: g.Signature, NewKernel: func() fn.Kernel { return g.kernel(call.Name) }}, nil
}

func (g goFunction) kernel(name string) fn.KernelFunc {
	in := make([]reflect.Value, len(g.Params))
	for i := range in {
		in[i] = reflect.New(g.function.Type().In(i)).Elem()
	}
	return func(ctx context.Context, args []*vec.Vector, out *vec.Vector) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("function %s panicked: %v", name, cause)
			}
		}()
	rows:
		for row := range out.Len() {
			if err := ctx.Err(); err != nil {
				return err
			}
			for i, arg := range args {
				if !setGoValue(in[i], arg.Value(row)) {
					out.SetNull(row)
					continue rows
				}
			}
			results := g.function.Call(in)
			if len(results) == 2 && !results[1].IsNil() {
				return fmt.Errorf("function %s: %w", name, results[1].Interface().(error))
			}
			out.SetValue(row, hiveValue(results[0]))
		}
		return nil
	}
}
