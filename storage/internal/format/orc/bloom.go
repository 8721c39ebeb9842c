package orc

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
)

// maxHashes is far more than any useful filter has.
const maxHashes = 64

// bloomFilter is the filter of one column in one row group.
type bloomFilter message.BloomFilter

func newBloomFilter(values int64, errorRate float64) bloomFilter {
	const maxValues = 1 << 24
	expected := float64(min(values, maxValues))
	words := int(-expected*math.Log(errorRate)/(math.Ln2*math.Ln2))/64 + 1
	hashes := int(math.Round(float64(64*words) / expected * math.Ln2))
	return bloomFilter{Hashes: min(max(hashes, 1), maxHashes), Bits: make([]byte, 8*words)}
}

// bit is the i-th of the bits that stand for a hash, counting from 1.
func (f bloomFilter) bit(hash uint64, i int) uint32 {
	combined := int32(hash) + int32(i)*int32(hash>>32)
	return uint32(combined^combined>>31) % uint32(8*len(f.Bits))
}

func (f bloomFilter) add(hash uint64) {
	for i := 1; i <= f.Hashes; i++ {
		bit := f.bit(hash, i)
		f.Bits[bit/8] |= 1 << (bit % 8)
	}
}

func (f bloomFilter) mayHold(hash uint64) bool {
	if len(f.Bits) == 0 || len(f.Bits)%8 != 0 || f.Hashes > maxHashes {
		return true
	}
	for i := 1; i <= f.Hashes; i++ {
		bit := f.bit(hash, i)
		if f.Bits[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

// hashInteger is Thomas Wang's mix of 64 bits, with the signed shifts that Java has.
func hashInteger(key int64) uint64 {
	key = key<<21 - key - 1
	key ^= key >> 24
	key *= 265
	key ^= key >> 14
	key *= 21
	key ^= key >> 28
	return uint64(key + key<<31)
}

func hashDouble(value float64) uint64 {
	const javaNaN = 0x7ff8 << 48
	if math.IsNaN(value) {
		return hashInteger(javaNaN)
	}
	return hashInteger(int64(math.Float64bits(value)))
}

// hashBytes is Hive's Murmur3 of 64 bits. It runs only one of that hash's two lanes, so no library has it.
func hashBytes(data []byte) uint64 {
	const seed = 104729
	scramble := func(word uint64) uint64 { return bits.RotateLeft64(word*0x87c37b91114253d5, 31) * 0x4cf5ad432745937f }
	hash := uint64(seed)
	rest := data
	for ; len(rest) >= 8; rest = rest[8:] {
		hash ^= scramble(binary.LittleEndian.Uint64(rest))
		hash = bits.RotateLeft64(hash, 27)*5 + 0x52dce729
	}
	var last [8]byte
	copy(last[:], rest)
	hash ^= scramble(binary.LittleEndian.Uint64(last[:]))
	hash ^= uint64(len(data))
	hash = (hash ^ hash>>33) * 0xff51afd7ed558ccd
	hash = (hash ^ hash>>33) * 0xc4ceb9fe1a85ec53
	return hash ^ hash>>33
}

// hashDecimal hashes the digits, without the zeros that end a fraction.
func hashDecimal(unscaled types.Int128, scale int) uint64 {
	var digits [types.MaxPrecision + len("-0.")]byte
	return hashBytes(types.AppendShortDecimal(digits[:0], unscaled, scale))
}

func millisOf(timestamp types.Int128) int64 {
	return timestamp.Hi*1000 + int64(timestamp.Lo)/nanosPerMilli
}

// hasSoundBloomFilters rules out the releases of the C++ writer that hashed integers with unsigned shifts.
func (f *file) hasSoundBloomFilters() bool {
	if f.Writer != message.CPlusPlusWriter {
		return true
	}
	release, _, _ := strings.Cut(f.Software, "-")
	return release != "" && release != "1.6.11" && release != "1.7.0" // none before those names its release
}

// bloomProbe asks one column's filters in one stripe.
type bloomProbe struct {
	*bounder
	isUTF8  bool // they are of the newer kind
	isInUTC bool
}

// hashes returns those under which a value of the table's type may have been added, or nil if that is not known.
func (p *bloomProbe) hashes(value types.Value) []uint64 {
	if p.converter != nil {
		return nil
	}
	isJava := p.file.Writer == message.JavaWriter
	switch kind := p.stored.Kind; {
	case kind == message.Byte && p.file.Writer == message.CPlusPlusWriter: // it hashes them after overwriting them
		return nil
	case p.stored.natural.IsInteger(), kind == message.Date && (!p.isHybrid || value.Int() >= format.FirstGregorianDay):
		return []uint64{hashInteger(value.Int())}
	case p.stored.natural.IsFloating() && value.Float == 0:
		return []uint64{hashDouble(0), hashDouble(math.Copysign(0, -1))}
	case p.stored.natural.IsFloating() && !math.IsNaN(value.Float):
		return []uint64{hashDouble(value.Float)}
	case p.stored.holdsBytes():
		return p.textHashes(value.Str)
	case kind == message.Decimal && isJava && p.stored.Precision > 0 && !p.file.isPreview:
		return []uint64{hashDecimal(value.Num, int(p.to.Scale))}
	case (kind == message.Instant || kind == message.Timestamp && p.isInUTC) && p.isUTF8 && isJava && value.Num.Hi > 0:
		return []uint64{hashInteger(millisOf(value.Num))}
	default:
		return nil
	}
}

func (p *bloomProbe) textHashes(text string) []uint64 {
	if !p.isUTF8 && strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return nil
	}
	hashes := []uint64{hashBytes([]byte(text))}
	if p.stored.Kind != message.Char {
		return hashes
	}
	if !p.isUTF8 || p.stored.natural.Kind != types.KindChar { // older writers padded as they pleased
		return nil
	}
	return append(hashes, hashBytes(appendPadded(nil, []byte(text), p.stored.Length)))
}

// appendPadded adds text, and spaces up to a length in characters.
func appendPadded(dst, text []byte, length int) []byte {
	dst = append(dst, text...)
	for range length - utf8.RuneCount(text) {
		dst = append(dst, ' ')
	}
	return dst
}
