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
	exact  []string // the cells, with "" for each floating-point number
	floats []float64
	text   string
}

func (a *answer) add(batch *vec.Batch) {
	var text []byte
	for i := range batch.Len {
		text = text[:0]
		for _, v := range batch.Cols {
			text = types.AppendJSON(text, v.Type, v.Value(i))
			text = append(text, '\t')
		}
		a.digest += xxh3.Hash(text)
		a.count++
		if a.count <= maxKept {
			a.kept = append(a.kept, rowOf(batch, i))
		}
	}
}

func rowOf(batch *vec.Batch, i int) row {
	var r row
	var cells []string
	for _, v := range batch.Cols {
		value := v.Value(i)
		cell := string(types.AppendJSON(nil, v.Type, value))
		cells = append(cells, cell)
		if v.Type.IsFloating() && value.Valid {
			r.floats = append(r.floats, value.Float)
			r.exact = append(r.exact, "")
		} else {
			r.exact = append(r.exact, cell)
		}
	}
	r.text = strings.Join(cells, ", ")
	return r
}

// difference says how b's rows differ from a's, or returns "".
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
		got := b.kept[i]
		if got.compare(want) != 0 {
			return fmt.Sprintf("(%s) in place of (%s)", got.text, want.text)
		}
	}
	return ""
}

func (r row) compare(other row) int {
	return cmp.Or(slices.Compare(r.exact, other.exact), slices.CompareFunc(r.floats, other.floats, compareRoughly))
}

func compareRoughly(a, b float64) int {
	gap := math.Abs(a - b)
	if !math.IsInf(gap, 0) && gap <= tolerance*min(math.Abs(a), math.Abs(b)) {
		return 0
	}
	return types.CompareFloats(a, b)
}
