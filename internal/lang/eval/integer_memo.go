package eval

import (
	"context"
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// soleIntegerInput returns the integer or date that e is a function of, if e is text.
// For lpad(CAST(n AS STRING), 5, '0') it is n.
func soleIntegerInput(e *expr.Expr) *expr.Expr {
	isVariable := func(arg *expr.Expr) bool { return arg.Op != expr.OpLiteral }
	for e.Type.Layout() == types.Views {
		isPure := e.Op == expr.OpCast || e.Op == expr.OpCall && !e.Fn.Has(fn.Volatile|fn.UserDefined)
		at := slices.IndexFunc(e.Args, isVariable)
		if !isPure || at < 0 || slices.ContainsFunc(e.Args[at+1:], isVariable) {
			break
		}
		e = e.Args[at]
		if (e.Type.IsInteger() || e.Type == types.Date) && !e.Volatile() {
			return e
		}
	}
	return nil
}

// withInput returns e with a column in the place of its sole input.
func withInput(e, input, column *expr.Expr) *expr.Expr {
	if e == input {
		return column
	}
	args := make([]*expr.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = withInput(arg, input, column)
	}
	return e.WithArgs(args)
}

// overIntegers is the step for text that is made of one integer. While those repeat, it computes each once.
func (p *Projection) overIntegers(e, input *expr.Expr, byRow step) step {
	const keyColumn expr.ColID = 1
	slot := p.compile(input)
	seesNulls := e.Any(func(node *expr.Expr) bool { return node.Op == expr.OpCall && !Strict(node) })
	onKeys := sync.OnceValue(func() *Projection {
		inner := compiler{layout: []expr.ColID{keyColumn}, kernels: p.kernels, meter: p.meter, onKeys: true}
		return inner.projection(withInput(e, input, expr.Column(keyColumn, input.Type)))
	})
	out := vec.New(e.Type)
	var memo fn.KeyMemo
	return func(ctx context.Context, in *vec.Batch) (*vec.Vector, error) {
		keys, err := p.value(ctx, in, slot)
		if err != nil {
			return nil, err
		}
		if keys.Len() < fewRows || seesNulls && keys.MayHaveNulls() {
			return byRow(ctx, in)
		}
		found, err := memo.LookUp(keys, out, func(keys *vec.Vector) (*vec.Vector, error) {
			return onKeys().evalOne(ctx, &vec.Batch{Cols: []*vec.Vector{keys}, Len: keys.Len()})
		})
		if found || err != nil {
			return out, err
		}
		return byRow(ctx, in)
	}
}

// fewRows is the length of a batch below which a memo does not pay. Such a batch may also have very large results.
const fewRows = 128
