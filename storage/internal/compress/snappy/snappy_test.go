package snappy

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/s2"
)

// columns returns n values of each of the kinds that compress differently.
func columns(random *rand.Rand, n int) map[string][]byte {
	all, key := map[string][]byte{}, uint64(0)
	words := bytes.Fields([]byte("a an the quick final deposits sleep furiously among unusual packages of ironic requests"))
	for range n {
		key += uint64(random.IntN(4) / 3)
		all["sorted"] = binary.LittleEndian.AppendUint64(all["sorted"], key)
		all["keys"] = binary.LittleEndian.AppendUint64(all["keys"], uint64(len(all["keys"])/8+1e6))
		all["integers"] = binary.LittleEndian.AppendUint64(all["integers"], random.Uint64N(1e7))
		all["noise"] = binary.LittleEndian.AppendUint64(all["noise"], random.Uint64())
		all["text"] = append(append(all["text"], words[random.IntN(len(words))]...), ' ')
		all["cycles"] = append(all["cycles"], bytes.Repeat(all["noise"][max(0, len(all["noise"])-1-random.IntN(20)):], random.IntN(6))...)
	}
	return all
}

// elements makes a block of every kind, length and near offset, in an order that no encoder would choose.
func elements(random *rand.Rand, n int) []byte {
	var block []byte
	size := 0
	for range n {
		length, offset := 1+random.IntN(64), 1+random.IntN(min(max(size, 1), []int{20, 2000}[random.IntN(2)]))
		switch kind := random.IntN(4); {
		case kind == 0 || size == 0:
			length = min(length, 60)
			block = append(block, byte(length-1)<<2)
			for range length {
				block = append(block, byte(random.Uint32()))
			}
		case kind == 1:
			length = 4 + length%8
			block = append(block, byte(offset>>8<<5|(length-4)<<2|1), byte(offset))
		default:
			block = binary.LittleEndian.AppendUint32(append(block, byte((length-1)<<2|kind)), uint32(offset))[:len(block)+2*kind-1]
		}
		size += length
	}
	return append(binary.AppendUvarint(nil, uint64(size)), block...)
}

// records makes a block of the forms that sorted integers take, and of some that are nearly those.
func records(random *rand.Rand, n int) []byte {
	block, size := append([]byte{39 << 2}, "forty bytes from which the rest can copy"...), 40
	for range n {
		words, offset := random.IntN(8), byte(8+random.IntN(2)*random.IntN(32))
		record, length := []byte{0, byte(random.Uint32()), 0x0d, offset}, 8
		switch random.IntN(4) {
		case 0:
			record, length = append(record[:2], byte(words<<5|0x1a), 8, 0), 8+8*words
		case 1:
			record, length = append(record, 0x11, 8), 16
		case 2:
			record, length = append(record, byte(words<<5|0x1e), 8, 0), 16+8*words
		}
		if random.IntN(100) == 0 {
			record, length = []byte{0, 1, 0x0d, 7, byte(words<<5 | 0x1e), 9, 0}, 16+8*words
		}
		block, size = append(block, record...), size+length
	}
	return append(binary.AppendUvarint(nil, uint64(size)), block...)
}

// agree checks that Decode does as the library does, within its buffer. The library also takes some blocks that are not Snappy.
func agree(t *testing.T, block []byte, mustDecode bool) {
	size, _ := binary.Uvarint(block)
	if size > 1<<20 {
		return
	}
	const guard = 256
	got, want := make([]byte, size+2*guard), make([]byte, size+2*guard)
	ok, wantOK := Decode(got[guard:guard+size], block), decodeByLibrary(want[guard:guard+size], block)
	if !ok && !mustDecode {
		clear(got[guard : guard+size])
		clear(want)
	} else if !ok || !wantOK {
		t.Fatalf("Decode gave %t, and the library %t", ok, wantOK)
	}
	if !bytes.Equal(got, want) {
		t.Fatal("the outputs differ")
	}
}

func TestAgreesWithTheLibrary(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		blocks := [][]byte{elements(random, random.IntN(1000)), records(random, random.IntN(1000))}
		for _, column := range columns(random, 1+random.IntN(2000)) {
			blocks = append(blocks, s2.EncodeSnappy(nil, column), s2.EncodeSnappyBetter(nil, column))
		}
		for _, block := range blocks {
			agree(t, block, true)
			for range 10 {
				damaged := bytes.Clone(block)
				damaged[random.IntN(len(block))] = byte(random.Uint32())
				agree(t, damaged, false)
				agree(t, block[:random.IntN(len(block))], false)
			}
		}
	}
}

// decodeInPieces keeps only History bytes between the calls of Fill.
func decodeInPieces(random *rand.Rand, block []byte, size int) (all []byte, err error) {
	var stream Stream
	err = stream.Reset(bytes.NewReader(block), len(block), size, make([]byte, Margin+1+random.IntN(3000)))
	for err == nil && len(all) < size {
		history := all[max(0, len(all)-History):]
		room := min(1+random.IntN(20000), size-len(all))
		dst := append(bytes.Clone(history), make([]byte, room+Margin)...)
		var filled int
		filled, err = stream.Fill(dst, len(history))
		all = append(all, dst[len(history):filled]...)
	}
	return all, err
}

func TestAStreamAgreesWithTheLibrary(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		blocks := [][]byte{elements(random, 1+random.IntN(5000)), records(random, random.IntN(5000))}
		for _, column := range columns(random, 1+random.IntN(3000)) {
			blocks = append(blocks, s2.EncodeSnappy(nil, column[:min(len(column), History)]))
		}
		for _, block := range blocks {
			want, _ := s2.Decode(nil, block)
			got, err := decodeInPieces(random, block, len(want))
			if err != nil || !bytes.Equal(got, want) {
				t.Fatalf("seed %d: the outputs differ, with the error %v", seed, err)
			}
			block[random.IntN(len(block))] = byte(random.Uint32())
			got, err = decodeInPieces(random, block, len(want))
			if err == nil && len(want) > 0 && (!decodeByLibrary(want, block) || !bytes.Equal(got, want)) {
				t.Fatalf("seed %d: a damaged block was decoded otherwise than by the library", seed)
			}
		}
	}
}

// Encoders in Go copy from further back than 64 KB.
func TestFarCopiesAgreeWithTheLibrary(t *testing.T) {
	for _, column := range columns(rand.New(rand.NewPCG(0, 2)), 50_000) {
		agree(t, s2.EncodeSnappyBetter(nil, column), true)
	}
}

func FuzzDecode(f *testing.F) {
	for _, column := range columns(rand.New(rand.NewPCG(0, 0)), 300) {
		f.Add(s2.EncodeSnappy(nil, column))
	}
	f.Fuzz(func(t *testing.T, block []byte) { agree(t, block, false) })
}

func BenchmarkDecode(b *testing.B) {
	all := columns(rand.New(rand.NewPCG(0, 0)), 100_000)
	for _, name := range []string{"sorted", "integers", "text", "noise"} {
		block := s2.EncodeSnappyBetter(nil, all[name])
		for i, decode := range []func(dst, src []byte) bool{Decode, decodeByLibrary} {
			b.Run(name+[]string{"/ours", "/library"}[i], func(b *testing.B) {
				b.SetBytes(int64(len(all[name])))
				for dst := make([]byte, len(all[name])); b.Loop(); {
					decode(dst, block)
				}
			})
		}
	}
}
