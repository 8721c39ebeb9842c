package order

import (
	"cmp"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Key is a column to sort by.
type Key struct {
	Column                 int
	Descending, NullsFirst bool
}

// Comparer holds the keys of a batch, ready for comparing its rows. It is good while the batch is unchanged.
type Comparer struct {
	keys   []keyColumn
	loaded uint64 // keeps the compiler from dropping the loads of Prefetch
}

// keyColumn is a key with its values, in the field that suits their layout.
type keyColumn struct {
	Key
	vector *vec.Vector
	layout types.Layout
	valid  vec.Bitmap
	ints   []int64
	text   vec.Strings
}

// Load points c at a batch.
func (c *Comparer) Load(keys []Key, batch *vec.Batch) {
	c.keys = c.keys[:0]
	for _, key := range keys {
		v := batch.Cols[key.Column]
		v.Flatten()
		column := keyColumn{Key: key, vector: v, layout: v.Layout(), valid: v.Validity()}
		switch v.Layout() {
		case types.Int64s:
			column.ints = v.Int64s()
		case types.Views:
			column.text = v.Strings()
		}
		c.keys = append(c.keys, column)
	}
}

// Compare orders row i and row j of other, which has the same keys.
func (c *Comparer) Compare(i int, other *Comparer, j int) int {
	for k := range c.keys {
		if order := c.keys[k].compare(i, &other.keys[k], j); order != 0 {
			return order
		}
	}
	return 0
}

// Prefetch brings the first key of some rows into the cache, in loops whose misses overlap. Negative rows are passed over.
func (c *Comparer) Prefetch(rows []int32) {
	if len(c.keys) == 0 || c.keys[0].vector.Len() < cachedRows {
		return
	}
	first := &c.keys[0]
	switch first.layout {
	case types.Int64s:
		for _, row := range rows {
			c.loaded += uint64(first.ints[max(row, 0)])
		}
	case types.Views:
		for _, row := range rows {
			c.loaded += first.text.Views[max(row, 0)].Head
		}
		for _, row := range rows {
			if text := first.text.At(int(max(row, 0))); len(text) > 0 {
				c.loaded += uint64(text[0])
			}
		}
	}
}

// cachedRows is about as many keys as stay in the cache anyway.
const cachedRows = 1 << 14

func (a *keyColumn) compare(i int, b *keyColumn, j int) int {
	aNull := a.valid.IsNull(i)
	bNull := b.valid.IsNull(j)
	if aNull || bNull {
		return reversedIf(a.NullsFirst, vec.Bit(aNull)-vec.Bit(bNull))
	}
	switch a.layout {
	case types.Int64s:
		return reversedIf(a.Descending, cmp.Compare(a.ints[i], b.ints[j]))
	case types.Views:
		return reversedIf(a.Descending, a.text.Compare(i, &b.text, j))
	default:
		return reversedIf(a.Descending, vec.Compare(a.vector, i, b.vector, j))
	}
}

func reversedIf(reversed bool, order int) int {
	if reversed {
		return -order
	}
	return order
}
