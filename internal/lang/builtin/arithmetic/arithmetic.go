// Package arithmetic holds the operators on numbers, times and bits.
package arithmetic

import (
	"math"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function { return slices.Concat(operators(), bitwiseFunctions()) }

func operators() []*fn.Function {
	plus := operator{neverNull(add[int64]), neverNull(add[float64]), decimalSum(1)}
	minus := operator{neverNull(subtract[int64]), neverNull(subtract[float64]), decimalSum(-1)}
	times := operator{neverNull(multiply[int64]), neverNull(multiply[float64]), decimalProduct}
	return []*fn.Function{{
		Name:   "+",
		ID:     fn.Add,
		Doc:    "a + b adds numbers, an interval to a time or another interval, or days to a date. Integers wrap around.",
		Scalar: fn.Overloads(timeSum(1), swapped(timeSum(1)), plus.bind()),
	}, {
		Name:   "-",
		ID:     fn.Subtract,
		Doc:    "a - b subtracts numbers, an interval from a time or another interval, days from a date, or two times.",
		Scalar: fn.Overloads(timeSum(-1), timeDifference(), minus.bind()),
	}, {
		Name:   "*",
		ID:     fn.Multiply,
		Doc:    "a * b multiplies. Integers wrap around, and a decimal of more than 38 digits is NULL.",
		Scalar: times.bind(),
	}, {
		Name:   "/",
		ID:     fn.Divide,
		Doc:    "a / b divides, giving a double unless the operands are exact and one is a decimal. It is NULL if b is 0.",
		Scalar: fn.Takes(param.Number, param.Number).Then(bindDivide),
	}, {
		Name:    "%",
		ID:      fn.Remainder,
		Aliases: []string{"mod"},
		Doc:     "a % b is the remainder of a / b, with the sign of a, or NULL if b is 0.",
		Scalar:  operator{remainder, unlessZero(math.Mod), decimalRemainder}.bind(),
	}, {
		Name:   "pmod",
		ID:     fn.Pmod,
		Doc:    "pmod(a, b) is the remainder of a / b, with the sign of b, or NULL if b is 0.",
		Scalar: operator{unlessZero(modulus), unlessZero(floatModulus), decimalModulus}.bind(),
	}, {
		Name:   "div",
		ID:     fn.IntegerDivide,
		Doc:    "a DIV b is the whole part of a / b, once both are cut to integers, or NULL if b is 0.",
		Scalar: fn.Takes(param.BigInt, param.BigInt).Returns(types.BigInt, loopOver(unlessZero(quotient))),
	}, {
		Name:   "negative",
		ID:     fn.Negative,
		Doc:    "negative(a) is -a, for a number or an interval.",
		Scalar: fn.Takes(signed).Then(bindNegative),
	}, {
		Name:   "positive",
		ID:     fn.Positive,
		Doc:    "positive(a) is a, for a number or an interval.",
		Scalar: fn.Takes(signed).Then(bindPositive),
	}, {
		Name:   "abs",
		ID:     fn.Abs,
		Doc:    "abs(a) is a without its sign.",
		Scalar: fn.Takes(param.Number).Then(bindAbs),
	}}
}

type number interface{ int64 | float64 }

// A loop computes results from x and y, and may make rows of out NULL.
type loop[T number] func(results, x, y []T, out *vec.Vector)

// operator is one arithmetic operator, for each family of numbers.
type operator struct {
	integers loop[int64]
	floats   loop[float64]
	decimals decimalOperator
}

func (op operator) bind() fn.Binder {
	return fn.Takes(param.Number, param.Number).Then(func(call fn.Call) (*fn.Scalar, error) {
		common, _ := types.Common(call.Args[0].Type, call.Args[1].Type)
		switch {
		case common.Kind == types.KindDecimal:
			return op.decimals.bind(call)
		case common.IsInteger():
			return call.Gives(common, loopOver(op.integers))
		default:
			call.CastEach(common, 0, 1)
			return call.Gives(common, loopOver(op.floats))
		}
	})
}

func bindDivide(call fn.Call) (*fn.Scalar, error) {
	common, _ := types.Common(call.Args[0].Type, call.Args[1].Type)
	switch {
	case common.Kind == types.KindDecimal:
		return decimalQuotient.bind(call)
	case common.IsInteger() && dividesIntegersExactly(call.Settings()):
		for i, arg := range call.Args {
			call.Cast(i, types.Decimal(digitsOf(arg).whole, 0))
		}
		return decimalQuotient.bind(call)
	default:
		call.CastEach(types.Double, 0, 1)
		return call.Gives(types.Double, loopOver(divide))
	}
}

func dividesIntegersExactly(settings conf.Settings) bool {
	level := conf.CompatLevel.Get(settings)
	return level == "0.13" || strings.EqualFold(level, "latest")
}

func loopOver[T number](run loop[T]) fn.Code {
	return fn.EachBatch(func(args []*vec.Vector, out *vec.Vector) {
		run(vec.Values[T](out), vec.Values[T](args[0]), vec.Values[T](args[1]), out)
		fn.FitFloats(out)
		fitIntegers(out)
	})
}

// fitIntegers wraps the values of a vector of a small integer type around.
func fitIntegers(v *vec.Vector) {
	if !v.Type.IsInteger() || v.Type == types.BigInt {
		return
	}
	spare := (64 - v.Type.Bits()) & 63 // the mask spares the loop a check of the shift
	values := v.Int64s()
	for i, n := range values {
		values[i] = n << spare >> spare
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
		results[i] = x[i] / divisor
		if divisor == 0 {
			out.SetNull(i)
		}
	}
}

func remainder(results, x, y []int64, out *vec.Vector) {
	x = x[:len(results)]
	for i, divisor := range y[:len(results)] {
		if divisor == 0 {
			results[i] = 0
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

func quotient(a, b int64) int64 { return a / b }

func modulus(a, b int64) int64 {
	rest := a % b
	if rest != 0 && (rest < 0) != (b < 0) {
		return rest + b
	}
	return rest
}

func floatModulus(a, b float64) float64 { return math.Mod(math.Mod(a, b)+b, b) }
