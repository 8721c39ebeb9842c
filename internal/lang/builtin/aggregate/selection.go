package aggregate

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// selectRanks sets values[n] to the value that has ranks[n] values before it in ascending order, where NaN is last.
// The ranks must ascend. It reorders bins, in time that is linear for a few ranks.
func selectRanks(bins []bin, ranks, values []float64) {
	numbers := 0
	for i := range bins {
		if !math.IsNaN(bins[i].x) {
			bins[numbers], bins[i] = bins[i], bins[numbers]
			numbers++
		}
	}
	quickselect(bins[:numbers], 0, ranks, values)
}

// quickselect is selectRanks for bins without NaN that come after `before` values. A rank past them gets NaN.
func quickselect(bins []bin, before float64, ranks, values []float64) {
	for len(ranks) > 0 && len(bins) > 0 {
		pivot := bins[rand.IntN(len(bins))].x
		less, lessCount := moveToFront(bins, pivot)
		lessRanks, _ := slices.BinarySearch(ranks, before+lessCount)
		quickselect(bins[:less], before, ranks[:lessRanks], values[:lessRanks])
		if lessRanks == len(ranks) {
			return
		}
		equal, equalCount := moveEqualToFront(bins[less:], pivot)
		before += lessCount + equalCount
		settled, _ := slices.BinarySearch(ranks, before)
		fill(values[lessRanks:settled], pivot)
		bins = bins[less+equal:]
		ranks, values = ranks[settled:], values[settled:]
	}
	fill(values, math.NaN())
}

// moveToFront moves the bins below a bound to the front, and returns how many they are and how many values they hold.
// It swaps every bin, because a branch on random values costs more.
func moveToFront(bins []bin, bound float64) (int, float64) {
	moved := 0
	for i, b := range bins {
		bins[i] = bins[moved]
		bins[moved] = b
		moved += vec.Bit(b.x < bound)
	}
	return moved, totalCount(bins[:moved])
}

// moveEqualToFront is moveToFront for the bins of one value, which are usually few.
func moveEqualToFront(bins []bin, x float64) (int, float64) {
	moved := 0
	for i, b := range bins {
		if b.x == x {
			bins[moved], bins[i] = b, bins[moved]
			moved++
		}
	}
	return moved, totalCount(bins[:moved])
}

func fill(values []float64, x float64) {
	for i := range values {
		values[i] = x
	}
}

// duplicates merges the bins of equal values, so that a percentile of few distinct values takes little memory.
type duplicates struct {
	seen  []uint64 // a bitmap of hashes
	slots []int32  // a hash table: a bin's index plus one, or zero
}

func (d *duplicates) size() int { return sizeOf(d.seen) + sizeOf(d.slots) }

func hashOf(x float64) uint64 { return vec.Mix(vec.Mix(0, vec.FloatBits(x)), 0) }

// shrink takes a list whose length is a power of two, and at least 64.
func (d *duplicates) shrink(bins []bin) int {
	if !d.areHalf(bins) {
		return len(bins)
	}
	d.slots = vec.Resize(d.slots, len(bins))
	clear(d.slots)
	mask := uint64(len(d.slots) - 1)
	kept := int32(0)
	for _, b := range bins {
		at := hashOf(b.x) & mask
		for d.slots[at] != 0 && types.CompareFloats(bins[d.slots[at]-1].x, b.x) != 0 {
			at = (at + 1) & mask
		}
		if d.slots[at] != 0 {
			bins[d.slots[at]-1].count += b.count
			continue
		}
		bins[kept] = b
		kept++
		d.slots[at] = kept
	}
	return int(kept)
}

// areHalf estimates whether at least half of the bins repeat a value. That costs far less than merging them.
func (d *duplicates) areHalf(bins []bin) bool {
	d.seen = vec.Resize(d.seen, len(bins)/64)
	clear(d.seen)
	mask := uint64(len(bins) - 1)
	for _, b := range bins {
		bit := hashOf(b.x) & mask
		d.seen[bit/64] |= 1 << (bit % 64)
	}
	set := 0
	for _, word := range d.seen {
		set += bits.OnesCount64(word)
	}
	const setByHalf = 0.39 // n/2 distinct hashes set 1 - e^(-1/2) of n bits
	return float64(set) < setByHalf*float64(len(bins))
}
