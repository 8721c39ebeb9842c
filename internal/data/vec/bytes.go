package vec

import (
	"iter"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
)

const (
	// batchesInFlight is how many batches a worker is allowed for: its reader, expressions and operators each hold one.
	batchesInFlight = 32
	minBatchBytes   = 64 << 10
	maxBatchBytes   = 4 << 20
)

// BatchBytes is the size at which to end a batch that has fewer rows than usual, when so many threads share the budget.
// A batch always has at least one row, however large.
func BatchBytes(budget *resource.Budget, threads int) int {
	share := budget.Allowance() / int64(batchesInFlight*max(threads, 1))
	return int(min(max(share, minBatchBytes), maxBatchBytes))
}

// HasFixedWidth reports whether all values of a type take the same number of bytes.
func HasFixedWidth(t types.Type) bool {
	if t.Layout() == types.Views || t.Layout() == types.Spans {
		return false
	}
	for _, member := range t.Fields() {
		if !HasFixedWidth(member.Type) {
			return false
		}
	}
	return true
}

// Bytes is the size of b's values, which is about what a copy would take. [Batch.Size] is what b itself holds: less if it
// borrows or has dictionary codes, and more if it has room to spare.
func (b *Batch) Bytes() int { return b.RangeBytes(0, b.Len) }

// RangeBytes is Bytes for the rows from `from` up to `to`.
func (b *Batch) RangeBytes(from, to int) int {
	bytes := 0
	for _, column := range b.Cols {
		bytes += column.RangeBytes(from, to)
	}
	return bytes
}

// Filled is about Bytes, for a batch that owns its contents. It takes no pass over the rows, so it suits a loop that adds them.
func (b *Batch) Filled() int {
	bytes := 0
	for _, column := range b.Cols {
		bytes += column.Filled()
	}
	return bytes
}

// Filled is as for a [Batch].
func (v *Vector) Filled() int {
	bytes := v.rows*slotWidths[v.layout] + v.heap.size() - v.heap.room()
	for _, child := range v.ownChildren {
		bytes += child.Filled()
	}
	return bytes
}

// Pieces cuts b into ranges of rows, each of which has at most so many bytes, or else one row.
func (b *Batch) Pieces(maxBytes int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		if b.Len == 0 {
			return
		}
		if b.Bytes() <= maxBytes {
			yield(0, b.Len)
			return
		}
		from, bytes := 0, 0
		for row := range b.Len {
			rowBytes := b.RangeBytes(row, row+1)
			if row > from && bytes+rowBytes > maxBytes {
				if !yield(from, row) {
					return
				}
				from, bytes = row, 0
			}
			bytes += rowBytes
		}
		yield(from, b.Len)
	}
}

// Bytes is the size of v's values: their slots, their long strings and the elements of their lists.
func (v *Vector) Bytes() int { return v.RangeBytes(0, v.rows) }

// RangeBytes is Bytes for the rows from `from` up to `to`.
func (v *Vector) RangeBytes(from, to int) int {
	bytes := (to - from) * slotWidths[v.layout]
	switch v.layout {
	case types.Views:
		bytes += v.textBytes(from, to)
	case types.Spans:
		bytes += v.elementBytes(from, to)
	case types.Members:
		for _, member := range v.children {
			bytes += member.RangeBytes(from, to)
		}
	}
	return bytes
}

// OwnBytes is Bytes without the strings and elements that v borrows. It takes no longer than making v did.
func (v *Vector) OwnBytes() int {
	bytes := v.rows*slotWidths[v.layout] + v.heap.kept + v.heap.adopted
	for i, child := range v.children {
		if child == v.ownChildren[i] {
			bytes += child.OwnBytes()
		}
	}
	return bytes
}

// textBytes adds up the lengths of the strings that do not fit their views.
func (v *Vector) textBytes(from, to int) int {
	if v.dict == nil {
		return longBytes(Values[View](v)[from:to])
	}
	entries := Values[View](v.dict.Values)
	if len(entries) < to-from && longBytes(entries) == 0 {
		return 0
	}
	bytes := 0
	for _, code := range v.codes[from:to] {
		bytes += entries[code].heapLen()
	}
	return bytes
}

func longBytes(views []View) int {
	bytes := 0
	for _, view := range views {
		bytes += view.heapLen()
	}
	return bytes
}

// elementBytes adds up the elements of some arrays or maps. Those that lie side by side are measured in one go.
func (v *Vector) elementBytes(from, to int) int {
	bytes := 0
	var run Span
	for i, span := range v.Spans()[from:to] {
		switch {
		case v.IsNull(from + i):
		case span.Off == run.Off+run.Len:
			run.Len += span.Len
		default:
			bytes += v.childBytes(run)
			run = span
		}
	}
	return bytes + v.childBytes(run)
}

func (v *Vector) childBytes(span Span) int {
	if span.Len == 0 {
		return 0
	}
	bytes := 0
	for _, child := range v.children {
		bytes += child.RangeBytes(int(span.Off), int(span.Off+span.Len))
	}
	return bytes
}
