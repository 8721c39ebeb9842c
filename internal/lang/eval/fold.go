package eval

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// Constant computes an expression that reads no column.
func Constant(ctx context.Context, e *expr.Expr) (types.Value, error) {
	if e.Op == expr.OpLiteral {
		return e.Value, nil
	}
	projection := NewProjection([]*expr.Expr{e}, nil)
	defer projection.Close()
	values, err := projection.evalOne(ctx, &vec.Batch{Len: 1})
	if err != nil {
		return types.Null, err
	}
	return values.Value(0), nil
}

// Fold computes the constant parts of e and drops the parts that they make needless. A part that fails is left as it is,
// since no row may ever reach it.
func Fold(e *expr.Expr) *expr.Expr { return e.Rewrite(FoldNode) }

// FoldNode is Fold for a node whose arguments are folded already.
func FoldNode(e *expr.Expr) *expr.Expr {
	if e.Op == expr.OpColumn || e.Op == expr.OpLiteral || e.Op == expr.OpCall && e.Fn.Has(fn.Volatile) {
		return e
	}
	if allLiterals(e.Args) {
		value, err := Constant(e.Planning(), e)
		if err != nil {
			return e
		}
		return expr.Literal(e.Type, value)
	}
	switch e.Op {
	case expr.OpAnd, expr.OpOr:
		decisive := expr.Literal(types.Boolean, types.BoolValue(e.Op == expr.OpOr))
		if expr.Index(e.Args, decisive) >= 0 {
			return decisive
		}
	case expr.OpNot:
		return foldNot(e)
	case expr.OpCase:
		return foldCase(e)
	case expr.OpCoalesce:
		return foldCoalesce(e)
	}
	if Strict(e) && hasNullOperand(e) {
		return expr.Null(e.Type)
	}
	return e
}

func allLiterals(exprs []*expr.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e *expr.Expr) bool { return e.Op != expr.OpLiteral })
}

func hasNullOperand(e *expr.Expr) bool {
	if e.Op == expr.OpIn {
		return e.Args[0].IsNull()
	}
	return slices.ContainsFunc(e.Args, (*expr.Expr).IsNull)
}

func foldNot(e *expr.Expr) *expr.Expr {
	arg := e.Args[0]
	switch {
	case arg.Op == expr.OpNot:
		return arg.Args[0]
	case arg.Op == expr.OpIsNull:
		return expr.IsNotNull(arg.Args[0])
	case arg.Op == expr.OpIsNotNull:
		return expr.IsNull(arg.Args[0])
	case arg.Op.IsComparison():
		return expr.Compare(arg.Op.Negate(), arg.Args[0], arg.Args[1])
	default:
		return e
	}
}

func foldCase(e *expr.Expr) *expr.Expr {
	var arms []*expr.Expr
	last := len(e.Args) - 1
	for pair := range slices.Chunk(e.Args[:last], 2) {
		condition, result := pair[0], pair[1]
		if condition.IsTrue() {
			return shorten(e, append(arms, result))
		}
		if condition.Op != expr.OpLiteral {
			arms = append(arms, condition, result)
		}
	}
	return shorten(e, append(arms, e.Args[last]))
}

func foldCoalesce(e *expr.Expr) *expr.Expr {
	args := slices.DeleteFunc(slices.Clone(e.Args), (*expr.Expr).IsNull)
	if i := slices.IndexFunc(args, func(arg *expr.Expr) bool { return arg.Op == expr.OpLiteral }); i >= 0 {
		args = args[:i+1]
	}
	return shorten(e, args)
}

// shorten leaves a CASE or COALESCE with only args.
func shorten(e *expr.Expr, args []*expr.Expr) *expr.Expr {
	switch len(args) {
	case len(e.Args):
		return e
	case 1:
		return args[0]
	default:
		return e.WithArgs(args)
	}
}
