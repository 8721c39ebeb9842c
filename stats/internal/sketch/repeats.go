package sketch

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Bounds and distinct counts need each value only once. The functions here drop repeats where that is cheaper than
// summarizing them.

const (
	recentBits = 9
	// restBatches is how many batches are left alone after one that had few repeats.
	restBatches = 31
	scatter     = 0x9e3779b97f4a7c15
)

// recent remembers the last value that fell in each of its slots.
type recent[T int64 | vec.View] [1 << recentBits]T

// newValues returns a vector that holds each value of v, unless the builder has had it before.
func (b *Builder) newValues(v *vec.Vector) *vec.Vector {
	if dictionary, codes := v.Codes(); dictionary != nil {
		return b.newEntries(v, dictionary, codes)
	}
	if b.resting > 0 || v.Len() < 1<<recentBits/4 {
		b.resting--
		return v
	}
	rows := vec.Resize(b.scratch.rows, v.Len())
	switch v.Layout() {
	case types.Int64s:
		rows = firstInts(v.Int64s(), rows)
	case types.Views:
		rows = firstViews(v.Strings().Views, rows)
	default:
		return v
	}
	b.scratch.rows = rows
	if len(rows) > v.Len()/2 {
		b.resting = restBatches
		return v
	}
	return b.gather(v, rows)
}

func (b *Builder) gather(v *vec.Vector, rows []int32) *vec.Vector {
	if b.entries == nil {
		b.entries = vec.New(v.Type)
	}
	b.entries.Gather(v, rows)
	return b.entries
}

// firstInts lists in rows the first row of each value, and a few more.
func firstInts(values []int64, rows []int32) []int32 {
	var seen recent[int64]
	seen[0] = 1 // or 0, which falls here, would pass for seen; 1 falls elsewhere
	n := 0
	for i, x := range values {
		slot := &seen[uint64(x)*scatter>>(64-recentBits)]
		rows[n] = int32(i)
		n += vec.Bit(*slot != x)
		*slot = x
	}
	return rows[:n]
}

// firstViews is firstInts for text. Long strings count as repeats only if they share their bytes.
func firstViews(views []vec.View, rows []int32) []int32 {
	var seen recent[vec.View]
	seen[0].Head = 1 // likewise for the empty string
	n := 0
	for i, view := range views {
		slot := &seen[((view.Head^view.Head>>29)+view.Tail)*scatter>>(64-recentBits)]
		rows[n] = int32(i)
		n += vec.Bit((slot.Head^view.Head)|(slot.Tail^view.Tail) != 0)
		*slot = view
	}
	return rows[:n]
}

// newEntries returns the entries of v's dictionary that no row has used before.
func (b *Builder) newEntries(v *vec.Vector, dictionary *vec.Dictionary, codes []int32) *vec.Vector {
	if dictionary != b.dictionary {
		b.dictionary, b.used = dictionary, b.used[:0]
		if dictionary.Values.Len() > len(codes) { // it may serve for this batch alone
			return v
		}
	}
	if len(b.used) == 0 {
		b.unused = dictionary.Values.Len()
		b.used = vec.Resize(b.used, b.unused)
		clear(b.used)
	}
	fresh := b.scratch.rows[:0]
	used := b.used
	if b.unused > 0 {
		for _, code := range codes {
			if !used[code] {
				used[code] = true
				fresh = append(fresh, code)
			}
		}
	}
	b.scratch.rows = fresh
	b.unused -= len(fresh)
	return b.gather(dictionary.Values, fresh)
}
