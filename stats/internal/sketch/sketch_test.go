package sketch

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/stats/internal/wire"
)

func randomValue(r *rand.Rand, t types.Type, spread int64) types.Value {
	n := r.Int64N(spread) - spread/3
	switch {
	case r.IntN(10) == 0:
		return types.Null
	case t == types.Boolean:
		return types.BoolValue(n > 0)
	case t == types.Double && n == 1:
		return types.FloatValue(math.NaN())
	case t == types.Double:
		return types.FloatValue(float64(n) / 4)
	case t == types.String:
		return types.StringValue(fmt.Sprintf("%0*d", int(n&15), n))
	default:
		return types.IntValue(n)
	}
}

// asCodes gives values a dictionary that also has an entry which no row uses.
func asCodes(t types.Type, values []types.Value, unused types.Value) *vec.Vector {
	entries := []types.Value{unused}
	for _, value := range values {
		if value.Valid {
			entries = append(entries, value)
		}
	}
	v := vec.New(t)
	codes, next := v.ResetCodes(&vec.Dictionary{Values: vec.Of(t, entries...)}, len(values)), int32(1)
	for i, value := range values {
		codes[i] = 0
		if value.Valid {
			codes[i], next = next, next+1
		} else {
			v.SetNull(i)
		}
	}
	return v
}

func summarize(vectors ...*vec.Vector) *Column {
	b := NewBuilder(vectors[0].Type, 4096, &Scratch{})
	for _, v := range vectors {
		b.Add(v, nil)
	}
	return b.Finish()
}

func stored(t *testing.T, c *Column) *Column {
	var w wire.Writer
	c.Encode(&w)
	decoded, err := Decode(w, c.Type)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Decode(w[:len(w)-1], c.Type); err == nil {
		t.Fatal("a cut summary was accepted")
	}
	return decoded
}

func exactParts(c *Column) string {
	return fmt.Sprint(c.Rows, c.Nulls, c.Trues, c.Bytes, c.MaxLen, c.Min, c.Max, c.Distinct.Count())
}

func TestMergedSummariesEqualOnePass(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		typ := []types.Type{types.BigInt, types.String, types.Double, types.Decimal(30, 2), types.Boolean}[seed%5]
		values, spread := make([]types.Value, 1+r.IntN(6000)), int64(3)<<r.IntN(14)
		for i := range values {
			values[i] = randomValue(r, typ, spread)
		}
		merged := &Column{Type: typ}
		for part := range slices.Chunk(values, 1+r.IntN(len(values))) {
			v := vec.Of(typ, part...)
			if r.IntN(2) == 0 {
				v = asCodes(typ, part, types.Value{Valid: true, Num: types.Widen(1 << 40), Float: -1e9, Str: "unused"})
			}
			merged.Merge(stored(t, summarize(v)))
		}
		whole := summarize(vec.Of(typ, values...))
		if got, want := exactParts(merged), exactParts(whole); got != want {
			t.Errorf("seed %d: merged %s, but one pass %s", seed, got, want)
		}

		present := slices.DeleteFunc(values, func(v types.Value) bool { return !v.Valid })
		slices.SortFunc(present, types.Compare)
		if types.Compare(whole.Min, present[0]) != 0 || types.Compare(whole.Max, present[len(present)-1]) != 0 {
			t.Errorf("seed %d: bounds are %v to %v", seed, whole.Min, whole.Max)
		}
		median := merged.Sample.Quantiles(2)[1]
		if types.Compare(median, present[len(present)*45/100]) < 0 || types.Compare(median, present[len(present)*55/100]) > 0 {
			t.Errorf("seed %d: the median is not %v", seed, median)
		}
	}
}

func TestDistinctCountsAreWithinTwoPercent(t *testing.T) {
	for _, stride := range []int64{1, 100, 1 << 32} {
		b, v := NewBuilder(types.BigInt, 64, &Scratch{}), vec.New(types.BigInt)
		for count := int64(0); count < 2_000_000; {
			v.Reset(int(count/3 + 1))
			for i := range v.Int64s() {
				v.Int64s()[i] = count * stride
				count++
			}
			b.Add(v, nil)
			got := b.column.Distinct.Count()
			if count <= maxExact && got != count || math.Abs(float64(got-count)) > 0.02*float64(count) {
				t.Errorf("%d values %d apart were counted as %d", count, stride, got)
			}
		}
	}
}

func TestFrequentValuesStandOut(t *testing.T) {
	v := vec.New(types.BigInt)
	v.Reset(200_000)
	for i := range v.Int64s() {
		v.Int64s()[i] = int64(i)
		if i%4 == 0 {
			v.Int64s()[i] = -1
		}
	}
	frequent := stored(t, summarize(v)).Sample.Frequent(10)
	if len(frequent) != 1 || frequent[0].Value.Int() != -1 || math.Abs(frequent[0].Weight-0.25) > 0.03 {
		t.Errorf("a quarter of the rows are -1 and the rest differ, but got %v", frequent)
	}
}
