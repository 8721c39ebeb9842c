package vec

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow/array"

	"github.com/minihive/minihive/internal/data/types"
)

func randomValue(r *rand.Rand, t types.Type) types.Value {
	if r.IntN(5) == 0 {
		return types.Null
	}
	switch t.Layout() {
	case types.Bools:
		return types.BoolValue(r.IntN(2) == 0)
	case types.Float64s:
		return types.FloatValue(r.NormFloat64())
	case types.Views:
		return types.StringValue(strings.Repeat(string(rune('a'+r.IntN(26))), r.IntN(30)))
	case types.Int64s, types.Int128s:
		return types.IntValue(r.Int64N(200) - 100)
	}
	var items []types.Value
	for range max(r.IntN(3)*Bit(t.Layout() == types.Spans), Bit(t.Layout() == types.Members)) {
		for _, field := range t.Fields() {
			items = append(items, randomValue(r, field.Type))
		}
	}
	return types.NestedValue(items...)
}

func randomValues(r *rand.Rand, t types.Type) []types.Value {
	values := make([]types.Value, 1+r.IntN(200))
	for i := range values {
		values[i] = randomValue(r, t)
	}
	return values
}

var testedTypes = []types.Type{
	types.Boolean, types.Int, types.Double, types.Decimal(30, 2), types.String,
	types.Map(types.String, types.Struct(types.Field{Name: "list", Type: types.Array(types.String)})),
}

// Each way of moving rows takes the given rows of src into v.
var moves = map[string]func(v, src *Vector, rows []int32){
	"Gather":      (*Vector).Gather,
	"GatherCodes": func(v, src *Vector, rows []int32) { v.GatherCodes(&Dictionary{src}, rows) },
	"AppendRows": func(v, src *Vector, rows []int32) {
		v.Reset(0)
		v.AppendRows(src, rows[:len(rows)/2])
		v.AppendRows(src, rows[len(rows)/2:])
	},
	"Slice": func(v, src *Vector, rows []int32) {
		longer := New(src.Type)
		longer.Gather(src, slices.Concat(rows, rows))
		v.Slice(longer, len(rows), 2*len(rows))
	},
	"Scatter": func(v, src *Vector, rows []int32) {
		gathered := New(src.Type)
		gathered.Gather(src, rows)
		v.Reset(len(rows))
		v.Scatter(Sequence(nil, 0, len(rows)), gathered)
	},
	"Adopt": func(v, src *Vector, rows []int32) {
		v.Reset(0)
		for part := range slices.Chunk(rows, 37) {
			own := New(src.Type)
			own.AppendRows(src, part)
			v.Adopt(own)
		}
	},
	"Decode": func(v, src *Vector, rows []int32) {
		own := New(src.Type)
		own.AppendRows(src, rows)
		v.Decode(own.Encode(nil))
	},
}

func TestMovesKeepValuesAndHashes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, typ := range testedTypes {
		v := New(typ) // reused, as operators do
		for range 10 {
			values := randomValues(r, typ)
			rows := make([]int32, r.IntN(200))
			for i := range rows {
				rows[i] = r.Int32N(int32(len(values)))
			}
			src := Of(typ, values...)
			wantHashes := Hash(nil, []*Vector{src}, src.Len())
			for name, move := range moves {
				move(v, src, rows)
				for i, hash := range Hash(nil, []*Vector{v}, len(rows)) {
					if types.Compare(v.Value(i), values[rows[i]]) != 0 || hash != wantHashes[rows[i]] {
						t.Fatalf("%s of %s: row %d is %v, want %v", name, typ, i, v.Value(i), values[rows[i]])
					}
				}
			}
		}
	}
}

func TestArrowSharesMemory(t *testing.T) {
	numbers := Of(types.BigInt, types.IntValue(1), types.Null)
	viewed := numbers.Arrow().(*array.Int64)
	numbers.Int64s()[0] = 7
	if viewed.Value(0) != 7 || !viewed.IsNull(1) {
		t.Errorf("got %v, want [7 (null)]", viewed)
	}
	const long = "longer than twelve bytes"
	text := Of(types.String, types.StringValue("short"), types.StringValue(long)).Arrow().(*array.StringView)
	if text.Value(0) != "short" || text.Value(1) != long {
		t.Errorf("got %v", text)
	}
}
