package aggregate

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func counts() []*fn.Function {
	return []*fn.Function{{
		Name:      "count",
		Doc:       "count(*) is the number of rows, and count([DISTINCT] x, ...) that of rows in which no argument is NULL.",
		ID:        fn.Count,
		Traits:    fn.IgnoresOrder,
		Aggregate: bindCount,
	}, {
		Name:      "approx_distinct",
		Doc:       "approx_distinct(x) is the number of distinct values. Hive estimates it, and here it is exact.",
		Traits:    fn.IgnoresOrder | fn.Distinct,
		Aggregate: fn.Checked(fn.Takes(param.Primitive), bindCount),
	}}
}

func bindCount(call fn.Call) (*fn.Aggregate, error) {
	return &fn.Aggregate{
		Signature:      call.Signature(types.BigInt),
		State:          types.BigInt,
		NewAccumulator: func() fn.Accumulator { return &counter{} },
	}, nil
}

type counter struct{ counts []int64 }

func (c *counter) Grow(n int) { c.counts = extend(c.counts, n) }
func (c *counter) Size() int  { return sizeOf(c.counts) }

func (c *counter) Add(groups []int32, args []*vec.Vector) error {
	counts := c.counts
	switch {
	case slices.ContainsFunc(args, (*vec.Vector).MayHaveNulls):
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
