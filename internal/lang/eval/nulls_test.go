package eval

import (
	"math/rand/v2"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
)

// Whenever RejectsNulls says yes, no value of the other column may make the predicate TRUE.
func TestRejectsNullsAgreesWithEvaluation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	truths := []*expr.Expr{expr.True, expr.False, expr.Null(types.Boolean)}
	leaves := append([]*expr.Expr{expr.Column(1, types.Boolean), expr.Column(2, types.Boolean)}, truths...)
	var grow func(depth int) *expr.Expr
	grow = func(depth int) *expr.Expr {
		if depth == 0 {
			return leaves[random.IntN(len(leaves))]
		}
		a, b, c := grow(depth-1), grow(random.IntN(depth)), grow(0)
		forms := []*expr.Expr{
			expr.And(a, b), expr.Or(a, b), expr.Not(a), expr.IsNull(a), expr.IsNotNull(a), expr.In(a, b, c), expr.Case(a, b, c),
			expr.Coalesce(a, b), expr.Compare(expr.OpLt, a, b), expr.Compare(expr.OpNullSafeEq, a, b),
		}
		return forms[random.IntN(len(forms))]
	}
	rejected := 0
	for range 3000 {
		pred := grow(3)
		if !RejectsNulls(pred, expr.SetOf(1)) {
			continue
		}
		rejected++
		for _, other := range truths {
			row := pred.Substitute(map[expr.ColID]*expr.Expr{1: expr.Null(types.Boolean), 2: other})
			if value, err := Constant(t.Context(), row); err != nil || value.Bool() {
				t.Fatalf("%s is %v, %v", row.Format(nil), value, err)
			}
		}
	}
	if rejected < 1000 {
		t.Errorf("only %d predicates were found to reject NULLs", rejected)
	}
}
