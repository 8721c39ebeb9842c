package parquet

import (
	"math"

	"github.com/minihive/minihive/storage/internal/format"
)

// maxSlotBytes is the most that a value takes in a vector, apart from the text of a long string.
const maxSlotBytes = 16

// windowSizer keeps the windows of a row group to the request's BatchBytes.
//
// The mean size of a row decides. A window could still hold most of a chunk whose rows differ greatly in size, so in chunks
// too large for that it looks ahead. That loads their pages even if a filter passes no row of them.
type windowSizer struct {
	mostRows   int
	large      []leafReader
	largeBytes int // for each of those
}

func (w *windowSizer) plan(request *format.Request, group *rowGroup, leaves []leafReader) {
	w.large = w.large[:0]
	missingColumns := max(len(request.Columns)-len(leaves), 0)
	total := 1 + float64(missingColumns)*float64(group.rows)*maxSlotBytes
	for _, leaf := range leaves {
		r := leaf.values()
		size := r.decodedSize()
		total += size
		if r.rowsDifferInSize() && size > float64(request.WorkerBytes)/float64(len(leaves)) && size > float64(request.BatchBytes) {
			w.large = append(w.large, leaf)
		}
	}
	rows := float64(request.BatchBytes) / total * float64(group.rows)
	w.mostRows = int(min(max(rows, 1), math.MaxInt32))
	w.largeBytes = request.BatchBytes / max(len(w.large), 1)
}

// rows returns how many of the n rows from start on make the next window.
func (w *windowSizer) rows(start int64, n int) (int, error) {
	if n == 0 {
		return 0, nil
	}
	n = min(n, w.mostRows)
	for _, leaf := range w.large {
		fitting, err := leaf.rowsWithin(start, n, w.largeBytes)
		if err != nil {
			return 0, err
		}
		n = fitting
	}
	return n, nil
}

func (r *valueReader) rowsDifferInSize() bool {
	return r.field.present.rep > 0 || r.field.leaf.size == 0
}

// decodedSize guesses the memory that all the chunk's values would take.
func (r *valueReader) decodedSize() float64 {
	size := float64(r.chunk.values) * maxSlotBytes
	if r.field.leaf.size == 0 || r.field.leaf.size > maxSlotBytes {
		size += float64(r.chunk.rawSize)
	}
	return max(size, 0)
}
