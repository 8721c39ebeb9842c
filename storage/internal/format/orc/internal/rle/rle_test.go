package rle

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/stream"
)

// streamOf lends data a few bytes at a time, so that runs are cut off.
func streamOf(data []byte, readSize int64) *stream.Reader {
	source := &stream.Source{File: bytes.NewReader(data), Sizes: stream.ReadSizes{Most: readSize}}
	return source.Open(stream.Extent{To: int64(len(data))})
}

func withSlack(data []byte) []byte { return slices.Grow(slices.Clip(data), stream.Slack) }

// randomValues strings together stretches that call for each kind of run.
func randomValues(random *rand.Rand, signed bool) (values []int64) {
	for range 1 + random.IntN(8) {
		start := int64(random.Uint64()) >> random.IntN(64)
		step := int64(random.Uint64()) >> random.IntN(64)
		width := random.IntN(64)
		shape := random.IntN(7)
		for i := range int64(1 + random.IntN(1<<random.IntN(11))) {
			noise := int64(random.Uint64() >> (63 - width))
			value := start
			switch shape {
			case 1:
				value += i * step
			case 2:
				value = noise
			case 3:
				start += noise >> 10
			case 4:
				start -= noise >> 10
			case 5:
				value += noise & 15
				if random.IntN(100) == 0 {
					value += noise
				}
			case 6:
				value = []int64{math.MinInt64, math.MaxInt64, 0, -1}[random.IntN(4)]
			}
			if !signed {
				value &= math.MaxInt64
			}
			values = append(values, value)
		}
	}
	return values
}

// expectValues reads and skips values in pieces of random sizes.
func expectValues(t *testing.T, random *rand.Rand, reader *IntReader, want []int64) {
	t.Helper()
	for len(want) > 0 {
		n := min(random.IntN(700), len(want))
		if random.IntN(4) == 0 {
			if err := reader.Skip(n); err != nil {
				t.Fatal(err)
			}
		} else if got, err := reader.Next(n); err != nil || !slices.Equal(got, want[:n]) {
			t.Fatalf("got %v and error %v, want %v", got, err, want[:n])
		}
		want = want[n:]
	}
	if _, err := reader.Next(1); !errors.Is(err, stream.ErrTooShort) {
		t.Fatalf("past the last value got %v", err)
	}
}

func TestIntegersSurviveEncoding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var reader IntReader
	kinds := map[byte]bool{}
	for range 3000 {
		signed := random.IntN(2) == 0
		values := randomValues(random, signed)
		encoder := IntEncoder{Aligned: random.IntN(2) == 0}
		encoded := encoder.Append(nil, values, signed)
		kinds[encoded[0]>>6] = true
		reader.Reset(streamOf(encoded, 1+random.Int64N(3000)), Version2, signed)
		expectValues(t, random, &reader, values)

		for i := range values {
			values[i] = int64(int8(values[i]))
		}
		reader.Reset(streamOf(AppendBytes(nil, values), 1+random.Int64N(300)), Bytes, true)
		expectValues(t, random, &reader, values)
	}
	if len(kinds) != 4 {
		t.Errorf("only these kinds of run were made: %v", kinds)
	}
}

func TestRunsByHand(t *testing.T) {
	for _, test := range []struct {
		name     string
		encoding Encoding
		signed   bool
		encoded  []byte
		want     []int64
	}{
		{"a falling run and literals", Version1, true, []byte{1, 0xfe, 9, 0xfe, 0x81, 1, 4}, []int64{-5, -7, -9, -11, -65, 2}},
		{"a short repeat", Version2, true, []byte{0b00_001_001, 1, 1}, []int64{-129, -129, -129, -129}},
		{"three bits each", Version2, false, []byte{0b01_00010_0, 2, 0b101_000_11, 0b1_0000000}, []int64{5, 0, 7}},
		{"falling steps", Version2, false, []byte{0b11_00001_0, 3, 50, 5, 0b01_11_0000}, []int64{50, 47, 46, 43}},
		{
			"a negative base and one patch", Version2, true,
			[]byte{0b10_00001_0, 2, 0b000_00011, 0b001_00001, 0x80 | 10, 0b00_01_10_00, 0b10_1001_00}, []int64{-10, -9, 28},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			var reader IntReader
			reader.Reset(streamOf(test.encoded, 1), test.encoding, test.signed)
			expectValues(t, rand.New(rand.NewPCG(1, 1)), &reader, test.want)
		})
	}
}

func TestFastPathsAgreeWithPortableOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		encoded := new(IntEncoder).Append(nil, randomValues(random, true), true)
		for range random.IntN(4) {
			encoded[random.IntN(len(encoded))] = byte(random.Uint32())
		}
		encoded = withSlack(encoded[:1+random.IntN(len(encoded))])
		size := 1 + random.IntN(2000)
		sign := signOf(random.IntN(2) == 0)
		got, want := make([]int64, size+overrun), make([]int64, size+overrun)

		gotDone, gotErr := decodeVersion2(got, encoded, sign)
		wantDone, wantErr := decodeVersion2Portable(want, encoded, sign)
		if gotDone != wantDone || !errors.Is(gotErr, wantErr) || !slices.Equal(got[:gotDone.values], want[:wantDone.values]) {
			t.Fatalf("runs %x: got %v, %v; want %v, %v", encoded, gotDone, gotErr, wantDone, wantErr)
		}

		gotDone, wantDone = decodeVarints(got[:size], encoded), decodeVarintsPortable(want[:size], encoded)
		if gotDone != wantDone || !slices.Equal(got[:gotDone.values], want[:wantDone.values]) {
			t.Fatalf("varints %x: got %v, want %v", encoded, gotDone, wantDone)
		}

		code := random.IntN(len(widths))
		count := min(size, 8*len(encoded)/int(widths[code]))
		unpack(got[:count], encoded, code, sign)
		unpackPortable(want[:count], encoded, code, sign)
		if !slices.Equal(got[:count], want[:count]) {
			t.Fatalf("%d bits each of %x: got %v, want %v", widths[code], encoded, got[:count], want[:count])
		}
	}
}

func TestVarints(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 300 {
		narrow := randomValues(random, true)
		var encoded []byte
		for _, value := range narrow {
			encoded = binary.AppendVarint(encoded, value)
		}
		wide := types.Int128{Hi: int64(random.Uint64())>>random.IntN(62) | 2, Lo: random.Uint64() >> 1}
		encoded = AppendWideVarint(encoded, wide)
		in := streamOf(encoded, 1+random.Int64N(500))

		skipped := random.IntN(len(narrow))
		if err := SkipVarints(in, skipped); err != nil {
			t.Fatal(err)
		}
		got := make([]int64, len(narrow)+1)
		n, err := ReadNarrowVarints(got, in)
		if err != nil || !slices.Equal(got[:n], narrow[skipped:]) {
			t.Fatalf("got %v and error %v, want %v", got[:n], err, narrow[skipped:])
		}
		if value, fits, err := ReadWideVarint(in); value != wide || !fits || err != nil {
			t.Fatalf("got %v, %v, %v; want %v", value, fits, err, wide)
		}
	}
}

func TestBits(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	packed := make([]byte, 5000)
	for i := range packed {
		packed[i] = []byte{0, 0xff, byte(random.Uint32())}[i/100%3]
	}
	var reader BitReader
	reader.Reset(streamOf(AppendBytes(nil, packed), 100))
	for done := 0; done < 8*len(packed); {
		n := min(random.IntN(1<<random.IntN(9)), 8*len(packed)-done)
		set, count, err := reader.Next(n)
		if err != nil {
			t.Fatal(err)
		}
		for i := range n {
			want := uint64(packed[(done+i)/8]>>(7-(done+i)%8)) & 1
			if set.Bit(i) != want {
				t.Fatalf("bit %d is not %d", done+i, want)
			}
			count -= int(want)
		}
		if count != 0 {
			t.Fatalf("the count of %d bits from %d is off by %d", n, done, count)
		}
		done += n
	}
}
