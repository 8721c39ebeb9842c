package aggregate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/fntest"
	"github.com/minihive/minihive/internal/lang/fn"
)

func nearlyEqual(a, b types.Value) bool {
	near := math.Abs(a.Float-b.Float) <= 1e-9*(1+math.Abs(a.Float))
	return a.Valid == b.Valid && a.Num == b.Num && near && slices.EqualFunc(a.Items, b.Items, nearlyEqual)
}

// input is the rows of an aggregation.
type input struct {
	groups  int
	groupOf []int32
	args    []*vec.Vector
}

// Workers each see some of the rows, and their saved states must merge into what one pass gives.
func TestMergedStatesEqualOnePass(t *testing.T) {
	const rows, groups = 2000, 5
	random := rand.New(rand.NewPCG(1, 2))
	groupOf := make([]int32, rows)
	x, y := vec.New(types.Double), vec.New(types.Double)
	for i := range groupOf {
		groupOf[i] = random.Int32N(groups - 1) // the last group stays empty
		x.AppendValue(types.Value{Valid: random.IntN(10) > 0, Float: float64(random.IntN(300))})
		y.AppendValue(types.Value{Valid: random.IntN(10) > 0, Float: float64(random.IntN(300))})
	}
	share := fntest.Constant(types.Double, types.FloatValue(0.3), rows)
	for _, function := range Functions() {
		for _, args := range [][]*vec.Vector{{x}, {y, x}, {x, share}} {
			bound, err := function.Aggregate(fntest.Call(function, args...))
			if err != nil || slices.ContainsFunc(bound.Params, func(t types.Type) bool { return t != types.Double }) {
				continue
			}
			in := input{groups: groups, groupOf: groupOf, args: args}
			whole := aggregateInParts(t, bound, in, rows)
			merged := aggregateInParts(t, bound, in, 333)
			for g := range groups {
				if a, b := whole.Value(g), merged.Value(g); !nearlyEqual(a, b) {
					t.Errorf("%s is %.80s, but merged %.80s", function.Name, types.Text(whole.Type, a), types.Text(whole.Type, b))
				}
			}
		}
	}
}

func aggregateInParts(t *testing.T, bound *fn.Aggregate, in input, partRows int) *vec.Vector {
	all := vec.Sequence(nil, 0, in.groups)
	total := bound.NewAccumulator()
	total.Grow(in.groups)
	for from := 0; from < len(in.groupOf); from += partRows {
		to := min(from+partRows, len(in.groupOf))
		part := make([]*vec.Vector, len(in.args))
		for k, arg := range in.args {
			part[k] = vec.New(arg.Type)
			part[k].Slice(arg, from, to)
		}
		worker := bound.NewAccumulator()
		worker.Grow(in.groups)
		fntest.Must(t, worker.Add(in.groupOf[from:to], part))
		state := vec.New(bound.State)
		state.Reset(in.groups)
		worker.Save(all, state)
		fntest.Must(t, total.Merge(all, state))
	}
	out := vec.New(bound.Result)
	out.Reset(in.groups)
	fntest.Must(t, total.Finish(all, out))
	return out
}

func bindAggregate(t *testing.T, name string, args ...*vec.Vector) *fn.Aggregate {
	function := fntest.Find(Functions(), name)
	bound, err := function.Aggregate(fntest.Call(function, args...))
	fntest.Must(t, err)
	return bound
}

func TestPercentileAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		rows := 1 + random.IntN(1<<random.IntN(14))
		distinct := 1 << random.IntN(14)
		in := input{groups: 1 + random.IntN(20), groupOf: make([]int32, rows)}
		sorted := make([][]float64, in.groups)
		column := vec.New(types.Double)
		for i := range rows {
			group := random.IntN(1 + random.IntN(in.groups))
			x := float64(random.IntN(distinct) - 5)
			if random.IntN(50) == 0 {
				x = []float64{math.NaN(), math.Inf(1), math.Inf(-1)}[random.IntN(3)]
			}
			in.groupOf[i] = int32(group)
			column.AppendValue(types.FloatValue(x))
			sorted[group] = append(sorted[group], x)
		}
		shares := []types.Value{types.FloatValue(random.Float64()), types.FloatValue(1), types.FloatValue(0), types.FloatValue(0.5)}
		in.args = []*vec.Vector{column, fntest.Constant(types.Array(types.Double), types.NestedValue(shares...), rows)}
		got := aggregateInParts(t, bindAggregate(t, "percentile_disc", in.args...), in, 1+rows/3)
		for group, values := range sorted {
			if got.IsNull(group) != (len(values) == 0) {
				t.Fatalf("a group of %d values gives %v", len(values), got.Value(group))
			}
			slices.SortFunc(values, types.CompareFloats)
			for n, result := range got.Value(group).Items {
				want := values[int(math.Ceil(shares[n].Float*float64(len(values)-1)))]
				if types.CompareFloats(result.Float, want) != 0 {
					t.Fatalf("percentile %v of %d values is %v, not %v", shares[n].Float, len(values), result.Float, want)
				}
			}
		}
	}
}

func liveBytes() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// Aggregation spills by what Size says.
func TestSizeIsWhatTheStateHolds(t *testing.T) {
	const rows, groups = 100_000, 1000
	random := rand.New(rand.NewPCG(5, 6))
	groupOf := make([]int32, rows)
	numbers := vec.New(types.Double)
	for i := range groupOf {
		groupOf[i] = random.Int32N(groups)
		numbers.AppendValue(types.FloatValue(random.Float64()))
	}
	texts := fntest.RandomTexts(random, "abcdef", 40, rows)
	half := fntest.Constant(types.Double, types.FloatValue(0.5), rows)
	calls := map[string][]*vec.Vector{
		"collect_list": {texts}, "collect_set": {texts}, "percentile": {numbers, half}, "percentile_approx": {numbers, half},
	}
	for name, args := range calls {
		bound := bindAggregate(t, name, args...)
		before := liveBytes()
		accumulator := bound.NewAccumulator()
		accumulator.Grow(groups)
		fntest.Must(t, accumulator.Add(groupOf, args))
		held := liveBytes() - before
		if size := accumulator.Size(); size < held*9/10 || size > held*11/10 {
			t.Errorf("%s holds %d bytes, but reports %d", name, held, size)
		}
	}
	runtime.KeepAlive(calls)
	runtime.KeepAlive(groupOf)
}

func TestRepeatedAndBeatenValuesAreNotKept(t *testing.T) {
	const batches, rows = 200, 1000
	numbers, texts := vec.New(types.Double), vec.New(types.String)
	half := fntest.Constant(types.Double, types.FloatValue(0.5), rows)
	for name, args := range map[string][]*vec.Vector{"percentile": {numbers, half}, "max": {texts}} {
		accumulator := bindAggregate(t, name, args...).NewAccumulator()
		accumulator.Grow(1)
		for batch := range batches {
			numbers.Reset(0)
			texts.Reset(0)
			for i := range rows {
				numbers.AppendValue(types.FloatValue(float64(i)))
				texts.AppendBytes(fmt.Appendf(nil, "%020d", batch*rows+i))
			}
			fntest.Must(t, accumulator.Add(make([]int32, rows), args))
		}
		if size := accumulator.Size(); size > 1<<20 {
			t.Errorf("%s holds %d bytes", name, size)
		}
	}
}

// Sums of small values in few groups take a short cut, which one large value must turn away.
func TestSumsAreExactForAnySizeOfValue(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 300 {
		groups := 1 + random.IntN(2*fewGroups)
		rows := 1 + random.IntN(9000)
		largest := int64(1) << (smallBits - 2 + random.IntN(5))
		values := vec.New(types.BigInt)
		groupOf := make([]int32, rows)
		want := make([]totalCell, groups)
		pick := []func() int64{
			func() int64 { return largest - 1 },
			func() int64 { return -largest },
			func() int64 { return random.Int64N(2*largest) - largest },
			func() int64 { return largest * int64(vec.Bit(random.IntN(rows) == 0)) },
		}[random.IntN(4)]
		for i := range groupOf {
			groupOf[i] = random.Int32N(int32(groups))
			value := pick()
			values.AppendValue(types.IntValue(value))
			want[groupOf[i]].sum += value
			want[groupOf[i]].count++
		}
		total := &exactTotal{}
		total.Grow(groups)
		fntest.Must(t, total.Add(groupOf, []*vec.Vector{values}))
		if !slices.Equal(total.cells, want) {
			t.Fatalf("%d values of up to %d in %d groups: got %v, want %v", rows, largest, groups, total.cells, want)
		}
	}
}
