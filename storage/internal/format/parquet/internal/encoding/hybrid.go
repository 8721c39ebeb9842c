// Package encoding decodes Parquet's value encodings. Its decoders can skip and pick values, which the library's cannot,
// and never trust a count that they find in the data.
package encoding

import (
	"encoding/binary"
	"errors"
	"unsafe"
)

// ErrCorrupt is the fault of every decoder.
var ErrCorrupt = errors.New("a page's values are cut short or malformed")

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

// Reset starts on data, whose values have width bits, at most 32, and must all be below bound.
func (h *Hybrid) Reset(data []byte, width int, bound uint32) {
	*h = Hybrid{data: data, width: width, bound: bound}
}

// nextRun leaves the current run, which is used up.
func (h *Hybrid) nextRun() error {
	header, size := binary.Uvarint(h.data)
	if size <= 0 || header>>32 != 0 {
		return ErrCorrupt
	}
	data, count := h.data[size:], int(header>>1)
	h.at, h.length, h.packed, h.value = 0, count, nil, 0
	switch {
	case header&1 == 0:
		size = (h.width + 7) / 8
		if size > len(data) {
			return ErrCorrupt
		}
		for i, b := range data[:size] {
			h.value |= int32(b) << (8 * i)
		}
	case h.width == 0:
		size, h.length = 0, 8*count
	default:
		size, h.length = count*h.width, 8*count
		if size > len(data) { // some writers leave out the padding of the last run
			size, h.length = len(data), len(data)*8/h.width
		}
		h.packed = data[:size]
	}
	h.data = data[size:]
	if h.length > 0 && uint32(h.value) >= h.bound {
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
			repeat(dst, n, h.value)
		} else if unpack(dst[:n], h.packed, h.at, h.width) >= h.bound {
			return ErrCorrupt
		}
		dst, h.at = dst[n:], h.at+n
	}
	return nil
}

// A short run repeats one value fewer than 64 times. Clustered data has little else, so they get loops of their own.
const notShortRun = 0x81 // in the first byte of its header

// readShortRuns fills dst from them while there is ample room, and returns the rest of it.
func (h *Hybrid) readShortRuns(dst []int32) []int32 {
	data, size, bound, in, out := h.data, (h.width+7)/8, h.bound, 0, 0
	mask := uint32(1<<(8*size) - 1)
	for in+5 <= len(data) && out+64 < len(dst) {
		run := (*[5]byte)(data[in : in+5])
		value, count := binary.LittleEndian.Uint32(run[1:])&mask, int(run[0]>>1)
		if run[0]&notShortRun != 0 || value >= bound {
			break
		}
		pair, blocks := uint64(value)*(1<<32+1), (*[4][8]uint64)(unsafe.Pointer(&dst[out]))
		for i := 0; ; i++ {
			b := &blocks[i&3]
			b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7] = pair, pair, pair, pair, pair, pair, pair, pair
			if count <= 16*(i+1) {
				break
			}
		}
		in, out = in+1+size, out+count
	}
	h.data = data[in:]
	return dst[out:]
}

// skipShortRuns passes over those that end before the last of the next n values, and returns how many of the n are left.
func (h *Hybrid) skipShortRuns(n int) int {
	data, size, in := h.data, 1+(h.width+7)/8, 0
	for ; in+size < len(data) && data[in]&notShortRun == 0 && int(data[in]>>1) < n; in += size {
		n -= int(data[in] >> 1)
	}
	h.data = data[in:]
	return n
}

// repeat sets the first n of dst to value.
func repeat(dst []int32, n int, value int32) {
	filled := min(n, 16)
	for i := range dst[:filled] {
		dst[i] = value
	}
	for filled < n {
		filled += copy(dst[filled:n], dst[:filled])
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
		if gap := int(place) + 1 - passed; gap <= h.length-h.at {
			h.at += gap
		} else if err := h.Skip(gap); err != nil {
			return err
		}
		x := uint32(h.value)
		if h.packed != nil {
			x = extract(h.packed, h.at-1, h.width)
		}
		if x >= h.bound {
			return ErrCorrupt
		}
		dst[i], passed = int32(x), int(place)+1
	}
	return h.Skip(n - passed)
}

// AllOnes reports whether data, of width 1, starts with one run of at least n ones.
func AllOnes(data []byte, n int) bool {
	h := Hybrid{data: data, width: 1, bound: 2}
	return h.nextRun() == nil && h.value == 1 && h.length >= n
}

// ReadBits decodes n values of width 1 into bitmap, which is clear and has a word to spare.
func ReadBits(bitmap []uint64, data []byte, n int) error {
	h := Hybrid{data: data, width: 1, bound: 2}
	for done := 0; done < n; h.at = h.length {
		step, err := h.step(n - done)
		if err != nil {
			return err
		}
		for i := 0; i < step && (h.packed != nil || h.value == 1); i += 64 {
			word := ^uint64(0)
			if h.packed != nil {
				word = load64(h.packed, i/8)
			}
			word &= ^uint64(0) >> max(0, 64-(step-i))
			at := uint(done + i)
			bitmap[at/64] |= word << (at % 64)
			bitmap[at/64+1] |= word >> (64 - at%64)
		}
		done += step
	}
	return nil
}
