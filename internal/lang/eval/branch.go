package eval

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// branch computes an expression for some of a batch's rows only, as CASE, AND and OR need.
type branch struct {
	positions  []int // of the columns that it reads
	projection *Projection
	gathered   []*vec.Vector
	in         vec.Batch
}

func newBranch(e *expr.Expr, layout []expr.ColID, direct bool) *branch {
	columns := expr.Columns(e).List()
	b := &branch{projection: newProjection([]*expr.Expr{e}, columns, direct)}
	for _, id := range columns {
		b.positions = append(b.positions, position(layout, id))
	}
	b.gathered, b.in.Cols = make([]*vec.Vector, len(columns)), make([]*vec.Vector, len(columns))
	return b
}

// eval lends one value for each of rows, which ascend.
func (b *branch) eval(in *vec.Batch, rows []int32) (*vec.Vector, error) {
	for i, at := range b.positions {
		column := in.Cols[at]
		if len(rows) < in.Len {
			if b.gathered[i] == nil {
				b.gathered[i] = vec.New(column.Type)
			}
			b.gathered[i].Gather(column, rows)
			column = b.gathered[i]
		}
		b.in.Cols[i] = column
	}
	b.in.Len = len(rows)
	out, err := b.projection.Eval(&b.in)
	if err != nil {
		return nil, err
	}
	return out.Cols[0], nil
}

func (p *Projection) branches(exprs []*expr.Expr) []*branch {
	list := make([]*branch, len(exprs))
	for i, e := range exprs {
		list[i] = newBranch(e, p.layout, p.direct)
	}
	return list
}

// connective is AND or OR. Each term sees only the rows that those before it left undecided.
func (p *Projection) connective(e *expr.Expr) step {
	terms, out, decisive := p.branches(e.Args), vec.New(types.Boolean), e.Op == expr.OpOr
	var open []int32
	return func(in *vec.Batch) (*vec.Vector, error) {
		out.Reset(in.Len)
		open = vec.Sequence(open, 0, in.Len)
		for _, term := range terms {
			if len(open) == 0 {
				break
			}
			v, err := term.eval(in, open)
			if err != nil {
				return nil, err
			}
			out.ScatterNulls(open, v)
			open = keepWhere(open, open, v, decisive, false)
		}
		settle(out, open, decisive)
		return out, nil
	}
}

// settle gives the decisive value to all rows but the open ones, which keep their NULLs.
func settle(out *vec.Vector, open []int32, decisive bool) {
	result := out.Bools()
	for i := range result {
		result[i] = decisive
	}
	for _, row := range open {
		result[row] = !decisive
	}
	for i := 0; out.MayHaveNulls() && i < len(result); i++ {
		if result[i] == decisive {
			out.SetValid(i)
		}
	}
}

// keepWhere returns, in the memory of kept, each rows[i] for which it is `holds` that row i of v is value, and not NULL.
func keepWhere(kept, rows []int32, v *vec.Vector, value, holds bool) []int32 {
	kept = vec.Resize(kept, len(rows))
	values, valid, n := v.Bools()[:len(rows)], v.Validity(), 0
	if valid == nil {
		wanted := value == holds
		for i, row := range rows {
			kept[n] = row
			n += vec.Bit(values[i] == wanted)
		}
		return kept[:n]
	}
	for i, row := range rows {
		kept[n] = row
		n += vec.Bit(values[i] == value)&int(valid.Bit(i)) ^ vec.Bit(!holds)
	}
	return kept[:n]
}
