package encoding

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/rle"
)

// runs returns values of a width, some of them repeated at length.
func runs(random *rand.Rand, width, n int) (values []uint32, signed []int32) {
	for len(values) < n {
		x := random.Uint32() >> (32 - width)
		repeats := 1
		if len(values)%1000 < 500 || random.IntN(40) == 0 {
			repeats += random.IntN(80)
		}
		for range repeats {
			values, signed = append(values, x), append(signed, int32(x))
		}
	}
	return values, signed
}

// encoded packs values of a width as parquet-go does.
func encoded[T uint8 | uint32](values []T, width int) []byte {
	signed := make([]int32, len(values))
	for i, value := range values {
		signed[i] = int32(value)
	}
	data, err := (&rle.Encoding{BitWidth: width}).EncodeInt32(nil, signed)
	if err != nil {
		panic(err)
	}
	return data
}

func TestReadPickAndSkipInAnySteps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for width := 1; width < 32; width++ {
		values, want := runs(random, width, 3000)
		var err error
		for _, data := range [][]byte{slices.Clip(encoded(values, width)), slices.Grow(encoded(values, width), 64)} {
			var h Hybrid
			h.Reset(data, width, 1<<width)
			for rest := want; len(rest) > 0; {
				n := min(len(rest), 1+random.IntN(300))
				got, expected := make([]int32, n), rest[:n]
				last := int32(n - 1)
				if random.IntN(3) == 0 {
					got, expected = make([]int32, 3), []int32{rest[last/2], rest[last/2], rest[last]}
					err = h.Pick(got, []int32{last / 2, last / 2, last}, n)
				} else {
					err = h.Read(got)
				}
				rest = rest[n:]
				if err != nil || !slices.Equal(got, expected) {
					t.Fatalf("width %d: got %v, %v, want %v", width, got, err, expected)
				}
			}
			if h.Skip(9) == nil {
				t.Fatalf("width %d: there were values past the end", width)
			}
		}
	}
}

func TestACodePastTheDictionaryIsRefusedWhereverItLies(t *testing.T) {
	for place := range 100 {
		values := make([]uint32, 100)
		for i := range values {
			values[i] = uint32(i % 5)
		}
		values[place] = 5
		var h Hybrid
		h.Reset(slices.Grow(encoded(values, 3), 64), 3, 5)
		if h.Read(make([]int32, 100)) == nil {
			t.Errorf("place %d was accepted", place)
		}
	}
}

func TestTake(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for n := range 300 {
		var src, places, want []int32
		for place := range int32(n) {
			src = append(src, random.Int32())
			for range []int{0, 1, 1, 1, 2}[random.IntN(5)] * min(1, int(place)/12%9) {
				places, want = append(places, place), append(want, src[place])
			}
		}
		got := make([]int32, len(places))
		Take(got, src, places)
		if !slices.Equal(got, want) {
			t.Fatalf("%d values: got %v, want %v", n, got, want)
		}
	}
}
