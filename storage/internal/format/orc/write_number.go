package orc

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/rle"
)

type booleanWriter struct {
	column *columnWriter
	bitBuffer
}

func (w *booleanWriter) write(v *vec.Vector, rows []int32) error {
	values := v.Bools()
	group := w.column.group()
	for _, row := range rows {
		w.add(values[row])
		group.trues += int64(vec.Bit(values[row]))
	}
	return nil
}

func (w *booleanWriter) finish() message.Encoding {
	w.encode(w.column.addStream(message.Data, plain))
	return message.Encoding{Kind: message.Direct}
}

// gatherNumbers lends the given rows of values.
func (e *encoder) gatherNumbers(values []int64, rows []int32) []int64 {
	e.numbers = vec.Resize(e.numbers, len(rows))
	vec.Take(e.numbers, values, rows)
	return e.numbers
}

// integerWriter writes integers and dates.
type integerWriter struct {
	column *columnWriter
	data   *outStream
}

func (w *integerWriter) write(v *vec.Vector, rows []int32) error {
	c := w.column
	values := c.file.gatherNumbers(v.Int64s(), rows)
	if c.kind == message.Date && slices.Min(values) < format.FirstGregorianDay {
		if err := c.storeDays(values); err != nil {
			return err
		}
	}
	group := c.group()
	group.addBounds(types.IntValue(slices.Min(values)), types.IntValue(slices.Max(values)))
	sum := group.integerSum
	for _, value := range values {
		w.data.add(value)
		sum = sum.Add(types.Widen(value))
	}
	group.integerSum = sum
	if c.hasBloomFilters {
		for _, value := range values {
			c.addHash(hashInteger(value))
		}
	}
	return nil
}

type floatWriter struct {
	column *columnWriter
	data   *outStream
}

func (w *floatWriter) write(v *vec.Vector, rows []int32) error {
	c := w.column
	values := v.Float64s()
	encoded := c.file.bytes[:0]
	low, high := math.Inf(1), math.Inf(-1)
	sum := 0.0
	for _, row := range rows {
		value := values[row]
		if c.kind == message.Float {
			encoded = binary.LittleEndian.AppendUint32(encoded, math.Float32bits(float32(value)))
		} else {
			encoded = binary.LittleEndian.AppendUint64(encoded, math.Float64bits(value))
		}
		if !math.IsNaN(value) { // readers learn of a NaN from the sum
			low = min(low, value)
			high = max(high, value)
		}
		sum += value
		if c.hasBloomFilters {
			c.addHash(hashDouble(value))
		}
	}
	w.data.Append(encoded)
	c.file.bytes = encoded
	c.group().floatSum += sum
	if low <= high {
		c.group().addBounds(types.FloatValue(low), types.FloatValue(high))
	}
	return nil
}

// decimalWriter leaves out the zeros that end a fraction, since each value has a scale of its own.
type decimalWriter struct {
	column         *columnWriter
	digits, scales *outStream
}

// maxSharedScale is the greatest scale at which a batch keeps to one, since varying it would cost more than it saves.
const maxSharedScale = 3

func (w *decimalWriter) write(v *vec.Vector, rows []int32) error {
	c := w.column
	if values, isNarrow := v.Narrow(); isNarrow {
		w.writeNarrow(c.file.gatherNumbers(values, rows))
		return nil
	}
	values := v.Int128s()
	scale := int(c.from.Scale)
	encoded := c.file.bytes[:0]
	for _, row := range rows {
		value := values[row]
		c.group().addBounds(types.WideValue(value), types.WideValue(value))
		if c.hasBloomFilters {
			c.addHash(hashDecimal(value, scale))
		}
		digits, ownScale := trimZeros(value, scale)
		encoded = rle.AppendWideVarint(encoded, digits)
		w.scales.add(int64(ownScale))
	}
	w.digits.Append(encoded)
	c.file.bytes = encoded
	return nil
}

func trimZeros(value types.Int128, scale int) (types.Int128, int) {
	for step := 16; step > 0; step /= 2 {
		for step <= scale && value.Lo%(1<<step) == 0 { // a multiple of a power of ten is one of that power of two
			quotient, remainder := value.QuoRem(types.Pow10(step))
			if remainder.Sign() != 0 {
				break
			}
			value = quotient
			scale -= step
		}
	}
	return value, scale
}

// writeNarrow changes values.
func (w *decimalWriter) writeNarrow(values []int64) {
	c := w.column
	scale := int64(c.from.Scale)
	c.group().addBounds(types.IntValue(slices.Min(values)), types.IntValue(slices.Max(values)))
	if c.hasBloomFilters {
		for _, value := range values {
			c.addHash(hashDecimal(types.Widen(value), int(scale)))
		}
	}
	hasDigit := func(value int64) bool { return value%10 != 0 }
	for ; scale > 0 && !slices.ContainsFunc(values, hasDigit); scale-- {
		for i := range values {
			values[i] /= 10
		}
	}
	encoded := c.file.bytes[:0]
	for _, value := range values {
		ownScale := scale
		for ; scale > maxSharedScale && ownScale > 0 && !hasDigit(value); ownScale-- {
			value /= 10
		}
		encoded = binary.AppendVarint(encoded, value)
		w.scales.add(ownScale)
	}
	w.digits.Append(encoded)
	c.file.bytes = encoded
}
