package vec

import "github.com/minihive/minihive/internal/data/types"

// BatchRows is the usual number of rows in a batch; see [BatchBytes] for long rows. Kernels must work for any number.
const BatchRows = 2048

// Batch is some rows, column by column. One that is passed to a function is only lent: the function must not change
// its vectors, and must copy what it wants to keep.
type Batch struct {
	Cols []*Vector
	Len  int
}

// NewBatch makes an empty batch with columns of the given types.
func NewBatch(columns []types.Type) *Batch {
	b := &Batch{Cols: make([]*Vector, len(columns))}
	for i, t := range columns {
		b.Cols[i] = New(t)
	}
	return b
}

// Types lists the columns' types.
func (b *Batch) Types() []types.Type {
	columns := make([]types.Type, len(b.Cols))
	for i, col := range b.Cols {
		columns[i] = col.Type
	}
	return columns
}

// Reset resets every column to n rows.
func (b *Batch) Reset(n int) {
	for _, col := range b.Cols {
		col.Reset(n)
	}
	b.Len = n
}

// Gather makes b the given rows of src, as Vector.Gather does.
func (b *Batch) Gather(src *Batch, rows []int32) {
	for i, col := range b.Cols {
		col.Gather(src.Cols[i], rows)
	}
	b.Len = len(rows)
}

// Slice makes b a range of src, as Vector.Slice does.
func (b *Batch) Slice(src *Batch, from, to int) {
	for i, col := range b.Cols {
		col.Slice(src.Cols[i], from, to)
	}
	b.Len = to - from
}

// Append copies in all rows of src.
func (b *Batch) Append(src *Batch) { b.AppendRange(src, 0, src.Len) }

// AppendRange copies in the rows of src from `from` up to `to`.
func (b *Batch) AppendRange(src *Batch, from, to int) {
	for i, col := range b.Cols {
		col.AppendRange(src.Cols[i], from, to)
	}
	b.Len += to - from
}

// AppendRows copies in the given rows of src.
func (b *Batch) AppendRows(src *Batch, rows []int32) {
	for i, col := range b.Cols {
		col.AppendRows(src.Cols[i], rows)
	}
	b.Len += len(rows)
}

// Clone returns a flat copy of b that depends on nothing.
func (b *Batch) Clone() *Batch {
	clone := NewBatch(b.Types())
	clone.Append(b)
	return clone
}

// Size is the number of bytes that b holds on to.
func (b *Batch) Size() int {
	size := 0
	for _, col := range b.Cols {
		size += col.Size()
	}
	return size
}
