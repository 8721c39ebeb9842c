package scan

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
)

// condition is all the conjuncts on one column, or a conjunct on several, or a set of keys.
type condition struct {
	slots     []int
	conjuncts []*expr.Expr
	keys      meta.KeySet
	// readsOneValue is set if it depends on one column, and not just on whether that is NULL.
	readsOneValue bool
	prove         proof
	cost          float64 // for a row that is not looked up by its dictionary code
}

// Guesses of the work for one row.
const (
	stepCost       = 1 // loading a number, an operator on numbers, or looking up a dictionary code
	stringCost     = 3 // loading a string or a nested value
	keysCost       = 4
	stringCallCost = 10
)

// rulesOut reports whether no row that fits the facts can pass.
func (c *condition) rulesOut(known *facts) bool { return c.prove(known)&mayBeTrue == 0 }

func (l *layout) addConditions(spec *meta.ScanSpec) {
	for _, conjunct := range spec.Filter {
		c := l.conditionOn(l.slotsOf(expr.Columns(conjunct).List()))
		c.conjuncts = append(c.conjuncts, conjunct)
		c.cost += cost(conjunct)
		if len(c.slots) == 1 && !testsColumnForNull(conjunct) {
			c.readsOneValue = true
		}
	}
	for _, c := range l.conditions {
		c.prove = l.proveAnd(c.conjuncts)
	}
	for _, key := range spec.Keys {
		if key.Set == nil {
			continue
		}
		slot := l.slots[key.Column]
		c := &condition{slots: []int{slot}, keys: key.Set, readsOneValue: true, prove: proveKeys(slot, key.Set), cost: keysCost}
		l.conditions = append(l.conditions, c)
	}
}

// conditionOn returns the condition to which a conjunct on some slots belongs.
func (l *layout) conditionOn(slots []int) *condition {
	for _, c := range l.conditions {
		if len(slots) == 1 && slices.Equal(c.slots, slots) {
			return c
		}
	}
	added := &condition{slots: slots, cost: stepCost * float64(len(slots))}
	l.conditions = append(l.conditions, added)
	return added
}

func testsColumnForNull(e *expr.Expr) bool {
	return (e.Op == expr.OpIsNull || e.Op == expr.OpIsNotNull) && e.Args[0].Op == expr.OpColumn
}

// cost guesses the work of evaluating e for a row.
func cost(e *expr.Expr) float64 {
	total := ownCost(e)
	for _, arg := range e.Args {
		total += cost(arg)
	}
	return total
}

func ownCost(e *expr.Expr) float64 {
	switch {
	case e.Op == expr.OpColumn && variesInSize(e.Type):
		return stringCost
	case e.Op == expr.OpColumn || e.Op == expr.OpLiteral:
		return 0
	case e.Op == expr.OpCall && len(e.Args) > 0 && variesInSize(e.Args[0].Type):
		return stringCallCost
	default:
		return stepCost
	}
}

func variesInSize(t types.Type) bool { return t.Layout() == types.Views || t.IsNested() }
