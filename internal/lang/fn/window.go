package fn

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func windowFunctions() []*Function {
	return []*Function{
		{
			Name:   "row_number",
			ID:     RowNumber,
			Doc:    "row_number() numbers the rows of a partition from 1.",
			Window: numbering(func(at Place) int64 { return at.Row + 1 }),
		},
		{
			Name:   "rank",
			ID:     Rank,
			Doc:    "rank() is the row number of the first row that ties with this one.",
			Window: numbering(func(at Place) int64 { return at.PeerStart + 1 }),
		},
		{
			Name:   "dense_rank",
			ID:     DenseRank,
			Doc:    "dense_rank() is rank() without gaps.",
			Window: numbering(func(at Place) int64 { return at.PeerGroup + 1 }),
		},
		{
			Name:   "percent_rank",
			Doc:    "percent_rank() is (rank - 1) / (rows - 1), or 0 in a partition of one row.",
			Window: rankShare(func(at Place) (int64, int64) { return at.PeerStart, max(at.Rows-1, 1) }),
		},
		{
			Name:   "cume_dist",
			Doc:    "cume_dist() is the share of the partition that comes before this row or ties with it.",
			Window: rankShare(func(at Place) (int64, int64) { return at.PeerEnd, at.Rows }),
		},
		{Name: "ntile", ID: Ntile, Doc: "ntile(n) deals the rows, in order, into n buckets of nearly equal size.", Window: bindNtile},
		{Name: "lag", ID: Lag, Doc: "lag(x[, n[, default]]) is x of the row n (or 1) before this one.", Window: neighbour(-1)},
		{Name: "lead", ID: Lead, Doc: "lead(x[, n[, default]]) is x of the row n (or 1) after this one.", Window: neighbour(1)},
		{
			Name:   "first_value",
			ID:     FirstValue,
			Doc:    "first_value(x[, skipNulls]) is x of the first row of the frame.",
			Window: frameEdge(func(at Place) int64 { return at.FrameStart }),
		},
		{
			Name:   "last_value",
			ID:     LastValue,
			Doc:    "last_value(x[, skipNulls]) is x of the last row of the frame.",
			Window: frameEdge(func(at Place) int64 { return at.FrameEnd - 1 }),
		},
	}
}

// numbering and rankShare ignore arguments, which old scripts give to rank.
func numbering(number func(Place) int64) func(Call) (*Window, error) {
	return func(call Call) (*Window, error) {
		return &Window{
			Signature: Signature{call.types(), types.Int},
			Rank:      func(at Place, out *vec.Vector, i int) { out.Int64s()[i] = number(at) },
		}, nil
	}
}

func rankShare(terms func(Place) (part, whole int64)) func(Call) (*Window, error) {
	return func(call Call) (*Window, error) {
		return &Window{Signature: Signature{call.types(), types.Double}, Rank: func(at Place, out *vec.Vector, i int) {
			part, whole := terms(at)
			out.Float64s()[i] = float64(part) / float64(whole)
		}}, nil
	}
}

func bindNtile(call Call) (*Window, error) {
	call, err := takes(anInteger).check(call)
	if err != nil {
		return nil, err
	}
	buckets, err := call.constant(0)
	if err != nil || buckets.Int() < 1 {
		return nil, call.errorf("wants a constant number of buckets, at least 1")
	}
	return numbering(func(at Place) int64 {
		size, larger := at.Rows/buckets.Int(), at.Rows%buckets.Int()
		if at.Row < larger*(size+1) {
			return at.Row/(size+1) + 1
		}
		return (at.Row-larger)/size + 1
	})(call)
}

func neighbour(direction int64) func(Call) (*Window, error) {
	return func(call Call) (*Window, error) {
		call, err := takes(anything).optional(anInteger, anything).check(call)
		if err != nil {
			return nil, err
		}
		distance := types.IntValue(1)
		if len(call.Args) > 1 {
			if distance, err = call.constant(1); err != nil || distance.Int() < 0 {
				return nil, call.errorf("wants a constant distance, at least 0")
			}
		}
		bound := &Window{Signature: Signature{call.types(), call.Args[0].Type}}
		if len(call.Args) > 2 {
			if !types.CanCast(bound.Params[2], bound.Result) {
				return nil, call.errorf("wants a default of type %s, not %s", bound.Result, bound.Params[2])
			}
			bound.Params[2], bound.Fallback = bound.Result, 2
		}
		bound.Pick = func(at Place) int64 {
			if row := at.Row + direction*distance.Int(); row >= 0 && row < at.Rows {
				return row
			}
			return -1
		}
		return bound, nil
	}
}

func frameEdge(edge func(Place) int64) func(Call) (*Window, error) {
	return func(call Call) (*Window, error) {
		call, err := takes(anything).optional(aBoolean).check(call)
		if err != nil {
			return nil, err
		}
		var skipNulls types.Value
		if len(call.Args) > 1 {
			if skipNulls, err = call.constant(1); err != nil {
				return nil, err
			}
		}
		pick := func(at Place) int64 {
			if at.FrameStart >= at.FrameEnd {
				return -1
			}
			return edge(at)
		}
		return &Window{
			Signature: Signature{call.types(), call.Args[0].Type},
			Pick:      pick, Framed: true, IgnoreNulls: skipNulls.Bool(),
		}, nil
	}
}
