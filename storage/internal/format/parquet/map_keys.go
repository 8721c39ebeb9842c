package parquet

import (
	"math/bits"

	"github.com/minihive/minihive/internal/data/vec"
)

// keyChecker makes the keys of maps distinct. As in Hive, a repeated key keeps its first place and takes its last value.
type keyChecker struct {
	hashes []uint64 // of each key; its dictionary code if it has one
	table  []int32  // open addressing: a place in keyRows plus one, or 0
	// The entries that are left, by the rows of their keys and of their values.
	keyRows, valueRows []int32
}

func (k *keyChecker) dropRepeated(maps *vec.Vector) {
	keys := maps.Child(0)
	spans := maps.Spans()
	dict, codes := keys.Codes()
	if dict != nil && !keys.MayHaveNulls() {
		if differInLowBits(spans, codes) {
			return
		}
		k.hashes = vec.Resize(k.hashes, len(codes))
		for i, code := range codes {
			k.hashes[i] = uint64(code)
		}
	} else {
		k.hashes = vec.Hash(k.hashes, []*vec.Vector{keys}, keys.Len())
		if differInLowBits(spans, k.hashes) {
			return
		}
	}
	k.keyRows = k.keyRows[:0]
	k.valueRows = k.valueRows[:0]
	hasRepeats := false
	for _, span := range spans {
		hasRepeats = k.addDistinct(keys, span) < span.Len || hasRepeats
	}
	if hasRepeats {
		k.rebuild(maps)
	}
}

// differInLowBits is a quick proof that no map has a hash twice. It mostly succeeds for the codes of a small dictionary.
func differInLowBits[T int32 | uint64](spans []vec.Span, hashes []T) bool {
	for _, span := range spans {
		var seen uint64
		for _, hash := range hashes[span.Off : span.Off+span.Len] {
			seen |= 1 << (hash & 63)
		}
		if bits.OnesCount64(seen) != int(span.Len) {
			return false
		}
	}
	return true
}

// addDistinct lists the entries that are left of one map, and counts them.
func (k *keyChecker) addDistinct(keys *vec.Vector, span vec.Span) int32 {
	const slotsPerKey = 4
	k.table = vec.Resize(k.table, 1<<bits.Len32(uint32(slotsPerKey*span.Len)))
	clear(k.table)
	first := len(k.keyRows)
	for row := span.Off; row < span.Off+span.Len; row++ {
		slot := k.slotOf(keys, row)
		if *slot == 0 {
			k.keyRows = append(k.keyRows, row)
			k.valueRows = append(k.valueRows, row)
			*slot = int32(len(k.keyRows))
		} else {
			k.valueRows[*slot-1] = row
		}
	}
	return int32(len(k.keyRows) - first)
}

// slotOf returns the slot of the table that holds an equal key, or else an empty one.
func (k *keyChecker) slotOf(keys *vec.Vector, row int32) *int32 {
	mask := uint64(len(k.table) - 1)
	for place := vec.Mix(0, k.hashes[row]); ; place++ {
		slot := &k.table[place&mask]
		if *slot == 0 {
			return slot
		}
		other := k.keyRows[*slot-1]
		if k.hashes[other] == k.hashes[row] && vec.Compare(keys, int(other), keys, int(row)) == 0 {
			return slot
		}
	}
}

// rebuild leaves only the listed entries.
func (k *keyChecker) rebuild(maps *vec.Vector) {
	spans := maps.Spans()
	next := 0
	for i, span := range spans {
		first := next
		for next < len(k.keyRows) && k.keyRows[next] < span.Off+span.Len {
			next++
		}
		spans[i] = vec.Span{Off: int32(first), Len: int32(next - first)}
	}
	for i, rows := range [][]int32{k.keyRows, k.valueRows} {
		kept := vec.New(maps.Child(i).Type)
		kept.AppendRows(maps.Child(i), rows)
		maps.Child(i).Slice(kept, 0, kept.Len())
	}
}
