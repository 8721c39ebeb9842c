package keys

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// comboCache remembers the ids of keys whose columns each take few values, under one number made of them all.
type comboCache struct {
	digits []digit
	ids    []int32 // plus one; 0 is not known
	combos []int32
	// rest is how many batches to let pass before trying again, and patience the next such pause.
	rest, patience int
}

// digit maps a column's values to 0 … size-2, and NULL to size-1.
type digit struct {
	dict *vec.Dictionary
	base int64
	size int64
}

const maxCombos = 1 << 17

// number lends each row's index in ids, or returns nil if the keys do not suit.
func (c *comboCache) number(keys *vec.Batch) []int32 {
	if c.rest > 0 {
		c.rest--
		return nil
	}
	if !c.fit(keys) {
		c.digits, c.patience = nil, min(2*c.patience+1, 64)
		c.rest = c.patience
		return nil
	}
	c.combos = vec.Resize(c.combos, keys.Len)
	clear(c.combos)
	for i, column := range keys.Cols {
		c.digits[i].append(c.combos, column)
	}
	return c.combos
}

// fit adapts the digits to keys, emptying the cache if they change.
func (c *comboCache) fit(keys *vec.Batch) bool {
	if c.digits == nil {
		c.digits = make([]digit, len(keys.Cols))
	}
	combos, changed := int64(1), false
	for i, column := range keys.Cols {
		next, ok := c.digits[i].covering(column)
		if combos *= next.size; !ok || combos > maxCombos {
			return false
		}
		changed, c.digits[i] = changed || next != c.digits[i], next
	}
	if changed {
		c.ids = vec.Resize(c.ids, int(combos))
		clear(c.ids)
	}
	return true
}

func (d digit) covering(v *vec.Vector) (digit, bool) {
	if dict, _ := v.Codes(); dict != nil {
		return digit{dict: dict, size: int64(dict.Values.Len()) + 1}, true
	}
	if v.Layout() != types.Int64s {
		return d, false
	}
	low, high := Bounds(v)
	if d.size > 1 && d.dict == nil {
		low, high = min(low, d.base), max(high, d.base+d.size-2)
	}
	if low > high {
		return digit{size: 1}, true
	}
	return digit{base: low, size: high - low + 2}, uint64(high-low) < maxCombos
}

// append adds this digit to the end of each number.
func (d digit) append(combos []int32, v *vec.Vector) {
	size, valid := int32(d.size), v.Validity()
	if _, codes := v.Codes(); codes != nil {
		for i, code := range codes[:len(combos)] {
			if valid.IsNull(i) {
				code = size - 1
			}
			combos[i] = combos[i]*size + code
		}
		return
	}
	for i, x := range v.Int64s()[:len(combos)] {
		code := int32(x - d.base)
		if valid.IsNull(i) {
			code = size - 1
		}
		combos[i] = combos[i]*size + code
	}
}
