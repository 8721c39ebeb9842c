package inflate

import (
	"encoding/binary"
	"errors"
	"io"
)

const (
	inputBytes      = 64 << 10
	firstInputBytes = 1 << 10
	// inputSlack is how far past the limit a step may read.
	inputSlack = 64
)

// input is a stream of bits. Past its end it gives zeros, so a caller asks only afterwards whether it has gone too far.
type input struct {
	reader   io.Reader
	buffer   []byte // what has been read; its capacity has inputSlack more
	position int    // in bits
	limit    int    // the last byte of buffer at which a step may start
	hasEnded bool
	err      error // of the reader, other than io.EOF
}

// fill reads more, unless a step can start where the position is.
func (in *input) fill() {
	if in.hasEnded || in.position/8 < in.limit {
		return
	}
	rest := in.buffer[in.position/8:]
	in.position %= 8
	size := min(max(4*len(in.buffer), firstInputBytes), inputBytes)
	if cap(in.buffer) < size+inputSlack {
		in.buffer = make([]byte, 0, size+inputSlack)
	}
	in.buffer = append(in.buffer[:0], rest...)
	for len(in.buffer) < size && !in.hasEnded {
		n, err := in.reader.Read(in.buffer[len(in.buffer):size])
		in.buffer = in.buffer[:len(in.buffer)+n]
		in.hasEnded = err != nil
		if !errors.Is(err, io.EOF) {
			in.err = err
		}
	}
	in.limit = len(in.buffer) - inputSlack
	if in.hasEnded {
		in.limit = len(in.buffer)
		clear(in.buffer[len(in.buffer):][:inputSlack])
	}
}

func (in *input) isOverrun() bool { return in.position > 8*len(in.buffer) }

// failure prefers, to what a caller makes of the zeros past the end, the reason for that end.
func (in *input) failure(found error) error {
	switch {
	case in.err != nil:
		return in.err
	case in.isOverrun():
		return io.ErrUnexpectedEOF
	default:
		return found
	}
}

// peek returns at least the next 57 bits.
func (in *input) peek() uint64 {
	in.fill()
	if in.isOverrun() {
		return 0
	}
	return bitsAt(in.buffer[:cap(in.buffer)], in.position)
}

func bitsAt(text []byte, position int) uint64 {
	return binary.LittleEndian.Uint64(text[position>>3:]) >> (position & 7)
}

// take reads a number of up to 16 bits.
func (in *input) take(bits int) int {
	n := int(in.peek() & (1<<bits - 1))
	in.position += bits
	return n
}

func (in *input) takeUint32() uint32 { return uint32(in.take(16)) | uint32(in.take(16))<<16 }

func (in *input) alignToByte() { in.position = (in.position + 7) &^ 7 }

// rest lends the next bytes, from a position between two. There are none only at the end.
func (in *input) rest() []byte {
	in.fill()
	return in.buffer[min(in.position/8, len(in.buffer)):]
}
