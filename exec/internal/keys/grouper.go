package keys

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Grouper is a Table for one worker, with two short cuts that need no hashing. A single integer key whose values lie
// close together indexes an array. Keys that are all dictionary codes or small integers make up one number, under which ids are cached.
type Grouper struct {
	table   *Table
	scratch Scratch
	ids     []int32
	direct  *directIndex // while it serves, the table has keys but no slots
	cache   comboCache
	missed  []int32
	found   []int32
	part    *vec.Batch
}

// NewGrouper makes an empty grouper.
func NewGrouper(columns []types.Type) *Grouper {
	g := &Grouper{table: NewTable(columns), part: vec.NewBatch(columns)}
	if len(columns) == 1 && columns[0].Layout() == types.Int64s {
		g.direct = &directIndex{}
	}
	return g
}

// Keys holds the key of each id.
func (g *Grouper) Keys() *vec.Batch { return g.table.Keys }

// Size is the number of bytes held.
func (g *Grouper) Size() int {
	size := g.table.Size() + 4*cap(g.cache.ids)
	if g.direct != nil {
		size += g.direct.size()
	}
	return size
}

// Group lends the id of each row's key, adding those that are new.
func (g *Grouper) Group(keys *vec.Batch) []int32 {
	g.ids = vec.Resize(g.ids, keys.Len)
	if len(keys.Cols) == 0 {
		g.table.Keys.Len = 1
		return g.ids // never written, so all 0
	}
	if g.direct != nil {
		var done bool
		g.missed, done = g.direct.group(keys.Cols[0], g.ids, g.missed[:0], g.table.Keys.Len)
		if g.table.Keys.AppendRows(keys, g.missed); done {
			return g.ids
		}
		g.direct = nil
		g.table.index()
	}
	if combos := g.cache.number(keys); combos != nil {
		g.groupCached(keys, combos)
	} else {
		g.table.Insert(&g.scratch, keys, g.ids)
	}
	return g.ids
}

// Find sets ids[i] to the id of row i's key, or Missing. Workers may call it at once.
func (g *Grouper) Find(s *Scratch, keys *vec.Batch, ids []int32) {
	if g.direct != nil {
		g.direct.find(keys.Cols[0], ids)
	} else {
		g.table.Find(s, keys, ids)
	}
}

func (g *Grouper) groupCached(keys *vec.Batch, combos []int32) {
	const asked = -1
	cached, ids, missed := g.cache.ids, g.ids[:len(combos)], g.missed[:0]
	for i, combo := range combos {
		if ids[i] = cached[combo] - 1; cached[combo] == 0 {
			cached[combo], missed = asked, append(missed, int32(i))
		}
	}
	if g.missed = missed; len(missed) == 0 {
		return
	}
	g.part.Gather(keys, missed)
	g.found = vec.Resize(g.found, len(missed))
	g.table.Insert(&g.scratch, g.part, g.found)
	for k, row := range missed {
		cached[combos[row]] = g.found[k] + 1
	}
	for i, combo := range combos {
		ids[i] = cached[combo] - 1
	}
}

// Bounds returns the least and greatest value of v, a vector of int64s. If all rows are NULL, low is above high.
func Bounds(v *vec.Vector) (low, high int64) {
	low, high = math.MaxInt64, math.MinInt64
	valid := v.Validity()
	for i, x := range v.Int64s() {
		if !valid.IsNull(i) {
			low, high = min(low, x), max(high, x)
		}
	}
	return low, high
}
