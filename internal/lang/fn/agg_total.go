package fn

import (
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

var aSummand = param{
	wants:   "a number",
	accepts: func(t types.Type) bool { return isNumberOrText(t) || t == types.Timestamp },
	to:      types.Double,
	keeps:   types.Type.IsNumeric,
}

// bindTotal binds sum or avg, which keep the same state: a sum and a count.
func bindTotal(mean bool) func(Call) (*Aggregate, error) {
	return func(call Call) (*Aggregate, error) {
		call, err := takes(aSummand).check(call)
		if err != nil {
			return nil, err
		}
		t := call.Args[0].Type
		bound := &Aggregate{Signature: Signature{call.types(), totalType(t, mean)}}
		sum := types.Decimal(types.MaxPrecision, int(t.Scale))
		bound.NewAccumulator = func() Accumulator { return &exactTotal{mean: mean, scale: int(t.Scale)} }
		if t.IsFloating() {
			sum, bound.NewAccumulator = types.Double, func() Accumulator { return &floatTotal{mean: mean} }
		}
		bound.State = types.Struct(types.Field{Name: "sum", Type: sum}, types.Field{Name: "count", Type: types.BigInt})
		return bound, nil
	}
}

func totalType(t types.Type, mean bool) types.Type {
	whole, scale := int(t.Precision-t.Scale), int(t.Scale)
	switch {
	case t.Kind == types.KindDecimal && mean:
		scale = min(scale+4, types.MaxPrecision-whole)
		return types.Decimal(whole+scale, scale)
	case t.Kind == types.KindDecimal:
		return types.Decimal(min(whole+scale+10, types.MaxPrecision), scale)
	case t.IsInteger() && !mean:
		return types.BigInt
	default:
		return types.Double
	}
}

// exactTotal adds integers and decimals. Each sum has two parts, so that the usual row costs one int64 addition.
type exactTotal struct {
	mean  bool
	scale int
	cells []totalCell
	// carried holds what did not fit the cells. It is nil until something does not.
	carried []types.Int128
}

type totalCell struct {
	sum   int64
	count int64 // negative once the sum has overflowed 128 bits
}

const overflowed = math.MinInt64

func (t *exactTotal) Grow(n int) { t.cells = extend(t.cells, n) }
func (t *exactTotal) Size() int  { return 16 * (cap(t.cells) + cap(t.carried)) }

func (t *exactTotal) Add(groups []int32, args []*vec.Vector) error {
	values, narrow := args[0].Narrow()
	valid := args[0].Validity()
	if !narrow {
		for i, x := range args[0].Int128s() {
			if !valid.IsNull(i) {
				t.add(groups[i], x, 1)
			}
		}
		return nil
	}
	for done := 0; done < len(values); done++ {
		if done = addToCells(t.cells, groups, values, valid, done); done < len(values) {
			t.add(groups[done], types.Widen(values[done]), 1)
		}
	}
	return nil
}

// addToCells adds the rows from `from` on, and returns the first whose sum would overflow.
func addToCells(cells []totalCell, groups []int32, values []int64, valid vec.Bitmap, from int) int {
	groups = groups[:len(values)]
	for i := max(from, 0); i < len(values); i++ {
		if valid.IsNull(i) {
			continue
		}
		cell, x := &cells[groups[i]], values[i]
		sum := cell.sum + x
		if (sum^x)&(sum^cell.sum) < 0 {
			return i
		}
		cell.sum = sum
		cell.count++
	}
	return len(values)
}

func (t *exactTotal) add(group int32, x types.Int128, count int64) {
	cell := &t.cells[group]
	if count < 0 {
		cell.count = overflowed
		return
	}
	cell.count += count
	if sum, fits := x.Add(types.Widen(cell.sum)).Narrow(); fits {
		cell.sum = sum
		return
	}
	t.carried = extend(t.carried, len(t.cells))
	old := t.carried[group]
	sum := old.Add(x)
	if t.carried[group] = sum; (sum.Hi^x.Hi)&(sum.Hi^old.Hi) < 0 {
		cell.count = overflowed
	}
}

func (t *exactTotal) sum(group int32) types.Int128 {
	sum := types.Widen(t.cells[group].sum)
	if int(group) < len(t.carried) {
		return sum.Add(t.carried[group])
	}
	return sum
}

func (t *exactTotal) Save(groups []int32, out *vec.Vector) {
	sums, counts := out.Child(0).Int128s(), out.Child(1).Int64s()
	for i, group := range groups {
		sums[i], counts[i] = t.sum(group), t.cells[group].count
	}
}

func (t *exactTotal) Merge(groups []int32, state *vec.Vector) error {
	counts := state.Child(1).Int64s()
	for i, sum := range state.Child(0).Int128s() {
		t.add(groups[i], sum, counts[i])
	}
	return nil
}

func (t *exactTotal) Finish(groups []int32, out *vec.Vector) error {
	switch {
	case out.Type == types.Double:
		for i, means := 0, out.Float64s(); i < len(groups); i++ {
			means[i] = t.sum(groups[i]).Float64(0) / float64(t.cells[groups[i]].count)
		}
	case out.Type == types.BigInt || !t.mean && t.carried == nil && out.Layout() == types.Int128s:
		for i, sums := 0, out.ResetNarrow(len(groups)); i < len(groups); i++ {
			sums[i] = int64(t.sum(groups[i]).Lo) // BIGINT wraps, as in Hive
		}
	default:
		fillDecimals(out, func(i int) (types.Int128, bool) {
			if count := t.cells[groups[i]].count; t.mean && count > 0 {
				return types.ScaledQuotient(t.sum(groups[i]), types.Widen(count), int(out.Type.Scale)-t.scale)
			}
			return t.sum(groups[i]), true
		})
	}
	for i := slices.IndexFunc(groups, t.empty); i >= 0 && i < len(groups); i++ {
		if t.empty(groups[i]) {
			out.SetNull(i)
		}
	}
	return nil
}

func (t *exactTotal) empty(group int32) bool { return t.cells[group].count <= 0 }

type floatTotal struct {
	mean   bool
	sums   []float64
	counts []int64
}

func (t *floatTotal) Grow(n int) { t.sums, t.counts = extend(t.sums, n), extend(t.counts, n) }
func (t *floatTotal) Size() int  { return 16 * cap(t.sums) }

func (t *floatTotal) Add(groups []int32, args []*vec.Vector) error {
	sums, counts, valid := t.sums, t.counts, args[0].Validity()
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
		if results[i] = t.sums[group]; t.counts[group] == 0 {
			out.SetNull(i)
		} else if t.mean {
			results[i] /= float64(t.counts[group])
		}
	}
	return nil
}
