// Package message decodes and encodes the Protocol Buffers messages that describe an ORC file.
//
// A message holds only the fields that minihive uses. Statistics stay encoded until they are asked for, since a scan
// wants those of few columns. The protobuf module is not used, because it reads the program's own file at every start.
package message

import (
	"encoding/binary"
	"errors"
	"iter"
	"math"
)

// ErrMalformed says that some bytes are not the message that they should be.
var ErrMalformed = errors.New("its metadata cannot be decoded")

// Optional is a field that may be absent.
type Optional[T any] struct {
	Value T
	IsSet bool
}

// Some makes an Optional that is set.
func Some[T any](value T) Optional[T] { return Optional[T]{Value: value, IsSet: true} }

// A field starts with a varint of its number and, in the low three bits, one of these.
const (
	varintType  = 0
	fixed64Type = 1
	bytesType   = 2
	fixed32Type = 5
)

// field is one field of an encoded message.
type field struct {
	number   uint64
	wireType uint64
	value    uint64
	bytes    []byte
}

// size reads a length, an offset or a count. It is capped so that adding up a few cannot overflow.
func (f field) size() int64 { return int64(min(f.value, 1<<60)) }

// code reads a small number, such as an enumeration's.
func (f field) code() int { return int(min(f.value, math.MaxInt32)) }

func (f field) signed() int64 { return int64(f.value>>1) ^ -int64(f.value&1) }

func (f field) double() float64 { return math.Float64frombits(f.value) }

// decoder keeps the first error, so that a message's fields can be read without checking each.
type decoder struct{ err error }

func (d *decoder) fields(data []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		for len(data) > 0 && d.err == nil {
			f, rest, ok := cutField(data)
			if !ok {
				d.err = ErrMalformed
				return
			}
			if !yield(f) {
				return
			}
			data = rest
		}
	}
}

func cutVarint(data []byte) (value uint64, rest []byte, ok bool) {
	value, size := binary.Uvarint(data)
	return value, data[max(size, 0):], size > 0
}

// cutField takes the first field off data.
func cutField(data []byte) (f field, rest []byte, ok bool) {
	tag, rest, ok := cutVarint(data)
	f = field{number: tag >> 3, wireType: tag & 7}
	if !ok || f.number == 0 {
		return f, nil, false
	}
	switch {
	case f.wireType == varintType:
		f.value, rest, ok = cutVarint(rest)
		return f, rest, ok
	case f.wireType == fixed64Type && len(rest) >= 8:
		f.value = binary.LittleEndian.Uint64(rest)
		return f, rest[8:], true
	case f.wireType == fixed32Type && len(rest) >= 4:
		return f, rest[4:], true
	case f.wireType == bytesType:
		size, rest, ok := cutVarint(rest)
		if ok && size <= uint64(len(rest)) {
			f.bytes = rest[:size:size]
			return f, rest[size:], true
		}
	}
	return f, nil, false
}

// appendNumbers adds the values of a repeated field, which may or may not be packed.
func (d *decoder) appendNumbers(numbers []int64, f field) []int64 {
	if f.wireType != bytesType {
		return append(numbers, f.size())
	}
	for packed := f.bytes; len(packed) > 0; {
		value, rest, ok := cutVarint(packed)
		if !ok {
			d.err = ErrMalformed
			break
		}
		numbers = append(numbers, field{value: value}.size())
		packed = rest
	}
	return numbers
}

// listField is the only field of the messages that are just a list: the statistics of a file's stripes, those of a stripe's
// columns, a row index, and a column's Bloom filters.
const listField = 1

// DecodeList returns the encoded items of such a message.
func DecodeList(data []byte) ([][]byte, error) {
	var d decoder
	var items [][]byte
	for f := range d.fields(data) {
		if f.number == listField {
			items = append(items, f.bytes)
		}
	}
	return items, d.err
}

// AppendToList adds an encoded item to such a message.
func AppendToList(list, item []byte) []byte {
	e := encoder(list)
	e.bytes(listField, item)
	return e
}

// encoder is a message being written.
type encoder []byte

func (e *encoder) tag(field, wireType uint64) { *e = binary.AppendUvarint(*e, field<<3|wireType) }

func (e *encoder) number(field uint64, value int64) {
	e.tag(field, varintType)
	*e = binary.AppendUvarint(*e, uint64(value))
}

func (e *encoder) signed(field uint64, value Optional[int64]) {
	if value.IsSet {
		e.tag(field, varintType)
		*e = binary.AppendVarint(*e, value.Value)
	}
}

func (e *encoder) double(field uint64, value Optional[float64]) {
	if value.IsSet {
		e.tag(field, fixed64Type)
		*e = binary.LittleEndian.AppendUint64(*e, math.Float64bits(value.Value))
	}
}

func (e *encoder) text(field uint64, value Optional[string]) {
	if value.IsSet {
		e.bytes(field, []byte(value.Value))
	}
}

func (e *encoder) bytes(field uint64, value []byte) {
	e.tag(field, bytesType)
	*e = binary.AppendUvarint(*e, uint64(len(value)))
	*e = append(*e, value...)
}

func (e *encoder) packed(field uint64, values []int64) {
	var packed []byte
	for _, value := range values {
		packed = binary.AppendUvarint(packed, uint64(value))
	}
	if len(packed) > 0 {
		e.bytes(field, packed)
	}
}
