package aggregate

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func totals() []*fn.Function {
	return []*fn.Function{{
		Name:      "sum",
		Doc:       "sum(x) adds up the values that are not NULL.",
		ID:        fn.Sum,
		Traits:    fn.IgnoresOrder,
		Aggregate: fn.Checked(fn.Takes(summand), bindSum),
	}, {
		Name:      "avg",
		Doc:       "avg(x) is the mean of the values that are not NULL.",
		ID:        fn.Avg,
		Traits:    fn.IgnoresOrder,
		Aggregate: fn.Checked(fn.Takes(summand), bindAvg),
	}}
}

// summand keeps a number of any type, and makes a DOUBLE of text or a timestamp.
var summand = param.Param{Wants: "a number", Accepts: isMeasurable, To: types.Double, Keeps: types.Type.IsNumeric}

func isMeasurable(t types.Type) bool { return param.IsNumberOrText(t) || t == types.Timestamp }

// Hive gives a decimal sum more whole digits than its values have, and a mean more digits after the point.
const (
	extraSumDigits  = 10
	extraMeanDigits = 4
)

func bindSum(call fn.Call) (*fn.Aggregate, error) {
	t := call.Args[0].Type
	switch {
	case t.Kind == types.KindDecimal:
		precision := min(int(t.Precision)+extraSumDigits, types.MaxPrecision)
		return total(call, types.Decimal(precision, int(t.Scale)), false), nil
	case t.IsInteger():
		return total(call, types.BigInt, false), nil
	default:
		return total(call, types.Double, false), nil
	}
}

func bindAvg(call fn.Call) (*fn.Aggregate, error) {
	t := call.Args[0].Type
	if t.Kind != types.KindDecimal {
		return total(call, types.Double, true), nil
	}
	whole := int(t.Precision - t.Scale)
	scale := min(int(t.Scale)+extraMeanDigits, types.MaxPrecision-whole)
	return total(call, types.Decimal(whole+scale, scale), true), nil
}

// total binds sum or avg, which keep the same state: a sum and a count.
func total(call fn.Call, result types.Type, mean bool) *fn.Aggregate {
	t := call.Args[0].Type
	if t.IsFloating() {
		return &fn.Aggregate{
			Signature:      call.Signature(result),
			State:          sumAndCount(types.Double),
			NewAccumulator: func() fn.Accumulator { return &floatTotal{mean: mean} },
		}
	}
	return &fn.Aggregate{
		Signature:      call.Signature(result),
		State:          sumAndCount(types.Decimal(types.MaxPrecision, int(t.Scale))),
		NewAccumulator: func() fn.Accumulator { return &exactTotal{mean: mean, scale: int(t.Scale)} },
	}
}

func sumAndCount(sum types.Type) types.Type {
	return types.Struct(types.Field{Name: "sum", Type: sum}, types.Field{Name: "count", Type: types.BigInt})
}

type floatTotal struct {
	mean   bool
	sums   []float64
	counts []int64
}

func (t *floatTotal) Grow(n int) {
	t.sums = extend(t.sums, n)
	t.counts = extend(t.counts, n)
}

func (t *floatTotal) Size() int { return sizeOf(t.sums) + sizeOf(t.counts) }

func (t *floatTotal) Add(groups []int32, args []*vec.Vector) error {
	sums, counts := t.sums, t.counts
	valid := args[0].Validity()
	for i, x := range args[0].Float64s() {
		if !valid.IsNull(i) {
			sums[groups[i]] += x
			counts[groups[i]]++
		}
	}
	return nil
}

func (t *floatTotal) Save(groups []int32, out *vec.Vector) {
	vec.Take(out.Child(0).Float64s(), t.sums, groups)
	vec.Take(out.Child(1).Int64s(), t.counts, groups)
}

func (t *floatTotal) Merge(groups []int32, state *vec.Vector) error {
	counts := state.Child(1).Int64s()
	for i, sum := range state.Child(0).Float64s() {
		t.sums[groups[i]] += sum
		t.counts[groups[i]] += counts[i]
	}
	return nil
}

func (t *floatTotal) Finish(groups []int32, out *vec.Vector) error {
	results := out.Float64s()
	for i, group := range groups {
		switch {
		case t.counts[group] == 0:
			out.SetNull(i)
		case t.mean:
			results[i] = t.sums[group] / float64(t.counts[group])
		default:
			results[i] = t.sums[group]
		}
	}
	return nil
}
