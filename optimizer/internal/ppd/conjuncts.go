package ppd

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
)

// withoutRedundant drops repeated conjuncts, and each "column IS NOT NULL" that another conjunct makes sure of.
func withoutRedundant(conjuncts []*expr.Expr) []*expr.Expr {
	if len(conjuncts) < 2 {
		return conjuncts
	}
	conjuncts = expr.Distinct(conjuncts)
	if !slices.ContainsFunc(conjuncts, isNotNullTest) {
		return conjuncts
	}
	others := slices.DeleteFunc(slices.Clone(conjuncts), isNotNullTest)
	return slices.DeleteFunc(slices.Clone(conjuncts), func(test *expr.Expr) bool {
		return isNotNullTest(test) && anyRejectsNulls(others, expr.Columns(test))
	})
}

func isNotNullTest(e *expr.Expr) bool {
	return e.Op == expr.OpIsNotNull && e.Args[0].Op == expr.OpColumn
}

func anyRejectsNulls(conjuncts []*expr.Expr, column expr.ColSet) bool {
	return slices.ContainsFunc(conjuncts, func(e *expr.Expr) bool { return e.Over(column) && eval.RejectsNulls(e, column) })
}

// implied lists what conjuncts that reach beyond cols still say about cols alone.
func implied(conjuncts []*expr.Expr, cols expr.ColSet) []*expr.Expr {
	var weaker []*expr.Expr
	for _, conjunct := range conjuncts {
		if conjunct.Op == expr.OpOr && !conjunct.Over(cols) {
			weaker = append(weaker, expr.Factor(expr.Implied(conjunct, cols))...)
		}
	}
	return weaker
}

// tellsEqualsApart reports whether e may differ for values that compare equal, as 1/x and CAST(x AS string) do for 0.0
// and -0.0. Such a conjunct holds for one row of a group, or one side of a join key, and perhaps not for the other.
func tellsEqualsApart(e *expr.Expr) bool {
	testsNull := e.Op == expr.OpIsNull || e.Op == expr.OpIsNotNull
	compares := testsNull || e.Op.IsComparison() || e.Op == expr.OpNullSafeEq || e.Op == expr.OpIn
	return slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool {
		if arg.Op == expr.OpColumn {
			return !compares && holdsFloats(arg.Type)
		}
		return tellsEqualsApart(arg)
	})
}

func holdsFloats(t types.Type) bool {
	return t.IsFloating() || slices.ContainsFunc(t.Fields(), func(field types.Field) bool { return holdsFloats(field.Type) })
}
