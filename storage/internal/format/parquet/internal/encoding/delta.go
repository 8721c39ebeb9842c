package encoding

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/bitpack"
)

const (
	// LengthSize is the size of the length before each string in the PLAIN encoding.
	LengthSize = 4
	// maxBlockValues is the most values in a block of deltas.
	maxBlockValues = 1 << 24
	// maxDeltaStringBytes bounds what the shared prefixes of DELTA_BYTE_ARRAY may grow to.
	maxDeltaStringBytes = 1 << 30
)

// deltaDecoder reads the blocks of DELTA_BINARY_PACKED.
type deltaDecoder struct {
	varints
	miniblocks, miniblockValues int
	size                        int    // of a value in PLAIN
	value                       uint64 // the last
	out                         []byte // for the values that are left, and eight bytes more
	left                        int
	deltas                      []int64 // of a miniblock
}

// Deltas appends to dst, in PLAIN, at most limit integers of size bytes, 4 or 8, from DELTA_BINARY_PACKED.
// It returns the rest of data too.
func Deltas(dst, data []byte, size, limit int) (plain, rest []byte, err error) {
	d := deltaDecoder{varints: varints{data: data}, size: size}
	if !d.readHeader(limit) {
		return nil, nil, ErrCorrupt
	}
	start := len(dst)
	end := start + d.left*size
	// Every value is stored as eight bytes, of which the next may overwrite four.
	dst = slices.Grow(dst, end-start+8)
	d.out = dst[start : end+8]
	if d.left > 0 {
		binary.LittleEndian.PutUint64(d.out, d.value)
		d.out = d.out[size:]
		d.left--
	}
	for d.left > 0 {
		if !d.readBlock() {
			return nil, nil, ErrCorrupt
		}
	}
	return dst[:end], d.data, nil
}

func (d *deltaDecoder) readHeader(limit int) bool {
	blockValues := d.unsigned()
	miniblocks := d.unsigned()
	count := d.unsigned()
	d.value = d.signed()
	if d.failed || miniblocks == 0 || miniblocks > blockValues || blockValues > maxBlockValues || count > uint64(limit) {
		return false
	}
	d.miniblocks = int(miniblocks)
	d.miniblockValues = int(blockValues / miniblocks)
	d.left = int(count)
	return d.miniblockValues%groupSize == 0
}

func (d *deltaDecoder) readBlock() bool {
	leastDelta := d.signed()
	widths := d.take(d.miniblocks)
	for _, width := range widths {
		if d.left == 0 {
			break
		}
		packed := d.take(min(d.miniblockValues/groupSize*int(width), len(d.data)))
		n := min(d.miniblockValues, d.left)
		if width > 64 || n*int(width) > 8*len(packed) {
			return false
		}
		d.addDeltas(packed, n, uint(width), leastDelta)
	}
	return !d.failed
}

// addDeltas writes the n values of a miniblock.
func (d *deltaDecoder) addDeltas(packed []byte, n int, width uint, leastDelta uint64) {
	// The library reads whole words, and its portable code holds to the slice's length.
	padded := len(packed) + bitpack.PaddingInt64
	if cap(packed) < padded {
		packed = slices.Grow(slices.Clip(packed), bitpack.PaddingInt64)
	}
	packed = packed[:padded]
	d.deltas = slices.Grow(d.deltas[:0], n)[:n]
	bitpack.Unpack(d.deltas, packed, width)
	value := d.value
	out := d.out
	size := d.size
	for i, delta := range d.deltas {
		value += uint64(delta) + leastDelta
		binary.LittleEndian.PutUint64(out[i*size:], value)
	}
	d.value = value
	d.out = out[n*size:]
	d.left -= n
}

// DeltaLengths is Deltas for DELTA_LENGTH_BYTE_ARRAY.
func DeltaLengths(dst, data []byte, limit int) ([]byte, error) {
	lengths, data, err := Deltas(nil, data, LengthSize, limit)
	if err != nil {
		return nil, err
	}
	dst = slices.Grow(dst, len(lengths)+len(data))
	for length := range slices.Chunk(lengths, LengthSize) {
		n := int(binary.LittleEndian.Uint32(length))
		if n > len(data) {
			return nil, ErrCorrupt
		}
		dst = append(dst, length...)
		dst = append(dst, data[:n]...)
		data = data[n:]
	}
	return dst, nil
}

// DeltaStrings is Deltas for DELTA_BYTE_ARRAY. If size is not 0, all values have that size, and get no lengths.
func DeltaStrings(dst, data []byte, size, limit int) ([]byte, error) {
	prefixes, data, err := Deltas(nil, data, LengthSize, limit)
	if err != nil {
		return nil, err
	}
	suffixes, data, err := Deltas(nil, data, LengthSize, limit)
	if err != nil || len(prefixes) != len(suffixes) {
		return nil, ErrCorrupt
	}
	var last []byte
	for i := 0; i < len(prefixes); i += LengthSize {
		prefix := int(binary.LittleEndian.Uint32(prefixes[i:]))
		suffix := int(binary.LittleEndian.Uint32(suffixes[i:]))
		length := prefix + suffix
		if prefix > len(last) || suffix > len(data) || size != 0 && length != size || len(dst) > maxDeltaStringBytes {
			return nil, ErrCorrupt
		}
		if size == 0 {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(length))
		}
		dst = append(dst, last[:prefix]...)
		dst = append(dst, data[:suffix]...)
		data = data[suffix:]
		last = dst[len(dst)-length:]
	}
	return dst, nil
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

// signed reads one in the zigzag encoding, as its two's complement.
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
