package vec

import "github.com/minihive/minihive/internal/data/types"

// The methods here copy deeply: afterwards v does not depend on src, which is another vector of an Alike type.

// Append adds all rows of src.
func (v *Vector) Append(src *Vector) { v.AppendRange(src, 0, src.rows) }

// AppendRange adds the rows of src from `from` up to `to`.
func (v *Vector) AppendRange(src *Vector, from, to int) {
	at := v.rows
	v.Grow(to - from)
	if v.Type.IsNested() {
		v.fillRows(at, src, Sequence(nil, from, to))
		return
	}
	src.Flatten()
	width := slotWidths[v.layout]
	copy(v.data[at*width:], src.data[from*width:to*width])
	v.copyNulls(at, src, from, to)
	v.ownStrings(at, src)
}

// AppendRows adds the given rows of src.
func (v *Vector) AppendRows(src *Vector, rows []int32) {
	at := v.rows
	v.Grow(len(rows))
	v.fillRows(at, src, rows)
}

// fillRows copies the given rows of src to the new rows of v, which start at `at`.
func (v *Vector) fillRows(at int, src *Vector, rows []int32) {
	switch v.layout {
	case types.Members:
		for i, member := range v.children {
			member.fillRows(at, src.children[i], rows)
		}
	case types.Bools:
		Take(v.Bools()[at:], src.Bools(), rows)
	case types.Int64s, types.Float64s:
		Take(v.Int64s()[at:], src.Int64s(), rows)
	case types.Int128s, types.Views:
		Take(v.Int128s()[at:], src.Int128s(), rows)
	default:
		v.fillLists(at, src, rows)
	}
	if src.valid != nil {
		for i, row := range rows {
			if src.IsNull(int(row)) {
				v.SetNull(at + i)
			}
		}
	}
	v.ownStrings(at, src)
}

// fillLists is fillRows for arrays and maps. It copies the elements of many rows at once.
func (v *Vector) fillLists(at int, src *Vector, rows []int32) {
	var elements []int32
	copyElements := func() {
		for c, child := range v.children {
			child.AppendRows(src.children[c], elements)
		}
		elements = elements[:0]
	}
	spans := v.Spans()[at:]
	srcSpans := src.Spans()
	for i, row := range rows {
		if src.IsNull(int(row)) {
			continue
		}
		span := srcSpans[row]
		spans[i] = Span{int32(v.children[0].rows + len(elements)), span.Len}
		for element := range span.Len {
			elements = append(elements, span.Off+element)
			if len(elements) == BatchRows {
				copyElements()
			}
		}
	}
	copyElements()
}

// ownStrings replaces the views from row `at` on, which still point into src, by copies.
func (v *Vector) ownStrings(at int, src *Vector) {
	if v.layout == types.Views {
		v.heap.storeAll(Strings{Values[View](v)[at:], src.heap.buffers})
	}
}

// Scatter copies row i of src to row rows[i] of v, whose rows there are not NULL so far.
func (v *Vector) Scatter(rows []int32, src *Vector) {
	switch v.layout {
	case types.Bools:
		Put(v.Bools(), rows, src.Bools())
	case types.Int64s, types.Float64s:
		Put(v.Int64s(), rows, src.Int64s())
	case types.Int128s:
		Put(v.Int128s(), rows, src.Int128s())
	case types.Views:
		views := Values[View](v)
		text := src.Strings()
		for i, row := range rows {
			view := text.Views[i]
			if view.Len() > InlineLen {
				view = v.heap.store(text.At(i))
			}
			views[row] = view
		}
	default:
		for i, row := range rows {
			v.CopyRow(int(row), src, i)
		}
	}
	v.ScatterNulls(rows, src)
}

// ScatterNulls makes row rows[i] of v NULL wherever row i of src is.
func (v *Vector) ScatterNulls(rows []int32, src *Vector) {
	if src.valid == nil {
		return
	}
	for i, row := range rows {
		if src.IsNull(i) {
			v.SetNull(int(row))
		}
	}
}

// Put sets dst[rows[i]] to src[i].
func Put[T any](dst []T, rows []int32, src []T) {
	src = src[:len(rows)]
	for i, row := range rows {
		dst[row] = src[i]
	}
}

// CopyRow copies row j of src to row i.
func (v *Vector) CopyRow(i int, src *Vector, j int) {
	if src.IsNull(j) {
		v.SetNull(i)
		return
	}
	v.SetValid(i)
	switch v.layout {
	case types.Bools:
		v.Bools()[i] = src.Bools()[j]
	case types.Int64s, types.Float64s:
		v.Int64s()[i] = src.Int64s()[j]
	case types.Int128s:
		v.Int128s()[i] = src.Int128s()[j]
	case types.Views:
		text := src.Strings()
		v.SetBytes(i, text.At(j))
	case types.Spans:
		span := src.Spans()[j]
		v.Spans()[i] = Span{int32(v.children[0].rows), span.Len}
		for c, child := range v.children {
			child.AppendRange(src.children[c], int(span.Off), int(span.Off+span.Len))
		}
	case types.Members:
		for c, member := range v.children {
			member.CopyRow(i, src.children[c], j)
		}
	}
}

// AppendRow adds row j of src.
func (v *Vector) AppendRow(src *Vector, j int) {
	v.Grow(1)
	v.CopyRow(v.rows-1, src, j)
}

// AppendNulls adds n rows that are NULL.
func (v *Vector) AppendNulls(n int) {
	v.Grow(n)
	for i := v.rows - n; i < v.rows; i++ {
		v.SetNull(i)
	}
}

// Adopt is Append for a src that owns its contents and will never change: v takes over its long strings without a copy.
func (v *Vector) Adopt(src *Vector) {
	if v.layout != types.Views {
		v.Append(src)
		return
	}
	at := v.rows
	shift := len(v.heap.buffers)
	v.Grow(src.rows)
	v.copyNulls(at, src, 0, src.rows)
	views := Values[View](v)[at:]
	for i, view := range Values[View](src) {
		views[i] = view.Shifted(shift)
	}
	for _, buffer := range src.heap.buffers {
		v.heap.add(buffer)
	}
	v.heap.adopted += src.heap.size()
}
