package eval

import (
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// Filter finds the rows for which conjuncts are all TRUE. It serves one goroutine.
// Cheap conjuncts mark rows of the whole batch; each of the others then sees only the rows that are left.
type Filter struct {
	cheap  marker // nil if there are none
	others []*branch
	marks  vec.Marks
	all    []int32 // 0, 1, 2, …
	kept   []int32
}

// NewFilter compiles conjuncts for batches whose columns are layout.
func NewFilter(conjuncts []*expr.Expr, layout []expr.ColID) *Filter {
	f := &Filter{}
	var cheap []*expr.Expr
	for _, e := range expr.And(conjuncts...).Conjuncts() {
		if worthMarking(e) {
			cheap = append(cheap, e)
		} else {
			f.others = append(f.others, newBranch(e, layout, false))
		}
	}
	if len(cheap) > 0 {
		f.cheap = markAll(cheap, layout)
	}
	return f
}

// Select lends the rows that pass, in order, until the next call. The caller must not change them.
func (f *Filter) Select(in *vec.Batch) (rows []int32, err error) {
	if f.cheap != nil {
		f.marks = f.marks.Resized(in.Len)
		if err := f.cheap(in, f.marks); err != nil {
			return nil, err
		}
		f.kept = f.marks.Rows(f.kept)
		rows = f.kept
	} else {
		if len(f.all) < in.Len {
			f.all, f.kept = vec.Sequence(f.all, 0, in.Len), vec.Resize(f.kept, in.Len)
		}
		rows = f.all[:in.Len]
	}
	for i := 0; i < len(f.others) && len(rows) > 0; i++ {
		v, err := f.others[i].eval(in, rows)
		if err != nil {
			return nil, err
		}
		rows = keepWhere(f.kept, rows, v, true, true)
	}
	return rows, nil
}
