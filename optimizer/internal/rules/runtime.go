package rules

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// AddRuntimeFilters is Hive's SyntheticJoinPredicate. Where a join drops the unmatched rows of its probe side, the scans
// below that side may skip rows whose key is not on the build side, which is complete before they start. A join
// without keys, such as that of "dt >= (SELECT max(dt) …)", gives them a bound in the same way.
func AddRuntimeFilters(g *ir.Graph) {
	t := tracer{consumers: g.Consumers(), columns: ir.ColSets{}}
	for op := range g.BottomUp() {
		join, ok := op.Desc.(*ir.Join)
		if ok && join.Narrowable(1-join.Build) {
			t.addFiltersOfJoin(op, join)
		}
	}
}

func (t tracer) addFiltersOfJoin(op *ir.Op, join *ir.Join) {
	keys := t.columns.JoinKeys(op)
	build := t.columns.Of(op.Inputs[join.Build])
	for _, conjunct := range join.On {
		// An inequality is worth a pass over the build side only if no key does better.
		isBound := conjunct.Op.IsComparison() && conjunct.Op != expr.OpNe && len(keys) == 0
		if conjunct.Op != expr.OpEq && !isBound {
			continue
		}
		if conjunct.Args[0].Over(build) {
			conjunct = expr.Compare(conjunct.Op.Mirror(), conjunct.Args[1], conjunct.Args[0])
		}
		probed, built := conjunct.Args[0], conjunct.Args[1]
		comparesSides := built.Over(build) && !built.Over(nil) && !probed.Over(build)
		if comparesSides && !built.Type.IsNested() && !built.Volatile() {
			t.filter = ir.RuntimeFilter{Join: op, Key: built, Compare: conjunct.Op}
			t.visited = map[columnAt]bool{}
			t.follow(op.Inputs[1-join.Build], probed)
		}
	}
}

// tracer follows one key down to the scans that its values come from.
//
// At every step, rows whose value is not a build key may come or go without touching a row whose value is one. That holds
// for outer joins too: a row that loses its match is padded with NULL, which is no key either.
type tracer struct {
	filter    ir.RuntimeFilter
	consumers ir.Consumers
	columns   ir.ColSets
	visited   map[columnAt]bool
}

type columnAt struct {
	op     *ir.Op
	column expr.ColID
}

func (t tracer) follow(op *ir.Op, value *expr.Expr) {
	for value.Op == expr.OpCast && keepsOrder(value) && types.Alike(value.Type, value.Args[0].Type) {
		value = value.Args[0]
	}
	if value.Op != expr.OpColumn || t.consumers.Shared(op) || t.visited[columnAt{op, value.Col}] {
		return
	}
	t.visited[columnAt{op, value.Col}] = true
	switch desc := op.Desc.(type) {
	case *ir.TableScan:
		if desc.SamplePercent == 0 {
			t.filter.Column = value.Col
			desc.Runtime = append(desc.Runtime, t.filter)
		}
	case *ir.Join:
		t.followJoin(op, value)
	default:
		if !passesRuntimeFilter(op, value.Col) {
			return
		}
		if passesColumns(op) {
			t.follow(op.Inputs[0], value)
			return
		}
		for i, input := range op.Inputs {
			t.follow(input, op.Definitions(i)[value.Col])
		}
	}
}

func passesRuntimeFilter(op *ir.Op, column expr.ColID) bool {
	switch desc := op.Desc.(type) {
	case *ir.Select, *ir.Union, *ir.LateralForward:
		return true
	case *ir.Filter:
		return !desc.Pred.Volatile()
	case *ir.ReduceSink:
		return desc.TopN == 0
	case *ir.GroupBy:
		return desc.StableKeys().Has(column)
	case *ir.Window:
		return desc.PartitionColumns().Has(column)
	case *ir.LateralJoin:
		return slices.Contains(op.Inputs[0].Cols(), column)
	default:
		return false
	}
}

// followJoin goes to the side that has the column, and to the other for each key that equates the two.
func (t tracer) followJoin(op *ir.Op, column *expr.Expr) {
	join := op.Desc.(*ir.Join)
	side := slices.IndexFunc(op.Inputs, func(input *ir.Op) bool { return t.columns.Of(input).Has(column.Col) })
	if side < 0 {
		return
	}
	t.follow(op.Inputs[side], column)
	if len(join.In) > 0 || join.Type == ir.MarkJoin {
		return
	}
	for _, key := range t.columns.JoinKeys(op) {
		if expr.Equal(key.Sides[side], column) {
			t.follow(op.Inputs[1-side], key.Sides[1-side])
		}
	}
}

// RemoveRedundantRuntimeFilters is Hive's RedundantDynamicPruningConditionsRemoval. A runtime filter cannot pay if a
// static test already fixes its column, or if the build side is large and has more rows than the scan.
func RemoveRedundantRuntimeFilters(g *ir.Graph) {
	const cheapBuildRows = 100_000
	consumers := g.Consumers()
	for op := range g.BottomUp() {
		scan, ok := op.Desc.(*ir.TableScan)
		if !ok || len(scan.Runtime) == 0 {
			continue
		}
		static := scan.Partitions.Conjuncts
		if filter, ok := consumers[op][0].Desc.(*ir.Filter); ok {
			static = append(filter.Pred.Conjuncts(), static...)
		}
		fixed := fixedColumns(static)
		scan.Runtime = slices.DeleteFunc(scan.Runtime, func(filter ir.RuntimeFilter) bool {
			build := filter.Join.Inputs[filter.Join.Desc.(*ir.Join).Build]
			return fixed.Has(filter.Column) || build.Est.Rows > max(op.Est.Rows, cheapBuildRows)
		})
	}
}

func fixedColumns(conjuncts []*expr.Expr) expr.ColSet {
	var fixed expr.ColSet
	for _, conjunct := range conjuncts {
		if id, literal := fixedColumn(conjunct); literal != nil {
			fixed.Add(id)
		}
	}
	return fixed
}
