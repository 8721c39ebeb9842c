package op

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// Project computes exprs from input, whose columns are layout.
func Project(rt *pipeline.Runtime, input pipeline.Stream, layout []expr.ColID, exprs []*expr.Expr) pipeline.Stream {
	return func(emit pipeline.Emit) error {
		projectors := pipeline.NewLocal(rt, func() *projector {
			projection := eval.NewProjection(exprs, layout)
			return &projector{Projection: projection, steps: newStepper(rt, exprs, layout, projection.TakeBytes)}
		})
		defer projectors.Close()
		return input(func(worker int, batch *vec.Batch) error {
			return projectors.Get(worker).project(rt, batch, func(out *vec.Batch) error { return emit(worker, out) })
		})
	}
}

// projector is one worker's state in Project.
type projector struct {
	*eval.Projection
	steps  stepper
	joined *vec.Batch
}

// project emits the result of each step. Those of a short batch are joined again while they are small,
// so that a short answer reaches the user as one batch.
func (p *projector) project(rt *pipeline.Runtime, batch *vec.Batch, emit func(*vec.Batch) error) error {
	const shortBatch = 1024 // rows
	return p.steps.run(batch, func(part *vec.Batch, first int) error {
		out, err := p.Eval(rt.Context, part)
		if err != nil {
			return err
		}
		if part.Len == batch.Len || batch.Len > shortBatch {
			return emit(out)
		}
		if p.joined == nil {
			p.joined = vec.NewBatch(out.Types())
		}
		if p.joined.Len == 0 && out.Bytes() >= rt.BatchBytes()/2 {
			return emit(out)
		}
		p.joined.Append(out)
		isLast := first+part.Len == batch.Len
		if !isLast && p.joined.Bytes() < rt.BatchBytes()/2 {
			return nil
		}
		defer p.joined.Reset(0)
		return emit(p.joined)
	})
}

// Filter yields the output columns of the rows that pass all conjuncts.
func Filter(rt *pipeline.Runtime, input pipeline.Stream, layout []expr.ColID, conjuncts []*expr.Expr, output []int) pipeline.Stream {
	return func(emit pipeline.Emit) error {
		selectors := pipeline.NewLocal(rt, func() *Selector { return NewSelector(rt, conjuncts, layout) })
		defer selectors.Close()
		subsets := make([]pipeline.Subset, rt.Threads)
		return input(func(worker int, batch *vec.Batch) error {
			rows, err := selectors.Get(worker).Select(batch)
			if err != nil || len(rows) == 0 {
				return err
			}
			return emit(worker, subsets[worker].Of(batch, output, rows, len(rows) == batch.Len))
		})
	}
}

// Selector finds the rows that pass conjuncts, and bounds the memory that takes. It serves one worker.
type Selector struct {
	rt     *pipeline.Runtime
	filter *eval.Filter
	steps  stepper
	rows   []int32
}

// NewSelector compiles conjuncts for batches whose columns are layout.
func NewSelector(rt *pipeline.Runtime, conjuncts []*expr.Expr, layout []expr.ColID) *Selector {
	filter := eval.NewFilter(conjuncts, layout)
	return &Selector{rt: rt, filter: filter, steps: newStepper(rt, conjuncts, layout, filter.TakeBytes)}
}

// Select lends the rows that pass, in order, until the next call. The caller must not change them.
func (s *Selector) Select(batch *vec.Batch) ([]int32, error) {
	if s.steps.pacer == nil {
		return s.filter.Select(s.rt.Context, batch)
	}
	s.rows = s.rows[:0]
	err := s.steps.run(batch, func(part *vec.Batch, first int) error {
		passed, err := s.filter.Select(s.rt.Context, part)
		for _, row := range passed {
			s.rows = append(s.rows, int32(first)+row)
		}
		return err
	})
	return s.rows, err
}

// Close closes the functions' kernels.
func (s *Selector) Close() error { return s.filter.Close() }

// stepper has expressions that make strings or lists computed for a few rows at a time, if their results are large.
type stepper struct {
	rt        *pipeline.Runtime
	pacer     *pipeline.Pacer // nil if all results have a fixed width
	takeBytes func() int
	read      []int // the columns that the expressions read
	inputs    []*vec.Vector
	slicer    pipeline.Slicer
}

// cautiousRows is the length of a step when earlier rows say nothing about the size of later results.
const cautiousRows = 64

func newStepper(rt *pipeline.Runtime, exprs []*expr.Expr, layout []expr.ColID, takeBytes func() int) stepper {
	if !anyNode(exprs, makesLongValues) {
		return stepper{}
	}
	maxRows := rt.BatchRows
	if anyNode(exprs, repeatsByColumn) {
		maxRows = min(maxRows, cautiousRows)
	}
	takeBytes() // which starts the count
	read := expr.Columns(exprs...).PositionsIn(layout)
	return stepper{rt: rt, pacer: pipeline.NewPacer(rt, maxRows), takeBytes: takeBytes, read: read}
}

// run calls compute with each part of a batch, and the number of its first row.
func (s *stepper) run(batch *vec.Batch, compute func(part *vec.Batch, first int) error) error {
	if s.pacer == nil {
		return compute(batch, 0)
	}
	s.inputs = pipeline.Pick(s.inputs, batch, s.read)
	return s.pacer.Run(batch.Len, s.inputs, func(from, to int) (int, error) {
		if err := compute(s.slicer.Of(batch, from, to), from); err != nil {
			return 0, err
		}
		produced := s.takeBytes()
		return produced, s.rt.CheckFits("computing one row", produced/(to-from))
	})
}

func anyNode(exprs []*expr.Expr, test func(*expr.Expr) bool) bool {
	return slices.ContainsFunc(exprs, func(e *expr.Expr) bool { return e.Any(test) })
}

func makesLongValues(e *expr.Expr) bool {
	borrows := e.Op == expr.OpColumn || e.Op == expr.OpLiteral || e.Op == expr.OpField
	return !borrows && !vec.HasFixedWidth(e.Type)
}

// repeatsByColumn reports whether the length of e's result is a number that differs from row to row.
func repeatsByColumn(e *expr.Expr) bool {
	isVariableCount := func(arg *expr.Expr) bool { return arg.Type.IsInteger() && arg.Op != expr.OpLiteral }
	return repeats(e) && slices.ContainsFunc(e.Args, isVariableCount)
}

func repeats(e *expr.Expr) bool {
	return e.Op == expr.OpCall && slices.Contains([]fn.ID{fn.Repeat, fn.Space, fn.Lpad, fn.Rpad}, e.Fn.ID)
}

// MayExpand reports whether a part of e may be any number of times larger than the row that it is computed from.
func MayExpand(e *expr.Expr) bool {
	const shortCount = 100
	isLargeCount := func(arg *expr.Expr) bool {
		return arg.Type.IsInteger() && (arg.Op != expr.OpLiteral || arg.Value.Int() > shortCount)
	}
	return e.Any(func(node *expr.Expr) bool { return repeats(node) && slices.ContainsFunc(node.Args, isLargeCount) })
}
