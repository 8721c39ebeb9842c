// Package numeric holds rounding and the functions of mathematics.
package numeric

import (
	"cmp"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function { return slices.Concat(roundingFunctions(), mathFunctions()) }

func mathFunctions() []*fn.Function {
	return []*fn.Function{
		realFunction(fn.Exp, "exp", "is e to the power a.", math.Exp),
		realFunction(fn.Cbrt, "cbrt", "is the cube root of a.", math.Cbrt),
		realFunction(fn.Sin, "sin", "is the sine of a radians.", math.Sin),
		realFunction(fn.Cos, "cos", "is the cosine of a radians.", math.Cos),
		realFunction(fn.Tan, "tan", "is the tangent of a radians.", math.Tan),
		inverseFunction(fn.Asin, "asin", "sine", math.Asin),
		inverseFunction(fn.Acos, "acos", "cosine", math.Acos),
		realFunction(fn.Atan, "atan", "is the angle in radians whose tangent is a.", math.Atan),
		realFunction(0, "sinh", "is the hyperbolic sine of a.", math.Sinh),
		realFunction(0, "cosh", "is the hyperbolic cosine of a.", math.Cosh),
		realFunction(0, "tanh", "is the hyperbolic tangent of a.", math.Tanh),
		realFunction(fn.Degrees, "degrees", "converts radians to degrees.", func(a float64) float64 { return a * 180 / math.Pi }),
		realFunction(fn.Radians, "radians", "converts degrees to radians.", func(a float64) float64 { return a / 180 * math.Pi }),
		{
			Name:   "sqrt",
			ID:     fn.Sqrt,
			Doc:    "sqrt(a) is the square root of a, or NULL if a is negative.",
			Scalar: fn.Takes(param.Double).Returns(types.Double, fn.UnaryOrNull(squareRoot)),
		}, {
			Name:   "ln",
			ID:     fn.Ln,
			Doc:    "ln(a) is the natural logarithm of a, or NULL unless a is positive.",
			Scalar: logarithm(math.Log),
		}, {
			Name:   "log2",
			ID:     fn.Log2,
			Doc:    "log2(a) is the logarithm of a to base 2, or NULL unless a is positive.",
			Scalar: logarithm(func(a float64) float64 { return math.Log(a) / math.Ln2 }),
		}, {
			Name:   "log10",
			ID:     fn.Log10,
			Doc:    "log10(a) is the logarithm of a to base 10, or NULL unless a is positive.",
			Scalar: logarithm(log10),
		}, {
			Name: "log",
			Doc:  "log([base, ]a) is the logarithm of a, by default the natural one, or NULL unless a > 0 and base > 1.",
			Scalar: fn.Overloads(
				logarithm(math.Log),
				fn.Takes(param.Double, param.Double).Returns(types.Double, fn.EachRow(logarithmToBase))),
		}, {
			Name:    "power",
			ID:      fn.Power,
			Aliases: []string{"pow"},
			Doc:     "power(a, b) is a to the power b.",
			Scalar:  fn.Takes(param.Double, param.Double).Returns(types.Double, fn.Binary(math.Pow)),
		}, {
			Name:   "pi",
			Doc:    "pi() is 3.141592653589793.",
			Scalar: constant(math.Pi),
		}, {
			Name:   "e",
			Doc:    "e() is 2.718281828459045.",
			Scalar: constant(math.E),
		}, {
			Name: "sign",
			ID:   fn.Sign,
			Doc:  "sign(a) is -1, 0 or 1: an integer for a decimal, else a double.",
			Scalar: fn.Overloads(
				fn.Takes(param.Exactly("a decimal", types.Decimal(1, 0))).Returns(types.Int, fn.EachRow(decimalSign)),
				fn.Takes(param.Double).Returns(types.Double, fn.Unary(sign))),
		}, {
			Name:   "factorial",
			Doc:    "factorial(n) is 1 * 2 * ... * n, or NULL unless 0 <= n <= 20.",
			Scalar: fn.Takes(param.Int).Returns(types.BigInt, fn.UnaryOrNull(factorial)),
		}, {
			Name: "width_bucket",
			Doc: "width_bucket(a, start, end, n) numbers the one of n equal parts of a range that holds a. " +
				"It is 0 before the start, and n + 1 from the end on.",
			Scalar: fn.Takes(param.Number, param.Number, param.Number, param.Int).Returns(types.Int, fn.EachRow(widthBucket)),
		}, {
			Name:   "rand",
			ID:     fn.Rand,
			Doc:    "rand([seed]) is a random double from 0 up to 1. A seed gives each thread the sequence of Java's Random.",
			Traits: fn.Volatile | fn.SeesNulls,
			Scalar: fn.Takes().Optional(param.BigInt).Returns(types.Double, fn.EachRowWith(newRandom)),
		},
	}
}

func constant(value float64) fn.Binder {
	return fn.Takes().Returns(types.Double, fn.Constantly(func(fn.Call) types.Value { return types.FloatValue(value) }))
}

func realFunction(id fn.ID, name, meaning string, f func(float64) float64) *fn.Function {
	return &fn.Function{
		Name:   name,
		ID:     id,
		Doc:    name + "(a) " + meaning,
		Scalar: fn.Takes(param.Double).Returns(types.Double, fn.Unary(f)),
	}
}

// The functions that are NULL outside a range test for that, and not for being inside it, so that NaN gives NaN.

func inverseFunction(id fn.ID, name, of string, f func(float64) float64) *fn.Function {
	inverse := func(a float64) (float64, bool) { return f(a), !(math.Abs(a) > 1) }
	return &fn.Function{
		Name:   name,
		ID:     id,
		Doc:    name + "(a) is the angle in radians whose " + of + " is a, or NULL unless -1 <= a <= 1.",
		Scalar: fn.Takes(param.Double).Returns(types.Double, fn.UnaryOrNull(inverse)),
	}
}

func squareRoot(a float64) (float64, bool) { return math.Sqrt(a), !(a < 0) }

func logarithm(f func(float64) float64) fn.Binder {
	log := func(a float64) (float64, bool) { return f(a), !(a <= 0) }
	return fn.Takes(param.Double).Returns(types.Double, fn.UnaryOrNull(log))
}

func logarithmToBase(r *fn.Row) {
	base, a := r.Float(0), r.Float(1)
	undefined := base <= 1 || a <= 0
	r.SetFloatOrNull(math.Log(a)/math.Log(base), !undefined)
}

// log10 is exact at the powers of ten, which math.Log10 is not.
func log10(a float64) float64 {
	estimate := math.Log10(a)
	const safeExponent = 300
	if whole := math.Round(estimate); math.Abs(whole) < safeExponent && math.Pow10(int(whole)) == a {
		return whole
	}
	return estimate
}

func decimalSign(r *fn.Row) { r.SetInt(int64(r.Wide(0).Sign())) }

func sign(a float64) float64 {
	if math.IsNaN(a) {
		return a
	}
	return float64(cmp.Compare(a, 0))
}

func factorial(n int64) (int64, bool) {
	const largest = 20 // 21! overflows BIGINT
	product := int64(1)
	for k := range min(n, largest) {
		product *= k + 1
	}
	return product, n >= 0 && n <= largest
}

// widthBucket computes in fractions, so that a value on a boundary is never rounded into the wrong bucket.
func widthBucket(r *fn.Row) {
	a := fraction(r, 0)
	start := fraction(r, 1)
	end := fraction(r, 2)
	if a == nil || start == nil || end == nil {
		r.SetNull()
		return
	}
	buckets := r.Int(3)
	if buckets <= 0 || start.Cmp(end) == 0 {
		r.Failf("needs a range that is not empty, and at least one bucket")
		return
	}
	share := a.Quo(a.Sub(a, start), end.Sub(end, start))
	switch {
	case share.Sign() < 0:
		r.SetInt(0)
	case share.Num().Cmp(share.Denom()) >= 0:
		r.SetInt(buckets + 1)
	default:
		before := big.NewInt(buckets)
		before.Mul(before, share.Num())
		before.Quo(before, share.Denom())
		r.SetInt(before.Int64() + 1)
	}
}

// fraction reads a number as it prints, or nil if it is not finite.
func fraction(r *fn.Row, k int) *big.Rat {
	exact, _ := new(big.Rat).SetString(types.Text(r.Args[k].Type, r.Value(k)))
	return exact
}

func newRandom() func(*fn.Row) {
	var seeded *javaRandom
	return func(r *fn.Row) {
		if !r.Has(0) {
			r.SetFloat(rand.Float64())
			return
		}
		if seeded == nil {
			seeded = &javaRandom{uint64(r.IntOr(0, 0)) ^ randomMultiplier}
		}
		r.SetFloat(seeded.nextDouble())
	}
}

// javaRandom is the linear congruential generator that java.util.Random specifies.
type javaRandom struct{ state uint64 }

const (
	randomMultiplier = 0x5DEECE66D
	randomIncrement  = 11
	randomStateBits  = 48
)

func (g *javaRandom) next(bits int) uint64 {
	g.state = (g.state*randomMultiplier + randomIncrement) % (1 << randomStateBits)
	return g.state >> (randomStateBits - bits)
}

func (g *javaRandom) nextDouble() float64 {
	const highBits, lowBits = 26, 27
	high := g.next(highBits)
	low := g.next(lowBits)
	return float64(high<<lowBits+low) / (1 << (highBits + lowBits))
}
