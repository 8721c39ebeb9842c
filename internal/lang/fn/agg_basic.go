package fn

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func basicAggregates() []*Function {
	return []*Function{
		{
			Name:   "count",
			ID:     Count,
			Traits: IgnoresOrder,
			Doc:    "count(*) is the number of rows, and count([DISTINCT] x, ...) that of rows in which no argument is NULL.",
			Aggregate: func(call Call) (*Aggregate, error) {
				return &Aggregate{Signature{call.types(), types.BigInt}, types.BigInt, func() Accumulator { return &counter{} }}, nil
			},
		},
		{Name: "sum", ID: Sum, Traits: IgnoresOrder, Doc: "sum(x) adds up the values that are not NULL.", Aggregate: bindTotal(false)},
		{Name: "avg", ID: Avg, Traits: IgnoresOrder, Doc: "avg(x) is the mean of the values that are not NULL.", Aggregate: bindTotal(true)},
		{Name: "min", ID: Min, Traits: IgnoresOrder, Doc: "min(x) is the least value that is not NULL.", Aggregate: bindExtreme(-1)},
		{Name: "max", ID: Max, Traits: IgnoresOrder, Doc: "max(x) is the greatest value that is not NULL.", Aggregate: bindExtreme(1)},
	}
}

// extend lengthens s to n with zero values. Doubling copies less than append does for large slices.
func extend[T any](s []T, n int) []T {
	if n > cap(s) {
		s = append(make([]T, 0, max(n, 2*cap(s))), s...)
	}
	return s[:max(n, len(s))]
}

type counter struct{ counts []int64 }

func (c *counter) Grow(n int) { c.counts = extend(c.counts, n) }
func (c *counter) Size() int  { return 8 * cap(c.counts) }

func (c *counter) Add(groups []int32, args []*vec.Vector) error {
	counts, nullable := c.counts, false
	for _, arg := range args {
		nullable = nullable || arg.MayHaveNulls()
	}
	switch {
	case nullable:
		for i, group := range groups {
			present := 1
			for _, arg := range args {
				present &^= vec.Bit(arg.IsNull(i))
			}
			counts[group] += int64(present)
		}
	case len(counts) == 1:
		counts[0] += int64(len(groups))
	default:
		for _, group := range groups {
			counts[group]++
		}
	}
	return nil
}

func (c *counter) Save(groups []int32, out *vec.Vector) { vec.Take(out.Int64s(), c.counts, groups) }

func (c *counter) Merge(groups []int32, state *vec.Vector) error {
	for i, n := range state.Int64s() {
		c.counts[groups[i]] += n
	}
	return nil
}

func (c *counter) Finish(groups []int32, out *vec.Vector) error {
	c.Save(groups, out)
	return nil
}

// bindExtreme binds min, whose better values compare as -1, or max.
func bindExtreme(better int) func(Call) (*Aggregate, error) {
	return func(call Call) (*Aggregate, error) {
		call, err := takes(anything).check(call)
		if err != nil {
			return nil, err
		}
		t := call.Args[0].Type
		return &Aggregate{Signature{call.types(), t}, t, func() Accumulator { return &extreme{vec.New(t), better} }}, nil
	}
}

type extreme struct {
	best   *vec.Vector
	better int
}

func (e *extreme) Grow(n int) { e.best.AppendNulls(max(0, n-e.best.Len())) }
func (e *extreme) Size() int  { return e.best.Size() }

func (e *extreme) Add(groups []int32, args []*vec.Vector) error { return e.Merge(groups, args[0]) }

func (e *extreme) Merge(groups []int32, v *vec.Vector) error {
	if v.Layout() == types.Int64s {
		e.mergeInts(groups, v)
		return nil
	}
	for i, group := range groups {
		if !v.IsNull(i) && (e.best.IsNull(int(group)) || e.compare(v, i, int(group)) == e.better) {
			e.best.CopyRow(int(group), v, i)
		}
	}
	return nil
}

// compare makes a NULL inside a nested value lose, to min as well as to max.
func (e *extreme) compare(v *vec.Vector, i, group int) int {
	if v.Type.IsNested() {
		return orderOf(v.Type, e.better < 0)(v.Value(i), e.best.Value(group))
	}
	return vec.Compare(v, i, e.best, group)
}

func (e *extreme) mergeInts(groups []int32, v *vec.Vector) {
	best, seen, valid := e.best.Int64s(), e.best.Validity(), v.Validity()
	flip := -int64(vec.Bit(e.better > 0)) // the complement of the greatest value is the least
	for i, x := range v.Int64s() {
		switch group := int(groups[i]); {
		case valid.IsNull(i):
		case seen.IsNull(group):
			best[group] = x
			e.best.SetValid(group)
		default:
			best[group] = min(best[group]^flip, x^flip) ^ flip
		}
	}
}

func (e *extreme) Save(groups []int32, out *vec.Vector) { out.Gather(e.best, groups) }

func (e *extreme) Finish(groups []int32, out *vec.Vector) error {
	e.Save(groups, out)
	return nil
}
