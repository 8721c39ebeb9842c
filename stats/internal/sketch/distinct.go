package sketch

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/klauspost/compress/huff0"

	"github.com/minihive/minihive/stats/internal/wire"
)

const (
	// precision gives a standard error of 1.04 / sqrt(2^16), or 0.4%.
	precision = 16
	registers = 1 << precision
	maxRank   = 64 - precision
	// maxExact is how many hashes are kept as they are.
	maxExact = 1024
	// settledHashes is after how many a hash seldom changes its register.
	settledHashes = 8 * registers
)

// Distinct counts distinct hashes: exactly while they are few, and then by HyperLogLog. The zero value has seen none.
type Distinct struct {
	slots []uint64 // an open-addressed set, in which 0 is no hash
	size  int      // how many hashes slots has, or else how many ranks has been given
	ranks *[registers]uint8
}

// add counts hashes that are evenly spread, but for the lowest bit, which is set.
func (d *Distinct) add(hashes []uint64) {
	for d.ranks == nil && len(hashes) > 0 {
		if 2*d.size >= len(d.slots) {
			d.grow(len(hashes))
			continue
		}
		d.insert(hashes[0])
		hashes = hashes[1:]
	}
	if d.ranks == nil {
		return
	}
	ranks := d.ranks
	d.size += len(hashes)
	if d.size < settledHashes {
		for _, hash := range hashes { // many change a register, so a branch would often be mispredicted
			register := &ranks[hash>>(64-precision)]
			*register = uint8(max(uint32(*register), rankOf(hash)))
		}
		return
	}
	for _, hash := range hashes {
		register := &ranks[hash>>(64-precision)]
		beatsRegister := hash>>1&(1<<(*register&63)-1) == 0
		if beatsRegister {
			*register = max(*register, uint8(rankOf(hash)))
		}
	}
}

// rankOf is one more than the zeros that end a hash, its lowest bit aside.
func rankOf(hash uint64) uint32 { return uint32(bits.TrailingZeros64(hash>>1|1<<(maxRank-1))) + 1 }

func (d *Distinct) insert(hash uint64) {
	mask := uint64(len(d.slots) - 1)
	i := hash >> 8 & mask
	for d.slots[i] != hash {
		if d.slots[i] == 0 {
			d.slots[i] = hash
			d.size++
			if d.size > maxExact {
				d.useRegisters()
			}
			return
		}
		i = (i + 1) & mask
	}
}

// grow makes room for some of the hashes to come.
func (d *Distinct) grow(coming int) {
	old := d.hashes()
	d.slots = make([]uint64, 2<<bits.Len(uint(d.size+min(coming, 250))))
	d.size = 0
	d.add(old)
}

func (d *Distinct) useRegisters() {
	old := d.hashes()
	*d = Distinct{ranks: new([registers]uint8)}
	d.add(old)
}

func (d *Distinct) hashes() []uint64 {
	hashes := make([]uint64, 0, d.size)
	for _, hash := range d.slots {
		if hash != 0 {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

func (d *Distinct) merge(other *Distinct) {
	if other.ranks == nil {
		d.add(other.hashes())
		return
	}
	if d.ranks == nil {
		d.useRegisters()
	}
	for i := 0; i < registers; i += 8 {
		own := binary.LittleEndian.Uint64(d.ranks[i:])
		others := binary.LittleEndian.Uint64(other.ranks[i:])
		binary.LittleEndian.PutUint64(d.ranks[i:], maxBytes(own, others))
	}
}

// maxBytes takes the greater of each pair of bytes, which must be below 128.
func maxBytes(a, b uint64) uint64 {
	const highBits = 0x8080808080808080
	aIsNoLess := ((a | highBits) - b) & highBits
	fromA := aIsNoLess >> 7 * 0xff
	return a&fromA | b&^fromA
}

// Count uses Ertl's estimator, which needs no table of corrections at any size.
func (d *Distinct) Count() int64 {
	if d.ranks == nil {
		return int64(d.size)
	}
	var counts [256]int32
	for _, rank := range d.ranks {
		counts[rank]++
	}
	sum := 0.0
	for rank := maxRank; rank > 0; rank-- {
		sum = (sum + float64(counts[rank])) / 2
	}
	sum += registers * sigma(float64(counts[0])/registers)
	return int64(math.Round(registers * registers / (2 * math.Ln2) / sum))
}

// sigma is x + the sum over k of x^(2^k) * 2^(k-1), which stands for the registers that are still empty.
func sigma(x float64) float64 {
	sum := x
	for weight, last := 1.0, -1.0; sum != last; weight *= 2 {
		x *= x
		last, sum = sum, sum+x*weight
	}
	return sum
}

// The stored forms of a Distinct.
const (
	formHashes = iota
	formRanks
	formHuffman
)

func (d *Distinct) encode(w *wire.Writer) {
	if d.ranks == nil {
		w.Int(formHashes)
		w.Len(d.size)
		for _, hash := range d.hashes() {
			w.Word(hash)
		}
	} else if packed, _, err := huff0.Compress1X(d.ranks[:], nil); err == nil {
		w.Int(formHuffman)
		w.Bytes(packed)
	} else {
		w.Int(formRanks)
		w.Bytes(d.ranks[:])
	}
}

func (d *Distinct) decode(r *wire.Reader) {
	form := r.Int()
	if form == formHashes {
		hashes := make([]uint64, r.Len())
		for i := range hashes {
			hashes[i] = r.Word() | 1
		}
		d.add(hashes)
		return
	}
	ranks := slices.Clone(r.Bytes())
	if form == formHuffman {
		ranks = unpack(ranks)
	}
	if len(ranks) != registers {
		r.Fail()
		return
	}
	d.ranks = (*[registers]uint8)(ranks)
}

// unpack returns nil if packed is damaged.
func unpack(packed []byte) []byte {
	table, rest, err := huff0.ReadTable(packed, nil)
	if err != nil {
		return nil
	}
	ranks, _ := table.Decoder().Decompress1X(make([]byte, 0, registers), rest)
	return ranks
}
