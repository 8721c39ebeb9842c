package keys

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// verify lists the matched rows whose keys differ from those of their ids.
//
// Nearly always none does. So a first loop only finds out whether all slots of a column are alike. It has no branch,
// which lets its cache misses overlap, and it leaves the keys in the cache for the loop that looks closer.
func (t *Table) verify(s *Scratch, keys *vec.Batch, ids []int32) []int32 {
	s.wrong = s.wrong[:0]
	if len(s.matched) == 0 {
		return nil
	}
	for c, given := range keys.Cols {
		stored := t.Keys.Cols[c]
		switch given.Layout() {
		case types.Int64s:
			s.verifyInts(given, stored, ids)
		case types.Views:
			s.verifyStrings(given, stored, ids)
		default:
			s.verifyAny(given, stored, ids)
		}
	}
	return s.wrong
}

func (s *Scratch) verifyInts(given, stored *vec.Vector, ids []int32) {
	a, b := given.Int64s(), stored.Int64s()
	var difference int64
	for _, row := range s.matched {
		difference |= a[row] ^ b[ids[row]]
	}
	aValid := given.Validity()
	bValid := stored.Validity()
	if difference == 0 && aValid == nil && bValid == nil {
		return
	}
	for _, row := range s.matched {
		id := ids[row]
		if differs(a[row] != b[id], aValid.IsNull(int(row)), bValid.IsNull(int(id))) {
			s.wrong = append(s.wrong, row)
		}
	}
}

func (s *Scratch) verifyStrings(given, stored *vec.Vector, ids []int32) {
	a, b := given.Strings(), stored.Strings()
	viewsEqual, allShort := compareViews(a.Views, b.Views, s.matched, ids)
	aValid := given.Validity()
	bValid := stored.Validity()
	if viewsEqual && allShort && aValid == nil && bValid == nil {
		return
	}
	if !allShort && stored.Len() > cachedSlots {
		s.loadLongStrings(&b, ids)
	}
	for _, row := range s.matched {
		id := ids[row]
		same := a.Views[row] == b.Views[id]
		if a.Views[row].Len() > vec.InlineLen {
			same = a.Text(int(row)) == b.Text(int(id))
		}
		if differs(!same, aValid.IsNull(int(row)), bValid.IsNull(int(id))) {
			s.wrong = append(s.wrong, row)
		}
	}
}

func compareViews(given, stored []vec.View, rows, ids []int32) (equal, allShort bool) {
	var difference uint64
	longest := 0
	for _, row := range rows {
		a, b := given[row], stored[ids[row]]
		difference |= (a.Head ^ b.Head) | (a.Tail ^ b.Tail)
		longest = max(longest, a.Len())
	}
	return difference == 0, longest <= vec.InlineLen
}

// loadLongStrings brings both ends of the matched strings into the cache.
func (s *Scratch) loadLongStrings(stored *vec.Strings, ids []int32) {
	var sum byte
	for _, row := range s.matched {
		if text := stored.At(int(ids[row])); len(text) > 0 {
			sum += text[0] + text[len(text)-1]
		}
	}
	s.loaded = uint64(sum)
}

func (s *Scratch) verifyAny(given, stored *vec.Vector, ids []int32) {
	for _, row := range s.matched {
		if vec.Compare(given, int(row), stored, int(ids[row])) != 0 {
			s.wrong = append(s.wrong, row)
		}
	}
}

// differs compares two values, whose slots mean nothing if they are NULL.
func differs(slotsDiffer, aNull, bNull bool) bool { return aNull != bNull || slotsDiffer && !aNull }
