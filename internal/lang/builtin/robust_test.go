package builtin

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/fntest"
	"github.com/minihive/minihive/internal/lang/fn"
)

// oddArguments are values at the edges of their types.
func oddArguments() (args []fn.Arg) {
	add := func(t types.Type, values ...types.Value) {
		for _, value := range append(values, types.Null) {
			args = append(args, fn.Arg{Type: t, Constant: &value})
		}
	}
	number, text, real, nested := types.IntValue, types.StringValue, types.FloatValue, types.NestedValue
	add(types.Void)
	add(types.Boolean, types.BoolValue(true))
	add(types.Int, number(0), number(2), number(-1), number(math.MinInt32), number(math.MaxInt32))
	add(types.BigInt, number(math.MinInt64), number(math.MaxInt64))
	add(types.Double, real(0.5), real(math.NaN()), real(math.Inf(-1)), real(1e308))
	add(types.Decimal(38, 38), types.WideValue(types.Pow10(38).Sub(types.Widen(1))))
	add(types.Decimal(5, 2), number(-150))
	add(types.String, text(""), text("a"), text("\xff\xc3"), text("%s$1\\"), text("2024-02-29"))
	add(types.String, text(`{"a":[1]}`), text("$.a"), text("<a/>"))
	add(types.Char(3), text("é"))
	add(types.Binary, text("0123456789abcdef"))
	add(types.Date, number(-719528))
	add(types.Timestamp, types.WideValue(types.Seconds(-1, 1)))
	add(types.DayTime, types.WideValue(types.Seconds(-1, 1)))
	add(types.Array(types.String), nested(text("a"), types.Null))
	add(types.Array(types.Int), nested(), nested(number(1), types.Null))
	add(types.Array(types.Struct(types.Field{Name: "a", Type: types.Int})), nested(types.Null, nested(number(1))))
	add(types.Map(types.String, types.Int), nested(text("a"), types.Null))
	return args
}

// A call may be refused, or fail as it runs, but must not panic.
func TestOddArgumentsNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	odd := oddArguments()
	context := fntest.Context()
	context.Settings = conf.Settings{conf.MemoryLimit.Key: "16MB"}
	for _, function := range allFunctions() {
		t.Run(function.Name, func(t *testing.T) {
			for range 400 {
				call := fn.Call{Name: function.Name, Context: context}
				for range random.IntN(5) {
					call.Args = append(call.Args, odd[random.IntN(len(odd))])
				}
				tryCall(t, function, call)
			}
		})
	}
}

func tryCall(t *testing.T, function *fn.Function, call fn.Call) {
	defer func() {
		if fault := recover(); fault != nil {
			for _, arg := range call.Args {
				t.Logf("argument %q of %s", types.Text(arg.Type, *arg.Constant), arg.Type)
			}
			t.Fatal(fault)
		}
	}()
	switch {
	case function.Scalar != nil:
		tryScalar(t, function, call)
	case function.Table != nil:
		tryTable(t, function, call)
	case function.Aggregate != nil:
		tryAggregate(t, function, call)
	}
}

func tryScalar(t *testing.T, function *fn.Function, call fn.Call) {
	bound, err := function.Scalar(call)
	if err != nil {
		return
	}
	args := castArguments(t, call, bound.Params)
	out := vec.New(bound.Result)
	out.Reset(1)
	for _, arg := range args {
		if !function.Has(fn.SeesNulls) {
			out.AddNulls(arg)
		}
	}
	if err := bound.NewKernel().Eval(t.Context(), args, out); err == nil {
		types.Text(out.Type, out.Value(0))
	}
}

func tryTable(t *testing.T, function *fn.Function, call fn.Call) {
	bound, err := function.Table(call)
	if err != nil {
		return
	}
	var out []*vec.Vector
	for _, column := range bound.Columns {
		out = append(out, vec.New(column.Type))
	}
	_, _ = bound.NewKernel()(t.Context(), castArguments(t, call, bound.Params), 1, out, nil)
}

func tryAggregate(t *testing.T, function *fn.Function, call fn.Call) {
	bound, err := function.Aggregate(call)
	if err != nil {
		return
	}
	accumulator := bound.NewAccumulator()
	accumulator.Grow(1)
	_ = accumulator.Add([]int32{0}, castArguments(t, call, bound.Params))
	out := vec.New(bound.Result)
	out.Reset(1)
	_ = accumulator.Finish([]int32{0}, out)
}

func castArguments(t *testing.T, call fn.Call, params []types.Type) (args []*vec.Vector) {
	for k, arg := range call.Args {
		if !types.CanCast(arg.Type, params[k]) {
			t.Errorf("%s wants %s cast to %s, which cannot be done", call.Name, arg.Type, params[k])
		}
		args = append(args, vec.Of(params[k], fn.CastValue(*arg.Constant, arg.Type, params[k])))
	}
	return args
}
