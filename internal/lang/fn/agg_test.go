package fn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func nearlyEqual(a, b types.Value) bool {
	return a.Valid == b.Valid && a.Num == b.Num && math.Abs(a.Float-b.Float) <= 1e-9*(1+math.Abs(a.Float)) &&
		slices.EqualFunc(a.Items, b.Items, nearlyEqual)
}

// Workers each see some of the rows, and their saved states must merge into what one pass gives.
func TestMergedStatesEqualOnePass(t *testing.T) {
	const rows, groups = 2000, 5
	random := rand.New(rand.NewPCG(1, 2))
	groupOf, columns := make([]int32, rows), []*vec.Vector{vec.New(types.Double), vec.New(types.Double)}
	for i := range groupOf {
		groupOf[i] = random.Int32N(groups - 1) // the last group stays empty
		for _, column := range columns {
			column.AppendValue(types.Value{Valid: random.IntN(10) > 0, Float: float64(random.IntN(300))})
		}
	}
	share := constant(types.Double, types.FloatValue(0.3), rows)
	for _, function := range All() {
		for _, args := range [][]*vec.Vector{columns[:1], columns, {columns[0], share}} {
			if function.Aggregate == nil {
				continue
			}
			bound, err := function.Aggregate(describe(function.Name, args))
			if err != nil || slices.ContainsFunc(bound.Params, func(t types.Type) bool { return t != types.Double }) {
				continue
			}
			whole, merged := aggregateInParts(t, bound, groupOf, args, groups, rows), aggregateInParts(t, bound, groupOf, args, groups, 333)
			for g := range groups {
				if a, b := whole.Value(g), merged.Value(g); !nearlyEqual(a, b) {
					t.Errorf("%s is %.80s, but merged %.80s", function.Name, types.Text(whole.Type, a), types.Text(whole.Type, b))
				}
			}
		}
	}
}

func aggregateInParts(t *testing.T, bound *Aggregate, groupOf []int32, args []*vec.Vector, groups, partRows int) *vec.Vector {
	all, total := vec.Sequence(nil, 0, groups), bound.NewAccumulator()
	total.Grow(groups)
	for from := 0; from < len(groupOf); from += partRows {
		to, worker, state := min(from+partRows, len(groupOf)), bound.NewAccumulator(), vec.New(bound.State)
		parts := make([]*vec.Vector, len(args))
		for k, arg := range args {
			parts[k] = vec.New(arg.Type)
			parts[k].Slice(arg, from, to)
		}
		worker.Grow(groups)
		must(t, worker.Add(groupOf[from:to], parts))
		state.Reset(groups)
		worker.Save(all, state)
		must(t, total.Merge(all, state))
	}
	out := vec.New(bound.Result)
	out.Reset(groups)
	must(t, total.Finish(all, out))
	return out
}
