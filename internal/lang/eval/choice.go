package eval

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// piece is the values of some rows of a result.
type piece struct {
	rows   []int32
	values *vec.Vector
}

// choice is CASE.
func (p *Projection) choice(e *expr.Expr) step {
	arms, out := p.branches(e.Args), vec.New(e.Type)
	taken := make([][]int32, len(arms))
	var open []int32
	var pieces []piece
	return func(in *vec.Batch) (*vec.Vector, error) {
		open, pieces = vec.Sequence(open, 0, in.Len), pieces[:0]
		for i := 0; i < len(arms) && len(open) > 0; i += 2 {
			rows, result := open, arms[i]
			if i+1 < len(arms) {
				condition, err := arms[i].eval(in, open)
				if err != nil {
					return nil, err
				}
				taken[i] = keepWhere(taken[i], open, condition, true, true)
				rows, result, open = taken[i], arms[i+1], keepWhere(open, open, condition, true, false)
			}
			if len(rows) > 0 {
				values, err := result.eval(in, rows)
				if err != nil {
					return nil, err
				}
				pieces = append(pieces, piece{rows, values})
			}
		}
		return assemble(out, in.Len, pieces), nil
	}
}

func (p *Projection) coalesce(e *expr.Expr) step {
	arms, out := p.branches(e.Args), vec.New(e.Type)
	open := make([][]int32, len(arms)+1)
	var pieces []piece
	return func(in *vec.Batch) (*vec.Vector, error) {
		open[0], pieces = vec.Sequence(open[0], 0, in.Len), pieces[:0]
		for i := 0; i < len(arms) && len(open[i]) > 0; i++ {
			values, err := arms[i].eval(in, open[i])
			if err != nil {
				return nil, err
			}
			pieces, open[i+1] = append(pieces, piece{open[i], values}), open[i+1][:0]
			for k := 0; values.MayHaveNulls() && k < len(open[i]); k++ {
				if values.IsNull(k) {
					open[i+1] = append(open[i+1], open[i][k])
				}
			}
		}
		return assemble(out, in.Len, pieces), nil
	}
}

// assemble puts pieces that cover n rows together. Where they overlap, the later one wins.
func assemble(out *vec.Vector, n int, pieces []piece) *vec.Vector {
	if len(pieces) == 1 && pieces[0].values.Type == out.Type {
		return pieces[0].values
	}
	narrow := out.Type.Kind == types.KindDecimal && !slices.ContainsFunc(pieces, func(p piece) bool {
		_, ok := p.values.Narrow()
		return !ok
	})
	var slots []int64
	if narrow {
		slots = out.ResetNarrow(n)
	} else {
		out.Reset(n)
	}
	for _, p := range pieces {
		for i := 0; out.MayHaveNulls() && i < len(p.rows); i++ {
			out.SetValid(int(p.rows[i]))
		}
		if values, _ := p.values.Narrow(); narrow {
			vec.Put(slots, p.rows, values)
			out.ScatterNulls(p.rows, p.values)
		} else {
			out.Scatter(p.rows, p.values)
		}
	}
	return out
}
