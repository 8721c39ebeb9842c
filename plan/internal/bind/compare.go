package bind

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

func (b *binder) compare(op expr.Op, left, right *expr.Expr, at *ast.Node) *expr.Expr {
	if key := b.comparedWithDefaultName(left, right); key != nil {
		switch op {
		case expr.OpEq, expr.OpNullSafeEq:
			return expr.IsNull(key)
		case expr.OpNe:
			return expr.IsNotNull(key)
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
	b.ok(fn.CheckTimeConversion(b.env.Settings, left.Type, right.Type), at)
	convert := castUnlessAlike
	scale := max(left.Type.Scale, right.Type.Scale)
	if common.Kind == types.KindDecimal && common.Scale < scale { // rounding would make unequal values equal
		common = types.Decimal(types.MaxPrecision, int(scale))
		convert = saturate
	}
	if !isVariable(right) {
		if narrowed := narrow(right, cast(convert(right, common), common), left.Type); narrowed != nil {
			return left, narrowed
		}
	}
	if mayRound(left, right.Type) || mayRound(right, left.Type) {
		b.warnNow(at.Pos, fmt.Sprintf("a %s and a %s are compared as doubles, which may lose precision: values that differ "+
			"after %d digits can match; cast one to the other's type", left.Type, right.Type, doubleDigits))
	}
	return convert(left, common), convert(right, common)
}

// A DOUBLE tells apart all decimals of this many digits, and all integers below this bound.
const (
	doubleDigits   = 15
	doubleIntegers = 1 << 53
)

// losesDigits reports whether Hive compares an exact type with another as doubles, and calls that unsafe.
func losesDigits(exact, other types.Type) bool {
	if exact == types.BigInt {
		return other.IsText() || other == types.Double
	}
	return exact.Kind == types.KindDecimal && other.IsText()
}

// mayRound is losesDigits for an operand, which is safe if it is a literal of few digits.
func mayRound(operand *expr.Expr, other types.Type) bool {
	switch {
	case !losesDigits(operand.Type, other):
		return false
	case isVariable(operand):
		return true
	case operand.Type == types.BigInt:
		return math.Abs(float64(operand.Value.Int())) >= doubleIntegers
	default:
		return !operand.IsNull() && operand.Type.Precision > doubleDigits
	}
}

// saturate casts a number to a DECIMAL of 38 digits, in which one that is too large becomes the largest.
func saturate(e *expr.Expr, to types.Type) *expr.Expr {
	if e.Type.AsDecimal().Scale == to.Scale {
		return cast(e, to)
	}
	largest := types.Pow10(types.MaxPrecision).Sub(types.Widen(1))
	zero := cast(integer(0), e.Type)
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

// narrow restates a literal in the type of the other operand, if every comparison then comes out as it would with wide,
// which is the literal in the type that the two have in common. Otherwise it returns nil.
func narrow(literal, wide *expr.Expr, to types.Type) *expr.Expr {
	if wide.IsNull() {
		if to.IsText() && !wide.Type.IsText() {
			return nil // text that does not convert is NULL too, which <=> can tell
		}
		return expr.Null(to)
	}
	if to.IsInteger() && literal.Type.IsText() {
		// As in Hive, a string that spells an integer is that integer, even one too long for a DOUBLE.
		if value, err := strconv.ParseInt(literal.Value.Str, 10, 64); err == nil {
			return integer(value)
		}
	}
	if !widensExactly(to, wide) {
		return nil
	}
	narrowed := cast(wide, to)
	if types.Compare(cast(narrowed, wide.Type).Value, wide.Value) != 0 {
		return nil
	}
	return narrowed
}

// widensExactly reports whether the values of a type that lie near a literal stay distinct in the literal's type.
func widensExactly(from types.Type, literal *expr.Expr) bool {
	switch {
	case literal.Type == types.Timestamp:
		return from == types.Date
	case literal.Type.Kind == types.KindDecimal:
		return isExactNumber(from) && literal.Type.Scale >= from.Scale
	case literal.Type == types.Double && from.IsInteger():
		return math.Abs(literal.Value.Float) < doubleIntegers
	case literal.Type == types.Double:
		return from.Kind == types.KindDecimal && from.Precision <= doubleDigits
	default:
		return false
	}
}

func isExactNumber(t types.Type) bool { return t.IsInteger() || t.Kind == types.KindDecimal }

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
	if !slices.ContainsFunc(n.Arguments(), func(arg *ast.Node) bool { return !isRow(arg) }) {
		return b.rowInList(n, s)
	}
	value := b.repeatable(b.expr(n.Child(1), s), 2, n, s)
	var lists, terms []*expr.Expr
	for _, written := range n.Arguments()[1:] {
		item := b.expr(written, s)
		if key := b.comparedWithDefaultName(value, item); key != nil {
			terms = append(terms, expr.IsNull(key))
			continue
		}
		left, right := b.comparable(value, item, n)
		lists = addToList(lists, left, right)
	}
	for _, in := range lists {
		if len(in.Args) == 2 {
			in = expr.Compare(expr.OpEq, in.Args[0], in.Args[1])
		}
		terms = append(terms, fold(in))
	}
	return fold(expr.Or(terms...))
}

// addToList adds an item to the IN of an operand, which it starts if there is none yet.
func addToList(lists []*expr.Expr, operand, item *expr.Expr) []*expr.Expr {
	at := slices.IndexFunc(lists, func(in *expr.Expr) bool { return in.Args[0].Type == operand.Type })
	if at < 0 || !expr.Equal(lists[at].Args[0], operand) {
		return append(lists, expr.In(operand, item))
	}
	lists[at].Args = append(lists[at].Args, item)
	return lists
}

// rowInList binds (x, y) IN ((a, b), …).
func (b *binder) rowInList(n *ast.Node, s *scope) *expr.Expr {
	row := b.row(n.Child(1), s)
	for i := range row {
		row[i] = b.repeatable(row[i], 2, n, s)
	}
	var terms []*expr.Expr
	for _, item := range n.Arguments()[1:] {
		terms = append(terms, b.equalRows(row, b.row(item, s), item))
	}
	return fold(expr.Or(terms...))
}
