// Package encoding decodes Parquet's value encodings. Its decoders can skip and pick values, which parquet-go's cannot,
// and never trust a count that they find in the data. Encoding is left to parquet-go.
package encoding

import (
	"encoding/binary"
	"errors"
	"unsafe"
)

// ErrCorrupt is the error of every decoder.
var ErrCorrupt = errors.New("a page's values are cut short or malformed")

// MaxWidth is the most bits that a value of a Hybrid has.
const MaxWidth = 32

// groupSize is how many values are bit-packed together. They take as many bytes as each has bits.
const groupSize = 8

// Hybrid decodes the mix of repeated and bit-packed runs that holds levels and dictionary codes.
type Hybrid struct {
	data   []byte // after the current run
	width  int
	bound  uint32
	packed []byte // the current run, or nil if it repeats value
	value  int32
	at     int // the next value's place in the run
	length int
}

// Reset starts on data, whose values have width bits and must all be below bound.
func (h *Hybrid) Reset(data []byte, width int, bound uint32) {
	*h = Hybrid{data: data, width: width, bound: bound}
}

// valueSize is how many bytes the value of a repeated run takes.
func (h *Hybrid) valueSize() int { return (h.width + 7) / 8 }

// nextRun leaves the current run, which is used up.
func (h *Hybrid) nextRun() error {
	header, size := binary.Uvarint(h.data)
	if size <= 0 || header>>32 != 0 {
		return ErrCorrupt
	}
	h.data = h.data[size:]
	h.at = 0
	h.packed = nil
	h.value = 0
	count := int(header >> 1)
	switch {
	case header&1 == 0:
		return h.startRepeatedRun(count)
	case h.width == 0:
		return h.startRepeatedRun(groupSize * count)
	}
	size = count * h.width
	h.length = groupSize * count
	if size > len(h.data) { // some writers leave out the padding of the last run
		size = len(h.data)
		h.length = size * 8 / h.width
	}
	h.packed, h.data = h.data[:size], h.data[size:]
	return nil
}

func (h *Hybrid) startRepeatedRun(length int) error {
	size := h.valueSize()
	if size > len(h.data) {
		return ErrCorrupt
	}
	for i, b := range h.data[:size] {
		h.value |= int32(b) << (8 * i)
	}
	h.data = h.data[size:]
	h.length = length
	if length > 0 && uint32(h.value) >= h.bound {
		return ErrCorrupt
	}
	return nil
}

// step returns how many of the next n values lie in the current run, after moving to one that has any.
func (h *Hybrid) step(n int) (int, error) {
	for h.at == h.length {
		if err := h.nextRun(); err != nil {
			return 0, err
		}
	}
	return min(n, h.length-h.at), nil
}

// Read fills dst with the next values.
func (h *Hybrid) Read(dst []int32) error {
	for len(dst) > 0 {
		if h.at == h.length {
			dst = h.readShortRuns(dst)
		}
		n, err := h.step(len(dst))
		if err != nil {
			return err
		}
		if h.packed == nil {
			repeat(dst[:n], h.value)
		} else {
			largest := unpack(dst[:n], h.packed, h.at, h.width)
			if largest >= h.bound {
				return ErrCorrupt
			}
		}
		dst = dst[n:]
		h.at += n
	}
	return nil
}

// A short run repeats one value fewer than 64 times. Clustered data has little else, so they get loops of their own.
const (
	maxShortRun     = 64
	maxShortRunSize = 5    // its header of one byte, and its value
	notShortRun     = 0x81 // bits of the header's first byte
)

// readShortRuns fills dst from them while there is ample room, and returns the rest of it.
func (h *Hybrid) readShortRuns(dst []int32) []int32 {
	const valuesPerBlock = 16
	data := h.data
	bound := h.bound
	size := h.valueSize()
	mask := uint32(1<<(8*size) - 1)
	var in, out int
	for in+maxShortRunSize <= len(data) && out+maxShortRun < len(dst) {
		run := (*[maxShortRunSize]byte)(data[in : in+maxShortRunSize])
		value := binary.LittleEndian.Uint32(run[1:]) & mask
		if run[0]&notShortRun != 0 || value >= bound {
			break
		}
		// Whole blocks are written, two values to a store. The next run overwrites the excess.
		count := int(run[0] >> 1)
		pair := uint64(value)<<32 | uint64(value)
		blocks := (*[maxShortRun / valuesPerBlock][valuesPerBlock / 2]uint64)(unsafe.Pointer(&dst[out]))
		for i := range blocks {
			b := &blocks[i]
			b[0] = pair
			b[1] = pair
			b[2] = pair
			b[3] = pair
			b[4] = pair
			b[5] = pair
			b[6] = pair
			b[7] = pair
			if count <= valuesPerBlock*(i+1) {
				break
			}
		}
		in += 1 + size
		out += count
	}
	h.data = data[in:]
	return dst[out:]
}

// skipShortRuns passes over those that end before the last of the next n values, and returns how many of the n are left.
func (h *Hybrid) skipShortRuns(n int) int {
	data := h.data
	runSize := 1 + h.valueSize()
	in := 0
	for in+runSize < len(data) && data[in]&notShortRun == 0 && int(data[in]>>1) < n {
		n -= int(data[in] >> 1)
		in += runSize
	}
	h.data = data[in:]
	return n
}

// repeat fills dst with value.
func repeat[T uint8 | int32](dst []T, value T) {
	const seed = 16 // values are set one by one, and then doubled
	filled := min(len(dst), seed)
	for i := range dst[:filled] {
		dst[i] = value
	}
	for filled < len(dst) {
		filled += copy(dst[filled:], dst[:filled])
	}
}

// Skip passes over n values, and stays in the run of the last.
func (h *Hybrid) Skip(n int) error {
	for n > h.length-h.at {
		n = h.skipShortRuns(n - (h.length - h.at))
		if err := h.nextRun(); err != nil {
			return err
		}
	}
	h.at += n
	return nil
}

// Pick passes over n values, and sets dst[i] to the one at places[i]. The places never descend.
func (h *Hybrid) Pick(dst, places []int32, n int) error {
	passed := 0
	for i, place := range places {
		gap := int(place) + 1 - passed
		passed += gap
		if gap <= h.length-h.at {
			h.at += gap
		} else if err := h.Skip(gap); err != nil {
			return err
		}
		value := uint32(h.value)
		if h.packed != nil {
			value = extract(h.packed, h.at-1, h.width)
		}
		if value >= h.bound {
			return ErrCorrupt
		}
		dst[i] = int32(value)
	}
	return h.Skip(n - passed)
}
