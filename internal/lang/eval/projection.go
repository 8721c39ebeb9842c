// Package eval compiles expressions to kernels over batches. Constant folding runs the same code.
package eval

import (
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// Projection computes expressions, each common part once. It serves one goroutine.
type Projection struct {
	layout   []expr.ColID
	steps    []step
	slots    []*vec.Vector // the input's columns, then each step's result
	outputs  []int
	out      vec.Batch
	compiled []*expr.Expr // what each step computes
	// direct stops the search for parts to compute once for each dictionary entry.
	direct bool
}

// step computes one node, after the steps for its arguments.
type step func(in *vec.Batch) (*vec.Vector, error)

// NewProjection compiles exprs for batches whose columns are layout.
func NewProjection(exprs []*expr.Expr, layout []expr.ColID) *Projection {
	return newProjection(exprs, layout, false)
}

func newProjection(exprs []*expr.Expr, layout []expr.ColID, direct bool) *Projection {
	p := &Projection{layout: layout, direct: direct}
	for _, e := range exprs {
		p.outputs = append(p.outputs, p.compile(e))
	}
	p.slots = make([]*vec.Vector, len(layout)+len(p.steps))
	p.out.Cols = make([]*vec.Vector, len(exprs))
	return p
}

// Eval lends the results until the next call. They may borrow from in.
func (p *Projection) Eval(in *vec.Batch) (*vec.Batch, error) {
	copy(p.slots[:len(p.layout)], in.Cols)
	for i, run := range p.steps {
		result, err := run(in)
		if err != nil {
			return nil, err
		}
		p.slots[len(p.layout)+i] = result
	}
	for i, slot := range p.outputs {
		p.out.Cols[i] = p.slots[slot]
	}
	p.out.Len = in.Len
	return &p.out, nil
}

// sharingWindow bounds the search for a common part, which keeps compiling linear.
const sharingWindow = 128

// compile returns the slot that will hold e.
func (p *Projection) compile(e *expr.Expr) int {
	if e.Op == expr.OpColumn {
		return position(p.layout, e.Col)
	}
	recent := max(0, len(p.compiled)-sharingWindow)
	if i := expr.Index(p.compiled[recent:], e); i >= 0 && !e.Volatile() {
		return len(p.layout) + recent + i
	}
	run := p.step(e)
	p.steps, p.compiled = append(p.steps, run), append(p.compiled, e)
	return len(p.layout) + len(p.steps) - 1
}

func position(layout []expr.ColID, id expr.ColID) int {
	i := slices.Index(layout, id)
	if i < 0 {
		panic(fmt.Sprintf("eval: column %d is not among %v", id, layout))
	}
	return i
}

func (p *Projection) step(e *expr.Expr) step {
	if column := soleTextColumn(e); column != nil && !p.direct {
		return newPerEntry(e, column, position(p.layout, column.Col)).run
	}
	switch e.Op {
	case expr.OpLiteral:
		return literal(e)
	case expr.OpAnd, expr.OpOr:
		return p.connective(e)
	case expr.OpCase:
		return p.choice(e)
	case expr.OpCoalesce:
		return p.coalesce(e)
	case expr.OpIn:
		return p.in(e)
	default:
		return p.apply(e, e.Args, kernelOf(e))
	}
}
