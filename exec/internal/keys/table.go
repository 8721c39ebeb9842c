// Package keys numbers the distinct keys of rows, for aggregations and joins.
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
	hashes []uint64
	added  []int32
	wrong  []int32
	warm   uint64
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
	old, width := t.slots, bits.Len(uint(max(2*n, minSlots)-1))
	t.slots, t.shift = make([]uint64, 1<<width), uint(64-width)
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

// index gives slots to keys that were put straight into Keys, before any other.
func (t *Table) index() {
	t.Reserve(t.Keys.Len)
	for id, hash := range vec.Hash(nil, t.Keys.Cols, t.Keys.Len) {
		t.place(hash&tagMask | uint64(id+1))
	}
}

// Insert sets ids[i] to the id of row i of keys, adding the keys that are new.
func (t *Table) Insert(s *Scratch, keys *vec.Batch, ids []int32) {
	t.Reserve(t.Keys.Len + keys.Len)
	t.hash(s, keys)
	slots, shift, mask, added := t.slots, t.shift&63, uint64(len(t.slots)-1), s.added[:0]
	for i, hash := range s.hashes {
		at := hash >> shift
		for slots[at] != 0 && (slots[at]^hash)&tagMask != 0 {
			at = (at + 1) & mask
		}
		if slots[at] == 0 {
			added = append(added, int32(i))
			slots[at] = hash&tagMask | uint64(t.Keys.Len+len(added))
		}
		ids[i] = int32(uint32(slots[at])) - 1
	}
	s.added = added
	t.Keys.AppendRows(keys, added)
	if len(added) == keys.Len {
		return
	}
	for _, row := range t.verify(s, keys, ids) {
		if ids[row] = t.findRow(keys, int(row), s.hashes[row]); ids[row] == Missing {
			ids[row] = int32(t.Keys.Len)
			t.Keys.AppendRange(keys, int(row), int(row)+1)
			t.place(s.hashes[row]&tagMask | uint64(t.Keys.Len))
		}
	}
}

// Find is Insert that changes nothing, and gives new keys the id Missing. Workers may call it at once.
func (t *Table) Find(s *Scratch, keys *vec.Batch, ids []int32) {
	t.hash(s, keys)
	slots, shift, mask := t.slots, t.shift&63, uint64(len(t.slots)-1)
	for i, hash := range s.hashes {
		at := hash >> shift
		for slots[at] != 0 && (slots[at]^hash)&tagMask != 0 {
			at = (at + 1) & mask
		}
		ids[i] = int32(uint32(slots[at])) - 1
	}
	for _, row := range t.verify(s, keys, ids) {
		ids[row] = t.findRow(keys, int(row), s.hashes[row])
	}
}

// hash also touches each row's home slot, in a loop without branches, so that the cache misses overlap.
func (t *Table) hash(s *Scratch, keys *vec.Batch) {
	s.hashes = vec.Hash(s.hashes, keys.Cols, keys.Len)
	if slots, shift := t.slots, t.shift&63; len(slots) > cachedSlots {
		var sum uint64
		for _, hash := range s.hashes {
			sum += slots[hash>>shift]
		}
		s.warm = sum
	}
}

func (t *Table) findRow(keys *vec.Batch, row int, hash uint64) int32 {
	for at := hash >> t.shift; t.slots[at] != 0; at = (at + 1) & uint64(len(t.slots)-1) {
		id := int(uint32(t.slots[at])) - 1
		same := (t.slots[at]^hash)&tagMask == 0
		for c := 0; same && c < len(keys.Cols); c++ {
			same = vec.Compare(keys.Cols[c], row, t.Keys.Cols[c], id) == 0
		}
		if same {
			return int32(id)
		}
	}
	return Missing
}

// verify lists the rows whose keys may differ from those of their ids.
func (t *Table) verify(s *Scratch, keys *vec.Batch, ids []int32) []int32 {
	s.wrong = s.wrong[:0]
	for c, column := range keys.Cols {
		s.wrong = differing(s.wrong, column, t.Keys.Cols[c], ids[:keys.Len])
	}
	return s.wrong
}

func differing(wrong []int32, given, stored *vec.Vector, ids []int32) []int32 {
	givenValid, storedValid := given.Validity(), stored.Validity()
	switch given.Layout() {
	case types.Int64s:
		a, b := given.Int64s()[:len(ids)], stored.Int64s()
		for i, id := range ids {
			if id != Missing && differs(a[i] != b[id], givenValid.IsNull(i), storedValid.IsNull(int(id))) {
				wrong = append(wrong, int32(i))
			}
		}
	case types.Views:
		a, b := given.Strings(), stored.Strings()
		for i, id := range ids {
			if id == Missing {
				continue
			}
			same := a.Views[i] == b.Views[id]
			if a.Views[i].Len() > vec.InlineLen {
				same = a.Equal(i, &b, int(id))
			}
			if differs(!same, givenValid.IsNull(i), storedValid.IsNull(int(id))) {
				wrong = append(wrong, int32(i))
			}
		}
	default:
		for i, id := range ids {
			if id != Missing && vec.Compare(given, i, stored, int(id)) != 0 {
				wrong = append(wrong, int32(i))
			}
		}
	}
	return wrong
}

func differs(slotsDiffer, aNull, bNull bool) bool { return aNull != bNull || slotsDiffer && !aNull }
