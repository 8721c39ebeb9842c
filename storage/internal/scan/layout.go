package scan

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// layout numbers a scan's columns by slot. Those in files come first, as in Request.Columns, and then the constants:
// partition keys and the file's name.
type layout struct {
	slots      map[expr.ColID]int
	columns    []meta.ScanColumn
	types      []types.Type
	output     []int
	request    *format.Request
	conditions []*condition
}

// condition is all the conjuncts on one column, or a conjunct on several, or a set of keys.
type condition struct {
	slots     []int
	conjuncts []*expr.Expr
	keys      meta.KeySet
	// readsOneValue is set if it depends on one column, and not just on whether that is NULL.
	readsOneValue bool
	prove         proof
	cost          float64 // for a row that is not looked up by its dictionary code, which costs 1
}

func newLayout(spec *meta.ScanSpec) *layout {
	filtered := expr.Columns(spec.Filter...)
	for _, key := range spec.Keys {
		filtered.Add(key.Column)
	}
	l := &layout{slots: map[expr.ColID]int{}, request: &format.Request{Table: spec.Table, Budget: spec.Budget, Counts: spec.Counts}}
	var stored, unfiltered, constant []meta.ScanColumn
	for _, column := range spec.Columns {
		switch {
		case !filtered.Has(column.ID) && !slices.Contains(spec.Output, column.ID):
		case column.Index == meta.FileNameColumn || column.Index >= len(spec.Table.Columns):
			constant = append(constant, column)
		case filtered.Has(column.ID):
			stored = append(stored, column)
		default:
			unfiltered = append(unfiltered, column)
		}
	}
	l.request.Filtered, l.columns = len(stored), slices.Concat(stored, unfiltered, constant)
	all := spec.Table.AllColumns()
	for slot, column := range l.columns {
		l.slots[column.ID], l.types = slot, append(l.types, types.String)
		if column.Index != meta.FileNameColumn {
			l.types[slot] = all[column.Index].Type
		}
		if slot < len(stored)+len(unfiltered) {
			l.request.Columns = append(l.request.Columns, column.Index)
		}
	}
	l.output = l.slotsOf(spec.Output)
	l.addConditions(spec)
	return l
}

func (l *layout) slotsOf(ids []expr.ColID) []int {
	slots := make([]int, len(ids))
	for i, id := range ids {
		slots[i] = l.slots[id]
	}
	return slots
}

func (l *layout) isConstant(slot int) bool { return slot >= len(l.request.Columns) }

func (l *layout) addConditions(spec *meta.ScanSpec) {
	for _, conjunct := range spec.Filter {
		slots := l.slotsOf(expr.Columns(conjunct).List())
		at := slices.IndexFunc(l.conditions, func(c *condition) bool { return len(slots) == 1 && slices.Equal(c.slots, slots) })
		if at < 0 {
			at, l.conditions = len(l.conditions), append(l.conditions, &condition{slots: slots, cost: float64(len(slots))})
		}
		c := l.conditions[at]
		c.conjuncts, c.cost = append(c.conjuncts, conjunct), c.cost+cost(conjunct)
		testsNull := (conjunct.Op == expr.OpIsNull || conjunct.Op == expr.OpIsNotNull) && conjunct.Args[0].Op == expr.OpColumn
		c.readsOneValue = c.readsOneValue || len(slots) == 1 && !testsNull
	}
	for _, c := range l.conditions {
		c.prove = l.proveAll(c.conjuncts, false)
	}
	for _, key := range spec.Keys {
		slot := l.slots[key.Column]
		c := &condition{slots: []int{slot}, keys: key.Set, readsOneValue: true, prove: proveKeys(slot, key.Set), cost: 4}
		l.conditions = append(l.conditions, c)
	}
}

// cost guesses the work of evaluating e for a row.
func cost(e *expr.Expr) float64 {
	total := 1.0
	switch {
	case e.Op == expr.OpLiteral:
		return 0
	case e.Op == expr.OpColumn:
		return 3 * float64(vec.Bit(e.Type.Layout() >= types.Views))
	case e.Op == expr.OpCall && len(e.Args) > 0 && e.Args[0].Type.Layout() >= types.Views:
		total = 10
	}
	for _, arg := range e.Args {
		total += cost(arg)
	}
	return total
}

// constant is the value of such a slot in a file.
func (l *layout) constant(slot int, file *meta.File) types.Value {
	index := l.columns[slot].Index
	if index == meta.FileNameColumn {
		return types.StringValue(file.Path)
	}
	return file.Partition.Values[index-len(l.request.Table.Columns)]
}

// learn sets known to what a file's name says, and the index of one of its splits if that is not nil.
func (l *layout) learn(known *facts, file *meta.File, index *format.Index) {
	known.zones, known.mayHold = vec.Resize(known.zones, len(l.columns)), nil
	clear(known.zones)
	if index != nil {
		copy(known.zones, index.Zones)
	}
	for slot := len(l.request.Columns); slot < len(l.columns); slot++ {
		known.zones[slot] = format.ZoneOf(l.constant(slot, file))
	}
}

// admits reports whether any row that fits the facts could pass.
func (l *layout) admits(known *facts) bool {
	return !slices.ContainsFunc(l.conditions, func(c *condition) bool { return c.prove(known)&mayBeTrue == 0 })
}
