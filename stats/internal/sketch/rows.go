package sketch

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

const (
	// WholeRows is the most rows of a table that is kept whole. Of a larger one, at most SampledRows are drawn.
	WholeRows, SampledRows = 16384, 8192
	// A column is left out if it alone passes maxColumnBytes, or is the largest of some that pass maxRowsBytes.
	maxColumnBytes, maxRowsBytes = 2 << 20, 16 << 20
)

// Rows is a Bernoulli sample of whole rows. Each row knows its file, so that files can be added and removed.
type Rows struct {
	Rate    float64       // the chance that each row had to be drawn
	Indexes []int         // of the table's columns that were sampled
	Columns []*vec.Vector // one for each of Indexes; nil if its values are too long to keep
	Files   []int64       // for each row, a number that stands for its file

	picked []*vec.Vector // scratch, for each column
}

// NewRows starts a sample of the columns with the given indexes and types.
func NewRows(indexes []int, columns []types.Type) *Rows {
	return &Rows{Rate: 1, Indexes: slices.Clone(indexes), Columns: vec.NewBatch(columns).Cols}
}

// Len is the number of rows.
func (r *Rows) Len() int { return len(r.Files) }

// Expect says that at least so many rows will be offered. That saves drawing rows only to drop them.
func (r *Rows) Expect(rows int64, random *rand.Rand) {
	const margin = 0.97 // so that chance seldom draws too many
	if rows > WholeRows {
		r.lowerRate(margin*SampledRows/float64(rows), random)
	}
}

// Draw offers the sample some rows of a file, or all so many if rows is nil. There is a vector for each of Indexes.
func (r *Rows) Draw(vectors []*vec.Vector, count int, rows []int32, file int, random *rand.Rand) {
	var drawn []int32
	for at := r.gap(random); at < float64(count); at += 1 + r.gap(random) {
		if rows == nil {
			drawn = append(drawn, int32(at))
		} else {
			drawn = append(drawn, rows[int(at)])
		}
	}
	r.Append(vectors, drawn, file)
	if r.Len() > WholeRows {
		r.Trim(random)
	}
}

// gap is how many rows to pass over before the next is drawn.
func (r *Rows) gap(random *rand.Rand) float64 {
	if r.Rate >= 1 {
		return 0
	}
	return math.Floor(random.ExpFloat64() / -math.Log1p(-r.Rate))
}

// Append adds the given rows of a file.
func (r *Rows) Append(vectors []*vec.Vector, rows []int32, file int) {
	if len(rows) == 0 {
		return
	}
	if r.picked == nil {
		r.picked = make([]*vec.Vector, len(r.Columns))
	}
	for i, column := range r.Columns {
		if column == nil {
			continue
		}
		if r.picked[i] == nil {
			r.picked[i] = vec.New(column.Type)
		}
		r.picked[i].Gather(vectors[i], rows) // which, unlike appending, decodes no other row
		column.Append(r.picked[i])
	}
	for range rows {
		r.Files = append(r.Files, int64(file))
	}
	r.dropLongColumns()
}

func (r *Rows) dropLongColumns() {
	for {
		total := 0
		longest := 0
		longestSize := 0
		for i, column := range r.Columns {
			if column == nil {
				continue
			}
			size := column.Filled()
			total += size
			if size > longestSize {
				longest, longestSize = i, size
			}
		}
		if total <= maxRowsBytes && longestSize <= maxColumnBytes {
			return
		}
		r.Columns[longest] = nil
	}
}

// Trim drops rows at random until no more are left than may be stored.
func (r *Rows) Trim(random *rand.Rand) {
	if r.Len() > WholeRows || r.Rate < 1 && r.Len() > SampledRows {
		r.Rate *= SampledRows / float64(r.Len())
		r.keepRandom(SampledRows, random)
	}
}

func (r *Rows) lowerRate(rate float64, random *rand.Rand) {
	if rate < r.Rate {
		r.keepRandom(int(float64(r.Len())*rate/r.Rate+random.Float64()), random)
		r.Rate = rate
	}
}

func (r *Rows) keepRandom(n int, random *rand.Rand) {
	kept := make([]int32, 0, n)
	for row := range r.Len() {
		if random.IntN(r.Len()-row) < n-len(kept) {
			kept = append(kept, int32(row))
		}
	}
	r.Keep(kept)
}

// Keep leaves only the given rows, in that order. It changes none of the vectors that r had.
func (r *Rows) Keep(rows []int32) {
	for i, column := range r.Columns {
		if column != nil {
			r.Columns[i] = vec.New(column.Type)
			r.Columns[i].AppendRows(column, rows)
		}
	}
	files := make([]int64, len(rows))
	vec.Take(files, r.Files, rows)
	r.Files = files
}

// Merge adds a sample of other files, whose numbers it raises by firstFile. Both fall to the lower rate, and only the
// columns that both have are left. The other must not be used again.
func (r *Rows) Merge(other *Rows, firstFile int, random *rand.Rand) {
	r.lowerRate(other.Rate, random)
	other.lowerRate(r.Rate, random)
	var indexes []int
	var columns []*vec.Vector
	for i, index := range r.Indexes {
		at := slices.Index(other.Indexes, index)
		if at < 0 {
			continue
		}
		column := r.Columns[i]
		if column == nil || other.Columns[at] == nil {
			column = nil
		} else {
			column.Append(other.Columns[at])
		}
		indexes = append(indexes, index)
		columns = append(columns, column)
	}
	r.Indexes = indexes
	r.Columns = columns
	r.picked = nil
	for _, file := range other.Files {
		r.Files = append(r.Files, file+int64(firstFile))
	}
	r.dropLongColumns()
}
