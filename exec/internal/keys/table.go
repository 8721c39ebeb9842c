// Package keys numbers the distinct keys of rows, for aggregations, joins and windows.
package keys

import (
	"math/bits"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Missing is the id of a key that is not there.
const Missing = -1

// Table gives each distinct key an id, from 0 in the order first seen. NULL equals NULL.
//
// It works a batch at a time: rows are matched by 32 bits of their hash alone, and the keys are then compared column
// by column. The rare row that was matched wrongly is looked up again on its own.
type Table struct {
	// Keys holds the key of each id.
	Keys *vec.Batch
	// A slot holds the high half of a hash, whose first bits are its home, over the id plus one.
	slots []uint64
	shift uint
}

// Scratch is one worker's space for lookups.
type Scratch struct {
	hashes  []uint64
	added   []int32 // the rows that brought a new key
	matched []int32 // the rows that found a slot with their tag
	wrong   []int32 // those of them that have another key
	loaded  uint64  // keeps the compiler from dropping loads that only fill the cache
}

const (
	tagMask  = 0xffffffff_00000000
	minSlots = 64
	// cachedSlots is about as many slots as stay in the cache between batches.
	cachedSlots = 1 << 15
)

// NewTable makes an empty table.
func NewTable(columns []types.Type) *Table {
	t := &Table{Keys: vec.NewBatch(columns)}
	t.Reserve(1)
	return t
}

// Size is the number of bytes held.
func (t *Table) Size() int { return t.Keys.Size() + 8*len(t.slots) }

// Reserve makes room for n keys in all.
func (t *Table) Reserve(n int) {
	if 2*n <= len(t.slots) {
		return
	}
	old := t.slots
	width := bits.Len(uint(max(2*n, minSlots) - 1))
	t.slots = make([]uint64, 1<<width)
	t.shift = uint(64 - width)
	for _, slot := range old {
		if slot != 0 {
			t.place(slot)
		}
	}
}

func (t *Table) place(slot uint64) {
	at := slot >> t.shift
	for t.slots[at] != 0 {
		at = (at + 1) & uint64(len(t.slots)-1)
	}
	t.slots[at] = slot
}

// index gives slots to keys that were put straight into Keys, when none has one.
func (t *Table) index() {
	t.Reserve(t.Keys.Len + 1)
	for id, hash := range vec.Hash(nil, t.Keys.Cols, t.Keys.Len) {
		t.place(hash&tagMask | uint64(id+1))
	}
}

// Insert sets ids[i] to the id of row i of keys, adding the keys that are new.
func (t *Table) Insert(s *Scratch, keys *vec.Batch, ids []int32) {
	t.Reserve(t.Keys.Len + keys.Len)
	t.hash(s, keys)
	t.claimSlots(s, ids)
	t.Keys.AppendRows(keys, s.added)
	for _, row := range t.verify(s, keys, ids) {
		ids[row] = t.findRow(keys, int(row), s.hashes[row])
		if ids[row] == Missing {
			ids[row] = int32(t.Keys.Len)
			t.Keys.AppendRange(keys, int(row), int(row)+1)
			t.place(s.hashes[row]&tagMask | uint64(t.Keys.Len))
		}
	}
}

// claimSlots gives each row the id in the first slot that has its tag, or else a new id in an empty slot.
func (t *Table) claimSlots(s *Scratch, ids []int32) {
	slots, shift := t.slots, t.shift&63
	added := vec.Resize(s.added, len(s.hashes))
	matched := vec.Resize(s.matched, len(s.hashes))
	count := 0
	for i, hash := range s.hashes {
		at := seek(slots, hash>>shift, hash)
		if slots[at] == 0 {
			added[count] = int32(i)
			count++
			slots[at] = hash&tagMask | uint64(t.Keys.Len+count)
		} else {
			matched[i-count] = int32(i)
		}
		ids[i] = idIn(slots[at])
	}
	s.added = added[:count]
	s.matched = matched[:len(matched)-count]
}

// seek returns the first slot, from `at` on, that is empty or has the hash's tag.
func seek(slots []uint64, at, hash uint64) uint64 {
	for slots[at] != 0 && (slots[at]^hash)&tagMask != 0 {
		at = (at + 1) & uint64(len(slots)-1)
	}
	return at
}

// idIn is Missing for an empty slot.
func idIn(slot uint64) int32 { return int32(uint32(slot)) - 1 }

// Find is Insert that changes nothing, and gives new keys the id Missing. Workers may call it at once.
func (t *Table) Find(s *Scratch, keys *vec.Batch, ids []int32) {
	t.hash(s, keys)
	slots, shift := t.slots, t.shift&63
	matched := vec.Resize(s.matched, len(s.hashes))
	count := 0
	for i, hash := range s.hashes {
		slot := slots[seek(slots, hash>>shift, hash)]
		ids[i] = idIn(slot)
		matched[count] = int32(i)
		count += vec.Bit(slot != 0)
	}
	s.matched = matched[:count]
	for _, row := range t.verify(s, keys, ids) {
		ids[row] = t.findRow(keys, int(row), s.hashes[row])
	}
}

// hash also loads each row's home slot, in a loop without branches, so that the cache misses overlap.
func (t *Table) hash(s *Scratch, keys *vec.Batch) {
	s.hashes = vec.Hash(s.hashes, keys.Cols, keys.Len)
	if len(t.slots) <= cachedSlots {
		return
	}
	slots, shift := t.slots, t.shift&63
	var sum uint64
	for _, hash := range s.hashes {
		sum += slots[hash>>shift]
	}
	s.loaded = sum
}

func (t *Table) findRow(keys *vec.Batch, row int, hash uint64) int32 {
	at := seek(t.slots, hash>>t.shift, hash)
	for t.slots[at] != 0 && !t.hasKey(idIn(t.slots[at]), keys, row) {
		at = seek(t.slots, (at+1)&uint64(len(t.slots)-1), hash)
	}
	return idIn(t.slots[at])
}

func (t *Table) hasKey(id int32, keys *vec.Batch, row int) bool {
	for c, column := range keys.Cols {
		if vec.Compare(column, row, t.Keys.Cols[c], int(id)) != 0 {
			return false
		}
	}
	return true
}
