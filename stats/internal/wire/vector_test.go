package wire

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func TestVectorsReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	generators := map[types.Type]func(shift int) types.Value{
		types.Boolean: func(int) types.Value { return types.BoolValue(r.IntN(2) == 0) },
		types.BigInt:  func(shift int) types.Value { return types.IntValue(int64(r.Uint64()) >> shift) },
		types.Double:  func(shift int) types.Value { return types.FloatValue(math.Ldexp(r.NormFloat64(), shift)) },
		types.Timestamp: func(shift int) types.Value {
			return types.WideValue(types.Int128{Hi: r.Int64() >> shift, Lo: r.Uint64()})
		},
		types.String: func(shift int) types.Value { return types.StringValue(strings.Repeat("é", r.IntN(shift+1))) },
	}
	for typ, generate := range generators {
		for shift := range 64 {
			v := vec.New(typ)
			for range r.IntN(100) {
				if shift%2 == 0 && r.IntN(4) == 0 {
					v.AppendNulls(1)
				} else {
					v.AppendValue(generate(shift))
				}
			}
			var w Writer
			w.Vector(v)
			got := NewReader(w).Vector(typ, v.Len())
			for row := range v.Len() {
				if types.Compare(got.Value(row), v.Value(row)) != 0 {
					t.Fatalf("%s: wrote %v and read %v", typ, v.Value(row), got.Value(row))
				}
			}
			cut := NewReader(w[:len(w)-1])
			cut.Vector(typ, v.Len())
			if cut.Err() == nil {
				t.Fatalf("%s: a cut vector was accepted", typ)
			}
		}
	}
}
