package scan

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// readersShare divides the statement's memory: the cursors of a scan should keep to this part of it between them.
const readersShare = 2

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

func newLayout(spec *meta.ScanSpec) *layout {
	filtered, unfiltered, constant := sortColumns(spec)
	l := &layout{
		slots:   map[expr.ColID]int{},
		columns: slices.Concat(filtered, unfiltered, constant),
		request: newRequest(spec, filtered, unfiltered),
	}
	all := spec.Table.AllColumns()
	for slot, column := range l.columns {
		l.slots[column.ID] = slot
		if column.Index == meta.FileNameColumn {
			l.types = append(l.types, types.String)
		} else {
			l.types = append(l.types, column.Type(all[column.Index].Type))
		}
	}
	l.output = l.slotsOf(spec.Output)
	l.addConditions(spec)
	return l
}

// sortColumns leaves out the columns that are neither tested nor output.
func sortColumns(spec *meta.ScanSpec) (filtered, unfiltered, constant []meta.ScanColumn) {
	tested := expr.Columns(spec.Filter...)
	for _, key := range spec.Keys {
		tested.Add(key.Column)
	}
	needed := tested.Union(expr.SetOf(spec.Output...))
	for _, column := range spec.Columns {
		switch {
		case !needed.Has(column.ID):
		case column.Index == meta.FileNameColumn || column.Index >= len(spec.Table.Columns):
			constant = append(constant, column)
		case tested.Has(column.ID):
			filtered = append(filtered, column)
		default:
			unfiltered = append(unfiltered, column)
		}
	}
	return filtered, unfiltered, constant
}

func newRequest(spec *meta.ScanSpec, filtered, unfiltered []meta.ScanColumn) *format.Request {
	request := &format.Request{
		Table:       spec.Table,
		Filtered:    len(filtered),
		BatchBytes:  vec.BatchBytes(spec.Budget, spec.Threads),
		WorkerBytes: spec.Budget.Allowance() / readersShare / int64(max(spec.Threads, 1)),
		Budget:      spec.Budget,
		Counts:      spec.Counts,
	}
	for _, column := range slices.Concat(filtered, unfiltered) {
		request.Columns = append(request.Columns, column.Index)
		request.Selections = append(request.Selections, column.Selection)
	}
	return request
}

func (l *layout) slotsOf(ids []expr.ColID) []int {
	slots := make([]int, len(ids))
	for i, id := range ids {
		slots[i] = l.slots[id]
	}
	return slots
}

func (l *layout) isConstant(slot int) bool { return slot >= len(l.request.Columns) }

// constant is the value of such a slot in a file.
func (l *layout) constant(slot int, file *meta.File) types.Value {
	index := l.columns[slot].Index
	if index == meta.FileNameColumn {
		return types.StringValue(file.Path)
	}
	return file.Partition.Values[index-len(l.request.Table.Columns)]
}

// learn sets known to what a file's name says, and the index of one of its splits or else the file's record.
func (l *layout) learn(known *facts, file *meta.File, index *format.Index) {
	known.mayHold = nil
	known.zones = vec.Resize(known.zones, len(l.columns))
	clear(known.zones)
	if index != nil {
		copy(known.zones, index.Zones)
	} else if file.Record != nil {
		l.learnRecord(known, file.Record)
	}
	for slot := len(l.request.Columns); slot < len(l.columns); slot++ {
		known.zones[slot] = format.ZoneOf(l.constant(slot, file))
	}
}

// learnRecord adds what a table's metadata says of a file.
func (l *layout) learnRecord(known *facts, record meta.FileRecord) {
	isWholeColumn := func(slot int) bool { return !l.isConstant(slot) && len(l.columns[slot].Path) == 0 }
	for slot := range l.request.Filtered {
		if isWholeColumn(slot) {
			column := record.Column(l.columns[slot].Index)
			known.zones[slot] = format.Zone{Min: column.Min, Max: column.Max, NoNulls: column.Nulls == 0, OnlyNulls: column.OnlyNulls}
		}
	}
	known.mayHold = func(slot int, value types.Value) bool {
		return !isWholeColumn(slot) || record.MayHold(l.columns[slot].Index, value)
	}
}

// admits reports whether any row that fits the facts could pass.
func (l *layout) admits(known *facts) bool {
	return !slices.ContainsFunc(l.conditions, func(c *condition) bool { return c.rulesOut(known) })
}
