package order

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

var columns = []types.Type{types.BigInt, types.Double, types.String, types.Timestamp, types.Boolean, types.Array(types.Int)}

func randomRow(r *rand.Rand) []types.Value {
	row := []types.Value{
		types.IntValue(r.Int64N(7)<<r.IntN(62) - 3),
		types.FloatValue([]float64{0, math.NaN(), math.Inf(-1), -1.5, 2, r.NormFloat64()}[r.IntN(6)]),
		types.StringValue(strings.Repeat("ab", r.IntN(9)) + []string{"", "\x00", "é", "z"}[r.IntN(4)]),
		types.WideValue(types.Seconds(r.Int64N(5)-2, r.Int64N(3))),
		types.BoolValue(r.IntN(2) == 0),
		types.NestedValue(types.IntValue(r.Int64N(3)), types.IntValue(r.Int64N(3))),
	}
	row[r.IntN(len(row))] = types.Null
	return row
}

func modelOrder(keys []Key) func(a, b []types.Value) int {
	return func(a, b []types.Value) int {
		for _, key := range keys {
			x, y := a[key.Column], b[key.Column]
			if x.Valid && y.Valid && key.Descending || x.Valid != y.Valid && !key.NullsFirst {
				x, y = y, x
			}
			if order := types.Compare(x, y); order != 0 {
				return order
			}
		}
		return 0
	}
}

func sortRows(t *testing.T, rt *pipeline.Runtime, spec Spec, rows [][]types.Value) (sorted [][]types.Value) {
	input := func(emit pipeline.Emit) error {
		return rt.ParallelChunks(len(rows), func(worker, from, to int) error {
			batch := vec.NewBatch(columns)
			batch.Reset(to - from)
			for i, row := range rows[from:to] {
				for c, value := range row {
					batch.Cols[c].SetValue(i, value)
				}
			}
			return emit(worker, batch)
		})
	}
	err := Run(rt, spec, input, func(batch *vec.Batch) error {
		for i := range batch.Len {
			var row []types.Value
			for _, column := range batch.Cols {
				row = append(row, column.Value(i))
			}
			sorted = append(sorted, row)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sorted
}

func TestSortAgreesWithComparingRows(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		rows := make([][]types.Value, r.IntN(1500))
		for i := range rows {
			rows[i] = randomRow(r)
		}
		spec := Spec{Columns: columns, Limit: r.IntN(2) * r.IntN(200)}
		for _, column := range r.Perm(len(columns)) {
			spec.Keys = append(spec.Keys, Key{column, r.IntN(2) == 0, r.IntN(2) == 0})
		}
		rt := &pipeline.Runtime{
			Context: t.Context(), Threads: 1 + r.IntN(3), BatchRows: 1 << r.IntN(10),
			Budget: resource.NewShare(resource.Limits{Memory: 1 << r.IntN(26)}).Budget(), Disk: spill.NewDisk(t.TempDir()),
		}
		got := sortRows(t, rt, spec, rows)
		want := slices.SortedFunc(slices.Values(rows), modelOrder(spec.Keys))
		rt.Disk.Close()
		if spec.Limit > 0 {
			got, want = got[:min(len(got), spec.Limit)], want[:min(len(want), spec.Limit)]
		}
		if slices.CompareFunc(got, want, modelOrder(spec.Keys)) != 0 {
			t.Fatalf("seed %d: %d rows came out in the wrong order, for %+v", seed, len(got), spec)
		}
	}
}

func TestWorkersShareALargeStableSort(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	batch := vec.NewBatch(columns)
	batch.Len = minSharedRows
	for range batch.Len {
		for c, value := range randomRow(r) {
			batch.Cols[c].AppendValue(value)
		}
	}
	rt := &pipeline.Runtime{Context: t.Context(), Threads: 3}
	for first := range columns {
		keys := []Key{{first, r.IntN(2) == 0, r.IntN(2) == 0}, {Column: r.IntN(len(columns))}}
		got, err := new(Sorter).Sort(rt, keys, batch)
		var comparer Comparer
		comparer.Load(keys, batch)
		want := vec.Sequence(nil, 0, batch.Len)
		slices.SortStableFunc(want, func(i, j int32) int { return comparer.Compare(int(i), &comparer, int(j)) })
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("the rows are in the wrong order for %+v, or there is an error: %v", keys, err)
		}
	}
}

func BenchmarkSort(b *testing.B) {
	batch := vec.NewBatch([]types.Type{types.BigInt})
	batch.Reset(1 << 18)
	for i := range batch.Len {
		batch.Cols[0].Int64s()[i] = rand.Int64N(1 << 30)
	}
	rt := &pipeline.Runtime{Context: b.Context(), Threads: 1}
	var sorter Sorter
	for b.Loop() {
		if _, err := sorter.Sort(rt, []Key{{}}, batch); err != nil {
			b.Fatal(err)
		}
	}
}
