package aggregate

import (
	"math/bits"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/order"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func extremes() []*fn.Function {
	return []*fn.Function{{
		Name:      "min",
		Doc:       "min(x) is the least value that is not NULL.",
		ID:        fn.Min,
		Traits:    fn.IgnoresOrder,
		Aggregate: bindExtreme(-1, order.NullsLast),
	}, {
		Name:      "max",
		Doc:       "max(x) is the greatest value that is not NULL.",
		ID:        fn.Max,
		Traits:    fn.IgnoresOrder,
		Aggregate: bindExtreme(1, order.NullsFirst),
	}}
}

func bindExtreme(better int, nested order.Order) binder {
	return fn.Checked(fn.Takes(param.Any), func(call fn.Call) (*fn.Aggregate, error) {
		t := call.Args[0].Type
		return &fn.Aggregate{
			Signature:      call.Signature(t),
			State:          t,
			NewAccumulator: func() fn.Accumulator { return &extreme{best: vec.New(t), better: better, nested: nested} },
		}, nil
	})
}

type extreme struct {
	best   *vec.Vector
	better int         // what a better value compares as: -1 for min, and 1 for max
	nested order.Order // makes a NULL inside a nested value lose
	// compactSize is the size of best when it last held no beaten value.
	compactSize int
}

func (e *extreme) Grow(n int) { e.best.AppendNulls(max(0, n-e.best.Len())) }
func (e *extreme) Size() int  { return e.best.Size() }

func (e *extreme) Add(groups []int32, args []*vec.Vector) error { return e.Merge(groups, args[0]) }

func (e *extreme) Merge(groups []int32, v *vec.Vector) error {
	switch v.Layout() {
	case types.Int64s:
		e.mergeInts(groups, v)
	case types.Float64s:
		e.mergeFloats(groups, v)
	case types.Views:
		e.mergeTexts(groups, v)
		e.dropBeaten()
	default:
		e.mergeAny(groups, v)
		e.dropBeaten()
	}
	return nil
}

func (e *extreme) mergeAny(groups []int32, v *vec.Vector) {
	compare := vec.Compare
	if v.Type.IsNested() {
		compare = e.nested.Compare
	}
	for i, group := range groups {
		if v.IsNull(i) {
			continue
		}
		if e.best.IsNull(int(group)) || compare(v, i, e.best, int(group)) == e.better {
			e.best.CopyRow(int(group), v, i)
		}
	}
}

func (e *extreme) mergeFloats(groups []int32, v *vec.Vector) {
	best := e.best.Float64s()
	seen := e.best.Validity()
	valid := v.Validity()
	sign := float64(e.better)
	for i, x := range v.Float64s() {
		group := int(groups[i])
		switch {
		case valid.IsNull(i):
		case seen.IsNull(group):
			best[group] = x
			e.best.SetValid(group)
		case sign*x <= sign*best[group]: // as nearly all values are; a NaN never is
		case types.CompareFloats(x, best[group]) == e.better:
			best[group] = x
		}
	}
}

func (e *extreme) mergeTexts(groups []int32, v *vec.Vector) {
	texts := v.Strings()
	best := e.best.Strings()
	seen := e.best.Validity()
	valid := v.Validity()
	// While the group stays the same, the first bytes of its best value rule out most rows. Their bits flip as for integers.
	flip := -uint64(vec.Bit(e.better > 0))
	current := int32(-1)
	var bestFirst uint32
	var bestSecond uint64
	for i, view := range texts.Views[:len(groups)] {
		group := groups[i]
		if valid.IsNull(i) {
			continue
		}
		if group == current {
			first, second := texts.SortKey(view)
			_, borrow := bits.Sub64(bestSecond^flip, second^flip, 0)
			_, loses := bits.Sub64(uint64(bestFirst)^flip, uint64(first)^flip, borrow)
			if loses == 1 {
				continue
			}
		}
		if seen.IsNull(int(group)) || texts.Compare(i, &best, int(group)) == e.better {
			e.best.CopyRow(int(group), v, i)
			best = e.best.Strings()
		}
		current = group
		bestFirst, bestSecond = best.SortKey(best.Views[group])
	}
}

func (e *extreme) mergeInts(groups []int32, v *vec.Vector) {
	best := e.best.Int64s()
	seen := e.best.Validity()
	valid := v.Validity()
	// Complementing all bits reverses the order, so one loop without a branch serves min and max.
	flip := -int64(vec.Bit(e.better > 0))
	for i, x := range v.Int64s() {
		group := int(groups[i])
		switch {
		case valid.IsNull(i):
		case seen.IsNull(group):
			best[group] = x
			e.best.SetValid(group)
		default:
			best[group] = min(best[group]^flip, x^flip) ^ flip
		}
	}
}

// dropBeaten frees the strings and elements of beaten values, which a vector keeps, whenever it has doubled.
func (e *extreme) dropBeaten() {
	const negligible = 256 << 10
	if e.best.Size() < 2*e.compactSize+negligible {
		return
	}
	compact := vec.New(e.best.Type)
	compact.Append(e.best)
	e.best = compact
	e.compactSize = compact.Size()
}

func (e *extreme) Save(groups []int32, out *vec.Vector) { out.Gather(e.best, groups) }

func (e *extreme) Finish(groups []int32, out *vec.Vector) error {
	e.Save(groups, out)
	return nil
}
