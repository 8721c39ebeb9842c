package decimal

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
)

func TestScaledFloatsRoundAsTheirDigitsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		scale := random.IntN(10)
		tie := (float64(random.Int64N(1e13)>>random.IntN(44)) + 0.5) / float64(types.NarrowPow10[scale])
		f := math.Float64frombits(math.Float64bits(tie) + uint64(random.Int64N(64)-32))
		to := types.Decimal(types.MaxPrecision, scale)
		want, _ := types.ParseDecimal(to, types.AppendFloat(nil, types.Double, f))
		if got, _ := OfFloat(f, types.Double, to); got != want {
			t.Fatalf("%v to %d digits is %v, not %v", f, scale, got, want)
		}
	}
}
