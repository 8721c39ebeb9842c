// Package vec holds columns of values in Arrow memory, and batches of them.
//
// Vectors are dense: there is no selection vector, so a kernel is one plain loop over a slice. A vector may be in a cheaper
// form (dictionary codes, or a wide decimal that fits int64s) that a kernel can ask about. One that does not ask never
// knows, because the accessors flatten the vector on first use. Only a flat vector may be read by several goroutines.
//
// The slot of a NULL holds an arbitrary value, which is always safe to read.
package vec

import (
	"unsafe"

	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/minihive/minihive/internal/data/types"
)

// Span is the range of child rows that one array or map holds.
type Span struct{ Off, Len int32 }

// Fixed is the Go type of a layout's slots.
type Fixed interface {
	bool | int64 | float64 | types.Int128 | View | Span
}

// Vector is a column of values of one type.
type Vector struct {
	Type types.Type

	layout   types.Layout
	rows     int
	constant bool
	pending  bool // data is still to be filled from codes or narrow

	data  []byte // the slots, in store unless the vector is a slice of another
	store *memory.Buffer

	valid      Bitmap // nil when no row is NULL
	validStore Bitmap

	dict        *Dictionary
	codes       []int32
	narrow      []int64
	isNarrow    bool
	heap        heap
	children    []*Vector
	ownChildren []*Vector
}

var slotWidths = [...]int{
	types.Bools: 1, types.Int64s: 8, types.Float64s: 8, types.Int128s: 16, types.Views: 16, types.Spans: 8, types.Members: 0,
}

// New makes an empty vector.
func New(t types.Type) *Vector {
	v := &Vector{Type: t, layout: t.Layout()}
	for _, field := range t.Fields() {
		v.ownChildren = append(v.ownChildren, New(field.Type))
	}
	v.children = v.ownChildren
	return v
}

// Len is the number of rows.
func (v *Vector) Len() int { return v.rows }

// Layout is v.Type.Layout(), without the work.
func (v *Vector) Layout() types.Layout { return v.layout }

// Child is an array's elements (0), a map's keys (0) or values (1), or a struct's member i.
func (v *Vector) Child(i int) *Vector { return v.children[i] }

// Reset makes v a flat vector of n rows that are not NULL, reusing its memory. Strings and lists start empty, and
// other values arbitrary. A struct's members are reset to n rows, and a list's children to none.
func (v *Vector) Reset(n int) {
	v.ResetDirty(n)
	if v.layout == types.Views || v.layout == types.Spans {
		clear(v.data)
	}
}

// ResetDirty is Reset for a caller that will write every slot, those of NULLs too.
func (v *Vector) ResetDirty(n int) {
	v.forget(n)
	v.allocate(n)
	for _, child := range v.children {
		if v.layout == types.Members {
			child.Reset(n)
		} else {
			child.Reset(0)
		}
	}
}

// forget drops the contents and form of v, and gives it n rows that have no slots yet.
func (v *Vector) forget(n int) {
	v.rows = n
	v.valid = nil
	v.pending = false
	v.dropForms()
	v.children = v.ownChildren
	if v.layout == types.Views {
		v.heap.reset()
	}
}

// dropForms leaves v known only by its slots.
func (v *Vector) dropForms() {
	v.dict = nil
	v.constant = false
	v.isNarrow = false
}

// allocate points data at n slots of v's own store, whose contents are lost if it must grow.
func (v *Vector) allocate(n int) {
	size := n * slotWidths[v.layout]
	if v.store == nil || size > v.store.Len() {
		room := max(size, v.capacity()*3/2)
		v.store = memory.NewBufferBytes(memory.DefaultAllocator.Allocate(room))
	}
	v.data = v.store.Bytes()[:size]
}

func (v *Vector) capacity() int {
	if v.store == nil {
		return 0
	}
	return v.store.Len()
}

// Grow adds n rows that are not NULL, with values as after Reset. v must own its slots: it was not made by Slice.
// If it was made by Gather, nothing may be added to the elements of its lists.
func (v *Vector) Grow(n int) {
	v.Flatten()
	old := v.data
	if (v.rows+n)*slotWidths[v.layout] > v.capacity() {
		v.allocate(max(v.rows+n, 2*v.rows))
		copy(v.data, old)
	}
	v.allocate(v.rows + n)
	if v.layout == types.Views || v.layout == types.Spans {
		clear(v.data[len(old):])
	}
	if v.valid != nil {
		v.valid = v.valid.extend(v.rows, v.rows+n)
		v.validStore = v.valid
	}
	v.rows += n
	v.dropForms()
	if v.layout == types.Members {
		for _, member := range v.children {
			member.Grow(n)
		}
	}
}

// Reserve makes room for n rows in all, so that growing to that size copies nothing.
func (v *Vector) Reserve(n int) {
	if n*slotWidths[v.layout] > v.capacity() {
		v.Flatten()
		old := v.data
		v.allocate(n)
		v.data = v.data[:copy(v.data, old)]
	}
}

// Values returns the slots of v, to read or write. T must be the Go type of v's layout.
func Values[T Fixed](v *Vector) []T {
	v.Flatten()
	var slot T
	if int(unsafe.Sizeof(slot)) != slotWidths[v.layout] {
		panic("vec: a vector of " + v.Type.String() + " was read as another layout")
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(v.data))), v.rows)
}

// Bools returns the slots of a BOOLEAN vector.
func (v *Vector) Bools() []bool { return Values[bool](v) }

// Int64s returns the slots of a vector of that layout.
func (v *Vector) Int64s() []int64 { return Values[int64](v) }

// Float64s returns the slots of a FLOAT or DOUBLE vector.
func (v *Vector) Float64s() []float64 { return Values[float64](v) }

// Int128s returns the slots of a vector of that layout.
func (v *Vector) Int128s() []types.Int128 { return Values[types.Int128](v) }

// Spans returns the slots of an ARRAY or MAP vector.
func (v *Vector) Spans() []Span { return Values[Span](v) }

// Size is the number of bytes that v holds on to.
func (v *Vector) Size() int {
	size := v.capacity() + 8*cap(v.validStore) + 4*cap(v.codes) + 8*cap(v.narrow) + v.heap.size()
	for _, child := range v.ownChildren {
		size += child.Size()
	}
	return size
}

// Resize returns s with length n, in its own memory if that is enough. The contents are arbitrary.
func Resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, max(n, cap(s)*3/2))
	}
	return s[:n]
}
