package generate

import (
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
)

// steer changes variables so that e is likely to have the wanted value. It makes random choices, and promises nothing.
func (s *solver) steer(e *expr.Expr, want types.Value) {
	switch e.Op {
	case expr.OpLiteral:
	case expr.OpColumn:
		s.assign(e.Col, want)
	case expr.OpCase:
		s.steerCase(e, want)
	case expr.OpCoalesce:
		for _, arg := range e.Args {
			s.steer(arg, want)
			if want.Valid && isVariable(arg) {
				return
			}
		}
	default:
		if !want.Valid {
			s.steer(s.someArgument(e), types.Null)
		} else if e.Op == expr.OpCall || e.Op == expr.OpCast || e.Op == expr.OpField {
			s.steerComputed(e, want)
		} else {
			s.steerPredicate(e, want.Bool())
		}
	}
}

func isVariable(e *expr.Expr) bool { return !e.Over(nil) }

// someArgument prefers one that can change.
func (s *solver) someArgument(e *expr.Expr) *expr.Expr {
	free := slices.DeleteFunc(slices.Clone(e.Args), func(arg *expr.Expr) bool { return !isVariable(arg) })
	if len(free) == 0 {
		return expr.Null(e.Type)
	}
	return pick(s.random, free)
}

// ensure steers e unless it has the value already.
func (s *solver) ensure(e *expr.Expr, want types.Value) {
	if types.Compare(s.value(e), want) != 0 {
		s.steer(e, want)
	}
}

// ensureValue returns the value of e, after trying to give it one if it is NULL.
func (s *solver) ensureValue(e *expr.Expr) types.Value {
	if !s.value(e).Valid {
		s.steer(e, s.fresh(column{Type: e.Type}))
	}
	return s.value(e)
}

func (s *solver) steerCase(e *expr.Expr, want types.Value) {
	last := len(e.Args) - 1
	var results []int
	for i, arg := range e.Args {
		if (i%2 == 1 || i == last) && (isVariable(arg) || types.Compare(s.value(arg), want) == 0) {
			results = append(results, i)
		}
	}
	if len(results) == 0 {
		results = []int{1, last}
	}
	chosen := pick(s.random, results)
	for i := 0; i < chosen; i += 2 {
		if isTaken := i+1 == chosen; s.value(e.Args[i]).Bool() != isTaken {
			s.steer(e.Args[i], types.BoolValue(isTaken))
		}
	}
	s.ensure(e.Args[chosen], want)
}

func (s *solver) steerPredicate(e *expr.Expr, want bool) {
	switch e.Op {
	case expr.OpNot:
		s.steer(e.Args[0], types.BoolValue(!want))
	case expr.OpAnd, expr.OpOr:
		if needsAll := want == (e.Op == expr.OpAnd); !needsAll {
			s.steer(s.someArgument(e), types.BoolValue(want))
			return
		}
		for _, arg := range e.Args {
			s.ensure(arg, types.BoolValue(want))
		}
	case expr.OpIsNull, expr.OpIsNotNull:
		if want == (e.Op == expr.OpIsNull) {
			s.steer(e.Args[0], types.Null)
		} else {
			s.ensureValue(e.Args[0])
		}
	case expr.OpIn:
		s.steerPredicate(expr.Compare(expr.OpEq, e.Args[0], pick(s.random, e.Args[1:])), want)
	default:
		op := e.Op
		if op == expr.OpNullSafeEq {
			op = expr.OpEq
		}
		if !want {
			op = op.Negate()
		}
		s.steerComparison(op, e.Args[0], e.Args[1])
	}
}

func (s *solver) steerComparison(op expr.Op, moved, other *expr.Expr) {
	if !isVariable(moved) || isVariable(other) && s.random.IntN(2) == 0 {
		op, moved, other = op.Mirror(), other, moved
	}
	bound := s.ensureValue(other)
	isInclusive := op == expr.OpLe || op == expr.OpGe
	switch {
	case !bound.Valid:
	case op == expr.OpEq || isInclusive && s.random.IntN(3) == 0:
		s.steer(moved, bound)
	case op == expr.OpNe || op == expr.OpGt || op == expr.OpGe:
		s.steer(moved, s.beyond(bound, moved.Type, 1))
	default:
		s.steer(moved, s.beyond(bound, moved.Type, -1))
	}
}

func (s *solver) steerComputed(e *expr.Expr, want types.Value) {
	switch {
	case e.Op == expr.OpField:
		whole := s.ensureValue(e.Args[0])
		if whole.Valid {
			whole.Items = slices.Clone(whole.Items)
			whole.Items[e.Index] = want
			s.steer(e.Args[0], whole)
		}
	case e.Op == expr.OpCast && isScalar(e.Type) && isScalar(e.Args[0].Type):
		s.steer(e.Args[0], fromNumber(toNumber(want, e.Type)*unitRatio(e.Type, e.Args[0].Type), e.Args[0].Type))
	case e.Op == expr.OpCast:
		s.steer(e.Args[0], s.convert(want, e.Type, e.Args[0].Type))
	case s.invertCall(e, want):
	default:
		arg := s.someArgument(e)
		if isScalar(e.Type) && isScalar(arg.Type) {
			s.approach(e, arg, toNumber(want, e.Type))
		} else {
			s.tryArguments(e, arg, want)
		}
	}
}

// convert casts a value. A whole number becomes text without a fraction.
func (s *solver) convert(value types.Value, from, to types.Type) types.Value {
	if from.IsFloating() && to.IsText() && value.Float == math.Trunc(value.Float) {
		value = fromNumber(value.Float, types.BigInt)
		from = types.BigInt
	}
	if !types.CanCast(from, to) {
		return types.Null
	}
	converted, _ := eval.Constant(s.ctx, expr.Cast(expr.Literal(from, value), to))
	return converted
}

// valueWith computes a call with another value for one of its arguments.
func (s *solver) valueWith(call, arg *expr.Expr, value types.Value) types.Value {
	args := slices.Clone(call.Args)
	if i := slices.Index(args, arg); i >= 0 {
		args[i] = expr.Literal(arg.Type, value)
	}
	return s.value(call.WithArgs(args))
}

// approach solves call = want for an argument, by the secant method. That serves arithmetic and most functions of dates.
func (s *solver) approach(call, arg *expr.Expr, want float64) {
	const rounds, growth = 12, 32
	for _, each := range call.Args {
		s.ensureValue(each)
	}
	x := toNumber(s.value(arg), arg.Type)
	stride := 1.0
	at := func(x float64) (float64, bool) {
		result := s.valueWith(call, arg, fromNumber(x, arg.Type))
		return toNumber(result, call.Type), result.Valid
	}
	for range rounds {
		y, isValid := at(x)
		if isValid && math.Abs(y-want) <= unit(call.Type)/2 {
			break
		}
		next, isNextValid := at(x + stride)
		switch {
		case !isValid:
			x += 1 + float64(s.random.IntN(100))
		case !isNextValid || next == y:
			stride *= growth
		default:
			x += (want - y) * stride / (next - y)
		}
	}
	s.steer(arg, fromNumber(x, arg.Type))
}

// tryArguments looks among likely values of an argument for one that gives the wanted result, or at least some result.
func (s *solver) tryArguments(call, arg *expr.Expr, want types.Value) {
	candidates := []types.Value{s.convert(want, call.Type, arg.Type)}
	moment := s.momentOf(want, call.Type)
	for _, text := range spellings(moment) {
		candidates = append(candidates, s.convert(types.StringValue(text), types.String, arg.Type))
	}
	for _, other := range call.Args {
		candidates = append(candidates, s.convert(s.value(other), other.Type, arg.Type))
	}
	best := s.fresh(column{Type: arg.Type})
	for _, candidate := range slices.Backward(candidates) {
		result := s.valueWith(call, arg, candidate)
		if types.Compare(result, want) == 0 {
			best = candidate
			break
		}
		if result.Valid && !s.valueWith(call, arg, best).Valid {
			best = candidate
		}
	}
	s.steer(arg, best)
}
