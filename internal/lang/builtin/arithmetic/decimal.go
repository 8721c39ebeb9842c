package arithmetic

import (
	"math/big"
	"math/bits"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/decimal"
)

// decimalOperator is one operator on decimals. Either operand may also be an integer.
type decimalOperator struct {
	resultType func(left, right digits) types.Type
	// narrow computes the batch in int64s, or reports that they might overflow. It may be nil.
	narrow func(o operands, out *vec.Vector) bool
	wide   func(x, y types.Int128, s scales) (types.Int128, bool)
}

// digits counts an operand's digits before and after the point.
type digits struct{ whole, scale int }

func (d digits) precision() int { return d.whole + d.scale }

// digitsOf gives an integer constant only the digits that it is written with.
func digitsOf(arg fn.Arg) digits {
	if !arg.Type.IsInteger() || arg.Constant == nil {
		t := arg.Type.AsDecimal()
		return digits{whole: int(t.Precision - t.Scale), scale: int(t.Scale)}
	}
	whole := 1
	for !arg.Constant.Num.Fits(whole) {
		whole++
	}
	return digits{whole: whole}
}

// minKeptScale is the least to which Hive cuts a result's scale, and the least scale of a quotient.
const minKeptScale = 6

// decimalType is the DECIMAL that has those digits. Past 38 of them the scale gives way.
func (d digits) decimalType() types.Type {
	excess := d.precision() - types.MaxPrecision
	if excess <= 0 {
		return types.Decimal(max(d.precision(), 1), d.scale)
	}
	return types.Decimal(types.MaxPrecision, max(d.scale-excess, min(d.scale, minKeptScale)))
}

// scales are those of the operands and the result.
type scales struct{ left, right, result int }

func (s scales) common() int { return max(s.left, s.right) }

type operands struct {
	scales
	x, y decimal.Vector
}

func (op decimalOperator) bind(call fn.Call) (*fn.Scalar, error) {
	left := digitsOf(call.Args[0])
	right := digitsOf(call.Args[1])
	result := op.resultType(left, right)
	s := scales{left.scale, right.scale, int(result.Scale)}
	return call.Gives(result, fn.EachBatch(func(args []*vec.Vector, out *vec.Vector) {
		x := decimal.Of(args[0])
		y := decimal.Of(args[1])
		mayBeNarrow := op.narrow != nil && out.Len() > 0 && x.IsNarrow() && y.IsNarrow()
		if mayBeNarrow && op.narrow(operands{s, x, y}, out) {
			return
		}
		decimal.Fill(out, func(i int) (types.Int128, bool) { return op.wide(x.At(i), y.At(i), s) })
	}))
}

// decimalSum is addition if sign is 1, and subtraction if it is -1.
func decimalSum(sign int64) decimalOperator {
	return decimalOperator{
		resultType: func(a, b digits) types.Type {
			return digits{max(a.whole, b.whole) + 1, max(a.scale, b.scale)}.decimalType()
		},
		narrow: func(o operands, out *vec.Vector) bool { return addNarrow(o, sign, out) },
		wide:   func(x, y types.Int128, s scales) (types.Int128, bool) { return addWide(x, y.NegIf(sign < 0), s) },
	}
}

func addNarrow(o operands, sign int64, out *vec.Vector) bool {
	const termBits = decimal.NarrowBits - 1 // leaves a bit for the carry
	shiftX, shiftY := o.result-o.left, o.result-o.right
	if o.result != o.common() || !o.x.CanScale(shiftX, termBits) || !o.y.CanScale(shiftY, termBits) {
		return false
	}
	results := out.ResetNarrow(out.Len())
	x := o.x.Values[:len(results)]
	y := o.y.Values[:len(results)]
	factorX, factorY := types.NarrowPow10[shiftX], sign*types.NarrowPow10[shiftY]
	switch {
	case o.x.IsConstant():
		decimal.MultiplyAdd(results, y, factorY, x[0]*factorX)
	case o.y.IsConstant():
		decimal.MultiplyAdd(results, x, factorX, y[0]*factorY)
	case factorX == 1 && factorY == 1:
		add(results, x, y)
	case factorX == 1 && factorY == -1:
		subtract(results, x, y)
	default:
		for i := range results {
			results[i] = x[i]*factorX + y[i]*factorY
		}
	}
	return true
}

func addWide(x, y types.Int128, s scales) (types.Int128, bool) {
	if a, b, ok := alignWide(x, y, s); ok {
		if sum, fits := a.AddExact(b); fits {
			return sum.Rescale(s.common(), s.result)
		}
	}
	a, b := alignBig(x, y, s)
	return rescaleBig(a.Add(a, b), s.common(), s.result)
}

// alignWide brings x and y to their common scale, if 128 bits hold them there.
func alignWide(x, y types.Int128, s scales) (a, b types.Int128, ok bool) {
	a, aFits := x.Rescale(s.left, s.common())
	b, bFits := y.Rescale(s.right, s.common())
	return a, b, aFits && bFits
}

func alignBig(x, y types.Int128, s scales) (a, b *big.Int) {
	a, b = x.Big(), y.Big()
	return a.Mul(a, types.BigPow10(s.common()-s.left)), b.Mul(b, types.BigPow10(s.common()-s.right))
}

func rescaleBig(n *big.Int, from, to int) (types.Int128, bool) {
	return types.BigQuotient(n, big.NewInt(1), to-from)
}

var decimalProduct = decimalOperator{
	resultType: func(a, b digits) types.Type { return digits{a.whole + b.whole + 1, a.scale + b.scale}.decimalType() },
	narrow:     multiplyNarrow,
	wide: func(x, y types.Int128, s scales) (types.Int128, bool) {
		if product, fits := x.MulExact(y); fits {
			return product.Rescale(s.left+s.right, s.result)
		}
		return rescaleBig(new(big.Int).Mul(x.Big(), y.Big()), s.left+s.right, s.result)
	},
}

func multiplyNarrow(o operands, out *vec.Vector) bool {
	excess := o.left + o.right - o.result // the digits that the result lacks
	staysNarrow := out.Layout() == types.Int64s ||
		excess <= types.MaxNarrowPrecision && o.x.Magnitude()+o.y.Magnitude() <= decimal.NarrowBits
	switch {
	case staysNarrow:
		results := out.ResetNarrow(out.Len())
		multiply(results, o.x.Values, o.y.Values)
		if excess > 0 {
			decimal.DropDigits(results, results, excess)
		}
		return true
	case excess == 0:
		multiplyWidening(out.Int128s(), o.x.Values, o.y.Values)
		return true
	default:
		return false
	}
}

// multiplyWidening needs no checks, because the product of two int64s has at most 38 digits.
func multiplyWidening(results []types.Int128, x, y []int64) {
	x, y = x[:len(results)], y[:len(results)]
	for i := range results {
		results[i] = types.Product(x[i], y[i])
	}
}

var decimalQuotient = decimalOperator{
	resultType: func(a, b digits) types.Type {
		return digits{a.whole + b.scale, max(minKeptScale, a.scale+b.precision()+1)}.decimalType()
	},
	narrow: divideNarrow,
	wide: func(x, y types.Int128, s scales) (types.Int128, bool) {
		return types.ScaledQuotient(x, y, s.result-s.left+s.right)
	},
}

func divideNarrow(o operands, out *vec.Vector) bool {
	shift := o.result - o.left + o.right
	if shift < 0 || shift > types.MaxNarrowPrecision {
		return false
	}
	factor := types.NarrowPow10[shift]
	if !o.x.CanScale(shift, decimal.NarrowBits) {
		return divideWidening(out, o.x.Values, o.y.Values, uint64(factor))
	}
	results := out.ResetNarrow(out.Len())
	x := o.x.Values[:len(results)]
	for i, divisor := range o.y.Values[:len(results)] {
		if divisor == 0 {
			results[i] = 0
			out.SetNull(i)
		} else {
			results[i] = decimal.DivideRound(x[i]*factor, divisor)
		}
	}
	return true
}

// divideWidening computes x * factor / y through 128 bits. It gives up if a quotient is not narrow.
func divideWidening(out *vec.Vector, x, y []int64, factor uint64) bool {
	results := out.ResetNarrow(len(x))
	for i, n := range x {
		divisor := decimal.Size(y[i])
		hi, lo := bits.Mul64(decimal.Size(n), factor)
		lo, carry := bits.Add64(lo, divisor/2, 0) // which makes the division round
		hi += carry
		switch {
		case divisor == 0:
			results[i] = 0
			out.SetNull(i)
		case hi < divisor/2:
			size, _ := bits.Div64(hi, lo, divisor)
			results[i] = decimal.WithSign(size, n^y[i])
		default:
			out.Reset(len(x))
			return false
		}
	}
	return true
}

var decimalRemainder = decimalOperator{
	resultType: func(a, b digits) types.Type {
		return digits{min(a.whole, b.whole), max(a.scale, b.scale)}.decimalType()
	},
	narrow: func(o operands, out *vec.Vector) bool {
		if o.left != o.right {
			return false
		}
		remainder(out.ResetNarrow(out.Len()), o.x.Values, o.y.Values, out)
		return true
	},
	wide: func(x, y types.Int128, s scales) (types.Int128, bool) { return remainderWide(x, y, s, x.Sign()) },
}

// decimalModulus is pmod, whose result may be as large as the divisor.
var decimalModulus = decimalOperator{
	resultType: func(a, b digits) types.Type { return digits{b.whole, max(a.scale, b.scale)}.decimalType() },
	wide:       func(x, y types.Int128, s scales) (types.Int128, bool) { return remainderWide(x, y, s, y.Sign()) },
}

// remainderWide is the remainder of x / y that has the given sign, unless it is 0.
func remainderWide(x, y types.Int128, s scales, sign int) (types.Int128, bool) {
	if y.Sign() == 0 {
		return y, false
	}
	if a, b, ok := alignWide(x, y, s); ok {
		_, rest := a.QuoRem(b)
		if rest.Sign()*sign < 0 {
			rest = rest.Add(b)
		}
		return rest.Rescale(s.common(), s.result)
	}
	a, b := alignBig(x, y, s)
	rest := a.Rem(a, b)
	if rest.Sign()*sign < 0 {
		rest.Add(rest, b)
	}
	return rescaleBig(rest, s.common(), s.result)
}
