package snappy

import (
	"encoding/binary"
	"errors"
	"io"
)

// History is how far back the usual encoders look for repeats. The format itself sets no limit.
const History = 64 << 10

// ErrNotStreamable says that a block is damaged, or copies from further back than its history. Decode can tell which.
var ErrNotStreamable = errors.New("a Snappy block cannot be decoded in pieces")

// Stream decodes one block in pieces, so that neither it nor its contents need be in memory at once.
type Stream struct {
	cursor
	input   io.Reader
	unread  int // bytes of input
	pending int // bytes of output
}

// Reset starts on a block of size bytes that decodes to rawSize. It reads the block into buffer, which is larger than Margin.
func (s *Stream) Reset(input io.Reader, size, rawSize int, buffer []byte) error {
	*s = Stream{cursor: cursor{src: buffer[:0:len(buffer)]}, input: input, unread: size, pending: rawSize}
	if err := s.refill(); err != nil {
		return err
	}
	stated, sizeLength := binary.Uvarint(s.src)
	if sizeLength <= 0 || stated != uint64(rawSize) {
		return ErrNotStreamable
	}
	s.in = sizeLength
	return nil
}

// Fill decodes into dst after its first `filled` bytes, which end with the last History bytes that were decoded.
// It stops at the end of the block or within Margin of the end of dst, and returns how much of dst is filled then.
func (s *Stream) Fill(dst []byte, filled int) (int, error) {
	s.dst = dst
	s.out = filled
	for len(dst)-s.out > Margin && s.out-filled < s.pending {
		if err := s.step(); err != nil {
			return filled, err
		}
	}
	s.pending -= s.out - filled
	hasSurplus := s.in < len(s.src) || s.unread > 0 || s.literal > 0
	if s.pending < 0 || s.pending == 0 && hasSurplus {
		return filled, ErrNotStreamable
	}
	return s.out, nil
}

func (s *Stream) step() error {
	var ok bool
	switch left := len(s.src) - s.in; {
	case left <= Margin && s.unread > 0:
		return s.refill()
	case left == 0:
	case s.literal > 0:
		s.copyLiteral()
		ok = true
	case left > Margin:
		ok = s.decodeMost()
	default:
		ok = s.decodeElement()
	}
	if !ok {
		return ErrNotStreamable
	}
	return nil
}

// refill moves the rest of the input to the start of its buffer, and reads more after it.
func (s *Stream) refill() error {
	kept := copy(s.src, s.src[s.in:])
	added := min(s.unread, cap(s.src)-kept)
	s.src = s.src[:kept+added]
	s.in = 0
	s.unread -= added
	_, err := io.ReadFull(s.input, s.src[kept:])
	return err
}
