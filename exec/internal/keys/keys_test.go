package keys

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func randomInts(r *rand.Rand, n int, spread int64) *vec.Vector {
	v := vec.New(types.BigInt)
	v.Reset(n)
	for i := range n {
		v.Int64s()[i] = r.Int64N(spread) - spread/3
		if r.IntN(9) == 0 {
			v.SetNull(i)
		}
	}
	return v
}

func withoutNulls(v *vec.Vector) *vec.Vector {
	out := vec.New(v.Type)
	out.Reset(v.Len())
	copy(out.Int64s(), v.Int64s())
	return out
}

func randomCodes(r *rand.Rand, n int) *vec.Vector {
	words := vec.Of(types.String, types.Null)
	for range 5 {
		words.AppendValue(types.StringValue(fmt.Sprintf("%0*d", 2+12*r.IntN(2), r.IntN(6))))
	}
	codes := make([]int32, n)
	for i := range codes {
		codes[i] = r.Int32N(6)
	}
	v := vec.New(types.String)
	v.GatherCodes(&vec.Dictionary{Values: words}, codes)
	return v
}

// The spread of the keys changes from batch to batch, which takes the grouper from one short cut to the next.
func TestGrouperAgreesWithAMap(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		width := 1 + r.IntN(2)
		grouper := NewGrouper([]types.Type{types.BigInt, types.String}[:width])
		model := map[string]int32{}
		for step := range 30 {
			if r.IntN(20) == 0 {
				grouper.Reset()
				clear(model)
			}
			n := 1 + r.IntN(200)
			columns := []*vec.Vector{randomInts(r, n, 2<<r.IntN(step+1)), randomCodes(r, n)}
			if r.IntN(2) == 0 {
				columns[0] = withoutNulls(columns[0])
			}
			batch := &vec.Batch{Cols: columns[:width], Len: n}
			for i, id := range grouper.Group(batch) {
				key := fmt.Sprint(batch.Cols[0].Value(i), batch.Cols[width-1].Value(i))
				if _, known := model[key]; !known {
					model[key] = int32(len(model))
				}
				if id != model[key] {
					t.Fatalf("seed %d, batch %d: key %s has id %d, want %d", seed, step, key, id, model[key])
				}
			}
		}
	}
}

func TestScatteredIntegersAreIndexedDirectlyOnceTheyAreDense(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	grouper := NewGrouper([]types.Type{types.BigInt})
	for step := range 100 {
		column := randomInts(r, 1000, 500_000)
		for i, id := range grouper.Group(&vec.Batch{Cols: []*vec.Vector{column}, Len: 1000}) {
			if vec.Compare(column, i, grouper.Keys().Cols[0], int(id)) != 0 {
				t.Fatalf("batch %d: row %d got the id of another key", step, i)
			}
		}
		if step == 0 && (!grouper.Hashes() || grouper.Size() > 100_000) {
			t.Fatalf("the first thousand keys took %d bytes", grouper.Size())
		}
	}
	if grouper.Hashes() {
		t.Errorf("%d keys in a range of 500,000 are still hashed", grouper.Len())
	}
}

// Among this many keys, dozens of pairs share the 32 bits of hash that a slot keeps.
func TestTableTellsApartKeysWithEqualTags(t *testing.T) {
	const total, step = 600_000, 2000
	batch := vec.NewBatch([]types.Type{types.BigInt})
	table := NewTable(batch.Types())
	ids := make([]int32, step)
	var scratch Scratch
	for _, lookUp := range []func(*Scratch, *vec.Batch, []int32){table.Insert, table.Find} {
		r := rand.New(rand.NewPCG(1, 2))
		for range total / step {
			batch.Reset(step)
			for i := range step {
				batch.Cols[0].Int64s()[i] = r.Int64()
			}
			lookUp(&scratch, batch, ids)
			for i, id := range ids {
				if id == Missing || table.Keys.Cols[0].Int64s()[id] != batch.Cols[0].Int64s()[i] {
					t.Fatalf("key %d got the id %d of another", batch.Cols[0].Int64s()[i], id)
				}
			}
		}
	}
}

func TestSetsLoseNoMember(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		members, asked := randomInts(r, r.IntN(150), 400), randomInts(r, 300, 600)
		asked.Int64s()[0], asked.Int64s()[1] = math.MinInt64, math.MaxInt64
		exact, bloom := NewIntSet(members, math.MaxInt32), NewBloomSet(members)
		var want []int32
		for i := range asked.Len() {
			x := asked.Value(i)
			member := false
			for j := range members.Len() {
				member = member || x.Valid && types.Compare(x, members.Value(j)) == 0
			}
			if member {
				want = append(want, int32(i))
			}
			if x.Valid && (exact.Overlaps(x, x) != member || member && !bloom.Overlaps(x, x)) {
				t.Fatalf("seed %d: Overlaps is wrong about %d", seed, x.Int())
			}
		}
		passed := bloom.Select(asked, nil)
		lost := slices.ContainsFunc(want, func(row int32) bool { return !slices.Contains(passed, row) })
		if lost || !slices.Equal(exact.Select(asked, nil), want) {
			t.Fatalf("seed %d: Select lost a member", seed)
		}
	}
}

func BenchmarkGroup(b *testing.B) {
	for name, spread := range map[string]int64{"direct": 1 << 10, "hashed": 1 << 50} {
		b.Run(name, func(b *testing.B) {
			column := randomInts(rand.New(rand.NewPCG(1, 2)), vec.BatchRows, spread)
			batch := &vec.Batch{Cols: []*vec.Vector{column}, Len: vec.BatchRows}
			grouper := NewGrouper(batch.Types())
			for b.Loop() {
				grouper.Group(batch)
			}
		})
	}
}

func BenchmarkIntSetFind(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	set := NewIntSet(randomInts(r, 1<<18, 1<<22), math.MaxInt32)
	asked := randomInts(r, vec.BatchRows, 1<<22)
	ids := make([]int32, vec.BatchRows)
	for b.Loop() {
		set.Find(asked, ids)
	}
}
