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
	steps   []compiledStep
	slots   []*vec.Vector      // the input's columns, then each step's result, or nil until it is asked for
	outputs []int              // the slot of each expression
	parts   map[expr.ColID]int // the slots of the columns that shareParts has added
	out     vec.Batch
}

// step computes one node. It asks for the values of its arguments.
type step func(ctx context.Context, in *vec.Batch) (*vec.Vector, error)

type compiledStep struct {
	run      step
	expr     *expr.Expr
	memoized bool // it works on a dictionary if it can, and else asks another step for the same expression
}

// compiler is what the parts of a Projection or a Filter are compiled with.
type compiler struct {
	layout  []expr.ColID
	kernels *kernelList // shared by all parts
	meter   *meter      // likewise
	// onDictionary is set inside a part that is computed for each entry of a dictionary, where no other such part can be.
	onDictionary bool
	onKeys       bool // likewise for each distinct integer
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
	for _, e := range p.shareParts(exprs) {
		p.outputs = append(p.outputs, p.compile(e))
	}
	p.out.Cols = make([]*vec.Vector, len(exprs))
	return p
}

// Eval lends the results until the next call. They may borrow from in.
func (p *Projection) Eval(ctx context.Context, in *vec.Batch) (*vec.Batch, error) {
	p.begin(in)
	for i, slot := range p.outputs {
		result, err := p.value(ctx, in, slot)
		if err != nil {
			return nil, err
		}
		p.out.Cols[i] = result
	}
	p.out.Len = in.Len
	return &p.out, nil
}

// begin forgets the results for the last batch.
func (p *Projection) begin(in *vec.Batch) {
	p.slots = vec.Resize(p.slots, len(p.layout)+len(p.steps))
	copy(p.slots[:len(p.layout)], in.Cols)
	clear(p.slots[len(p.layout):])
}

// value computes a slot, unless that has been done for this batch.
func (p *Projection) value(ctx context.Context, in *vec.Batch, slot int) (*vec.Vector, error) {
	if p.slots[slot] != nil || slot < len(p.layout) {
		return p.slots[slot], nil
	}
	step := &p.steps[slot-len(p.layout)]
	result, err := step.run(ctx, in)
	if err != nil {
		return nil, err
	}
	if !step.memoized {
		p.meter.count(result)
	}
	p.slots[slot] = result
	return result, nil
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
	if slot, found := p.find(e); found {
		return slot
	}
	step := compiledStep{expr: e, memoized: p.memoizes(e)}
	if step.memoized {
		step.run = p.memoized(e)
	} else {
		step.run = p.step(e) // which first adds the steps of e's arguments
	}
	if input := soleIntegerInput(e); input != nil && !step.memoized && !p.onKeys {
		step.run = p.overIntegers(e, input, step.run)
	}
	p.steps = append(p.steps, step)
	return len(p.layout) + len(p.steps) - 1
}

// find returns the slot that holds e already.
func (p *Projection) find(e *expr.Expr) (slot int, found bool) {
	if e.Op == expr.OpColumn {
		if slot, isAdded := p.parts[e.Col]; isAdded {
			return slot, true
		}
		return p.position(e.Col), true
	}
	for i := len(p.steps) - 1; i >= max(0, len(p.steps)-sharingWindow); i-- {
		if step := &p.steps[i]; expr.Equal(step.expr, e) && step.memoized == p.memoizes(e) {
			return len(p.layout) + i, !e.Volatile()
		}
	}
	return 0, false
}

func (p *Projection) step(e *expr.Expr) step {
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
	case expr.OpCall:
		return p.call(e)
	default:
		return p.apply(e, e.Args, kernelOf(e))
	}
}
