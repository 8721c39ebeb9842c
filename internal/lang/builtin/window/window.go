// Package window holds the functions that exist only OVER a window.
package window

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return []*fn.Function{
		{
			Name:   "row_number",
			ID:     fn.RowNumber,
			Doc:    "row_number() numbers the rows of a partition from 1.",
			Window: numbering(func(at fn.Place) int64 { return at.Row + 1 }),
		},
		{
			Name:   "rank",
			ID:     fn.Rank,
			Doc:    "rank() is the row number of the first row that ties with this one.",
			Window: numbering(func(at fn.Place) int64 { return at.PeerStart + 1 }),
		},
		{
			Name:   "dense_rank",
			ID:     fn.DenseRank,
			Doc:    "dense_rank() is rank() without gaps.",
			Window: numbering(func(at fn.Place) int64 { return at.PeerGroup + 1 }),
		},
		{
			Name:   "percent_rank",
			ID:     fn.PercentRank,
			Doc:    "percent_rank() is (rank - 1) / (rows - 1), or 0 in a partition of one row.",
			Window: rankShare(func(at fn.Place) (int64, int64) { return at.PeerStart, max(at.Rows-1, 1) }),
		},
		{
			Name:   "cume_dist",
			ID:     fn.CumeDist,
			Doc:    "cume_dist() is the share of the partition that comes before this row or ties with it.",
			Window: rankShare(func(at fn.Place) (int64, int64) { return at.PeerEnd, at.Rows }),
		},
		{
			Name:   "ntile",
			ID:     fn.Ntile,
			Doc:    "ntile(n) deals the rows, in order, into n buckets of nearly equal size.",
			Window: fn.Checked(fn.Takes(param.AnyInteger), bindNtile),
		},
		{
			Name:   "lag",
			ID:     fn.Lag,
			Doc:    "lag(x[, n[, default]]) is x of the row n (or 1) before this one.",
			Window: neighbour(-1),
		},
		{
			Name:   "lead",
			ID:     fn.Lead,
			Doc:    "lead(x[, n[, default]]) is x of the row n (or 1) after this one.",
			Window: neighbour(1),
		},
		{
			Name:   "first_value",
			ID:     fn.FirstValue,
			Doc:    "first_value(x[, skipNulls]) is x of the first row of the frame.",
			Window: frameEdge(func(at fn.Place) int64 { return at.FrameStart }),
		},
		{
			Name:   "last_value",
			ID:     fn.LastValue,
			Doc:    "last_value(x[, skipNulls]) is x of the last row of the frame.",
			Window: frameEdge(func(at fn.Place) int64 { return at.FrameEnd - 1 }),
		},
	}
}

// numbering and rankShare ignore arguments, which old scripts give to rank.
func numbering(number func(fn.Place) int64) func(fn.Call) (*fn.Window, error) {
	return func(call fn.Call) (*fn.Window, error) {
		return &fn.Window{
			Signature: call.Signature(types.Int),
			Rank:      func(at fn.Place, out *vec.Vector, i int) { out.Int64s()[i] = number(at) },
		}, nil
	}
}

func rankShare(terms func(fn.Place) (part, whole int64)) func(fn.Call) (*fn.Window, error) {
	return func(call fn.Call) (*fn.Window, error) {
		rank := func(at fn.Place, out *vec.Vector, i int) {
			part, whole := terms(at)
			out.Float64s()[i] = float64(part) / float64(whole)
		}
		return &fn.Window{Signature: call.Signature(types.Double), Rank: rank}, nil
	}
}

func bindNtile(call fn.Call) (*fn.Window, error) {
	given, err := call.Constant(0)
	buckets := given.Int()
	if err != nil || buckets < 1 {
		return nil, call.Errorf("wants a constant number of buckets, at least 1")
	}
	return numbering(func(at fn.Place) int64 {
		size := at.Rows / buckets
		larger := at.Rows % buckets // the first buckets, which have one row more
		if at.Row < larger*(size+1) {
			return at.Row/(size+1) + 1
		}
		return (at.Row-larger)/size + 1
	})(call)
}

// neighbour binds lead, whose direction is 1, or lag.
func neighbour(direction int64) func(fn.Call) (*fn.Window, error) {
	const defaultArg = 2
	return fn.Checked(fn.Takes(param.Any).Optional(param.AnyInteger, param.Any), func(call fn.Call) (*fn.Window, error) {
		distance, err := call.ConstantOr(1, types.IntValue(1))
		if err != nil || distance.Int() < 0 {
			return nil, call.Errorf("wants a constant distance, at least 0")
		}
		offset := direction * distance.Int()
		bound := &fn.Window{Signature: call.Signature(call.Args[0].Type), Pick: atOffset(offset), Offset: offset}
		if len(call.Args) <= defaultArg {
			return bound, nil
		}
		if given := bound.Params[defaultArg]; !types.CanCast(given, bound.Result) {
			return nil, call.Errorf("wants a default of type %s, not %s", bound.Result, given)
		}
		bound.Params[defaultArg] = bound.Result
		bound.Fallback = defaultArg
		return bound, nil
	})
}

func atOffset(offset int64) func(fn.Place) int64 {
	return func(at fn.Place) int64 {
		if row := at.Row + offset; row >= 0 && row < at.Rows {
			return row
		}
		return -1
	}
}

// frameEdge binds first_value or last_value.
func frameEdge(edge func(fn.Place) int64) func(fn.Call) (*fn.Window, error) {
	pick := func(at fn.Place) int64 {
		if at.FrameStart >= at.FrameEnd {
			return -1
		}
		return edge(at)
	}
	return fn.Checked(fn.Takes(param.Any).Optional(param.Boolean), func(call fn.Call) (*fn.Window, error) {
		skipNulls, err := call.ConstantOr(1, types.BoolValue(false))
		if err != nil {
			return nil, err
		}
		return &fn.Window{Signature: call.Signature(call.Args[0].Type), Pick: pick, Framed: true, IgnoreNulls: skipNulls.Bool()}, nil
	})
}
