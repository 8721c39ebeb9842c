package fn

import (
	"context"
	"fmt"
	"strings"
	"unsafe"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// eachBatch is the code of a function that writes its own loop, and neither fails nor keeps anything.
func eachBatch(compute func(args []*vec.Vector, out *vec.Vector)) code {
	kernel := KernelFunc(func(_ context.Context, args []*vec.Vector, out *vec.Vector) error {
		compute(args, out)
		return nil
	})
	return func(Call) (func() Kernel, error) { return func() Kernel { return kernel }, nil }
}

// unary applies f to every slot, those of NULLs too.
func unary[A, R vec.Fixed](f func(A) R) code {
	return eachBatch(func(args []*vec.Vector, out *vec.Vector) {
		results := vec.Values[R](out)
		for i, a := range vec.Values[A](args[0])[:len(results)] {
			results[i] = f(a)
		}
	})
}

// unaryOrNull is unary for a function that has no answer for some arguments.
func unaryOrNull[A, R vec.Fixed](f func(A) (R, bool)) code {
	return eachBatch(func(args []*vec.Vector, out *vec.Vector) {
		results := vec.Values[R](out)
		for i, a := range vec.Values[A](args[0])[:len(results)] {
			var ok bool
			if results[i], ok = f(a); !ok {
				out.SetNull(i)
			}
		}
	})
}

// dyadic is unary for two arguments.
func dyadic[A, B, R vec.Fixed](f func(A, B) R) code {
	return eachBatch(func(args []*vec.Vector, out *vec.Vector) {
		results := vec.Values[R](out)
		left, right := vec.Values[A](args[0])[:len(results)], vec.Values[B](args[1])[:len(results)]
		for i := range results {
			results[i] = f(left[i], right[i])
		}
	})
}

// eachRow is the code of a function that is called for the rows whose result is not already NULL.
func eachRow(f func(r *row)) code { return eachRowWith(func() func(*row) { return f }) }

// eachRowWith is eachRow for a function that keeps state for each worker.
func eachRowWith(newFunc func() func(r *row)) code {
	return func(call Call) (func() Kernel, error) {
		return func() Kernel {
			r, f := &row{call: call, args: make([]column, len(call.Args))}, newFunc()
			return KernelFunc(func(_ context.Context, args []*vec.Vector, out *vec.Vector) error {
				r.load(args)
				r.out = columnOf(out)
				for r.i = 0; r.i < out.Len() && r.err == nil; r.i++ {
					if !out.IsNull(r.i) {
						f(r)
					}
				}
				return r.err
			})
		}, nil
	}
}

// mapText is eachRow for a function from one string to another.
func mapText(f func(string) string) code { return eachRow(func(r *row) { r.setText(f(r.text(0))) }) }

// withPattern is eachRow for a function with an argument that must first be compiled, such as a regular expression.
// A constant one is also compiled when the call is bound, so that a mistake in it is found before anything runs.
func withPattern[P any](arg int, compile func(string) (P, error), f func(r *row, pattern P)) code {
	body := eachRowWith(func() func(*row) {
		cache := patternCache[P]{compile: compile}
		return func(r *row) {
			if pattern, err := cache.get(r.text(arg)); err != nil {
				r.err = fmt.Errorf("%s: %w", r.call.Name, err)
			} else {
				f(r, pattern)
			}
		}
	})
	return func(call Call) (func() Kernel, error) {
		if source := call.Args[arg].Constant; source != nil && source.Valid {
			if _, err := compile(source.Str); err != nil {
				return nil, fmt.Errorf("%s: %w", call.Name, err)
			}
		}
		return body(call)
	}
}

// withPatternOr is withPattern for an argument that a call may leave out.
func withPatternOr[P any](arg int, absent string, compile func(string) (P, error), f func(r *row, pattern P)) code {
	return func(call Call) (func() Kernel, error) {
		if arg < len(call.Args) {
			return withPattern(arg, compile, f)(call)
		}
		pattern, err := compile(absent)
		if err != nil {
			return nil, err
		}
		return eachRow(func(r *row) { f(r, pattern) })(call)
	}
}

// patternCache remembers what recent texts compiled to.
type patternCache[P any] struct {
	compile func(string) (P, error)
	known   map[string]*P
	// Most calls have one pattern for all rows, which then costs no hashing.
	lastSource string
	last       *P
}

const maxCachedPatterns = 256

func (c *patternCache[P]) get(source string) (P, error) {
	if c.last != nil && source == c.lastSource {
		return *c.last, nil
	}
	if pattern, ok := c.known[source]; ok {
		return *pattern, nil
	}
	if c.known == nil || len(c.known) == maxCachedPatterns {
		c.known = map[string]*P{}
	}
	source = strings.Clone(source)
	pattern, err := c.compile(source)
	if err == nil {
		c.known[source], c.lastSource, c.last = &pattern, source, &pattern
	}
	return pattern, err
}

// constantly is the code of a function whose result is known once it is bound.
func constantly(value func(Call) types.Value) code {
	return func(call Call) (func() Kernel, error) {
		known := value(call)
		return eachBatch(func(_ []*vec.Vector, out *vec.Vector) { out.Fill(known, out.Len()) })(call)
	}
}

var (
	// passOn is the code of a function whose result lies in memory exactly as its first argument does.
	passOn = eachBatch(func(args []*vec.Vector, out *vec.Vector) { out.Slice(args[0], 0, out.Len()) })
	// alwaysNull is the code of a call that has no answer.
	alwaysNull = eachBatch(func(_ []*vec.Vector, out *vec.Vector) { out.SetAllNull() })
)

// asText views b as a string for as long as b does not change.
func asText(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// asBytes views s as bytes that must not be changed.
func asBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
