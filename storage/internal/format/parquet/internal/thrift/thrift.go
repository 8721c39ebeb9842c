// Package thrift reads Thrift's compact protocol in place. Unlike a reflective decoder it allocates nothing, passes over
// what the caller ignores, and tells an absent field from a zero, on which the meaning of statistics depends.
package thrift

import (
	"encoding/binary"
	"iter"
)

type kind uint8

const (
	none kind = iota
	isTrue
	isFalse
	i8
	i16
	i32
	i64
	double
	bytes
	list
	set
	dict
	record
	uuid
	boolByte // a list's boolean, which takes a byte where a field's takes none
)

const (
	maxDepth = 64
	// The header of a field or a list has a kind in its low four bits, and in the others a step in ids or a length.
	kindBits   = 4
	kindMask   = 1<<kindBits - 1
	longLength = 15 // says that the length follows
	doubleSize = 8
	uuidSize   = 16
)

// Reader stands before one value at a time. A value of another kind than is asked for reads as zero, and so does
// everything after a failure.
type Reader struct {
	data   []byte
	pos    int
	next   kind
	failed bool
}

// NewReader stands before the struct at the start of data.
func NewReader(data []byte) Reader { return Reader{data: data, next: record} }

// Failed reports whether the data was cut short or malformed.
func (r *Reader) Failed() bool { return r.failed }

// Pos is the number of bytes read.
func (r *Reader) Pos() int { return r.pos }

// Fields yields the id of each field of a struct, standing before its value.
func (r *Reader) Fields() iter.Seq[int] {
	return func(yield func(int) bool) {
		if !r.take(record) {
			return
		}
		id := r.field(0)
		for r.next != none {
			if !yield(id) {
				return
			}
			id = r.field(id)
		}
	}
}

// field passes over the value of field id if that is unread, and returns the id of the next field.
func (r *Reader) field(id int) int {
	if r.next != none {
		r.skip(0)
	}
	header := r.byte()
	r.next = kind(header & kindMask)
	step := int(header >> kindBits)
	if step == 0 && r.next != none {
		return int(r.zigzag())
	}
	return id + step
}

// Items yields the index of each item of a list, standing before it.
func (r *Reader) Items() iter.Seq[int] {
	return func(yield func(int) bool) {
		if !r.take(list) {
			return
		}
		n, item := r.listHeader()
		for i := 0; i < n && !r.failed; i++ {
			r.next = item
			if !yield(i) {
				return
			}
			r.skip(0)
		}
	}
}

// Member reads a union, and returns the id of the member that it holds.
func (r *Reader) Member() (member int) {
	for id := range r.Fields() {
		member = id
	}
	return member
}

// Int reads an integer of any width.
func (r *Reader) Int() int64 {
	switch r.next {
	case i16, i32, i64:
		r.next = none
		return r.zigzag()
	case i8:
		r.next = none
		return int64(int8(r.byte()))
	default:
		return 0
	}
}

// Bool reads a boolean.
func (r *Reader) Bool() bool {
	if r.take(boolByte) {
		return kind(r.byte()) == isTrue
	}
	return r.take(isTrue)
}

// Bytes reads a string, as a part of the data that is not nil even if empty.
func (r *Reader) Bytes() []byte {
	if !r.take(bytes) {
		return nil
	}
	return r.advance(r.varint())
}

func (r *Reader) take(want kind) bool {
	if r.next != want {
		return false
	}
	r.next = none
	return true
}

func (r *Reader) fail() {
	r.failed = true
	r.pos = len(r.data)
}

func (r *Reader) byte() byte {
	if r.pos >= len(r.data) {
		r.failed = true
		return 0
	}
	r.pos++
	return r.data[r.pos-1]
}

func (r *Reader) advance(n uint64) []byte {
	if n > uint64(len(r.data)-r.pos) {
		r.fail()
		return nil
	}
	r.pos += int(n)
	return r.data[r.pos-int(n) : r.pos]
}

func (r *Reader) varint() uint64 {
	x, size := binary.Uvarint(r.data[r.pos:])
	if size <= 0 {
		r.fail()
		return 0
	}
	r.pos += size
	return x
}

func (r *Reader) zigzag() int64 {
	x := r.varint()
	return int64(x>>1) ^ -int64(x&1)
}

func (r *Reader) listHeader() (n int, item kind) {
	header := r.byte()
	size := uint64(header >> kindBits)
	if size == longLength {
		size = r.varint()
	}
	if size > uint64(len(r.data)-r.pos) {
		r.fail()
		return 0, none
	}
	return int(size), itemKind(header & kindMask)
}

func itemKind(code byte) kind {
	if k := kind(code); k != isTrue && k != isFalse {
		return k
	}
	return boolByte
}

// skip passes over the next value, if there is one.
func (r *Reader) skip(depth int) {
	next := r.next
	r.next = none
	switch next {
	case none, isTrue, isFalse:
	case i8, boolByte:
		r.byte()
	case i16, i32, i64:
		r.varint()
	case double:
		r.advance(doubleSize)
	case uuid:
		r.advance(uuidSize)
	case bytes:
		r.advance(r.varint())
	default:
		r.skipNested(next, depth+1)
	}
}

func (r *Reader) skipNested(k kind, depth int) {
	switch {
	case depth > maxDepth:
		r.fail()
	case k == record:
		r.field(0)
		for r.next != none {
			r.skip(depth)
			r.field(0)
		}
	case k == list || k == set:
		n, item := r.listHeader()
		for i := 0; i < n && !r.failed; i++ {
			r.next = item
			r.skip(depth)
		}
	default: // Parquet has no maps
		r.fail()
	}
}
