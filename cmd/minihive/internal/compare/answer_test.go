package compare

import (
	"math"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func answerOf(values ...float64) *answer {
	a := &answer{}
	for _, value := range values {
		a.add(&vec.Batch{Cols: []*vec.Vector{vec.Of(types.Double, types.FloatValue(value))}, Len: 1})
	}
	return a
}

func TestDifference(t *testing.T) {
	for _, test := range []struct {
		a, b *answer
		want string
	}{
		{answerOf(1, 2, math.NaN()), answerOf(math.NaN(), 2, 1), ""},
		{answerOf(0.3, 5), answerOf(5, math.Nextafter(0.3, 1)), ""},
		{answerOf(1, 1, 2), answerOf(1, 2, 2), "(2.0) in place of (1.0)"},
		{answerOf(math.Inf(1)), answerOf(math.Inf(-1)), "(-Infinity) in place of (Infinity)"},
		{answerOf(1, 1), answerOf(1), "1 rows, not 2"},
	} {
		if got := test.a.difference(test.b); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
