package types

import (
	"math/rand/v2"
	"testing"

	"github.com/apache/arrow/go/v15/arrow/decimal128"
)

// BenchmarkInt128 sets Int128 beside Arrow's decimal128, for what decimal arithmetic needs of either. Arrow's product
// does not report an overflow, so there it does less.
func BenchmarkInt128(b *testing.B) {
	const rows, scale = 2048, 4
	random := rand.New(rand.NewPCG(1, 2))
	x, y, out := make([]Int128, rows), make([]Int128, rows), make([]Int128, rows)
	p, q, arrowOut := make([]decimal128.Num, rows), make([]decimal128.Num, rows), make([]decimal128.Num, rows)
	for i := range rows {
		x[i] = Product(random.Int64N(1e18)-1e17, 1e5) // about 23 digits
		y[i] = Widen(1 + random.Int64N(1e9))
		p[i], q[i] = decimal128.New(x[i].Hi, x[i].Lo), decimal128.New(y[i].Hi, y[i].Lo)
	}
	var text []byte
	for _, c := range []struct {
		name        string
		ours, arrow func(i int)
	}{
		{"Add", func(i int) { out[i] = x[i].Add(y[i]) }, func(i int) { arrowOut[i] = p[i].Add(q[i]) }},
		{"Multiply", func(i int) { out[i], _ = x[i].MulExact(y[i]) }, func(i int) { arrowOut[i] = p[i].Mul(q[i]) }},
		{"Divide", func(i int) { out[i], _ = x[i].QuoRem(y[i]) }, func(i int) { arrowOut[i], _ = p[i].Div(q[i]) }},
		{"Round", func(i int) { out[i], _ = x[i].Rescale(scale, 0) }, func(i int) { arrowOut[i] = p[i].ReduceScaleBy(scale, true) }},
		{"Print", func(i int) { text = AppendDecimal(text[:0], x[i], scale) }, func(i int) { _ = p[i].ToString(scale) }},
	} {
		run := func(compute func(i int)) func(*testing.B) {
			return func(b *testing.B) {
				for b.Loop() {
					for i := range rows {
						compute(i)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/rows, "ns/value")
			}
		}
		b.Run(c.name+"/minihive", run(c.ours))
		b.Run(c.name+"/arrow", run(c.arrow))
	}
}
