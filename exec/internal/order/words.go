package order

import (
	"encoding/binary"
	"math/bits"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// A word is 64 bits of a value, which sort as an unsigned number just as that part of the value does. Most types have one.
// A 128-bit value has two, at the offsets 0 and 1. A string has one at each offset in its bytes.

const (
	signBit = 1 << 63
	// textWordBytes of a string go into a word. Its last byte says how many there were, or one more if others follow.
	textWordBytes = 7
)

// entry is a row, and the word of its key that is being sorted by.
type entry struct {
	word uint64
	row  int32
}

// loadWords gives each entry its word at an offset, and returns the offset. For strings that is past all that they share.
func (k *keyColumn) loadWords(entries []entry, offset int) int {
	flip := k.flip()
	switch k.layout {
	case types.Bools:
		values := k.vector.Bools()
		for i, e := range entries {
			entries[i].word = uint64(vec.Bit(values[e.row])) ^ flip
		}
	case types.Int64s:
		for i, e := range entries {
			entries[i].word = uint64(k.ints[e.row]) ^ signBit ^ flip
		}
	case types.Float64s:
		values := k.vector.Float64s()
		for i, e := range entries {
			word := vec.FloatBits(values[e.row])
			entries[i].word = word ^ (uint64(int64(word)>>63) | signBit) ^ flip
		}
	case types.Int128s:
		values := k.vector.Int128s()
		for i, e := range entries {
			x := values[e.row]
			entries[i].word = [2]uint64{uint64(x.Hi) ^ signBit, x.Lo}[offset] ^ flip
		}
	default:
		offset += k.sharedBytes(entries, offset)
		for i, e := range entries {
			entries[i].word = textWord(k.text.At(int(e.row)), offset) ^ flip
		}
	}
	return offset
}

// flip has the bits that turn an ascending word into the key's own.
func (k *keyColumn) flip() uint64 { return -uint64(vec.Bit(k.Descending)) }

// nextOffset says where values go on that have this word at this offset, if they do.
func (k *keyColumn) nextOffset(word uint64, offset int) (next int, more bool) {
	switch k.layout {
	case types.Int128s:
		return 1, offset == 0
	case types.Views:
		return offset + textWordBytes, uint8(word^k.flip()) > textWordBytes
	default:
		return 0, false
	}
}

// sharedBytes counts the bytes after offset that the strings of all entries have in common.
func (k *keyColumn) sharedBytes(entries []entry, offset int) int {
	shared := k.text.At(int(entries[0].row))[offset:]
	for _, e := range entries[1:] {
		if len(shared) == 0 {
			break
		}
		shared = shared[:commonPrefix(shared, k.text.At(int(e.row))[offset:])]
	}
	return len(shared)
}

func commonPrefix(a, b []byte) int {
	length := min(len(a), len(b))
	n := 0
	for ; n+8 <= length; n += 8 {
		difference := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:])
		if difference != 0 {
			return n + bits.TrailingZeros64(difference)/8
		}
	}
	for n < length && a[n] == b[n] {
		n++
	}
	return n
}

func textWord(text []byte, offset int) uint64 {
	rest := len(text) - offset
	switch {
	case rest > textWordBytes:
		return binary.BigEndian.Uint64(text[offset:])&^0xff | (textWordBytes + 1)
	case len(text) >= 8: // one load that ends where the string does
		return binary.BigEndian.Uint64(text[len(text)-8:])<<(64-8*rest) | uint64(rest)
	}
	word := uint64(rest)
	for i, b := range text[offset:] {
		word |= uint64(b) << ((56 - 8*i) & 63)
	}
	return word
}
