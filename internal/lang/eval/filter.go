package eval

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// Filter finds the rows for which conjuncts are all TRUE. It serves one goroutine.
// Cheap conjuncts mark rows of the whole batch; each of the others then sees only the rows that are left.
type Filter struct {
	cheap   marker // nil if there are none
	others  []*branch
	columns *Projection // which the others read from
	kernels *kernelList
	meter   *meter
	marks   vec.Marks
	all     []int32 // 0, 1, 2, …
	kept    []int32
}

// NewFilter compiles conjuncts for batches whose columns are layout.
func NewFilter(conjuncts []*expr.Expr, layout []expr.ColID) *Filter {
	c := newCompiler(layout)
	f := &Filter{kernels: c.kernels, meter: c.meter, columns: c.projection()}
	var cheap, others []*expr.Expr
	for _, e := range expr.And(conjuncts...).Conjuncts() {
		if worthMarking(e) {
			cheap = append(cheap, e)
		} else {
			others = append(others, e)
		}
	}
	for _, e := range joinSharers(joinPartTakers(others)) {
		f.others = append(f.others, f.columns.branch(e))
	}
	if len(cheap) > 0 {
		f.cheap = c.andMarker(cheap)
	}
	return f
}

// joinSharers makes one AND of neighbours that test the same computed value, as BETWEEN does, so that it is computed once.
func joinSharers(conjuncts []*expr.Expr) (joined []*expr.Expr) {
	for len(conjuncts) > 0 {
		first := conjuncts[0]
		operands := first.Args[:min(len(first.Args), 2)] // which leaves out the items of a long IN
		isShared := func(arg *expr.Expr) bool { return len(arg.Args) > 0 && expr.Index(operands, arg) >= 0 }
		end := 1
		for end < len(conjuncts) && slices.ContainsFunc(conjuncts[end].Args, isShared) {
			end++
		}
		joined = append(joined, expr.And(conjuncts[:end]...))
		conjuncts = conjuncts[end:]
	}
	return joined
}

// Select lends the rows that pass, in order, until the next call. The caller must not change them.
func (f *Filter) Select(ctx context.Context, in *vec.Batch) ([]int32, error) {
	rows, err := f.passCheap(ctx, in)
	if err != nil {
		return nil, err
	}
	f.columns.begin(in)
	for _, conjunct := range f.others {
		if len(rows) == 0 {
			break
		}
		values, err := conjunct.eval(ctx, in, rows)
		if err != nil {
			return nil, err
		}
		rows = keepTrue(f.kept, rows, values)
	}
	return rows, nil
}

// passCheap returns the rows that pass the cheap conjuncts, and leaves f.kept with room for them.
func (f *Filter) passCheap(ctx context.Context, in *vec.Batch) ([]int32, error) {
	if f.cheap == nil {
		if len(f.all) < in.Len {
			f.all = vec.Sequence(f.all, 0, in.Len)
			f.kept = vec.Resize(f.kept, in.Len)
		}
		return f.all[:in.Len], nil
	}
	f.marks = f.marks.Resized(in.Len)
	if err := f.cheap(ctx, in, f.marks); err != nil {
		return nil, err
	}
	f.kept = f.marks.Rows(f.kept)
	return f.kept, nil
}

// Close closes the functions' kernels. f may be nil.
func (f *Filter) Close() error {
	if f == nil {
		return nil
	}
	return f.kernels.close()
}
