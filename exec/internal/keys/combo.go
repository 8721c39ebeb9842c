package keys

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// comboCache remembers the ids of keys whose columns each take few values. Each column is a digit of one number, the
// combination, which indexes the cache.
type comboCache struct {
	digits []digit
	ids    []int32 // plus one; 0 is not known
	combos []int32
	// After keys did not suit, pause batches pass before the next try. Each pause in a row is longer.
	pause     int
	lastPause int
}

// digit maps a column's values to 0 … size-2, and NULL to size-1.
type digit struct {
	dict *vec.Dictionary
	base int64
	size int64
}

const (
	maxCombos = 1 << 17
	maxPause  = 64
)

// number lends each row's combination, or returns nil if the keys do not suit.
func (c *comboCache) number(keys *vec.Batch) []int32 {
	if c.pause > 0 {
		c.pause--
		return nil
	}
	if !c.fit(keys) {
		c.digits = nil
		c.lastPause = min(2*c.lastPause+1, maxPause)
		c.pause = c.lastPause
		return nil
	}
	c.combos = vec.Resize(c.combos, keys.Len)
	clear(c.combos)
	for i, column := range keys.Cols {
		if dict, codes := column.Codes(); dict != nil {
			appendDigit(c.combos, c.digits[i], codes, column.Validity())
		} else {
			appendDigit(c.combos, c.digits[i], column.Int64s(), column.Validity())
		}
	}
	return c.combos
}

// lookUp sets the id of each combination, and reports whether all are known.
func (c *comboCache) lookUp(combos, ids []int32) bool {
	cached := c.ids
	ids = ids[:len(combos)]
	var signs int32
	for i, combo := range combos {
		id := cached[combo] - 1
		ids[i] = id
		signs |= id
	}
	return signs >= 0
}

// unknownRows appends the first row of each combination that has no id. The caller must then give it one.
func (c *comboCache) unknownRows(combos, rows []int32) []int32 {
	const asked = -1
	for i, combo := range combos {
		if c.ids[combo] == 0 {
			c.ids[combo] = asked
			rows = append(rows, int32(i))
		}
	}
	return rows
}

// fit adapts the digits to keys, emptying the cache if they change.
func (c *comboCache) fit(keys *vec.Batch) bool {
	if c.digits == nil {
		c.digits = make([]digit, len(keys.Cols))
	}
	combos := int64(1)
	changed := false
	for i, column := range keys.Cols {
		next, ok := c.digits[i].covering(column)
		combos *= next.size
		if !ok || combos > maxCombos {
			return false
		}
		changed = changed || next != c.digits[i]
		c.digits[i] = next
	}
	if changed {
		c.ids = vec.Resize(c.ids, int(combos))
		clear(c.ids)
	}
	return true
}

// covering returns d, widened to take the values of v too.
func (d digit) covering(v *vec.Vector) (digit, bool) {
	if dict, _ := v.Codes(); dict != nil {
		return digit{dict: dict, size: int64(dict.Values.Len()) + 1}, true
	}
	if v.Layout() != types.Int64s {
		return d, false
	}
	low, high := Bounds(v)
	if d.size > 1 && d.dict == nil {
		low = min(low, d.base)
		high = max(high, d.base+d.size-2)
	}
	if low > high {
		return digit{size: 1}, true
	}
	return digit{base: low, size: high - low + 2}, uint64(high-low) < maxCombos
}

// appendDigit adds a digit to the end of each combination.
func appendDigit[T int32 | int64](combos []int32, d digit, values []T, valid vec.Bitmap) {
	size, base := int32(d.size), T(d.base)
	values = values[:len(combos)]
	if valid == nil {
		for i, x := range values {
			combos[i] = combos[i]*size + int32(x-base)
		}
		return
	}
	for i, x := range values {
		code := int32(x - base)
		if valid.Bit(i) == 0 {
			code = size - 1
		}
		combos[i] = combos[i]*size + code
	}
}
