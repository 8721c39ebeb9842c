package orc

import (
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/rle"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/stream"
)

// contents says what a stream is given, and how it encodes that.
type contents uint8

const (
	plain contents = iota // bytes, as they are
	ofBytes
	ofSigned
	ofUnsigned
)

// encodeStep is how many integers are encoded at a time. No run crosses from one step to the next.
const encodeStep = 4096

// outStream is a stream of the open stripe.
type outStream struct {
	*stream.Writer
	kind      message.StreamKind
	contents  contents
	encoder   *encoder
	pending   []int64   // integers that are still to be encoded
	positions [][]int64 // of each row group
}

func (e *encoder) newStream(kind message.StreamKind, contents contents) *outStream {
	return &outStream{Writer: e.compressor.NewWriter(), kind: kind, contents: contents, encoder: e}
}

func (s *outStream) add(value int64) {
	s.pending = append(s.pending, value)
	if len(s.pending) == encodeStep {
		s.flush()
	}
}

func (s *outStream) flush() {
	e := s.encoder
	if s.contents == ofBytes {
		e.runs = rle.AppendBytes(e.runs[:0], s.pending)
	} else {
		e.runs = e.integers.Append(e.runs[:0], s.pending, s.contents == ofSigned)
	}
	s.Append(e.runs)
	s.pending = s.pending[:0]
}

// startGroup starts a run too, so a reader has no values to pass over.
func (s *outStream) startGroup() {
	s.flush()
	position := s.Position()
	if s.contents != plain {
		position = append(position, 0)
	}
	s.positions = append(s.positions, position)
}

func (s *outStream) memory() int { return s.Memory() + 8*cap(s.pending) }

// bitBuffer holds booleans until their stripe ends, as they are packed in a file.
type bitBuffer struct {
	bytes       []byte
	count       int
	groupStarts []int
}

func (b *bitBuffer) add(bit bool) {
	if b.count%8 == 0 {
		b.bytes = append(b.bytes, 0)
	}
	if bit {
		b.bytes[b.count/8] |= 0x80 >> (b.count % 8)
	}
	b.count++
}

func (b *bitBuffer) addOnes(n int) {
	for ; n > 0 && b.count%8 != 0; n-- {
		b.add(true)
	}
	for ; n >= 8; n -= 8 {
		b.bytes = append(b.bytes, 0xff)
		b.count += 8
	}
	for range n {
		b.add(true)
	}
}

func (b *bitBuffer) startGroup() { b.groupStarts = append(b.groupStarts, b.count) }

func (b *bitBuffer) memory() int { return cap(b.bytes) }

// encode fills a plain stream and returns it. A run starts at the byte that holds each row group's first bit.
func (b *bitBuffer) encode(out *outStream) *outStream {
	done := 0
	for _, start := range b.groupStarts {
		out.Append(rle.AppendBytes(nil, b.bytes[done:start/8]))
		done = start / 8
		out.positions = append(out.positions, append(out.Position(), 0, int64(start%8)))
	}
	out.Append(rle.AppendBytes(nil, b.bytes[done:]))
	return out
}
