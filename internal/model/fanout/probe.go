package fanout

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

func (s Suspect) join() *ir.Op { return s.path[len(s.path)-1] }

// ProbeKeys turns the graph into a query that has a row if the input opposite to side has some key twice.
// That is quick to tell, and without it no row of side can be repeated.
func (s Suspect) ProbeKeys(side int) error {
	keys, _ := s.join().JoinKeys()
	var values, present []*expr.Expr
	for _, key := range keys {
		values = append(values, key.Sides[1-side])
		if !key.NullSafe {
			present = append(present, expr.IsNotNull(key.Sides[1-side]))
		}
	}
	rows := s.graph.NewOp(&ir.Filter{Pred: expr.And(present...)}, s.join().Inputs[1-side])
	return s.deliverRepeats(rows, values, nil, nil)
}

// ProbeRows turns the graph into a query that has a row if a row of side reaches a group with several partners.
// Its columns are the number of partners, and then those of the row that the join's condition reads.
func (s Suspect) ProbeRows(side int) error {
	join := s.join()
	shown := s.keyColumns(side)
	var numbers [2]expr.ColID
	for i, input := range join.Inputs {
		numbering, err := s.numberRows(input)
		if err != nil {
			return err
		}
		join.Inputs[i] = numbering
		numbers[i] = numbering.Desc.(*ir.Window).Calls[0].ID
	}
	for _, op := range s.path {
		if selection, ok := op.Desc.(*ir.Select); ok {
			missing := slices.DeleteFunc(slices.Concat(shown, numbers[:]), op.ColSet().Has)
			selection.Outputs = append(selection.Outputs, s.graph.PassOn(missing)...)
		}
	}
	group := s.path[0]
	row := s.graph.Ref(numbers[side])
	rows := s.graph.NewOp(&ir.Filter{Pred: expr.IsNotNull(row)}, group.Inputs[0])
	keys := []*expr.Expr{row}
	desc := group.Desc.(*ir.GroupBy)
	for _, key := range desc.Keys {
		if desc.StableKeys().Has(key.ID) { // a grouping set without the others adds up their groups
			keys = append(keys, key.Expr)
		}
	}
	return s.deliverRepeats(rows, keys, shown, s.graph.Ref(numbers[1-side]))
}

// keyColumns lists the columns of a side in the join's equalities, or else in any of its conditions.
func (s Suspect) keyColumns(side int) []expr.ColID {
	keys, rest := s.join().JoinKeys()
	if len(keys) > 0 {
		rest = nil
	}
	for _, key := range keys {
		rest = append(rest, key.Sides[side])
	}
	return expr.Columns(rest...).Keep(s.join().Inputs[side].Cols())
}

func (s Suspect) numberRows(input *ir.Op) (*ir.Op, error) {
	rowNumber := builtin.Lookup("row_number")
	bound, err := rowNumber.Window(expr.Describe(rowNumber, nil, nil))
	if err != nil {
		return nil, err
	}
	call := ir.WindowCall{ID: s.graph.NewColumn(ir.Column{Name: "row", Type: bound.Result}), Fn: rowNumber, Window: bound}
	return s.graph.NewOp(&ir.Window{Calls: []ir.WindowCall{call}}, input), nil
}

// deliverRepeats makes the graph's only result the first group, by keys and shown, with more than one row or distinct value.
func (s Suspect) deliverRepeats(rows *ir.Op, keys []*expr.Expr, shown []expr.ColID, distinct *expr.Expr) (err error) {
	g := s.graph
	count := ir.AggCall{ID: g.NewColumn(ir.Column{Name: "count", Type: types.BigInt}), Fn: builtin.Lookup("count")}
	if distinct != nil {
		count.Args = []*expr.Expr{distinct}
		count.Distinct = true
	}
	count.Bound, err = count.Fn.Aggregate(expr.Describe(count.Fn, nil, count.Args))
	if err != nil {
		return err
	}
	group := &ir.GroupBy{Aggs: []ir.AggCall{count}}
	addKey := func(key *expr.Expr) *expr.Expr {
		id := g.NewColumn(ir.Column{Name: "key", Type: key.Type})
		group.Keys = append(group.Keys, ir.Output{ID: id, Expr: key})
		return g.Ref(id)
	}
	for _, key := range keys {
		addKey(key)
	}
	sink := &ir.FileSink{Names: []string{"count"}, Exprs: []*expr.Expr{g.Ref(count.ID)}}
	order := &ir.ReduceSink{}
	for _, id := range shown {
		value := addKey(g.Ref(id))
		column := g.Column(id)
		sink.Names = append(sink.Names, strings.TrimPrefix(column.Table+"."+column.Name, "."))
		sink.Exprs = append(sink.Exprs, value)
		order.Order = append(order.Order, expr.SortKey{Expr: value})
	}
	isRepeated := expr.Compare(expr.OpGt, g.Ref(count.ID), expr.Literal(types.BigInt, types.IntValue(1)))
	for _, desc := range []ir.Desc{group, &ir.Filter{Pred: isRepeated}, order, &ir.Limit{Count: 1}, sink} {
		rows = g.NewOp(desc, rows)
	}
	g.Sinks = []*ir.Op{rows}
	return nil
}
