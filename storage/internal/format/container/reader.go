// Package container has what Avro files, SequenceFiles and RCFiles share. Each is a header and a row of blocks, with a
// marker of random bytes between them by which a reader can start in the middle.
package container

import (
	"encoding/binary"
	"errors"
	"io"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// MaxBlockBytes is the most that a block or a value may take, compressed or not.
const MaxBlockBytes = 512 << 20

// The reads of a file start small, for a header, and grow.
const (
	firstReadBytes = 16 << 10
	mostReadBytes  = 1 << 20
)

var errCut = errors.New("it is cut short, or a length in it is wrong")

// Reader takes bytes from memory or from a file. After a failure it gives zeros, and keeps the first error.
type Reader struct {
	data []byte // what is in memory and has not been taken
	err  error

	file    *format.File // nil if there is no more than data
	counter *meta.Counter
	end     int64 // the offset in the file that follows data
	memory  []byte
}

// Reset starts to read data.
func (r *Reader) Reset(data []byte) { *r = Reader{data: data} }

// Open starts to read a file at an offset, and counts the bytes that it reads.
func (r *Reader) Open(file *format.File, offset int64, counter *meta.Counter) {
	*r = Reader{file: file, counter: counter, end: offset, memory: r.memory}
}

// Err is the first failure.
func (r *Reader) Err() error { return r.err }

// Fail ends the reading, unless err is nil.
func (r *Reader) Fail(err error) {
	if r.err == nil && err != nil {
		*r = Reader{err: err}
	}
}

// Offset is the place in the file of the next byte.
func (r *Reader) Offset() int64 { return r.end - int64(len(r.data)) }

// Left is the number of bytes that have not been taken.
func (r *Reader) Left() int64 {
	if r.file == nil {
		return int64(len(r.data))
	}
	return r.file.Size - r.Offset()
}

// Memory is the size of the reader's buffer.
func (r *Reader) Memory() int { return cap(r.memory) }

// Take lends n bytes, or none after a failure. Those of a file are good until the reader is used again.
func (r *Reader) Take(n int64) []byte {
	if uint64(n) > uint64(len(r.data)) && !r.fill(n) {
		return nil
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

// Skip passes over n bytes without reading them.
func (r *Reader) Skip(n int64) {
	switch {
	case n < 0 || n > r.Left():
		r.Fail(errCut)
	case n <= int64(len(r.data)):
		r.data = r.data[n:]
	default:
		r.end = r.Offset() + n
		r.data = nil
	}
}

// fill makes data hold at least n bytes, which it does not.
func (r *Reader) fill(n int64) bool {
	switch {
	case n < 0 || n > r.Left():
		r.Fail(errCut)
		return false
	case n > MaxBlockBytes:
		r.Fail(diag.Errorf("a block takes %d bytes, and the limit is %d", n, MaxBlockBytes))
		return false
	}
	readAhead := min(max(2*int64(len(r.memory)), firstReadBytes), mostReadBytes)
	size := min(max(n, readAhead), r.Left())
	if int64(len(r.memory)) < size {
		r.memory = make([]byte, size)
	}
	kept := copy(r.memory, r.data)
	read, err := r.file.ReadAt(r.memory[kept:size], r.end)
	r.counter.Read.Add(int64(read))
	if int64(kept+read) < size {
		r.Fail(errors.Join(err, io.ErrUnexpectedEOF))
		return false
	}
	r.end += int64(read)
	r.data = r.memory[:size]
	return true
}

var zeros [8]byte

// Word lends up to eight bytes, which are zeros after a failure.
func (r *Reader) Word(n int64) []byte {
	if taken := r.Take(n); taken != nil {
		return taken
	}
	return zeros[:n]
}

// Byte takes one.
func (r *Reader) Byte() byte { return r.Word(1)[0] }

// Int32 takes a big-endian number, as Java writes them.
func (r *Reader) Int32() int64 { return int64(int32(binary.BigEndian.Uint32(r.Word(4)))) }

// Zigzag takes a signed number in groups of seven bits, as Avro writes them.
func (r *Reader) Zigzag() int64 {
	if len(r.data) < binary.MaxVarintLen64 && r.Left() > int64(len(r.data)) {
		r.fill(min(r.Left(), binary.MaxVarintLen64))
	}
	n, size := binary.Varint(r.data)
	if size <= 0 {
		r.Fail(errCut)
		return 0
	}
	r.data = r.data[size:]
	return n
}
