package eval

import (
	"context"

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

func (c compiler) branch(e *expr.Expr) *branch {
	inner := c
	inner.layout = expr.Columns(e).List()
	b := &branch{
		projection: inner.projection(e),
		gathered:   make([]*vec.Vector, len(inner.layout)),
		in:         vec.Batch{Cols: make([]*vec.Vector, len(inner.layout))},
	}
	for _, id := range inner.layout {
		b.positions = append(b.positions, c.position(id))
	}
	return b
}

func (c compiler) branches(exprs []*expr.Expr) []*branch {
	list := make([]*branch, len(exprs))
	for i, e := range exprs {
		list[i] = c.branch(e)
	}
	return list
}

// eval lends one value for each of rows, which ascend.
func (b *branch) eval(ctx context.Context, in *vec.Batch, rows []int32) (*vec.Vector, error) {
	for i, at := range b.positions {
		column := in.Cols[at]
		if len(rows) == in.Len {
			b.in.Cols[i] = column
			continue
		}
		if b.gathered[i] == nil {
			b.gathered[i] = vec.New(column.Type)
		}
		b.gathered[i].Gather(column, rows)
		b.in.Cols[i] = b.gathered[i]
	}
	b.in.Len = len(rows)
	return b.projection.evalOne(ctx, &b.in)
}

// connective is AND or OR. Each term sees only the rows that those before it left undecided.
func (c compiler) connective(e *expr.Expr) step {
	terms := c.branches(e.Args)
	decisive := e.Op == expr.OpOr // the value of a term that decides its row
	out := vec.New(types.Boolean)
	var undecided []int32
	return func(ctx context.Context, in *vec.Batch) (*vec.Vector, error) {
		out.Reset(in.Len)
		undecided = vec.Sequence(undecided, 0, in.Len)
		for _, term := range terms {
			if len(undecided) == 0 {
				break
			}
			values, err := term.eval(ctx, in, undecided)
			if err != nil {
				return nil, err
			}
			out.ScatterNulls(undecided, values)
			undecided = dropWhere(undecided, undecided, values, decisive)
		}
		fillDecided(out, undecided, decisive)
		return out, nil
	}
}

// fillDecided gives the decisive value to all rows but the undecided ones, which keep their NULLs.
func fillDecided(out *vec.Vector, undecided []int32, decisive bool) {
	results := out.Bools()
	for i := range results {
		results[i] = decisive
	}
	for _, row := range undecided {
		results[row] = !decisive
	}
	if !out.MayHaveNulls() {
		return
	}
	for i, result := range results {
		if result == decisive {
			out.SetValid(i)
		}
	}
}

// keepTrue returns, in the memory of kept, each rows[i] for which row i of v is TRUE.
func keepTrue(kept, rows []int32, v *vec.Vector) []int32 {
	return selectRows(kept, rows, v, true, true)
}

// dropWhere returns, in the memory of kept, each rows[i] for which row i of v is NULL or is not value.
func dropWhere(kept, rows []int32, v *vec.Vector, value bool) []int32 {
	return selectRows(kept, rows, v, value, false)
}

// selectRows keeps the rows in which v is value, or else all the others. It writes every row, and so needs no branch.
func selectRows(kept, rows []int32, v *vec.Vector, value, keepMatches bool) []int32 {
	kept = vec.Resize(kept, len(rows))
	values := v.Bools()[:len(rows)]
	valid := v.Validity()
	n := 0
	if valid == nil {
		wanted := value == keepMatches
		for i, row := range rows {
			kept[n] = row
			n += vec.Bit(values[i] == wanted)
		}
		return kept[:n]
	}
	for i, row := range rows {
		matches := vec.Bit(values[i] == value) & int(valid.Bit(i))
		kept[n] = row
		n += matches ^ vec.Bit(!keepMatches)
	}
	return kept[:n]
}
