package keys

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Grouper is a Table for one worker, with two short cuts that need no hashing. A single integer key whose values lie
// close together indexes an array. Keys that are all dictionary codes or small integers make up one number, under which
// ids are cached.
type Grouper struct {
	table   *Table
	scratch Scratch
	ids     []int32

	direct *directIndex // while it serves, the table has keys but no slots
	// retryDirect is the number of keys at which a single integer key may have become dense enough for direct.
	retryDirect int

	cache  comboCache
	missed []int32 // the rows that a short cut did not know
	found  []int32 // their ids
	part   *vec.Batch
}

// NewGrouper makes an empty grouper.
func NewGrouper(columns []types.Type) *Grouper {
	g := &Grouper{table: NewTable(columns), part: vec.NewBatch(columns), retryDirect: math.MaxInt}
	if len(columns) == 1 && columns[0].Layout() == types.Int64s {
		g.direct = &directIndex{}
	}
	return g
}

// Reset forgets all keys, and keeps the memory for the next.
func (g *Grouper) Reset() {
	g.table.Keys.Reset(0)
	clear(g.table.slots)
	g.cache = comboCache{}
	if g.direct != nil {
		g.direct = &directIndex{}
	}
}

// Keys holds the key of each id.
func (g *Grouper) Keys() *vec.Batch { return g.table.Keys }

// Len is the number of keys.
func (g *Grouper) Len() int { return g.table.Keys.Len }

// Hashes reports whether keys are found by hashing, which is slow once they no longer fit the cache.
func (g *Grouper) Hashes() bool { return g.direct == nil }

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
	if g.direct == nil && g.Len() >= g.retryDirect {
		g.tryDirect()
	}
	if g.direct != nil && g.groupDirectly(keys) {
		return g.ids
	}
	if combos := g.cache.number(keys); combos != nil {
		g.groupCached(keys, combos)
	} else {
		g.table.Insert(&g.scratch, keys, g.ids)
	}
	return g.ids
}

func (g *Grouper) tryDirect() {
	g.retryDirect = 2 * g.Len()
	g.direct = newDirectIndexOf(g.Keys().Cols[0])
	if g.direct != nil {
		g.table.slots = nil
	}
}

// groupDirectly reports whether the direct index could take all keys. If not, the table takes over.
func (g *Grouper) groupDirectly(keys *vec.Batch) bool {
	added, done := g.direct.group(keys.Cols[0], g.ids, g.missed[:0], g.Len())
	g.missed = added
	g.table.Keys.AppendRows(keys, added)
	if !done {
		g.direct = nil
		g.retryDirect = 2 * g.Len()
		g.table.index()
	}
	return done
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
	if g.cache.lookUp(combos, g.ids) {
		return
	}
	g.missed = g.cache.unknownRows(combos, g.missed[:0])
	g.part.Gather(keys, g.missed)
	g.found = vec.Resize(g.found, len(g.missed))
	g.table.Insert(&g.scratch, g.part, g.found)
	for k, row := range g.missed {
		g.cache.ids[combos[row]] = g.found[k] + 1
	}
	g.cache.lookUp(combos, g.ids)
}
