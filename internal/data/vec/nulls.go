package vec

import "math/bits"

// Bitmap is Arrow's validity bitmap: a set bit is a row that is not NULL. The nil Bitmap has no NULLs.
// Bits past the last row are arbitrary.
type Bitmap []uint64

// IsNull reports whether row i is NULL.
func (b Bitmap) IsNull(i int) bool { return b != nil && b[i>>6]&(1<<(i&63)) == 0 }

// Bit is 1 if row i is not NULL, else 0. b must not be nil.
func (b Bitmap) Bit(i int) uint64 { return b[i>>6] >> (i & 63) & 1 }

// extend lengthens b from `from` rows to `to`, none of the new ones NULL.
func (b Bitmap) extend(from, to int) Bitmap {
	b = b[:words(from)]
	if from&63 != 0 {
		b[from>>6] |= ^uint64(0) << (from & 63)
	}
	for len(b) < words(to) {
		b = append(b, ^uint64(0))
	}
	return b
}

func words(rows int) int { return (rows + 63) >> 6 }

// Validity returns the bitmap of v, which is nil if v is known to hold no NULL.
func (v *Vector) Validity() Bitmap { return v.valid }

// MayHaveNulls reports whether v has a bitmap.
func (v *Vector) MayHaveNulls() bool { return v.valid != nil }

// IsNull reports whether row i is NULL.
func (v *Vector) IsNull(i int) bool { return v.valid.IsNull(i) }

// WritableValidity returns the bitmap of v, after making one without NULLs if there was none.
func (v *Vector) WritableValidity() Bitmap {
	if v.valid == nil {
		v.validStore = v.validStore.extend(0, max(v.rows, 1))
		v.valid = v.validStore
	}
	return v.valid
}

// SetNull makes row i NULL.
func (v *Vector) SetNull(i int) { v.WritableValidity()[i>>6] &^= 1 << (i & 63) }

// SetValid makes row i not NULL.
func (v *Vector) SetValid(i int) {
	if v.valid != nil {
		v.valid[i>>6] |= 1 << (i & 63)
	}
}

// SetAllNull makes every row NULL.
func (v *Vector) SetAllNull() { clear(v.WritableValidity()) }

// AddNulls makes NULL every row that is NULL in src, which has as many rows.
func (v *Vector) AddNulls(src *Vector) {
	if src.valid == nil {
		return
	}
	valid := v.WritableValidity()
	for i, word := range src.valid[:words(v.rows)] {
		valid[i] &= word
	}
}

// NullCount counts the rows that are NULL.
func (v *Vector) NullCount() int {
	if v.valid == nil {
		return 0
	}
	present := 0
	for _, word := range v.valid[:v.rows>>6] {
		present += bits.OnesCount64(word)
	}
	if rest := v.rows & 63; rest != 0 {
		present += bits.OnesCount64(v.valid[v.rows>>6] << (64 - rest))
	}
	return v.rows - present
}

// gatherNulls gives row i of v the validity of src's row rows[i].
func (v *Vector) gatherNulls(src Bitmap, rows []int32) {
	if src == nil {
		return
	}
	for w := 0; w<<6 < len(rows); w++ {
		var nulls uint64
		for i, row := range rows[w<<6 : min(w<<6+64, len(rows))] {
			nulls |= (src.Bit(int(row)) ^ 1) << (i & 63)
		}
		if nulls != 0 {
			v.WritableValidity()[w] = ^nulls
		}
	}
}

// KeepValid returns those of rows that are not NULL: rows itself if none is, else in the memory of kept, which may be its own.
func (b Bitmap) KeepValid(kept, rows []int32) []int32 {
	if b == nil {
		return rows
	}
	kept = Resize(kept, len(rows))
	n := 0
	for _, row := range rows {
		kept[n] = row
		n += int(b.Bit(int(row)))
	}
	return kept[:n]
}
