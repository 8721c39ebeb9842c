// Package fntest runs kernels for the tests that SQL cannot drive: those of a vector's form, or of many random values.
package fntest

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// Must ends the test if there is an error.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Find returns the function of that name in a family.
func Find(family []*fn.Function, name string) *fn.Function {
	return family[slices.IndexFunc(family, func(function *fn.Function) bool { return function.Name == name })]
}

// Context is that of a statement in UTC with the default settings.
func Context() *fn.Context {
	return &fn.Context{Now: time.Unix(0, 0), Zone: func() *time.Location { return time.UTC }}
}

// Call describes a call whose arguments are the vectors.
func Call(function *fn.Function, args ...*vec.Vector) fn.Call {
	call := fn.Call{Name: function.Name, Args: make([]fn.Arg, len(args)), Context: Context()}
	for k, arg := range args {
		call.Args[k].Type = arg.Type
		if arg.IsConstant() {
			call.Args[k].Constant = new(arg.Value(0))
		}
	}
	return call
}

// Bind binds a scalar function to vectors that have the types that it wants. It returns a kernel and a vector for results.
func Bind(tb testing.TB, function *fn.Function, args ...*vec.Vector) (fn.Kernel, *vec.Vector) {
	tb.Helper()
	bound, err := function.Scalar(Call(function, args...))
	Must(tb, err)
	return bound.NewKernel(), vec.New(bound.Result)
}

// Run computes out, which starts NULL where the first argument is, and returns it.
func Run(tb testing.TB, kernel fn.Kernel, out *vec.Vector, args ...*vec.Vector) *vec.Vector {
	out.Reset(args[0].Len())
	out.AddNulls(args[0])
	if err := kernel.Eval(tb.Context(), args, out); err != nil {
		tb.Fatal(err)
	}
	return out
}

// Apply binds and runs a function.
func Apply(tb testing.TB, function *fn.Function, args ...*vec.Vector) *vec.Vector {
	tb.Helper()
	kernel, out := Bind(tb, function, args...)
	return Run(tb, kernel, out, args...)
}

// Constant makes a vector of one value.
func Constant(t types.Type, value types.Value, rows int) *vec.Vector {
	v := vec.New(t)
	v.Fill(value, rows)
	return v
}

// Int makes a constant INT.
func Int(n, rows int) *vec.Vector { return Constant(types.Int, types.IntValue(int64(n)), rows) }

// Text makes a constant STRING.
func Text(s string, rows int) *vec.Vector { return Constant(types.String, types.StringValue(s), rows) }

// RandomText has up to `most` characters of the alphabet.
func RandomText(random *rand.Rand, alphabet string, most int) string {
	letters := []rune(alphabet)
	text := make([]rune, random.IntN(most+1))
	for i := range text {
		text[i] = letters[random.IntN(len(letters))]
	}
	return string(text)
}

// RandomTexts is a vector of RandomText.
func RandomTexts(random *rand.Rand, alphabet string, most, rows int) *vec.Vector {
	texts := vec.New(types.String)
	for range rows {
		texts.AppendBytes([]byte(RandomText(random, alphabet, most)))
	}
	return texts
}
