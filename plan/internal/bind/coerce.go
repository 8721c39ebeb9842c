package bind

import (
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// cast converts a value to a type that it can be cast to. A literal stays a literal.
func cast(e *expr.Expr, to types.Type) *expr.Expr {
	if e.Op == expr.OpLiteral && e.Type != to && !e.IsNull() {
		return expr.Literal(to, fn.CastValue(e.Value, e.Type, to))
	}
	return expr.Cast(e, to)
}

func castAll(args []*expr.Expr, to []types.Type) []*expr.Expr {
	converted := make([]*expr.Expr, len(args))
	for i, arg := range args {
		converted[i] = cast(arg, to[i])
	}
	return converted
}

// unify casts values to their common type.
func (b *binder) unify(values []*expr.Expr, what string, at *ast.Node) []*expr.Expr {
	common := types.Void
	for _, value := range values {
		wider, ok := types.Common(common, value.Type)
		if !ok {
			b.fail(diag.At(at.Pos, "%s mixes the types %s and %s", what, common, value.Type).Hint("cast one to the other"))
			return values
		}
		common = wider
	}
	return castAll(values, slices.Repeat([]types.Type{common}, len(values)))
}
