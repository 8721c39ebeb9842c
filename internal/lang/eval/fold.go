package eval

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// Constant computes an expression that reads no column.
func Constant(e *expr.Expr) (types.Value, error) {
	if e.Op == expr.OpLiteral {
		return e.Value, nil
	}
	out, err := NewProjection([]*expr.Expr{e}, nil).Eval(&vec.Batch{Len: 1})
	if err != nil {
		return types.Null, err
	}
	return out.Cols[0].Value(0), nil
}

// Fold computes the constant parts of e and drops the parts that they make idle. A part that fails is left as it is,
// since no row may ever reach it.
func Fold(e *expr.Expr) *expr.Expr { return e.Rewrite(FoldNode) }

// FoldNode is Fold for a node whose arguments are folded already.
func FoldNode(e *expr.Expr) *expr.Expr {
	if e.Op == expr.OpColumn || e.Op == expr.OpLiteral || e.Op == expr.OpCall && e.Fn.Volatile {
		return e
	}
	if !slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return arg.Op != expr.OpLiteral }) {
		if value, err := Constant(e); err == nil {
			return expr.Literal(e.Type, value)
		}
		return e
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
	if Strict(e) && (e.Args[0].IsNull() || e.Op != expr.OpIn && slices.ContainsFunc(e.Args, (*expr.Expr).IsNull)) {
		return expr.Null(e.Type)
	}
	return e
}

func foldNot(e *expr.Expr) *expr.Expr {
	switch arg := e.Args[0]; {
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
	otherwise := e.Args[len(e.Args)-1]
	for i := 0; i+1 < len(e.Args); i += 2 {
		if e.Args[i].IsTrue() {
			otherwise = e.Args[i+1]
			break
		}
		if e.Args[i].Op != expr.OpLiteral {
			arms = append(arms, e.Args[i], e.Args[i+1])
		}
	}
	return shorten(e, append(arms, otherwise))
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
