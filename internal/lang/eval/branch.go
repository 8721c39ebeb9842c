package eval

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// branch computes an expression for some of a batch's rows only, as CASE, AND and OR need. The parts of it that an outer
// projection has for all rows anyway, it takes from there.
type branch struct {
	outer      *Projection
	inputs     []int // the slots of outer that it reads
	projection *Projection
	gathered   []*vec.Vector
	in         vec.Batch
}

func (p *Projection) branch(e *expr.Expr) *branch {
	b := &branch{outer: p}
	e = b.onInputs(e)
	inner := p.compiler
	inner.layout = make([]expr.ColID, len(b.inputs))
	for i := range inner.layout {
		inner.layout[i] = expr.ColID(i + 1)
	}
	b.projection = inner.projection(e)
	b.gathered = make([]*vec.Vector, len(b.inputs))
	b.in.Cols = make([]*vec.Vector, len(b.inputs))
	return b
}

// onInputs replaces what the outer projection has by columns that number the branch's inputs, from 1.
func (b *branch) onInputs(e *expr.Expr) *expr.Expr {
	if e.Op == expr.OpLiteral {
		return e
	}
	if slot, found := b.outer.find(e); found {
		if !slices.Contains(b.inputs, slot) {
			b.inputs = append(b.inputs, slot)
		}
		return expr.Column(expr.ColID(slices.Index(b.inputs, slot)+1), e.Type)
	}
	args := make([]*expr.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = b.onInputs(arg)
	}
	return e.WithArgs(args)
}

// branches compiles expressions of which the first is computed for all rows, so that the others can share its parts.
func (p *Projection) branches(exprs []*expr.Expr) []*branch {
	if !exprs[0].Volatile() {
		p.compile(exprs[0])
	}
	list := make([]*branch, len(exprs))
	for i, e := range exprs {
		list[i] = p.branch(e)
	}
	return list
}

// eval lends one value for each of rows, which ascend.
func (b *branch) eval(ctx context.Context, in *vec.Batch, rows []int32) (*vec.Vector, error) {
	for i, slot := range b.inputs {
		column, err := b.outer.value(ctx, in, slot)
		if err != nil {
			return nil, err
		}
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
func (p *Projection) connective(e *expr.Expr) step {
	terms := p.branches(e.Args)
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
