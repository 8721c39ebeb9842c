package fn

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func arithmeticFunctions() []*Function {
	plus := operator{neverNull(add[int64]), neverNull(add[float64]), decimalSum(1)}
	minus := operator{neverNull(subtract[int64]), neverNull(subtract[float64]), decimalSum(-1)}
	times := operator{neverNull(multiply[int64]), neverNull(multiply[float64]), decimalProduct}
	return []*Function{{
		Name:   "+",
		ID:     Add,
		Doc:    "a + b adds numbers, an interval to a time or another interval, or days to a date. Integers wrap around.",
		Scalar: overloads(timeSum(1), swapped(timeSum(1)), plus.binder()),
	}, {
		Name:   "-",
		ID:     Subtract,
		Doc:    "a - b subtracts numbers, an interval from a time or another interval, days from a date, or two times.",
		Scalar: overloads(timeSum(-1), timeDifference, minus.binder()),
	}, {
		Name:   "*",
		ID:     Multiply,
		Doc:    "a * b multiplies. Integers wrap around, and a decimal of more than 38 digits is NULL.",
		Scalar: times.binder(),
	}, {
		Name:   "/",
		ID:     Divide,
		Doc:    "a / b divides, giving a double unless the operands are exact and one is a decimal. It is NULL if b is 0.",
		Scalar: operator{nil, divide, decimalQuotient}.binder(),
	}, {
		Name:    "%",
		ID:      Remainder,
		Aliases: []string{"mod"},
		Doc:     "a % b is the remainder of a / b, with the sign of a, or NULL if b is 0.",
		Scalar:  operator{remainder, unlessZero(math.Mod), decimalRemainder}.binder(),
	}, {
		Name:   "pmod",
		ID:     Pmod,
		Doc:    "pmod(a, b) is the remainder of a / b, with the sign of b, or NULL if b is 0.",
		Scalar: operator{unlessZero(modulus), unlessZero(floatModulus), decimalModulus}.binder(),
	}, {
		Name:   "div",
		ID:     IntegerDivide,
		Doc:    "a DIV b is the whole part of a / b, once both are cut to integers, or NULL if b is 0.",
		Scalar: takes(aBigInt, aBigInt).returns(types.BigInt, loopOver(unlessZero(func(a, b int64) int64 { return a / b }))),
	}, {
		Name:   "negative",
		ID:     Negative,
		Doc:    "negative(a) is -a, for a number or an interval.",
		Scalar: takes(aSigned).then(func(call Call) (*Scalar, error) { return signChange(call, false) }),
	}, {
		Name:   "positive",
		ID:     Positive,
		Doc:    "positive(a) is a, for a number or an interval.",
		Scalar: takes(aSigned).then(func(call Call) (*Scalar, error) { return call.gives(call.Args[0].Type, passOn) }),
	}, {
		Name:   "abs",
		ID:     Abs,
		Doc:    "abs(a) is a without its sign.",
		Scalar: takes(aNumber).then(func(call Call) (*Scalar, error) { return signChange(call, true) }),
	}}
}

var aSigned = param{
	wants:   "a number or an interval",
	accepts: func(t types.Type) bool { return isNumberOrText(t) || t.IsInterval() },
	to:      types.Double,
	keeps:   func(t types.Type) bool { return !t.IsText() && t != types.Void },
}

type number interface{ int64 | float64 }

// A loop computes results from x and y, and may make rows of out NULL.
type loop[T number] func(results, x, y []T, out *vec.Vector)

// operator is one arithmetic operator, for each family of numbers. With no loop for integers, they divide as doubles.
type operator struct {
	integers loop[int64]
	floats   loop[float64]
	decimals decimalOperator
}

func (op operator) binder() binder {
	return takes(aNumber, aNumber).then(func(call Call) (*Scalar, error) {
		common, _ := types.Common(call.Args[0].Type, call.Args[1].Type)
		switch {
		case common.Kind == types.KindDecimal:
			return op.decimals.bind(call)
		case op.integers == nil:
			common = types.Double
		case common.IsInteger():
			return call.gives(common, loopOver(op.integers))
		}
		call.castEach(common, 0, 1)
		return call.gives(common, loopOver(op.floats))
	})
}

func loopOver[T number](run loop[T]) code {
	return eachBatch(func(args []*vec.Vector, out *vec.Vector) {
		run(vec.Values[T](out), vec.Values[T](args[0]), vec.Values[T](args[1]), out)
		fitFloats(out)
		fitIntegers(out)
	})
}

// fitIntegers wraps the values of a vector of a small integer type around.
func fitIntegers(v *vec.Vector) {
	if v.Type.IsInteger() && v.Type != types.BigInt {
		values, spare := v.Int64s(), (64-v.Type.Bits())&63
		for i, n := range values {
			values[i] = n << spare >> spare
		}
	}
}

func neverNull[T number](run func(results, x, y []T)) loop[T] {
	return func(results, x, y []T, _ *vec.Vector) { run(results, x, y) }
}

func add[T number](results, x, y []T) {
	x, y = x[:len(results)], y[:len(results)]
	for i := range results {
		results[i] = x[i] + y[i]
	}
}

func subtract[T number](results, x, y []T) {
	x, y = x[:len(results)], y[:len(results)]
	for i := range results {
		results[i] = x[i] - y[i]
	}
}

func multiply[T number](results, x, y []T) {
	x, y = x[:len(results)], y[:len(results)]
	for i := range results {
		results[i] = x[i] * y[i]
	}
}

func divide(results, x, y []float64, out *vec.Vector) {
	x = x[:len(results)]
	for i, divisor := range y[:len(results)] {
		if results[i] = x[i] / divisor; divisor == 0 {
			out.SetNull(i)
		}
	}
}

func remainder(results, x, y []int64, out *vec.Vector) {
	x = x[:len(results)]
	for i, divisor := range y[:len(results)] {
		if results[i] = 0; divisor == 0 {
			out.SetNull(i)
		} else {
			results[i] = x[i] % divisor
		}
	}
}

// unlessZero is the loop of an operator that is NULL when its right operand is 0.
func unlessZero[T number](f func(a, b T) T) loop[T] {
	return func(results, x, y []T, out *vec.Vector) {
		for i, divisor := range y {
			if divisor == 0 {
				out.SetNull(i)
			} else {
				results[i] = f(x[i], divisor)
			}
		}
	}
}

func modulus(a, b int64) int64 {
	rest := a % b
	if rest != 0 && rest^b < 0 {
		return rest + b
	}
	return rest
}

func floatModulus(a, b float64) float64 { return math.Mod(math.Mod(a, b)+b, b) }

// signChange binds abs if onlyNegatives is set, and else the negation.
func signChange(call Call, onlyNegatives bool) (*Scalar, error) {
	t := call.Args[0].Type
	switch {
	case t == types.DayTime:
		return call.gives(t, unary(func(x types.Int128) types.Int128 { return types.Seconds(-x.Hi, -int64(x.Lo)) }))
	case t.IsFloating() && onlyNegatives:
		return call.gives(types.Double, unary(math.Abs))
	case t.IsFloating():
		return call.gives(t, unary(func(f float64) float64 { return -f }))
	case t.Kind < types.KindInt && onlyNegatives:
		t = types.Int
	}
	return call.gives(t, eachBatch(func(args []*vec.Vector, out *vec.Vector) {
		values, narrow := args[0].Narrow()
		if !narrow || out.Layout() != types.Int64s && magnitude(values) > narrowBits {
			wide := args[0].Int128s()
			fillDecimals(out, func(i int) (types.Int128, bool) { return wide[i].NegIf(!onlyNegatives || wide[i].Hi < 0), true })
			return
		}
		if results := out.ResetNarrow(out.Len()); onlyNegatives {
			for i, n := range values[:len(results)] {
				results[i] = max(n, -n)
			}
		} else {
			multiplyAdd(results, values, -1, 0)
		}
		fitIntegers(out)
	}))
}
