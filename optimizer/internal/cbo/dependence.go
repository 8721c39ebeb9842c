package cbo

import (
	"math"
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/optimizer/internal/sample"
)

// manyValues is the number of values below which a column is not worth asking a sample about: hardly any is ever lost.
const manyValues = 2000

// valuesPer is how many values of the column at y go with each of x's, if a sample shows them to depend on one another.
// Otherwise it is 0.
func (ev *Evidence) valuesPer(x *column, y origin) float64 {
	if x.leaf == nil || y.leaf == nil || x.leaf.scan != y.leaf.scan {
		return 0
	}
	if x.index == y.index {
		return 1
	}
	if x.source.stats.CountDistinct < manyValues || x.source.stats.IsPrimaryKey {
		return 0
	}
	find := func() meta.Finding { return meta.Finding{ev.joiner.Agreement(x.leaf.scan, int(x.index), int(y.index))} }
	agreement := ev.ask(askAgreement, find, x.leaf.table, uint64(x.index), uint64(y.index))[0]
	if agreement == 0 {
		return 0
	}
	return 1 / agreement
}

// bunchSize is how many rows with one value of x pass or fail a test of the column at y together.
func (ev *Evidence) bunchSize(x *column, y origin) float64 {
	bunches := ev.valuesPer(x, y)
	if bunches == 0 {
		return 1
	}
	return max(x.tableRows()/float64(max(x.source.stats.CountDistinct, 1))/bunches, 1)
}

// nearlyAll is the share of rows from which it hardly matters which of them are left.
const nearlyAll = 0.9

// keepBunches leaves c the values of a share of some rows, which pass or fail in bunches of a size.
func (c *column) keepBunches(before *column, rows, share, size float64) {
	c.distinct = survivors(before.distinct, rows/size, share)
	if size > 1 {
		c.bunchesLost = 1 - (1-before.bunchesLost)*share
	}
}

// filterBunches lowers the distinct counts of p, which conjuncts have made of in, where all that they test goes with a column.
func (e *estimator) filterBunches(p, in *profile, conjuncts []*expr.Expr) {
	share := p.rows / max(in.rows, 1)
	selective := slices.DeleteFunc(slices.Clone(conjuncts), func(c *expr.Expr) bool { return c.Op == expr.OpIsNotNull })
	tested := expr.Columns(selective...)
	if share >= nearlyAll || tested.Empty() {
		return
	}
	for i := range p.columns {
		before := &in.columns[i]
		if !e.counting.Has(before.id) || tested.Has(before.id) {
			continue
		}
		size := math.Inf(1)
		for _, id := range tested.List() {
			size = min(size, e.evidence.bunchSize(before, in.derive(e.graph.Ref(id)).origin))
		}
		if size > 1 {
			p.columns[i].keepBunches(before, in.rows, share, size)
		}
	}
}

// valuesLeftPer is valuesPer for the rows that are left of x, and infinite for independent columns.
func (ev *Evidence) valuesLeftPer(x *column, y origin) float64 {
	per := ev.valuesPer(x, y)
	if per == 0 {
		return math.Inf(1)
	}
	bunches := per * float64(x.source.stats.CountDistinct) * (1 - x.bunchesLost)
	return min(per, max(bunches/x.distinct, 1))
}

// narrowAlong narrows those of p's columns that rise with x, now that x has been narrowed to a range.
func (e *estimator) narrowAlong(p *profile, x *column, low, high float64) {
	const widest = 0.5
	if x.leaf == nil || !x.bounded || x.span(low, high) > widest {
		return
	}
	for i := range p.columns {
		y := &p.columns[i]
		matters := e.joinKeys.Has(y.id) || e.counting.Has(y.id)
		if !matters || y.leaf == nil || y.leaf.scan != x.leaf.scan || y.index == x.index || y.source.stats.ColType.IsText() || !y.bounded {
			continue
		}
		along := e.evidence.rangeAlong(x.origin, sample.Range{Low: low, High: high}, y.origin)
		if share := y.span(along.Low, along.High); share > 0 && share < 1 {
			y.domain = max(y.domain*share, 1)
			y.distinct = min(y.distinct, y.domain)
			y.low = max(y.low, along.Low)
			y.high = min(y.high, along.High)
		}
	}
}

func (ev *Evidence) rangeAlong(x origin, within sample.Range, y origin) sample.Range {
	find := func() meta.Finding {
		along := x.leaf.scan.RangeAlong(int(x.index), within, int(y.index))
		return meta.Finding{along.Low, along.High}
	}
	along := ev.ask(askRange, find, x.leaf.table, uint64(x.index), uint64(y.index), math.Float64bits(within.Low), math.Float64bits(within.High))
	return sample.Range{Low: along[0], High: along[1]}
}

// keyValues is the number of values of each key of a grouping. Keys that depend on another count only
// for the values that go with each of its. Of the keys that others depend on, it takes the one that leaves fewest groups.
func (ev *Evidence) keyValues(keys []column) []float64 {
	independent := make([]float64, len(keys))
	for i := range keys {
		c := &keys[i]
		independent[i] = c.distinct + math.Ceil(c.nulls)*min(1, c.distinct-c.nulls) // NULL is a group too
	}
	best := independent
	for i := range keys {
		values := slices.Clone(independent)
		for k := range keys {
			for _, from := range [2]origin{keys[k].origin, keys[k].foreignKey} {
				if k != i {
					values[k] = min(values[k], ev.valuesLeftPer(&keys[i], from))
				}
			}
		}
		if product(values) < product(best) {
			best = values
		}
	}
	return best
}

func product(factors []float64) float64 {
	result := 1.0
	for _, factor := range factors {
		result *= factor
	}
	return result
}

// noteCounting finds the keys of aggregates and of joins that are not inner, and the keys that lead to their tables.
func (e *estimator) noteCounting() {
	ops := e.graph.Ops()
	for _, op := range slices.Backward(ops) {
		switch desc := op.Desc.(type) {
		case *ir.GroupBy:
			e.counting.Add(expr.Columns(ir.OutputExprs(desc.Keys)...).List()...)
		case *ir.Select:
			for _, output := range desc.Outputs {
				if e.counting.Has(output.ID) {
					e.counting.Add(expr.Columns(output.Expr).List()...)
				}
			}
		case *ir.Join:
			if desc.Type != ir.InnerJoin {
				e.counting.Add(expr.Columns(op.Exprs()...).List()...)
			}
		}
	}
	var counted expr.ColSet // all columns of the tables that have one of those
	for _, op := range ops {
		if op.Kind() == ir.TS && op.ColSet().Intersects(e.counting) {
			counted.Add(op.Cols()...)
		}
	}
	for _, op := range ops {
		if op.Kind() != ir.JOIN {
			continue
		}
		for _, conjunct := range op.Exprs() {
			if columns := expr.Columns(conjunct); columns.Intersects(counted) {
				e.counting.Add(columns.List()...)
			}
		}
	}
}
