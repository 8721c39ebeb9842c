package parquet

import (
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// dictionaryKey is a value of up to 16 bytes, or else the length, the start and a hash of a long string.
type dictionaryKey struct{ low, high uint64 }

// keysOf also reports whether any key is a hash.
func (s *scratch) keysOf(v *vec.Vector) (keys []dictionaryKey, areHashes bool) {
	s.keys = vec.Resize(s.keys, v.Len())
	keys = s.keys
	switch v.Layout() {
	case types.Int128s:
		for i, x := range v.Int128s() {
			keys[i] = dictionaryKey{x.Lo, uint64(x.Hi)}
		}
	case types.Views:
		text := v.Strings()
		for i, view := range text.Views {
			keys[i] = dictionaryKey{view.Head, view.Tail}
			if view.Len() > vec.InlineLen {
				keys[i].high = xxh3.Hash(text.At(i))
				areHashes = true
			}
		}
	default:
		for i, x := range v.Int64s() {
			keys[i] = dictionaryKey{low: uint64(x)}
		}
	}
	return keys, areHashes
}

// codeTable numbers keys in the order in which it first sees them.
type codeTable struct {
	keys  []dictionaryKey
	slots []uint32 // open addressing: a code plus one, or 0
}

// The table has from minSlots slots on, and at least slotsPerKey for each key.
const minSlots, slotsPerKey, tableGrowth = 64, 3, 4

func (t *codeTable) size() int { return 16*cap(t.keys) + codeSize*len(t.slots) }

func (k dictionaryKey) home(slots int) int {
	const multiplier = 0x9e3779b97f4a7c15
	slot, _ := bits.Mul64((k.low+bits.RotateLeft64(k.high*multiplier, 32))*multiplier, uint64(slots))
	return int(slot)
}

// assign sets the code of each key, and appends the places of the new ones to fresh.
func (t *codeTable) assign(codes []uint32, keys []dictionaryKey, fresh []int32) []int32 {
	if t.slots == nil {
		t.grow()
	}
	codes = codes[:len(keys)]
	for i, key := range keys {
		slot := t.slotOf(key)
		if *slot != 0 {
			codes[i] = *slot - 1
			continue
		}
		codes[i] = uint32(len(t.keys))
		t.keys = append(t.keys, key)
		*slot = uint32(len(t.keys))
		fresh = append(fresh, int32(i))
		if slotsPerKey*len(t.keys) >= len(t.slots) {
			t.grow()
		}
	}
	return fresh
}

// slotOf returns the slot of a key, or the empty one where it belongs.
func (t *codeTable) slotOf(key dictionaryKey) *uint32 {
	for place := key.home(len(t.slots)); ; place++ {
		slot := &t.slots[place&(len(t.slots)-1)]
		if *slot == 0 || t.keys[*slot-1] == key {
			return slot
		}
	}
}

func (t *codeTable) grow() {
	t.slots = make([]uint32, max(minSlots, tableGrowth*len(t.slots)))
	t.keys = slices.Grow(t.keys, min(len(t.slots)/slotsPerKey+1-len(t.keys), 2*len(t.keys)))
	for code, key := range t.keys {
		*t.slotOf(key) = uint32(code + 1)
	}
}
