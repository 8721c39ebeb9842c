package hashing

import (
	"context"
	"crypto/md5"
	"encoding/binary"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// Each step of MD5 waits for the one before, so one text leaves the processor mostly idle. Vector instructions take the
// same step in several texts at once.
const (
	md5Lanes      = 8
	md5BlockWords = md5.BlockSize / 4
	// A longer text is hashed by itself, so that the other lanes do not wait for it.
	md5MostBlocks = 4
	md5Padding    = 1 + 8 // a byte that ends the text, and its length
)

type (
	md5Block [md5BlockWords][md5Lanes]uint32
	md5State [4][md5Lanes]uint32
)

type md5Kernel struct {
	rows   [md5Lanes]int // that wait in the lanes
	blocks [md5Lanes]int // of each one's text
	lanes  int           // in use
	input  [md5MostBlocks]md5Block
	state  md5State
}

func newMD5Kernels(fn.Call) (func() fn.Kernel, error) {
	return func() fn.Kernel { return fn.KernelFunc(new(md5Kernel).eval) }, nil
}

func (k *md5Kernel) eval(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
	texts := args[0].Strings()
	results := vec.Values[vec.View](out)
	k.lanes = 0
	for i := range results {
		text := texts.At(i)
		switch {
		case out.IsNull(i):
		case hasMD5Lanes && len(text)+md5Padding <= md5MostBlocks*md5.BlockSize:
			k.add(i, text)
			if k.lanes == md5Lanes {
				k.flush(out, results)
			}
		case ctx.Err() != nil:
			return ctx.Err()
		default:
			sum := md5.Sum(text)
			results[i] = storeHex(out, binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:]))
		}
	}
	k.flush(out, results)
	return nil
}

// add pads a text, and puts it in the next lane.
func (k *md5Kernel) add(row int, text []byte) {
	lane := k.lanes % md5Lanes
	blocks := (len(text) + md5Padding + md5.BlockSize - 1) / md5.BlockSize
	for b := range blocks {
		var padded [md5.BlockSize]byte
		start := b * md5.BlockSize
		if start <= len(text) {
			if n := copy(padded[:], text[start:]); n < len(padded) {
				padded[n] = 0x80
			}
		}
		if b == blocks-1 {
			binary.LittleEndian.PutUint64(padded[md5.BlockSize-8:], 8*uint64(len(text)))
		}
		block := &k.input[b]
		for word := 0; word < md5BlockWords; word += 2 {
			pair := binary.LittleEndian.Uint64(padded[4*word:])
			block[word][lane] = uint32(pair)
			block[word+1][lane] = uint32(pair >> 32)
		}
	}
	k.rows[lane] = row
	k.blocks[lane] = blocks
	k.lanes++
}

// flush hashes all lanes, and takes each one's digest after its last block.
func (k *md5Kernel) flush(out *vec.Vector, results []vec.View) {
	for word, initial := range [...]uint32{0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476} {
		for lane := range md5Lanes {
			k.state[word][lane] = initial
		}
	}
	for b, waiting := 0, k.lanes; waiting > 0; b++ {
		hashMD5Block(&k.state, &k.input[b])
		for lane, blocks := range k.blocks[:k.lanes] {
			if blocks == b+1 {
				s := &k.state
				results[k.rows[lane]] = storeHex(out, uint64(s[0][lane])|uint64(s[1][lane])<<32, uint64(s[2][lane])|uint64(s[3][lane])<<32)
				waiting--
			}
		}
	}
	k.lanes = 0
}

// storeHex writes the 16 bytes of two words, lowest first, in hexadecimal.
func storeHex(out *vec.Vector, first, second uint64) vec.View {
	const size = 2 * md5.Size
	room := (*[size]byte)(out.Room(size))
	binary.LittleEndian.PutUint64(room[0:], hexDigits(uint32(first)))
	binary.LittleEndian.PutUint64(room[8:], hexDigits(uint32(first>>32)))
	binary.LittleEndian.PutUint64(room[16:], hexDigits(uint32(second)))
	binary.LittleEndian.PutUint64(room[24:], hexDigits(uint32(second>>32)))
	return out.Keep(size)
}

// hexDigits spreads the halves of four bytes over eight, and makes a digit of each.
func hexDigits(bytes uint32) uint64 {
	const lowBits = 0x0101010101010101
	spread := uint64(bytes)
	spread = (spread | spread<<16) & 0x0000ffff0000ffff
	spread = (spread | spread<<8) & 0x00ff00ff00ff00ff
	halves := (spread>>4 | spread<<8) & (15 * lowBits)
	isLetter := (halves + 6*lowBits) >> 4 & lowBits
	return halves + '0'*lowBits + isLetter*('a'-'0'-10)
}
