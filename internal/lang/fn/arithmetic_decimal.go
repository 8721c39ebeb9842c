package fn

import (
	"math/big"
	"math/bits"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// decimalOperator is one operator on decimals. Either operand may also be an integer.
type decimalOperator struct {
	// result takes each operand's digits before and after the point.
	result func(whole1, scale1, whole2, scale2 int) types.Type
	// narrow computes the batch in int64s, or reports that they might overflow.
	narrow func(o operands, out *vec.Vector) bool
	wide   func(x, y types.Int128, s scales) (types.Int128, bool)
}

// scales are those of the operands and the result.
type scales struct{ left, right, result int }

func (s scales) common() int { return max(s.left, s.right) }

type operands struct {
	scales
	leftVector, rightVector *vec.Vector
	x, y                    []int64
}

func (op decimalOperator) bind(call Call) (*Scalar, error) {
	whole1, scale1 := digitsOf(call.Args[0])
	whole2, scale2 := digitsOf(call.Args[1])
	result := op.result(whole1, scale1, whole2, scale2)
	s := scales{scale1, scale2, int(result.Scale)}
	return call.gives(result, eachBatch(func(args []*vec.Vector, out *vec.Vector) {
		x, y := decimalsOf(args[0]), decimalsOf(args[1])
		if out.Len() == 0 || x.wide == nil && y.wide == nil && op.narrow(operands{s, args[0], args[1], x.narrow, y.narrow}, out) {
			return
		}
		fillDecimals(out, func(i int) (types.Int128, bool) { return op.wide(x.at(i), y.at(i), s) })
	}))
}

// decimalSum is addition if sign is 1, and subtraction if it is -1.
func decimalSum(sign int64) decimalOperator {
	return decimalOperator{
		result: func(whole1, scale1, whole2, scale2 int) types.Type {
			return boundedDecimal(max(whole1, whole2)+1+max(scale1, scale2), max(scale1, scale2))
		},
		narrow: func(o operands, out *vec.Vector) bool { return addNarrow(o, sign, out) },
		wide:   func(x, y types.Int128, s scales) (types.Int128, bool) { return addWide(x, y.NegIf(sign < 0), s) },
	}
}

func addNarrow(o operands, sign int64, out *vec.Vector) bool {
	shiftX, shiftY := o.result-o.left, o.result-o.right
	if o.result != o.common() ||
		!roomToScale(o.leftVector, o.x, shiftX, narrowBits-1) || !roomToScale(o.rightVector, o.y, shiftY, narrowBits-1) {
		return false
	}
	results := out.ResetNarrow(out.Len())
	x, y := o.x[:len(results)], o.y[:len(results)]
	factorX, factorY := types.NarrowPow10[shiftX], sign*types.NarrowPow10[shiftY]
	switch {
	case o.leftVector.IsConstant():
		multiplyAdd(results, y, factorY, x[0]*factorX)
	case o.rightVector.IsConstant():
		multiplyAdd(results, x, factorX, y[0]*factorY)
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
		if sum := a.Add(b); (sum.Hi^a.Hi)&(sum.Hi^b.Hi) >= 0 {
			return sum.Rescale(s.common(), s.result)
		}
	}
	a, b := alignBig(x, y, s)
	return types.BigQuotient(a.Add(a, b), big.NewInt(1), s.result-s.common())
}

// alignWide brings x and y to their common scale, if 128 bits hold them there.
func alignWide(x, y types.Int128, s scales) (a, b types.Int128, ok bool) {
	a, okA := x.Rescale(s.left, s.common())
	b, okB := y.Rescale(s.right, s.common())
	return a, b, okA && okB
}

func alignBig(x, y types.Int128, s scales) (a, b *big.Int) {
	a, b = x.Big(), y.Big()
	return a.Mul(a, types.BigPow10(s.common()-s.left)), b.Mul(b, types.BigPow10(s.common()-s.right))
}

var decimalProduct = decimalOperator{
	result: func(whole1, scale1, whole2, scale2 int) types.Type {
		return boundedDecimal(whole1+scale1+whole2+scale2+1, scale1+scale2)
	},
	narrow: func(o operands, out *vec.Vector) bool {
		excess := o.left + o.right - o.result
		if out.Layout() != types.Int64s &&
			(excess > types.MaxNarrowPrecision || magnitudeOf(o.leftVector, o.x)+magnitudeOf(o.rightVector, o.y) > narrowBits) {
			return excess == 0 && multiplyWidening(out, o.x, o.y)
		}
		results := out.ResetNarrow(out.Len())
		if multiply(results, o.x, o.y); excess > 0 {
			dropDigits(results, results, excess)
		}
		return true
	},
	wide: func(x, y types.Int128, s scales) (types.Int128, bool) {
		if product, ok := x.MulExact(y); ok {
			return product.Rescale(s.left+s.right, s.result)
		}
		return types.BigQuotient(new(big.Int).Mul(x.Big(), y.Big()), big.NewInt(1), s.result-s.left-s.right)
	},
}

// multiplyWidening needs no checks, because the product of two int64s has at most 38 digits.
func multiplyWidening(out *vec.Vector, x, y []int64) bool {
	results := out.Int128s()
	x, y = x[:len(results)], y[:len(results)]
	for i := range results {
		results[i] = types.Product(x[i], y[i])
	}
	return true
}

var decimalQuotient = decimalOperator{
	result: func(whole1, scale1, whole2, scale2 int) types.Type {
		scale := max(6, scale1+whole2+scale2+1)
		return boundedDecimal(whole1+scale2+scale, scale)
	},
	narrow: func(o operands, out *vec.Vector) bool {
		shift := o.result - o.left + o.right
		if shift < 0 || shift > types.MaxNarrowPrecision {
			return false
		}
		if !roomToScale(o.leftVector, o.x, shift, narrowBits) {
			return divideWidening(out, o.x, o.y, uint64(types.NarrowPow10[shift]))
		}
		results, factor := out.ResetNarrow(out.Len()), types.NarrowPow10[shift]
		x := o.x[:len(results)]
		for i, divisor := range o.y[:len(results)] {
			if results[i] = 0; divisor == 0 {
				out.SetNull(i)
			} else {
				results[i] = divideRound(x[i]*factor, divisor)
			}
		}
		return true
	},
	wide: func(x, y types.Int128, s scales) (types.Int128, bool) {
		return types.ScaledQuotient(x, y, s.result-s.left+s.right)
	},
}

// divideWidening computes x * factor / y through 128 bits, for as long as the quotients are narrow.
func divideWidening(out *vec.Vector, x, y []int64, factor uint64) bool {
	results := out.ResetNarrow(len(x))
	for i, n := range x {
		divisor, sign := uint64(max(y[i], -y[i])), (n^y[i])>>63
		hi, lo := bits.Mul64(uint64(max(n, -n)), factor)
		lo, carry := bits.Add64(lo, divisor/2, 0)
		if hi += carry; divisor == 0 {
			results[i] = 0
			out.SetNull(i)
		} else if hi < divisor/2 {
			quotient, _ := bits.Div64(hi, lo, divisor)
			results[i] = int64(quotient) ^ sign - sign
		} else {
			out.Reset(len(x))
			return false
		}
	}
	return true
}

var decimalRemainder = decimalOperator{
	result: func(whole1, scale1, whole2, scale2 int) types.Type {
		return boundedDecimal(min(whole1, whole2)+max(scale1, scale2), max(scale1, scale2))
	},
	narrow: func(o operands, out *vec.Vector) bool {
		if o.left == o.right {
			remainder(out.ResetNarrow(out.Len()), o.x, o.y, out)
		}
		return o.left == o.right
	},
	wide: func(x, y types.Int128, s scales) (types.Int128, bool) { return remainderWide(x, y, s, x.Sign()) },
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
	if a.Rem(a, b).Sign()*sign < 0 {
		a.Add(a, b)
	}
	return types.BigQuotient(a, big.NewInt(1), s.result-s.common())
}

// decimalModulus is pmod, whose result may be as large as the divisor.
var decimalModulus = decimalOperator{
	result: func(_, scale1, whole2, scale2 int) types.Type {
		return boundedDecimal(whole2+max(scale1, scale2), max(scale1, scale2))
	},
	narrow: func(operands, *vec.Vector) bool { return false },
	wide:   func(x, y types.Int128, s scales) (types.Int128, bool) { return remainderWide(x, y, s, y.Sign()) },
}
