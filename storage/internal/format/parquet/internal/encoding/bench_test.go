package encoding

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/rle"
)

// pageValues is how many values each benchmark takes at once.
const pageValues = 20_000

// compare times our code and parquet-go's on the same page.
func compare(b *testing.B, name string, ours, library func() error) {
	for i, run := range []func() error{ours, library} {
		b.Run(name+[]string{"/ours", "/library"}[i], func(b *testing.B) {
			for b.Loop() {
				if err := run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkCodes(b *testing.B) {
	random := rand.New(rand.NewPCG(0, 0))
	for _, test := range []struct {
		name              string
		width, longestRun int
	}{{"4 bits", 4, 1}, {"12 bits", 12, 1}, {"runs", 12, 60}} {
		var values []uint32
		for len(values) < pageValues {
			code := random.Uint32N(1 << test.width)
			for range 1 + random.IntN(test.longestRun) {
				values = append(values, code)
			}
		}
		library := &rle.Encoding{BitWidth: test.width}
		data := encoded(values, test.width)
		codes := make([]int32, len(values), 2*len(values))
		compare(b, test.name, func() error {
			var h Hybrid
			h.Reset(data, test.width, 1<<test.width)
			return h.Read(codes)
		}, func() error {
			_, err := library.DecodeInt32(codes, data)
			return err
		})
	}
}

func BenchmarkLevels(b *testing.B) {
	random := rand.New(rand.NewPCG(0, 0))
	levels := make([]uint8, pageValues)
	for i := range levels {
		levels[i] = uint8(random.IntN(4))
	}
	data := encoded(levels, 2)
	compare(b, "2 bits", func() error {
		var decoder Levels
		decoder.Reset(data, 3, false)
		return decoder.Read(levels)
	}, func() error {
		_, err := (&rle.Encoding{BitWidth: 2}).DecodeLevels(levels, data)
		return err
	})
}

func BenchmarkDeltas(b *testing.B) {
	random := rand.New(rand.NewPCG(0, 0))
	integers := make([]int64, pageValues)
	var text []byte
	offsets := []uint32{0}
	for i := range integers {
		integers[i] = 1000*int64(i) + random.Int64N(1000)
		text = fmt.Append(text, "https://example.org/page/", integers[i])
		offsets = append(offsets, uint32(len(text)))
	}
	plain := make([]byte, 0, 2*len(text))

	deltas, _ := new(delta.BinaryPackedEncoding).EncodeInt64(nil, integers)
	compare(b, "DELTA_BINARY_PACKED", func() error {
		_, _, err := Deltas(plain, deltas, binary.Size(int64(0)), pageValues)
		return err
	}, func() error {
		_, err := new(delta.BinaryPackedEncoding).DecodeInt64(integers, deltas)
		return err
	})

	prefixed, _ := new(delta.ByteArrayEncoding).EncodeByteArray(nil, text, offsets)
	compare(b, "DELTA_BYTE_ARRAY", func() error {
		_, err := DeltaStrings(plain, prefixed, 0, pageValues)
		return err
	}, func() error {
		_, _, err := new(delta.ByteArrayEncoding).DecodeByteArray(plain, prefixed, offsets)
		return err
	})
}
