package vec

import "github.com/minihive/minihive/internal/data/types"

// Dictionary is a flat vector that codes index. It does not change while its address is in use, so work done once
// for each entry may be kept under that address. New entries need a new Dictionary, though it may reuse the Vector.
type Dictionary struct{ Values *Vector }

// ResetCodes makes v n rows of dict, none NULL, and returns their codes for the caller to fill. Every code must
// index dict, those of NULLs too. Only v's own bitmap says which rows are NULL. Nested types have no such form.
func (v *Vector) ResetCodes(dict *Dictionary, n int) []int32 {
	v.forget(n)
	v.dict = dict
	v.codes = Resize(v.codes, n)
	v.pending = true
	return v.codes
}

// Codes returns v's dictionary and codes, or nil if it has none.
func (v *Vector) Codes() (*Dictionary, []int32) {
	if v.dict == nil {
		return nil, nil
	}
	return v.dict, v.codes
}

// ResetNarrow is ResetDirty for a DECIMAL of any width whose values all fit int64s, and returns those slots.
func (v *Vector) ResetNarrow(n int) []int64 {
	if v.layout == types.Int64s {
		v.ResetDirty(n)
		return v.Int64s()
	}
	v.forget(n)
	v.isNarrow = true
	v.narrow = Resize(v.narrow, n)
	v.pending = true
	return v.narrow
}

// Narrow returns the values as int64s, if that is v's layout or v was made by ResetNarrow.
func (v *Vector) Narrow() ([]int64, bool) {
	switch {
	case v.layout == types.Int64s:
		return v.Int64s(), true
	case v.isNarrow:
		return v.narrow, true
	default:
		return nil, false
	}
}

// IsConstant reports whether all rows are known to be the same. They are all stored even so.
func (v *Vector) IsConstant() bool { return v.constant }

// Fill makes v a constant vector of n copies of value.
func (v *Vector) Fill(value types.Value, n int) {
	one := New(v.Type)
	one.AppendValue(value)
	if x, fits := value.Num.Narrow(); fits && v.Type.Kind == types.KindDecimal && value.Valid {
		one.ResetNarrow(1)[0] = x
	}
	v.Gather(one, make([]int32, n))
	v.constant = true
}

// Flatten fills v's slots, if it has been in a cheaper form so far. It stays in that form too.
func (v *Vector) Flatten() {
	if v.pending {
		v.flatten()
	}
}

func (v *Vector) flatten() {
	v.pending = false
	v.allocate(v.rows)
	if v.dict != nil {
		v.gatherSlots(v.dict.Values, v.codes)
		return
	}
	wide := v.Int128s()
	for i, x := range v.narrow {
		wide[i] = types.Widen(x)
	}
}
