package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

const (
	// maxKept bounds the rows held in memory. Larger answers are compared by their digests alone.
	maxKept = 250_000
	// tolerance allows for floating-point sums that were added in another order.
	tolerance = 1e-9
)

// answer is the rows of a run, as a multiset.
type answer struct {
	count  int64
	digest uint64
	kept   []row
}

type row struct {
	exact  string // the cells that are not floating-point numbers
	floats []float64
	text   string
}

func (a *answer) add(batch *vec.Batch) {
	var text, exact []byte
	for i := range batch.Len {
		var floats []float64
		text, exact = text[:0], exact[:0]
		for _, v := range batch.Cols {
			value, start := v.Value(i), len(text)
			text = append(types.AppendJSON(text, v.Type, value), '\t')
			if v.Type.IsFloating() && value.Valid {
				floats, exact = append(floats, value.Float), append(exact, '\t')
			} else {
				exact = append(exact, text[start:]...)
			}
		}
		a.digest += xxh3.Hash(text)
		if a.count++; a.count <= maxKept {
			a.kept = append(a.kept, row{string(exact), floats, strings.ReplaceAll(string(text[:len(text)-1]), "\t", ", ")})
		}
	}
}

func (a *answer) difference(b *answer) string {
	switch {
	case a.count != b.count:
		return fmt.Sprintf("%d rows, not %d", b.count, a.count)
	case a.digest == b.digest:
		return ""
	case a.count > maxKept:
		return "other rows, too many to tell which; round any floating-point sums"
	}
	slices.SortFunc(a.kept, row.compare)
	slices.SortFunc(b.kept, row.compare)
	for i, want := range a.kept {
		if got := b.kept[i]; got.exact != want.exact || !slices.EqualFunc(got.floats, want.floats, near) {
			return fmt.Sprintf("(%s) in place of (%s)", got.text, want.text)
		}
	}
	return ""
}

func (r row) compare(other row) int {
	return cmp.Or(strings.Compare(r.exact, other.exact), slices.CompareFunc(r.floats, other.floats, func(a, b float64) int {
		if near(a, b) {
			return 0
		}
		return types.CompareFloats(a, b)
	}))
}

func near(a, b float64) bool {
	return types.CompareFloats(a, b) == 0 || math.Abs(a-b) <= tolerance*min(math.Abs(a), math.Abs(b)) && !math.IsInf(a-b, 0)
}
