package bytescan

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFindAgreesWithAPlainLoop(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		alphabet := 1 << random.IntN(9)
		pick := func() byte { return byte(random.IntN(alphabet) * 127) }
		text := make([]byte, random.IntN(1<<random.IntN(14)+1))
		for i := range text {
			text[i] = pick()
		}
		set := Set{pick(), pick(), pick()}
		from := random.IntN(len(text) + 1)
		span := Span{int32(from), int32(from + random.IntN(len(text)-from+1))}

		want := []int32{-1}
		for at := span.From; at < span.To; at++ {
			if slices.Contains(set[:], text[at]) {
				want = append(want, at)
			}
		}
		if got := Find([]int32{-1}, text, span, set); !slices.Equal(got, want) {
			t.Fatalf("%v in %v of %v: got %v, want %v", set, span, text, got, want)
		}
		portable := make([]int32, span.Len())
		n := findPortable(portable, span.In(text), span.From, &set)
		if !slices.Equal(portable[:n], want[1:]) {
			t.Fatalf("%v in %v of %v: the portable code gives %v", set, span, text, portable[:n])
		}
	}
}
