package eval

import (
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// RejectsNulls reports whether pred is never TRUE for a row in which all of cols are NULL.
func RejectsNulls(pred *expr.Expr, cols expr.ColSet) bool {
	return outcomesOf(pred, cols)&mayBeTrue == 0
}

// NullWith reports whether e is NULL for every row in which all of cols are NULL.
func NullWith(e *expr.Expr, cols expr.ColSet) bool { return outcomesOf(e, cols) == mayBeNull }

// outcomes is the set of results that an expression may have. A value that is no BOOLEAN counts as both truth values.
type outcomes uint8

const (
	mayBeTrue outcomes = 1 << iota
	mayBeFalse
	mayBeNull

	anyValue = mayBeTrue | mayBeFalse
	anything = anyValue | mayBeNull
)

// outcomesOf evaluates e with NULL in the given columns and anything at all in the others.
func outcomesOf(e *expr.Expr, nulls expr.ColSet) outcomes {
	switch e.Op {
	case expr.OpColumn:
		if nulls.Has(e.Col) {
			return mayBeNull
		}
		return anything
	case expr.OpLiteral:
		return literalOutcome(e)
	case expr.OpAnd:
		return connectiveOutcomes(e.Args, nulls, mayBeFalse)
	case expr.OpOr:
		return connectiveOutcomes(e.Args, nulls, mayBeTrue)
	case expr.OpNot:
		return outcomesOf(e.Args[0], nulls).negated()
	case expr.OpIsNull:
		return outcomesOf(e.Args[0], nulls).testedForNull()
	case expr.OpIsNotNull:
		return outcomesOf(e.Args[0], nulls).testedForNull().negated()
	case expr.OpNullSafeEq:
		return nullSafeOutcomes(outcomesOf(e.Args[0], nulls), outcomesOf(e.Args[1], nulls))
	case expr.OpIn:
		return strictOutcomes(e.Args[:1], nulls)
	case expr.OpCase:
		return caseOutcomes(e.Args, nulls)
	case expr.OpCoalesce:
		return coalesceOutcomes(e.Args, nulls)
	case expr.OpCall:
		if e.Fn.Has(fn.SeesNulls) {
			return anything
		}
	}
	return strictOutcomes(e.Args, nulls)
}

func literalOutcome(e *expr.Expr) outcomes {
	switch {
	case e.IsNull():
		return mayBeNull
	case e.Type != expr.True.Type:
		return anyValue
	case e.IsTrue():
		return mayBeTrue
	default:
		return mayBeFalse
	}
}

func (o outcomes) negated() outcomes {
	if truths := o & anyValue; truths == mayBeTrue || truths == mayBeFalse {
		return o ^ anyValue
	}
	return o
}

func (o outcomes) testedForNull() outcomes {
	switch {
	case o == mayBeNull:
		return mayBeTrue
	case o&mayBeNull == 0:
		return mayBeFalse
	default:
		return anyValue
	}
}

// strictOutcomes serves whatever is NULL if one of args is.
func strictOutcomes(args []*expr.Expr, nulls expr.ColSet) outcomes {
	for _, arg := range args {
		if outcomesOf(arg, nulls) == mayBeNull {
			return mayBeNull
		}
	}
	return anything
}

// connectiveOutcomes serves AND, which one FALSE decides, and OR, which one TRUE decides.
func connectiveOutcomes(terms []*expr.Expr, nulls expr.ColSet, deciding outcomes) outcomes {
	var some outcomes           // what any term may be
	all := anyValue &^ deciding // the other truth value, while every term may have it
	for _, term := range terms {
		o := outcomesOf(term, nulls)
		if o == deciding {
			return deciding
		}
		some |= o
		all &= o
	}
	return all | some&(deciding|mayBeNull)
}

func nullSafeOutcomes(a, b outcomes) outcomes {
	switch {
	case a == mayBeNull:
		return b.testedForNull()
	case b == mayBeNull:
		return a.testedForNull()
	default:
		return anyValue
	}
}

func caseOutcomes(args []*expr.Expr, nulls expr.ColSet) (result outcomes) {
	for ; len(args) > 1; args = args[2:] {
		condition := outcomesOf(args[0], nulls)
		if condition&mayBeTrue != 0 {
			result |= outcomesOf(args[1], nulls)
		}
		if condition == mayBeTrue {
			return result
		}
	}
	return result | outcomesOf(args[0], nulls)
}

func coalesceOutcomes(args []*expr.Expr, nulls expr.ColSet) (result outcomes) {
	for _, arg := range args {
		o := outcomesOf(arg, nulls)
		result |= o & anyValue
		if o&mayBeNull == 0 {
			return result
		}
	}
	return result | mayBeNull
}
