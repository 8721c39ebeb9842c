package join

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
)

// index lists the rows of a table by the id of their key, for one lookup.
type index struct {
	Lookup
	table        *table
	probe, build Operands

	// Parts of an index are built when a worker first needs them. The mutex guards that, and the reservation.
	mutex    sync.Mutex
	memory   *resource.Reservation
	prepared atomic.Bool

	ints   *keys.IntSet // numbers the keys, or else hashed does; with no keys, all have the id 0
	hashed *keys.Table
	ids    []int32 // of each row; Missing if it can match nothing
	count  int     // of ids
	// The rows of id k are members[starts[k]:starts[k+1]]. If each id has one row, starts is nil and that is members[k].
	// Both are nil if having the key is all that matters.
	starts, members []int32

	ranges    atomic.Pointer[rangeIndex]
	longPairs atomic.Int64 // how many pairs were met that ranges could have spared
}

func newIndex(t *table, lookup int) *index {
	return &index{
		Lookup: t.Lookups[lookup], table: t, probe: t.Probe.Operands[lookup], build: t.Build.Operands[lookup],
		memory: t.rt.Budget.Reserve(),
	}
}

// prepare indexes the keys, unless that is done.
func (x *index) prepare() error {
	if x.prepared.Load() {
		return nil
	}
	resource.Lock(x.table.rt.Context, &x.mutex)
	defer x.mutex.Unlock()
	if x.prepared.Load() {
		return nil
	}
	if err := x.numberKeys(); err != nil {
		return err
	}
	if x.table.yieldsPairs || len(x.Residual) > 0 {
		x.listMembers()
	}
	x.memory.Resize(x.size())
	x.prepared.Store(true)
	return nil
}

func (x *index) size() int {
	size := 4 * (len(x.ids) + len(x.starts) + len(x.members))
	switch {
	case x.ints != nil:
		size += x.ints.Size()
	case x.hashed != nil:
		size += x.hashed.Size()
	}
	return size
}

func (x *index) numberKeys() error {
	rows := x.table.rows
	x.ids = make([]int32, rows.Len)
	columns := &vec.Batch{Cols: pipeline.Pick(nil, rows, x.build.Keys), Len: rows.Len}
	if len(columns.Cols) == 1 && !x.NullSafe[0] && len(x.build.Gate) == 0 {
		x.ints = x.table.newIntSet(columns.Cols[0])
	}
	switch {
	case x.ints != nil:
		x.ints.Find(columns.Cols[0], x.ids)
		x.count = x.ints.Len()
		return nil
	case len(columns.Cols) > 0:
		closeGate(x.ids, rows, x.build.Gate)
		return x.hashKeys(columns)
	default:
		open := closeGate(x.ids, rows, x.build.Gate)
		x.count = min(open, 1)
		return nil
	}
}

// newIntSet is keys.NewIntSet, within a small part of the budget.
func (t *table) newIntSet(column *vec.Vector) *keys.IntSet {
	const (
		leastAllowed = 1 << 20
		budgetShare  = 8
	)
	return keys.NewIntSet(column, int(min(max(t.rt.Budget.Allowance()/budgetShare, leastAllowed), math.MaxInt32)))
}

// closeGate makes Missing the ids of the rows that do not pass a gate, if there is one. It returns how many rows do.
func closeGate(ids []int32, batch *vec.Batch, gate []int) (open int) {
	if len(gate) == 0 {
		return len(ids)
	}
	column := batch.Cols[gate[0]]
	for i, passes := range column.Bools() {
		if passes && !column.IsNull(i) {
			open++
		} else {
			ids[i] = keys.Missing
		}
	}
	return open
}

// hashKeys numbers the rows whose ids are not Missing.
func (x *index) hashKeys(columns *vec.Batch) error {
	x.hashed = keys.NewTable(columns.Types())
	if len(x.build.Gate) == 0 {
		x.hashed.Reserve(columns.Len)
	}
	var scratch keys.Scratch
	var rows, ids []int32
	part := vec.NewBatch(columns.Types())
	err := x.table.rt.Chunks(columns.Len, func(from, to int) error {
		rows = rows[:0]
		for row := from; row < to; row++ {
			if x.ids[row] != keys.Missing {
				rows = append(rows, int32(row))
			}
			x.ids[row] = keys.Missing
		}
		for i, column := range columns.Cols {
			if !x.NullSafe[i] { // a NULL then matches nothing, so it stays out
				rows = column.Validity().KeepValid(rows, rows)
			}
		}
		part.Gather(columns, rows)
		ids = vec.Resize(ids, len(rows))
		x.hashed.Insert(&scratch, part, ids)
		vec.Put(x.ids, rows, ids)
		return nil
	})
	x.count = x.hashed.Keys.Len
	return err
}

// listMembers is a counting sort of the rows by id.
func (x *index) listMembers() {
	indexed := 0
	for _, id := range x.ids {
		indexed += vec.Bit(id != keys.Missing)
	}
	x.members = make([]int32, indexed)
	if indexed == x.count {
		for row, id := range x.ids {
			if id != keys.Missing {
				x.members[id] = int32(row)
			}
		}
		return
	}
	// Each id's count goes two places on, where it becomes the next id's start. Filling then moves the starts one place back.
	next := make([]int32, x.count+2)
	for _, id := range x.ids {
		next[id+2] += int32(vec.Bit(id != keys.Missing))
	}
	for k := 2; k < len(next); k++ {
		next[k] += next[k-1]
	}
	for row, id := range x.ids {
		if id != keys.Missing {
			x.members[next[id+1]] = int32(row)
			next[id+1]++
		}
	}
	x.starts = next[:x.count+1]
}

// find sets ids[i] to the id of row i's key, or Missing.
func (x *index) find(scratch *keys.Scratch, columns *vec.Batch, ids []int32) {
	switch {
	case x.ints != nil:
		x.ints.Find(columns.Cols[0], ids)
	case x.hashed != nil:
		x.hashed.Find(scratch, columns, ids)
	default:
		for i := range ids {
			ids[i] = int32(x.count) - 1
		}
	}
}

// pairsPerRow is how many pairs can be tested in the time that it takes to put a row in the index of ranges.
const pairsPerRow = 8

// rangesFor is told how many pairs a batch would make with long lists of rows. It returns the index of ranges once such
// pairs have cost as much as building it does, and nil before.
func (x *index) rangesFor(pairs int64) (*rangeIndex, error) {
	if built := x.ranges.Load(); built != nil || x.longPairs.Add(pairs) <= pairsPerRow*int64(len(x.members)) {
		return built, nil
	}
	resource.Lock(x.table.rt.Context, &x.mutex)
	defer x.mutex.Unlock()
	if built := x.ranges.Load(); built != nil {
		return built, nil
	}
	built, err := newRangeIndex(x)
	if err != nil {
		return nil, err
	}
	x.memory.Resize(x.size() + built.size())
	x.ranges.Store(built)
	return built, nil
}
