package eval

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// caseStep computes CASE. Each condition sees only the rows that no earlier one took.
type caseStep struct {
	whens     []when
	otherwise *branch
	left      []int32
	result    partialResults
}

type when struct {
	condition, result *branch
	taken             []int32
}

func (p *Projection) newCase(e *expr.Expr) *caseStep {
	arms := p.branches(e.Args)
	last := len(arms) - 1
	s := &caseStep{otherwise: arms[last], result: partialResults{out: vec.New(e.Type)}}
	for pair := range slices.Chunk(arms[:last], 2) {
		s.whens = append(s.whens, when{condition: pair[0], result: pair[1]})
	}
	return s
}

func (s *caseStep) run(ctx context.Context, in *vec.Batch) (*vec.Vector, error) {
	s.left = vec.Sequence(s.left, 0, in.Len)
	s.result.reset()
	for i := 0; i < len(s.whens) && len(s.left) > 0; i++ {
		w := &s.whens[i]
		condition, err := w.condition.eval(ctx, in, s.left)
		if err != nil {
			return nil, err
		}
		w.taken = keepTrue(w.taken, s.left, condition)
		s.left = dropWhere(s.left, s.left, condition, true)
		if err := s.compute(ctx, w.result, in, w.taken); err != nil {
			return nil, err
		}
	}
	if err := s.compute(ctx, s.otherwise, in, s.left); err != nil {
		return nil, err
	}
	return s.result.assemble(in.Len), nil
}

func (s *caseStep) compute(ctx context.Context, result *branch, in *vec.Batch, rows []int32) error {
	if len(rows) == 0 {
		return nil
	}
	values, err := result.eval(ctx, in, rows)
	s.result.add(rows, values)
	return err
}

// coalesceStep computes COALESCE. Each argument sees only the rows in which all earlier ones are NULL.
type coalesceStep struct {
	args   []*branch
	rows   [][]int32 // that each argument sees, and last those in which all are NULL
	result partialResults
}

func (p *Projection) newCoalesce(e *expr.Expr) *coalesceStep {
	return &coalesceStep{
		args:   p.branches(e.Args),
		rows:   make([][]int32, len(e.Args)+1),
		result: partialResults{out: vec.New(e.Type)},
	}
}

func (s *coalesceStep) run(ctx context.Context, in *vec.Batch) (*vec.Vector, error) {
	s.rows[0] = vec.Sequence(s.rows[0], 0, in.Len)
	s.result.reset()
	for i := 0; i < len(s.args) && len(s.rows[i]) > 0; i++ {
		values, err := s.args[i].eval(ctx, in, s.rows[i])
		if err != nil {
			return nil, err
		}
		s.result.add(s.rows[i], values)
		s.rows[i+1] = keepNull(s.rows[i+1], s.rows[i], values)
	}
	return s.result.assemble(in.Len), nil
}

// keepNull returns, in the memory of kept, each rows[i] for which row i of v is NULL.
func keepNull(kept, rows []int32, v *vec.Vector) []int32 {
	kept = kept[:0]
	if !v.MayHaveNulls() {
		return kept
	}
	for i, row := range rows {
		if v.IsNull(i) {
			kept = append(kept, row)
		}
	}
	return kept
}

// partialResults puts a result together from the values that branches gave for some rows each.
type partialResults struct {
	parts []part
	out   *vec.Vector
}

type part struct {
	rows   []int32
	values *vec.Vector
}

func (r *partialResults) reset() { r.parts = r.parts[:0] }

func (r *partialResults) add(rows []int32, values *vec.Vector) {
	r.parts = append(r.parts, part{rows, values})
}

// assemble lends the n rows that the parts cover. Where they overlap, the later one wins.
func (r *partialResults) assemble(n int) *vec.Vector {
	if len(r.parts) == 1 && r.parts[0].values.Type == r.out.Type {
		return r.parts[0].values
	}
	if r.out.Type.Kind == types.KindDecimal && !slices.ContainsFunc(r.parts, part.isWide) {
		r.assembleNarrow(n)
		return r.out
	}
	r.out.Reset(n)
	for _, p := range r.parts {
		r.clearNulls(p.rows)
		r.out.ScatterBorrowed(p.rows, p.values)
	}
	return r.out
}

func (p part) isWide() bool {
	_, narrow := p.values.Narrow()
	return !narrow
}

// assembleNarrow keeps decimals in int64s, in which all parts hold them.
func (r *partialResults) assembleNarrow(n int) {
	slots := r.out.ResetNarrow(n)
	for _, p := range r.parts {
		r.clearNulls(p.rows)
		values, _ := p.values.Narrow()
		vec.Put(slots, p.rows, values)
		r.out.ScatterNulls(p.rows, p.values)
	}
}

func (r *partialResults) clearNulls(rows []int32) {
	if !r.out.MayHaveNulls() {
		return
	}
	for _, row := range rows {
		r.out.SetValid(int(row))
	}
}
