package fn

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func TestIntegersAreWrittenAsPackageStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	numbers, got, want := vec.New(types.BigInt), vec.New(types.String), vec.New(types.String)
	add := func(n int64) {
		numbers.AppendValue(types.IntValue(n))
		want.AppendBytes(strconv.AppendInt(nil, n, 10))
	}
	for _, power := range types.NarrowPow10 {
		for _, n := range []int64{power - 1, power, -power, 1 - power} {
			add(n)
		}
	}
	for range 50_000 {
		add(int64(random.Uint64()) >> random.IntN(64))
	}
	got.Reset(numbers.Len())
	writeIntegers([]*vec.Vector{numbers}, got)
	gotTexts, wantTexts := got.Strings(), want.Strings()
	for i := range numbers.Len() {
		if !gotTexts.Equal(i, &wantTexts, i) { // which also checks the padding of a short view
			t.Fatalf("%s is written as %q", wantTexts.Text(i), gotTexts.Text(i))
		}
	}
}
