// Package rle decodes and encodes ORC's run-length encodings of integers, bytes and bits, and the varints of its decimals.
package rle

import (
	"errors"
	"slices"

	"github.com/minihive/minihive/storage/internal/format/orc/internal/stream"
)

// ErrMalformed says that a stream holds a run that no encoder makes.
var ErrMalformed = errors.New("a run of integers is malformed")

// Encoding is a way to store a sequence of integers.
type Encoding uint8

// The encodings. Those of Bytes are signed, and those of the others are if the reader is told so.
const (
	Version1 Encoding = iota
	Version2
	Bytes
)

const (
	maxRun = 512
	// overrun is how many values a decoder may write past the number that it was asked for.
	overrun = maxRun + 16
	// skipStep bounds the memory of skipping.
	skipStep = 2048
)

// progress is how many values some runs hold, and how many bytes they take.
type progress struct{ values, bytes int }

// sign is 1 if values are zigzag-encoded, and otherwise 0.
type sign uint64

func (s sign) decode(stored uint64) int64 { return int64(stored>>(s&1)) ^ -int64(stored&uint64(s)) }

func (s sign) encode(value int64) uint64 { return uint64(value<<(s&1)) ^ uint64(value>>63&-int64(s)) }

func signOf(signed bool) sign {
	if signed {
		return 1
	}
	return 0
}

// IntReader decodes a stream of integers. It keeps its memory when it is reset.
type IntReader struct {
	in       *stream.Reader
	encoding Encoding
	sign     sign
	decoded  []int64 // whole runs
	next     int     // the first of decoded that has not been lent
}

// Reset starts on another stream.
func (r *IntReader) Reset(in *stream.Reader, encoding Encoding, signed bool) {
	*r = IntReader{in: in, encoding: encoding, sign: signOf(signed), decoded: r.decoded[:0]}
}

// Restart follows a move of the stream to the start of a run. Its one number is how many values to pass over.
func (r *IntReader) Restart(position []int64) error {
	r.decoded = r.decoded[:0]
	r.next = 0
	return r.Skip(int(position[0]))
}

// Size is the memory that r holds.
func (r *IntReader) Size() int { return 8 * cap(r.decoded) }

// Next lends the next n values, which the caller may change.
func (r *IntReader) Next(n int) ([]int64, error) {
	if len(r.decoded)-r.next < n {
		if err := r.fill(n); err != nil {
			return nil, err
		}
	}
	r.next += n
	return r.decoded[r.next-n : r.next], nil
}

// Skip moves past n values.
func (r *IntReader) Skip(n int) error {
	for ; n > 0; n -= skipStep {
		if _, err := r.Next(min(n, skipStep)); err != nil {
			return err
		}
	}
	return nil
}

// fill decodes runs until n values are ready.
func (r *IntReader) fill(n int) error {
	r.decoded = append(r.decoded[:0], r.decoded[r.next:]...)
	r.decoded = slices.Grow(r.decoded, n+overrun-len(r.decoded))
	r.next = 0
	for needed := 1; len(r.decoded) < n; {
		data, err := r.in.Peek(needed)
		if err != nil {
			return err
		}
		if len(data) < needed {
			return stream.ErrTooShort
		}
		done, err := r.decodeRuns(r.decoded[len(r.decoded):n+overrun], data)
		if err != nil {
			return err
		}
		r.decoded = r.decoded[:len(r.decoded)+done.values]
		r.in.Skip(int64(done.bytes))
		needed = len(data) - done.bytes + 1 // if values are still missing, the next run is not all there
	}
	return nil
}

// decodeRuns decodes runs until it is within the overrun of dst's end, or meets one that src does not wholly hold.
func (r *IntReader) decodeRuns(dst []int64, src []byte) (progress, error) {
	switch r.encoding {
	case Version2:
		return decodeVersion2(dst, src, r.sign)
	case Version1:
		return decodeEach(dst, src, func(dst []int64, src []byte) (progress, error) { return decodeVersion1Run(dst, src, r.sign) })
	default:
		return decodeEach(dst, src, decodeByteRun)
	}
}

// decodeEach is decodeRuns by a function that decodes one run, and makes no progress if that is cut off.
func decodeEach(dst []int64, src []byte, decodeRun func(dst []int64, src []byte) (progress, error)) (progress, error) {
	var done progress
	for done.values < len(dst)-overrun && done.bytes < len(src) {
		run, err := decodeRun(dst[done.values:], src[done.bytes:])
		if err != nil || run.values == 0 {
			return done, err
		}
		done.values += run.values
		done.bytes += run.bytes
	}
	return done, nil
}

// fillSequence sets dst to first, first+step and so on.
func fillSequence(dst []int64, first, step int64) {
	for len(dst) >= 4 {
		four := (*[4]int64)(dst)
		four[0] = first
		four[1] = first + step
		four[2] = first + 2*step
		four[3] = first + 3*step
		first += 4 * step
		dst = dst[4:]
	}
	for i := range dst {
		dst[i] = first + int64(i)*step
	}
}
