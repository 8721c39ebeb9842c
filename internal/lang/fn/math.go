package fn

import (
	"cmp"
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/minihive/minihive/internal/data/types"
)

func mathFunctions() []*Function {
	return []*Function{
		realFunction(Exp, "exp", "is e to the power a.", math.Exp),
		realFunction(Cbrt, "cbrt", "is the cube root of a.", math.Cbrt),
		realFunction(Sin, "sin", "is the sine of a radians.", math.Sin),
		realFunction(Cos, "cos", "is the cosine of a radians.", math.Cos),
		realFunction(Tan, "tan", "is the tangent of a radians.", math.Tan),
		inverseFunction(Asin, "asin", "sine", math.Asin),
		inverseFunction(Acos, "acos", "cosine", math.Acos),
		realFunction(Atan, "atan", "is the angle in radians whose tangent is a.", math.Atan),
		realFunction(0, "sinh", "is the hyperbolic sine of a.", math.Sinh),
		realFunction(0, "cosh", "is the hyperbolic cosine of a.", math.Cosh),
		realFunction(0, "tanh", "is the hyperbolic tangent of a.", math.Tanh),
		realFunction(Degrees, "degrees", "converts radians to degrees.", func(a float64) float64 { return a * 180 / math.Pi }),
		realFunction(Radians, "radians", "converts degrees to radians.", func(a float64) float64 { return a / 180 * math.Pi }),
		{
			Name:   "sqrt",
			ID:     Sqrt,
			Doc:    "sqrt(a) is the square root of a, or NULL if a is negative.",
			Scalar: takes(aDouble).returns(types.Double, unaryOrNull(func(a float64) (float64, bool) { return math.Sqrt(a), !(a < 0) })),
		}, {
			Name:   "ln",
			ID:     Ln,
			Doc:    "ln(a) is the natural logarithm of a, or NULL unless a is positive.",
			Scalar: logarithm(math.Log),
		}, {
			Name:   "log2",
			ID:     Log2,
			Doc:    "log2(a) is the logarithm of a to base 2, or NULL unless a is positive.",
			Scalar: logarithm(func(a float64) float64 { return math.Log(a) / math.Ln2 }),
		}, {
			Name:   "log10",
			ID:     Log10,
			Doc:    "log10(a) is the logarithm of a to base 10, or NULL unless a is positive.",
			Scalar: logarithm(log10),
		}, {
			Name: "log",
			Doc:  "log([base, ]a) is the logarithm of a, by default the natural one, or NULL unless a > 0 and base > 1.",
			Scalar: overloads(logarithm(math.Log), takes(aDouble, aDouble).returns(types.Double, eachRow(func(r *row) {
				r.setFloatOrNull(math.Log(r.float(1))/math.Log(r.float(0)), !(r.float(0) <= 1 || r.float(1) <= 0))
			}))),
		}, {
			Name:    "power",
			ID:      Power,
			Aliases: []string{"pow"},
			Doc:     "power(a, b) is a to the power b.",
			Scalar:  takes(aDouble, aDouble).returns(types.Double, dyadic(math.Pow)),
		}, {
			Name:   "pi",
			Doc:    "pi() is 3.141592653589793.",
			Scalar: takes().returns(types.Double, constantly(func(Call) types.Value { return types.FloatValue(math.Pi) })),
		}, {
			Name:   "e",
			Doc:    "e() is 2.718281828459045.",
			Scalar: takes().returns(types.Double, constantly(func(Call) types.Value { return types.FloatValue(math.E) })),
		}, {
			Name: "sign",
			ID:   Sign,
			Doc:  "sign(a) is -1, 0 or 1: an integer for a decimal, else a double.",
			Scalar: overloads(
				takes(aTrueDecimal).returns(types.Int, eachRow(func(r *row) { r.setCount(r.wide(0).Sign()) })),
				takes(aDouble).returns(types.Double, unary(sign))),
		}, {
			Name:   "factorial",
			Doc:    "factorial(n) is 1 * 2 * ... * n, or NULL unless 0 <= n <= 20.",
			Scalar: takes(anInt).returns(types.BigInt, unaryOrNull(factorial)),
		}, {
			Name: "width_bucket",
			Doc: "width_bucket(a, start, end, n) numbers the one of n equal parts of a range that holds a. " +
				"It is 0 before the start, and n + 1 from the end on.",
			Scalar: takes(aNumber, aNumber, aNumber, anInt).returns(types.Int, eachRow(widthBucket)),
		}, {
			Name:   "rand",
			ID:     Rand,
			Doc:    "rand([seed]) is a random double from 0 up to 1. A seed gives each thread the sequence of Java's Random.",
			Traits: Volatile | SeesNulls,
			Scalar: takes().optional(aBigInt).returns(types.Double, eachRowWith(newRandom)),
		},
	}
}

var aTrueDecimal = exactly("a decimal", types.Decimal(1, 0))

func realFunction(id ID, name, meaning string, f func(float64) float64) *Function {
	return &Function{Name: name, ID: id, Doc: name + "(a) " + meaning, Scalar: takes(aDouble).returns(types.Double, unary(f))}
}

func inverseFunction(id ID, name, of string, f func(float64) float64) *Function {
	return &Function{
		Name:   name,
		ID:     id,
		Doc:    name + "(a) is the angle in radians whose " + of + " is a, or NULL unless -1 <= a <= 1.",
		Scalar: takes(aDouble).returns(types.Double, unaryOrNull(func(a float64) (float64, bool) { return f(a), !(math.Abs(a) > 1) })),
	}
}

func logarithm(f func(float64) float64) binder {
	return takes(aDouble).returns(types.Double, unaryOrNull(func(a float64) (float64, bool) { return f(a), !(a <= 0) }))
}

// log10 is exact at the powers of ten, which math.Log10 is not.
func log10(a float64) float64 {
	estimate := math.Log10(a)
	if whole := math.Round(estimate); math.Abs(whole) < 300 && math.Pow10(int(whole)) == a {
		return whole
	}
	return estimate
}

func sign(a float64) float64 {
	if math.IsNaN(a) {
		return a
	}
	return float64(cmp.Compare(a, 0))
}

func factorial(n int64) (int64, bool) {
	product := int64(1)
	for k := range min(n, 20) {
		product *= k + 1
	}
	return product, n >= 0 && n <= 20
}

// widthBucket computes in fractions, so that a value on a boundary is never rounded into the wrong bucket.
func widthBucket(r *row) {
	a, start, end, buckets := fraction(r, 0), fraction(r, 1), fraction(r, 2), r.int(3)
	if !r.nullUnless(a != nil && start != nil && end != nil) {
		return
	}
	if buckets <= 0 || start.Cmp(end) == 0 {
		r.fail("needs a range that is not empty, and at least one bucket")
		return
	}
	switch share := a.Quo(a.Sub(a, start), end.Sub(end, start)); {
	case share.Sign() < 0:
		r.setInt(0)
	case share.Num().Cmp(share.Denom()) >= 0:
		r.setInt(buckets + 1)
	default:
		bucket := big.NewInt(buckets)
		r.setInt(bucket.Quo(bucket.Mul(bucket, share.Num()), share.Denom()).Int64() + 1)
	}
}

// fraction reads a number as it prints, or nil if it is not finite.
func fraction(r *row, k int) *big.Rat {
	exact, _ := new(big.Rat).SetString(types.Text(r.args[k].Type, r.value(k)))
	return exact
}

func newRandom() func(*row) {
	const multiplier, mask = 0x5DEECE66D, 1<<48 - 1
	var state uint64
	seeded := false
	next := func(bits int) uint64 {
		state = (state*multiplier + 11) & mask
		return state >> (48 - bits)
	}
	return func(r *row) {
		if !r.has(0) {
			r.setFloat(rand.Float64())
			return
		}
		if !seeded {
			state, seeded = uint64(r.intOr(0, 0))^multiplier, true
		}
		r.setFloat(float64(next(26)<<27+next(27)) / (1 << 53))
	}
}
