package bind

import (
	"math"
	"slices"
	"strconv"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/meta"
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

func (b *binder) compare(op expr.Op, left, right *expr.Expr, at *ast.Node) *expr.Expr {
	// Scripts pick the default partition by its name, and its key is NULL here.
	if left.Op == expr.OpColumn && b.partitionKeys.Has(left.Col) && right.Value.Str == meta.DefaultPartition {
		switch op {
		case expr.OpEq:
			return expr.IsNull(left)
		case expr.OpNe:
			return expr.IsNotNull(left)
		}
	}
	left, right = b.comparable(left, right, at)
	return fold(expr.Compare(op, left, right))
}

// comparable gives two operands Alike types. Where it can, it converts a literal and leaves the other operand as it is,
// so that a column can still be skipped by its statistics and compared without a cast.
func (b *binder) comparable(left, right *expr.Expr, at *ast.Node) (*expr.Expr, *expr.Expr) {
	if isVariable(right) && !isVariable(left) {
		right, left = b.comparable(right, left, at)
		return left, right
	}
	if left.Type.Kind == types.KindChar && right.Type.IsText() && !isVariable(right) {
		return left, cast(right, types.Char(max(len(right.Value.Str), 1))) // trailing spaces do not count
	}
	if types.Alike(left.Type, right.Type) {
		return left, right
	}
	common, ok := types.Comparison(left.Type, right.Type)
	if !ok {
		null := b.fail(diag.At(at.Pos, "a value of type %s cannot be compared with one of type %s", left.Type, right.Type))
		return null, null
	}
	convert := castUnlessAlike
	if scale := max(left.Type.Scale, right.Type.Scale); common.Kind == types.KindDecimal && common.Scale < scale {
		common, convert = types.Decimal(types.MaxPrecision, int(scale)), saturate // rounding would make unequal values equal
	}
	if !isVariable(right) {
		if narrowed := narrow(right, cast(convert(right, common), common), left.Type); narrowed != nil {
			return left, narrowed
		}
	}
	return convert(left, common), convert(right, common)
}

// saturate casts a number to a DECIMAL of 38 digits, in which one that is too large becomes the largest.
func saturate(e *expr.Expr, to types.Type) *expr.Expr {
	if e.Type.AsDecimal().Scale == to.Scale {
		return cast(e, to)
	}
	largest, zero := types.Pow10(types.MaxPrecision).Sub(types.Widen(1)), cast(integer(0), e.Type)
	return eval.Fold(expr.Coalesce(cast(e, to), expr.Case(
		expr.Compare(expr.OpGt, e, zero), expr.Literal(to, types.WideValue(largest)),
		expr.Compare(expr.OpLt, e, zero), expr.Literal(to, types.WideValue(largest.Neg())),
		expr.Null(to))))
}

func castUnlessAlike(e *expr.Expr, to types.Type) *expr.Expr {
	if types.Alike(e.Type, to) {
		return e
	}
	return cast(e, to)
}

// A DOUBLE tells apart all decimals of this many digits, and all integers below this bound.
const (
	doubleDigits   = 15
	doubleIntegers = 1 << 53
)

// narrow restates a literal in the type of the other operand, if every comparison then comes out as it would with wide,
// which is the literal in the type that the two have in common.
func narrow(literal, wide *expr.Expr, to types.Type) *expr.Expr {
	common := wide.Type
	switch {
	case wide.IsNull():
		return expr.Null(to)
	case to.IsInteger() && literal.Type.IsText():
		// As in Hive, a string that spells an integer is that integer, even one too long for a DOUBLE.
		if value, err := strconv.ParseInt(literal.Value.Str, 10, 64); err == nil {
			return integer(value)
		}
	}
	exact := to == types.Date && common == types.Timestamp ||
		(to.IsInteger() || to.Kind == types.KindDecimal) && common.Kind == types.KindDecimal && common.Scale >= to.Scale ||
		to.IsInteger() && common == types.Double && math.Abs(wide.Value.Float) < doubleIntegers ||
		to.Kind == types.KindDecimal && common == types.Double && to.Precision <= doubleDigits
	if !exact {
		return nil
	}
	if narrowed := cast(wide, to); types.Compare(cast(narrowed, common).Value, wide.Value) == 0 {
		return narrowed
	}
	return nil
}

func (b *binder) equalRows(left, right []*expr.Expr, at *ast.Node) *expr.Expr {
	if len(left) != len(right) {
		return b.fail(diag.At(at.Pos, "a row of %s cannot be compared with one of %d", plural(len(left), "value"), len(right)))
	}
	equalities := make([]*expr.Expr, len(left))
	for i := range left {
		equalities[i] = b.compare(expr.OpEq, left[i], right[i], at)
	}
	return fold(expr.And(equalities...))
}

// inList binds x IN (a, b, …). Each item is compared as = would compare it, so there is an IN for each type in which x is needed.
func (b *binder) inList(n *ast.Node, s *scope) *expr.Expr {
	operand, items := n.Child(1), n.Arguments()[1:]
	if isRow(operand) && !slices.ContainsFunc(items, func(item *ast.Node) bool { return !isRow(item) }) {
		row, terms := b.row(operand, s), make([]*expr.Expr, len(items))
		for i := range row {
			row[i] = b.repeatable(row[i], 2, n, s)
		}
		for i, item := range items {
			terms[i] = b.equalRows(row, b.row(item, s), item)
		}
		return fold(expr.Or(terms...))
	}
	value := b.repeatable(b.expr(operand, s), 2, n, s)
	var terms []*expr.Expr
	for _, item := range items {
		left, right := b.comparable(value, b.expr(item, s), item)
		at := slices.IndexFunc(terms, func(in *expr.Expr) bool { return in.Args[0].Type == left.Type })
		if at < 0 || !expr.Equal(terms[at].Args[0], left) {
			at, terms = len(terms), append(terms, expr.In(left))
		}
		terms[at].Args = append(terms[at].Args, right)
	}
	for i, in := range terms {
		if len(in.Args) == 2 {
			in = expr.Compare(expr.OpEq, in.Args[0], in.Args[1])
		}
		terms[i] = fold(in)
	}
	return fold(expr.Or(terms...))
}
