package aggregate

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/fntest"
)

func TestExtremesOfTextsAgreeWithPackageSlices(t *testing.T) {
	const rows = 60
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 2000 {
		texts := fntest.RandomTexts(random, []string{"aaaaaaaaaaab", "\x00\x00\x00é"}[round/2%2], 20, rows)
		groups := make([]int32, rows)
		byGroup := [2][]string{}
		for i := range groups {
			groups[i] = int32(i / 15 % 2)
			byGroup[groups[i]] = append(byGroup[groups[i]], texts.Value(i).Str)
		}
		e := &extreme{best: vec.New(types.String), better: 1 - 2*(round%2)}
		e.Grow(2)
		fntest.Must(t, e.Merge(groups, texts))
		for group, values := range byGroup {
			if want := []string{slices.Max(values), slices.Min(values)}[round%2]; e.best.Value(group).Str != want {
				t.Fatalf("the extreme of %q is %q, not %q", values, want, e.best.Value(group).Str)
			}
		}
	}
}
