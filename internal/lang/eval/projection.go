// Package eval compiles expressions to kernels over batches. Constant folding runs the same code.
package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// Projection computes expressions, each common part once. It serves one goroutine.
type Projection struct {
	compiler
	steps    []step
	compiled []*expr.Expr  // what each step computes
	slots    []*vec.Vector // the input's columns, then each step's result
	outputs  []int         // the slot of each expression
	out      vec.Batch
}

// step computes one node, after the steps for its arguments.
type step func(ctx context.Context, in *vec.Batch) (*vec.Vector, error)

// compiler is what the parts of a Projection or a Filter are compiled with.
type compiler struct {
	layout  []expr.ColID
	kernels *kernelList // shared by all parts
	meter   *meter      // likewise
	// onDictionary is set inside a part that is computed for each entry of a dictionary, where no other such part can be.
	onDictionary bool
}

func newCompiler(layout []expr.ColID) compiler {
	return compiler{layout: layout, kernels: &kernelList{}, meter: &meter{}}
}

// position is the place of a column in the input.
func (c compiler) position(id expr.ColID) int {
	i := slices.Index(c.layout, id)
	if i < 0 {
		panic(fmt.Sprintf("eval: column %d is not among %v", id, c.layout))
	}
	return i
}

// kernelList holds the kernels that are still to be closed.
type kernelList []fn.Kernel

func (l *kernelList) close() error {
	var err error
	for _, kernel := range *l {
		err = errors.Join(err, kernel.Close())
	}
	*l = nil
	return err
}

// NewProjection compiles exprs for batches whose columns are layout.
func NewProjection(exprs []*expr.Expr, layout []expr.ColID) *Projection {
	return newCompiler(layout).projection(exprs...)
}

func (c compiler) projection(exprs ...*expr.Expr) *Projection {
	p := &Projection{compiler: c}
	for _, e := range exprs {
		p.outputs = append(p.outputs, p.compile(e))
	}
	p.slots = make([]*vec.Vector, len(c.layout)+len(p.steps))
	p.out.Cols = make([]*vec.Vector, len(exprs))
	return p
}

// Eval lends the results until the next call. They may borrow from in.
func (p *Projection) Eval(ctx context.Context, in *vec.Batch) (*vec.Batch, error) {
	copy(p.slots[:len(p.layout)], in.Cols)
	for i, run := range p.steps {
		result, err := run(ctx, in)
		if err != nil {
			return nil, err
		}
		p.slots[len(p.layout)+i] = result
		p.meter.count(result)
	}
	for i, slot := range p.outputs {
		p.out.Cols[i] = p.slots[slot]
	}
	p.out.Len = in.Len
	return &p.out, nil
}

// evalOne is Eval for a projection of one expression.
func (p *Projection) evalOne(ctx context.Context, in *vec.Batch) (*vec.Vector, error) {
	out, err := p.Eval(ctx, in)
	if err != nil {
		return nil, err
	}
	return out.Cols[0], nil
}

// Close closes the functions' kernels.
func (p *Projection) Close() error { return p.kernels.close() }

// sharingWindow bounds the search for a common part, which keeps compiling linear.
const sharingWindow = 128

// compile returns the slot that will hold e.
func (p *Projection) compile(e *expr.Expr) int {
	if e.Op == expr.OpColumn {
		return p.position(e.Col)
	}
	recent := max(0, len(p.compiled)-sharingWindow)
	if i := expr.Index(p.compiled[recent:], e); i >= 0 && !e.Volatile() {
		return len(p.layout) + recent + i
	}
	run := p.step(e) // which first adds the steps of e's arguments
	p.steps = append(p.steps, run)
	p.compiled = append(p.compiled, e)
	return len(p.layout) + len(p.steps) - 1
}

func (p *Projection) step(e *expr.Expr) step {
	if column := soleTextColumn(e); column != nil && !p.onDictionary {
		return p.newDictionaryMemo(e, column).run
	}
	switch e.Op {
	case expr.OpLiteral:
		return literal(e)
	case expr.OpAnd, expr.OpOr:
		return p.connective(e)
	case expr.OpCase:
		return p.newCase(e).run
	case expr.OpCoalesce:
		return p.newCoalesce(e).run
	case expr.OpIn:
		return p.in(e)
	default:
		return p.apply(e, e.Args, kernelOf(e))
	}
}
