package rle

import (
	"math/bits"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/stream"
)

// BitReader decodes a stream of booleans, which are packed into Bytes with the first in the highest bit.
type BitReader struct {
	bytes     IntReader
	spare     uint64 // the bits of the last byte that have not been lent, the first one lowest
	spareBits int
	words     vec.Bitmap
}

// Reset starts on another stream, in the same memory.
func (r *BitReader) Reset(in *stream.Reader) {
	r.bytes.Reset(in, Bytes, false)
	r.spare = 0
	r.spareBits = 0
}

// Restart follows a move of the stream to the start of a run. Its two numbers are how many bytes and bits to pass over.
func (r *BitReader) Restart(position []int64) error {
	if position[1] > 8 {
		return stream.ErrBadPosition
	}
	r.spare = 0
	r.spareBits = 0
	if err := r.bytes.Restart(position); err != nil {
		return err
	}
	_, err := r.Skip(int(position[1]))
	return err
}

// Next lends the next n bits, and counts those that are set. The bits past them are clear.
func (r *BitReader) Next(n int) (set vec.Bitmap, count int, err error) {
	bytes, err := r.bytes.Next(max(n-r.spareBits+7, 0) / 8)
	if err != nil {
		return nil, 0, err
	}
	words := vec.Resize(r.words, n/64+2)
	r.words = words
	clear(words)
	words[0] = r.spare
	for w := 0; 8*w < len(bytes); w++ {
		word := uint64(0)
		for i, b := range bytes[8*w : min(8*w+8, len(bytes))] {
			word |= uint64(uint8(b)) << (56 - 8*i)
		}
		word = bits.Reverse64(word)
		words[w] |= word << r.spareBits
		words[w+1] = word >> (64 - r.spareBits)
	}

	last, shift := n/64, n%64
	r.spareBits += 8*len(bytes) - n
	r.spare = words[last]>>shift | words[last+1]<<(64-shift)
	words[last] &= 1<<shift - 1
	words = words[:last+1]
	for _, word := range words {
		count += bits.OnesCount64(word)
	}
	return words, count, nil
}

// Skip moves past n bits, and counts those that are set.
func (r *BitReader) Skip(n int) (count int, err error) {
	const step = 8 * skipStep
	for ; n > 0; n -= step {
		_, set, err := r.Next(min(n, step))
		if err != nil {
			return 0, err
		}
		count += set
	}
	return count, nil
}
