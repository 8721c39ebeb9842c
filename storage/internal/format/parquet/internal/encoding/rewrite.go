package encoding

import (
	"encoding/binary"
	"slices"
)

// The functions here rewrite a page's values in the PLAIN encoding, appending to dst. None takes more than limit values.

// maxBytes bounds what the shared prefixes of DELTA_BYTE_ARRAY may grow to.
const maxBytes = 1 << 30

// Deltas rewrites DELTA_BINARY_PACKED integers of size bytes, 4 or 8, and returns the rest of data too.
func Deltas(dst, data []byte, size, limit int) (plain, rest []byte, err error) {
	in := varints{data: data}
	block, minis, count, value := in.unsigned(), in.unsigned(), in.unsigned(), in.signed()
	if in.failed || minis == 0 || minis > block || block > 1<<24 || block/minis%8 != 0 || count > uint64(limit) {
		return nil, nil, ErrCorrupt
	}
	perMini, at, end := int(block/minis), len(dst), len(dst)+int(count)*size
	dst = slices.Grow(dst, end-at+8)[:end+8] // every value is stored as eight bytes, of which the next may overwrite four
	binary.LittleEndian.PutUint64(dst[at:], value)
	for at += size; at < end && !in.failed; {
		least := in.signed()
		for _, width := range in.take(int(minis)) {
			if at >= end {
				break
			}
			packed := in.take(min(perMini/8*int(width), len(in.data)))
			n := min(perMini, (end-at)/size)
			if width > 64 || n*int(width) > 8*len(packed) {
				return nil, nil, ErrCorrupt
			}
			value = addDeltas(dst[at:], packed, n, uint(width), size, value, least)
			at += n * size
		}
	}
	if in.failed {
		return nil, nil, ErrCorrupt
	}
	return dst[:end], in.data, nil
}

// addDeltas writes the n values of a miniblock that follow value, and returns the last.
func addDeltas(dst, packed []byte, n int, width uint, size int, value, least uint64) uint64 {
	mask := uint64(1)<<width - 1
	for i, bit := 0, uint(0); i < n; i, bit = i+1, bit+width {
		delta := load64(packed, int(bit/8)) >> (bit % 8)
		if bit%8+width > 64 {
			delta |= uint64(packed[bit/8+8]) << (64 - bit%8)
		}
		value += delta&mask + least
		binary.LittleEndian.PutUint64(dst[i*size:], value)
	}
	return value
}

// DeltaLengths rewrites DELTA_LENGTH_BYTE_ARRAY.
func DeltaLengths(dst, data []byte, limit int) ([]byte, error) {
	lengths, data, err := Deltas(nil, data, 4, limit)
	dst = slices.Grow(dst, len(lengths)+len(data))
	for ; len(lengths) > 0; lengths = lengths[4:] {
		n := int(binary.LittleEndian.Uint32(lengths))
		if n > len(data) {
			return nil, ErrCorrupt
		}
		dst, data = append(append(dst, lengths[:4]...), data[:n]...), data[n:]
	}
	return dst, err
}

// DeltaStrings rewrites DELTA_BYTE_ARRAY, with no lengths if the values are all of a fixed size, which is then not 0.
func DeltaStrings(dst, data []byte, size, limit int) ([]byte, error) {
	prefixes, data, err := Deltas(nil, data, 4, limit)
	if err != nil {
		return nil, err
	}
	suffixes, data, err := Deltas(nil, data, 4, limit)
	if err != nil || len(prefixes) != len(suffixes) {
		return nil, ErrCorrupt
	}
	var last []byte
	for i := 0; i < len(prefixes); i += 4 {
		prefix, suffix := int(binary.LittleEndian.Uint32(prefixes[i:])), int(binary.LittleEndian.Uint32(suffixes[i:]))
		if prefix > len(last) || suffix > len(data) || size != 0 && prefix+suffix != size || len(dst) > maxBytes {
			return nil, ErrCorrupt
		}
		if size == 0 {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(prefix+suffix))
		}
		dst, data = append(append(dst, last[:prefix]...), data[:suffix]...), data[suffix:]
		last = dst[len(dst)-prefix-suffix:]
	}
	return dst, nil
}

// Streams rewrites BYTE_STREAM_SPLIT values of size bytes.
func Streams(dst, data []byte, size int) []byte {
	n, at := len(data)/size, len(dst)
	dst = slices.Grow(dst, n*size)[:at+n*size]
	for stream := range size {
		out := dst[at:]
		for i, b := range data[stream*n:][:n] {
			out[i*size+stream] = b
		}
	}
	return dst
}

// Bits rewrites packed booleans as a byte each.
func Bits(dst, data []byte, limit int) []byte {
	for i := range min(limit, 8*len(data)) {
		dst = append(dst, data[i/8]>>(i%8)&1)
	}
	return dst
}

// Runs rewrites booleans in the hybrid encoding as a byte each, for as long as they can be decoded.
func Runs(dst, data []byte, limit int) []byte {
	h := Hybrid{data: data, width: 1, bound: 2}
	for ; limit > 0; h.at = h.length {
		n, err := h.step(limit)
		if err != nil {
			break
		}
		if limit -= n; h.packed != nil {
			dst = Bits(dst, h.packed, n)
			continue
		}
		for range n {
			dst = append(dst, byte(h.value))
		}
	}
	return dst
}

// varints reads variable-length integers, and remembers a failure.
type varints struct {
	data   []byte
	failed bool
}

func (v *varints) unsigned() uint64 {
	x, size := binary.Uvarint(v.data)
	if size <= 0 {
		v.failed = true
		return 0
	}
	v.data = v.data[size:]
	return x
}

func (v *varints) signed() uint64 {
	x := v.unsigned()
	return x>>1 ^ -(x & 1)
}

func (v *varints) take(n int) []byte {
	if n > len(v.data) {
		v.failed = true
		return nil
	}
	taken := v.data[:n]
	v.data = v.data[n:]
	return taken
}
