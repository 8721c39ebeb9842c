package builtin

import (
	"math/rand/v2"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/fntest"
)

func BenchmarkKernels(b *testing.B) {
	const rows = 2048
	random := rand.New(rand.NewPCG(1, 2))
	numbers := func(t types.Type, limit int64) *vec.Vector {
		v := vec.New(t)
		slots := v.ResetNarrow(rows)
		for i := range slots {
			slots[i] = 1 + random.Int64N(limit)
		}
		return v
	}
	integer := func(n int) *vec.Vector { return fntest.Int(n, rows) }
	text := func(s string) *vec.Vector { return fntest.Text(s, rows) }
	money := numbers(types.Decimal(15, 2), 1e7)
	rate := numbers(types.Decimal(15, 2), 100)
	lines := fntest.RandomTexts(random, "etaoinshrdlcu  ", 80, rows)
	for _, c := range []struct {
		name, function string
		args           []*vec.Vector
	}{
		{"AddIntegers", "+", []*vec.Vector{numbers(types.Int, 1e6), numbers(types.Int, 1e6)}},
		{"SubtractFromConstant", "-", []*vec.Vector{integer(1), rate}},
		{"MultiplyDecimals", "*", []*vec.Vector{money, rate}},
		{"MultiplyPast64Bits", "*", []*vec.Vector{numbers(types.Decimal(18, 2), 1e17), money}},
		{"DivideDecimals", "/", []*vec.Vector{money, rate}},
		{"RoundDecimals", "round", []*vec.Vector{money, integer(1)}},
		{"Year", "year", []*vec.Vector{numbers(types.Date, 20000)}},
		{"LikePrefix", "like", []*vec.Vector{lines, text("the%")}},
		{"LikeSuffix", "like", []*vec.Vector{lines, text("%tion")}},
		{"LikeContains", "like", []*vec.Vector{lines, text("%shore%")}},
		{"LikeSegments", "like", []*vec.Vector{lines, text("%oath%listed%")}},
		{"SubstrPrefix", "substr", []*vec.Vector{lines, integer(1), integer(2)}},
		{"SubstrLong", "substr", []*vec.Vector{lines, integer(1), integer(30)}},
		{"Concat", "concat", []*vec.Vector{lines, text("-"), lines}},
		{"Upper", "upper", []*vec.Vector{lines}},
	} {
		b.Run(c.name, func(b *testing.B) {
			kernel, out := fntest.Bind(b, Lookup(c.function), c.args...)
			b.ReportAllocs()
			for b.Loop() {
				fntest.Run(b, kernel, out, c.args...)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/rows, "ns/row")
		})
	}
}
