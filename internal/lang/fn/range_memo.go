package fn

import (
	"math"

	"github.com/minihive/minihive/internal/data/vec"
)

// RangeMemo computes a function from integers to text once for each integer of a narrow range, such as the days of a year.
// Its results are codes into a dictionary, which are also cheaper for whatever reads them. It serves one goroutine.
type RangeMemo struct {
	low, high int64 // of the keys that results has
	results   *vec.Dictionary
	credit    int  // the rows seen so far, less those that have paid for entries
	failed    bool // a key, perhaps one that no row has, gave an error, or the results were too large
}

const (
	maxRangeEntries = 1 << 15
	maxRangeBytes   = 2 << 20
	// rowsPerEntry bounds the work that is lost if the keys keep moving.
	rowsPerEntry = 4
)

// LookUp makes out the results for keys, and NULL for NULL. It reports false if they are better computed one by one.
// compute lends the results for some keys, none of them NULL.
func (m *RangeMemo) LookUp(keys, out *vec.Vector, compute func(keys *vec.Vector) (*vec.Vector, error)) bool {
	if m.failed {
		return false
	}
	m.credit += keys.Len()
	low, high := bounds(keys)
	isCovered := m.results != nil && low >= m.low && high <= m.high
	if !isCovered && !m.cover(keys, low, high, compute) {
		return false
	}
	codes := out.ResetCodes(m.results, keys.Len())
	last := uint64(m.high - m.low)
	for i, key := range keys.Int64s()[:len(codes)] {
		codes[i] = int32(min(uint64(key-m.low), last)) // the slot of a NULL may hold anything
	}
	out.AddNulls(keys)
	if m.results.Values.MayHaveNulls() {
		for i, code := range codes {
			if m.results.Values.IsNull(int(code)) {
				out.SetNull(i)
			}
		}
	}
	return true
}

// bounds returns a low that is above high if all keys are NULL.
func bounds(keys *vec.Vector) (low, high int64) {
	low, high = math.MaxInt64, math.MinInt64
	valid := keys.Validity()
	for i, key := range keys.Int64s() {
		if !valid.IsNull(i) {
			low = min(low, key)
			high = max(high, key)
		}
	}
	return low, high
}

func isNarrow(low, high int64) bool { return low <= high && uint64(high-low) < maxRangeEntries }

// cover computes the results for a batch's range, if that pays. It keeps the range of before too, if it can.
func (m *RangeMemo) cover(batch *vec.Vector, low, high int64, compute func(*vec.Vector) (*vec.Vector, error)) bool {
	if m.results != nil && isNarrow(min(low, m.low), max(high, m.high)) {
		low, high = min(low, m.low), max(high, m.high)
	}
	entries := int(high-low) + 1
	if !isNarrow(low, high) || m.credit < rowsPerEntry*entries {
		return false
	}
	m.credit -= rowsPerEntry * entries
	step := batch.Len() // whose results are known to fit the memory
	keys := vec.New(batch.Type)
	var all *vec.Vector
	for done := 0; done < entries; done += step {
		keys.Reset(min(step, entries-done))
		slots := keys.Int64s()
		for i := range slots {
			slots[i] = low + int64(done+i)
		}
		results, err := compute(keys)
		m.failed = err != nil || all != nil && all.Size() > maxRangeBytes
		if m.failed {
			return false
		}
		if all == nil {
			all = vec.New(results.Type)
		}
		all.Append(results)
	}
	m.low, m.high = low, high
	m.results = &vec.Dictionary{Values: all}
	return true
}
