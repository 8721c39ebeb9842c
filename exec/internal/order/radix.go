package order

import (
	"math"
	"math/bits"
	"slices"

	"github.com/minihive/minihive/exec/internal/pipeline"
)

// segment is a range of entries that tie so far, and must still be sorted among themselves.
type segment struct {
	from, to int32
	key      int32 // the keys before this one are equal
	offset   int32 // and so are this key's words before this offset
	stage    stage
}

func (s segment) len() int { return int(s.to - s.from) }

// stage is what a segment needs next.
type stage uint8

const (
	needsNullsApart stage = iota
	needsWords
	needsSorting
)

const (
	// insertionRows is the length up to which insertion beats counting.
	insertionRows = 32
	maxDigitBits  = 11
	// yieldRows is how many entries are handled between looks at whether the statement is cancelled.
	yieldRows = 1 << 16
)

// radixSorter is one worker's part in a stable radix sort. Entries are sorted by one word, and then each run of ties by the
// next. So it compares only integers, and never reads what it does not need. Workers share entries and spare.
type radixSorter struct {
	rt             *pipeline.Runtime
	comparer       *Comparer
	entries, spare []entry
	pending        []segment
	ends           []int32 // of each digit's entries
	handled        int
}

// finish sorts all pending segments.
func (r *radixSorter) finish() error {
	for len(r.pending) > 0 {
		next := r.pending[len(r.pending)-1]
		r.pending = r.pending[:len(r.pending)-1]
		r.step(next)
		r.handled += next.len()
		if r.handled < yieldRows {
			continue
		}
		r.handled = 0
		if err := r.rt.Yield(); err != nil {
			return err
		}
	}
	return nil
}

// step makes one pass over a segment, and leaves what remains of it pending.
func (r *radixSorter) step(s segment) {
	key := &r.comparer.keys[s.key]
	entries := r.entries[s.from:s.to]
	switch {
	case key.vector.Type.IsNested():
		r.sortByComparing(entries)
	case s.stage == needsNullsApart && key.valid != nil:
		r.setNullsApart(s)
	case s.stage == needsSorting:
		r.sortWords(s)
	default:
		s.offset = int32(key.loadWords(entries, int(s.offset)))
		s.stage = needsSorting
		r.sortWords(s)
	}
}

// postpone notes a segment, unless it is in order already.
func (r *radixSorter) postpone(s segment) {
	if s.len() > 1 && int(s.key) < len(r.comparer.keys) {
		r.pending = append(r.pending, s)
	}
}

// sortByComparing serves keys that have no words.
func (r *radixSorter) sortByComparing(entries []entry) {
	cancelled := false
	slices.SortStableFunc(entries, func(a, b entry) int {
		r.handled++
		if r.handled%yieldRows == 0 && !cancelled {
			cancelled = r.rt.Yield() != nil
		}
		if cancelled { // ties end the sort soonest, and the caller then sees the error too
			return 0
		}
		return r.comparer.Compare(int(a.row), r.comparer, int(b.row))
	})
}

func (r *radixSorter) setNullsApart(s segment) {
	key := &r.comparer.keys[s.key]
	entries := r.entries[s.from:s.to]
	front, back := entries[:0], r.spare[s.from:s.from]
	for _, e := range entries {
		if key.valid.IsNull(int(e.row)) == key.NullsFirst {
			front = append(front, e)
		} else {
			back = append(back, e)
		}
	}
	copy(entries[len(front):], back)
	middle := s.from + int32(len(front))
	if key.NullsFirst {
		r.postpone(segment{from: s.from, to: middle, key: s.key + 1})
		r.postpone(segment{from: middle, to: s.to, key: s.key, stage: needsWords})
	} else {
		r.postpone(segment{from: s.from, to: middle, key: s.key, stage: needsWords})
		r.postpone(segment{from: middle, to: s.to, key: s.key + 1})
	}
}

// sortWords splits a segment by the highest bits in which its words differ.
func (r *radixSorter) sortWords(s segment) {
	if s.len() <= insertionRows {
		r.sortFew(s)
		return
	}
	entries := r.entries[s.from:s.to]
	low := uint64(math.MaxUint64)
	high := uint64(0)
	for _, e := range entries {
		low = min(low, e.word)
		high = max(high, e.word)
	}
	if low == high {
		r.breakTie(s)
		return
	}
	digitBits := min(bits.Len(uint(s.len()))-1, maxDigitBits)
	shift := uint(max(bits.Len64(high-low)-digitBits, 0))
	r.distribute(s, low, shift, int((high-low)>>shift)+1)
	part := s
	for _, end := range r.ends {
		part.to = s.from + end
		if part.len() > insertionRows {
			r.postpone(part)
		} else if part.len() > 1 {
			r.sortFew(part)
		}
		part.from = part.to
	}
}

// distribute is a counting sort by the digit (word-low)>>shift.
func (r *radixSorter) distribute(s segment, low uint64, shift uint, digits int) {
	entries, spare := r.entries[s.from:s.to], r.spare[s.from:s.to]
	r.ends = append(r.ends[:0], make([]int32, digits)...)
	next := r.ends
	shift &= 63
	for _, e := range entries {
		next[(e.word-low)>>shift]++
	}
	countsToStarts(next)
	for _, e := range entries {
		digit := (e.word - low) >> shift
		spare[next[digit]] = e
		next[digit]++
	}
	copy(entries, spare)
}

func countsToStarts(counts []int32) {
	start := int32(0)
	for i, count := range counts {
		counts[i] = start
		start += count
	}
}

// sortFew is an insertion sort by word.
func (r *radixSorter) sortFew(s segment) {
	entries := r.entries[s.from:s.to]
	for i := 1; i < len(entries); i++ {
		e := entries[i]
		at := i
		for ; at > 0 && entries[at-1].word > e.word; at-- {
			entries[at] = entries[at-1]
		}
		entries[at] = e
	}
	for i := 1; i < len(entries); i++ {
		if entries[i].word != entries[i-1].word {
			continue
		}
		ties := s
		ties.from = s.from + int32(i-1)
		for i < len(entries) && entries[i].word == entries[i-1].word {
			i++
		}
		ties.to = s.from + int32(i)
		r.breakTie(ties)
	}
}

// breakTie passes a segment whose words are equal on to the next word or key.
func (r *radixSorter) breakTie(s segment) {
	offset, more := r.comparer.keys[s.key].nextOffset(r.entries[s.from].word, int(s.offset))
	if more {
		r.postpone(segment{from: s.from, to: s.to, key: s.key, offset: int32(offset), stage: needsWords})
	} else {
		r.postpone(segment{from: s.from, to: s.to, key: s.key + 1})
	}
}
