package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func rowsWhere(n int, test func(row int) bool) (rows []int32) {
	for row := range n {
		if test(row) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

func TestMarkingCodesAgreesWithAPlainLoop(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, entries := range []int{1, 2, 33, 256, 257, 5000} {
		for _, n := range []int{0, 1, 63, 64, 65, 1000} {
			rarity := []int{2, 300}[random.IntN(2)]
			passed := rowsWhere(entries, func(int) bool { return random.IntN(rarity) == 0 })
			codes := make([]int32, n)
			for i := range codes {
				codes[i] = random.Int32N(int32(entries))
			}
			marks := Marks{}.Resized(n)
			marks.SetCodes(codes, Verdicts{}.Of(entries, passed))
			want := rowsWhere(n, func(row int) bool { return slices.Contains(passed, codes[row]) })
			if got := marks.Rows(nil); !slices.Equal(got, want) {
				t.Errorf("%d entries, %d rows: got %v, want %v", entries, n, got, want)
			}
		}
	}
}

func TestMarkingARangeAgreesWithAPlainLoop(t *testing.T) {
	edges := []int64{math.MinInt64, math.MinInt64 + 1, -1, 0, 1, math.MaxInt64 - 1, math.MaxInt64}
	values := make([]int64, 150)
	for i := range values {
		values[i] = edges[i%len(edges)]
	}
	marks := Marks{}.Resized(len(values))
	for _, low := range edges {
		for _, high := range edges {
			marks.SetRange(values, low, high)
			want := rowsWhere(len(values), func(row int) bool { return low <= values[row] && values[row] <= high })
			if got := marks.Rows(nil); !slices.Equal(got, want) {
				t.Errorf("from %d to %d: got %v, want %v", low, high, got, want)
			}
		}
	}
}

func TestMarkingMembersAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for _, low := range []int64{math.MinInt64, -100, 0, 1 << 32, math.MaxInt64 - 5000} {
		for _, span := range []int64{1, 63, 64, 5000} {
			set := IntBits{Words: make([]uint64, span/64+1), Low: low, Span: uint64(span)}
			members := map[int64]bool{}
			for range 1 + span/2 {
				at := random.Int64N(span)
				set.Words[at/64] |= 1 << (at % 64)
				members[low+at] = true
			}
			values := make([]int64, 333)
			for i := range values {
				far := []int64{0, 0, 1 << 31, 1 << 32, -1 << 32, math.MinInt64}[random.IntN(6)]
				values[i] = low + random.Int64N(span+4) - 2 + far
			}
			marks := Marks{}.Resized(len(values))
			marks.SetMembers(values, set)
			want := rowsWhere(len(values), func(row int) bool { return members[values[row]] })
			if got := marks.Rows(nil); !slices.Equal(got, want) {
				t.Errorf("%d values from %d: got %v, want %v", span, low, got, want)
			}
		}
	}
}
