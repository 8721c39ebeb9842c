package rules

import (
	"hash/maphash"
	"maps"
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// matcher finds whether one subplan repeats another, apart from the filters that could be applied last.
type matcher struct {
	g         *ir.Graph
	consumers ir.Consumers
	// original maps the columns of the repeat to those of the first.
	original map[expr.ColID]*expr.Expr
}

// liftFilters returns the conjuncts of the FILs that only inner joins separate from op's input. If remove is set it also
// takes those FILs out.
func liftFilters(op *ir.Op, remove bool) []*expr.Expr {
	var conjuncts []*expr.Expr
	for i, input := range op.Inputs {
		for liftable(input) {
			conjuncts = append(conjuncts, input.Desc.(*ir.Filter).Pred.Conjuncts()...)
			input = input.Inputs[0]
		}
		if remove {
			op.Inputs[i] = input
		}
		if letsFiltersUp(input) {
			conjuncts = append(conjuncts, liftFilters(input, remove)...)
		}
	}
	return conjuncts
}

func liftable(op *ir.Op) bool {
	filter, ok := op.Desc.(*ir.Filter)
	return ok && !filter.Sampling && !filter.Pred.Volatile()
}

func letsFiltersUp(op *ir.Op) bool {
	join, ok := op.Desc.(*ir.Join)
	return ok && join.Type == ir.InnerJoin || op.IsPlainExchange()
}

// match compares two operators and all below them. While lifting is set it looks past the FILs that liftFilters finds.
func (m *matcher) match(first, repeat *ir.Op, lifting bool) bool {
	switch {
	case m.consumers.Shared(first) || m.consumers.Shared(repeat):
		return false
	case lifting && liftable(first):
		return m.match(first.Inputs[0], repeat, true)
	case lifting && liftable(repeat):
		return m.match(first, repeat.Inputs[0], true)
	case !alike(first, repeat):
		return false
	}
	for i := range first.Inputs {
		if !m.match(first.Inputs[i], repeat.Inputs[i], lifting && letsFiltersUp(first)) {
			return false
		}
	}
	if !m.same(first.Exprs(), repeat.Exprs()) {
		return false
	}
	if first.Kind() == ir.TS || first.Kind() == ir.SEL {
		ids := first.Cols()
		for i, id := range repeat.Cols() {
			m.original[id] = m.g.Ref(ids[i])
		}
	}
	return true
}

func (m *matcher) same(first, repeat []*expr.Expr) bool {
	return !slices.ContainsFunc(first, (*expr.Expr).Volatile) && slices.EqualFunc(first, m.restate(repeat), expr.Equal)
}

// restate spells expressions of the repeat in the columns of the first.
func (m *matcher) restate(exprs []*expr.Expr) []*expr.Expr {
	restated := make([]*expr.Expr, len(exprs))
	for i, e := range exprs {
		restated[i] = e.Substitute(m.original)
	}
	return restated
}

// alike compares all of two operators but their inputs and expressions.
func alike(a, b *ir.Op) bool {
	switch first := a.Desc.(type) {
	case *ir.TableScan:
		repeat, ok := b.Desc.(*ir.TableScan)
		return ok && sameScan(first, repeat)
	case *ir.Join:
		repeat, ok := b.Desc.(*ir.Join)
		return ok && first.Type == repeat.Type && first.Type != ir.MarkJoin && len(first.In) == len(repeat.In)
	case *ir.Filter, *ir.Select:
		return a.Kind() == b.Kind()
	default:
		return a.IsPlainExchange() && b.IsPlainExchange()
	}
}

func sameScan(a, b *ir.TableScan) bool {
	whole := func(scan *ir.TableScan) bool { return scan.SamplePercent == 0 && len(scan.Partitions.Conjuncts) == 0 }
	sameTable := a.Table.FullName() == b.Table.FullName() && maps.Equal(a.Table.Properties, b.Table.Properties)
	return sameTable && whole(a) && whole(b) &&
		slices.EqualFunc(a.Columns, b.Columns, func(x, y meta.ScanColumn) bool { return x.Index == y.Index })
}

// shapeHasher gives equal numbers to the subplans that a matcher might find alike, so that it need not try every pair.
type shapeHasher struct {
	seed  maphash.Seed
	known map[*ir.Op]uint64
}

// plan hashes op and all below it, leaving out their FILs.
func (h shapeHasher) plan(op *ir.Op) uint64 {
	if op.Kind() == ir.FIL {
		return h.plan(op.Inputs[0])
	}
	if hash, ok := h.known[op]; ok {
		return hash
	}
	hash := maphash.String(h.seed, string(op.Kind()))
	if scan, ok := op.Desc.(*ir.TableScan); ok {
		hash = maphash.String(h.seed, scan.Table.FullName())
	}
	for _, input := range op.Inputs {
		hash = vec.Mix(hash, h.plan(input))
	}
	hash = vec.Mix(hash, hashWithoutColumns(op.Exprs()))
	h.known[op] = hash
	return hash
}

// hashWithoutColumns hashes a set of expressions, as if all their columns were one.
func hashWithoutColumns(exprs []*expr.Expr) uint64 {
	anyColumn := &expr.Expr{Op: expr.OpColumn}
	blank := func(node *expr.Expr) *expr.Expr {
		if node.Op == expr.OpColumn {
			return anyColumn
		}
		return node
	}
	var hash uint64
	seen := map[uint64]bool{}
	for _, e := range exprs {
		if one := e.Rewrite(blank).Hash(); !seen[one] {
			seen[one] = true
			hash += one
		}
	}
	return hash
}
