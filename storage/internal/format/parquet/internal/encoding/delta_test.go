package encoding

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/delta"
)

func TestDeltasOfEveryWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 0))
	for width := range 65 {
		values := make([]int64, 1+random.IntN(400))
		for i := 1; i < len(values); i++ {
			values[i] = values[i-1] + int64(random.Uint64()>>(64-width))
		}
		data, _ := new(delta.BinaryPackedEncoding).EncodeInt64(nil, values)
		want, _ := binary.Append(nil, binary.LittleEndian, values)
		got, rest, err := Deltas(nil, slices.Clip(data), 8, len(values))
		if err != nil || len(rest) > 0 || !slices.Equal(got, want) {
			t.Fatalf("width %d: the values differ, with the error %v", width, err)
		}
		if _, _, err := Deltas(nil, data, 8, len(values)-1); err == nil {
			t.Fatalf("width %d: more values were taken than the page has", width)
		}
	}
}
