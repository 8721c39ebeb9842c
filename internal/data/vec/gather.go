package vec

import "github.com/minihive/minihive/internal/data/types"

// Gather makes v the given rows of src, another vector of an Alike type. It keeps src's form and borrows its
// strings and list elements, so v is good only while src is unchanged.
func (v *Vector) Gather(src *Vector, rows []int32) {
	switch {
	case src.dict != nil:
		Take(v.ResetCodes(src.dict, len(rows)), src.codes, rows)
	case src.isNarrow:
		Take(v.ResetNarrow(len(rows)), src.narrow, rows)
	default:
		v.forget(len(rows))
		v.allocate(len(rows))
		v.gatherSlots(src, rows)
	}
	v.gatherNulls(src.valid, rows)
	v.constant = src.constant
}

func (v *Vector) gatherSlots(src *Vector, rows []int32) {
	switch v.layout {
	case types.Bools:
		Take(v.Bools(), src.Bools(), rows)
	case types.Int64s, types.Float64s:
		Take(v.Int64s(), src.Int64s(), rows)
	case types.Int128s:
		Take(v.Int128s(), src.Int128s(), rows)
	case types.Views:
		Take(v.Int128s(), src.Int128s(), rows)
		v.ShareBuffers(src)
	case types.Spans:
		Take(v.Int64s(), src.Int64s(), rows)
		v.children = src.children
	case types.Members:
		for i, member := range v.children {
			member.Gather(src.children[i], rows)
		}
	}
}

// ScatterBorrowed is Scatter, except that v may borrow the strings of src.
func (v *Vector) ScatterBorrowed(rows []int32, src *Vector) {
	if v.layout != types.Views || len(src.Strings().Buffers) > len(rows) {
		v.Scatter(rows, src)
		return
	}
	shift := v.Borrow(src)
	views := Values[View](v)
	for i, view := range Values[View](src)[:len(rows)] {
		views[rows[i]] = view.Shifted(shift)
	}
	v.ScatterNulls(rows, src)
}

// Take sets dst[i] to src[rows[i]].
func Take[T any](dst, src []T, rows []int32) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = src[row]
	}
}

// Slice makes v the rows of src from `from` up to `to`. It shares src's slots, so v must not be written to.
func (v *Vector) Slice(src *Vector, from, to int) {
	switch {
	case src.dict != nil:
		copy(v.ResetCodes(src.dict, to-from), src.codes[from:to])
	case src.isNarrow:
		copy(v.ResetNarrow(to-from), src.narrow[from:to])
	default:
		v.forget(to - from)
		v.data = src.data[from*slotWidths[v.layout] : to*slotWidths[v.layout]]
		v.shareChildren(src, from, to)
	}
	v.copyNulls(0, src, from, to)
	v.constant = src.constant
}

func (v *Vector) shareChildren(src *Vector, from, to int) {
	switch v.layout {
	case types.Views:
		v.ShareBuffers(src)
	case types.Spans:
		v.children = src.children
	case types.Members:
		for i, member := range v.children {
			member.Slice(src.children[i], from, to)
		}
	}
}

// copyNulls makes NULL the rows of v, starting at `at`, whose counterparts in src's range are.
func (v *Vector) copyNulls(at int, src *Vector, from, to int) {
	if src.valid == nil {
		return
	}
	for row := from; row < to; {
		run := min(to-row, 64-row&63, 64-at&63) // as many rows as lie in one word of each bitmap
		nulls := ^src.valid[row>>6] >> (row & 63) & (1<<run - 1)
		if nulls != 0 {
			v.WritableValidity()[at>>6] &^= nulls << (at & 63)
		}
		row += run
		at += run
	}
}

// Sequence returns rows holding from, from+1, … up to but not including to.
func Sequence(rows []int32, from, to int) []int32 {
	rows = Resize(rows, to-from)
	for i := range rows {
		rows[i] = int32(from + i)
	}
	return rows
}

// GatherCodes is Gather from a dictionary, whose entries may be NULL. Strings stay codes, which are cheaper than they.
func (v *Vector) GatherCodes(dict *Dictionary, codes []int32) {
	if v.layout != types.Views {
		v.Gather(dict.Values, codes)
		return
	}
	copy(v.ResetCodes(dict, len(codes)), codes)
	v.gatherNulls(dict.Values.valid, codes)
}
