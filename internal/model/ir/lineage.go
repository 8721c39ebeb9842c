package ir

import (
	"maps"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// Origin is a column of a table, or a member of a struct within one.
type Origin struct {
	Table  string // its full name
	Column string
	Fields []string // the path to the member; empty for the whole column
}

// String gives a name such as shop.orders.address.city.
func (o Origin) String() string {
	return strings.Join(append([]string{o.Table, o.Column}, o.Fields...), ".")
}

// Lineage traces a column back to the tables, through any views, CTEs and subqueries. It must be asked before
// optimization, which replaces columns by constants and by their equals.
//
// The column is computed from values. The conditions decide which rows there are where it is last seen: they are read
// by filters, joins, grouping keys, table functions, and sorts whose order matters. Both lists are sorted.
func (g *Graph) Lineage(id expr.ColID) (values, conditions []Origin) {
	t := newTracer(g)
	for _, op := range slices.Backward(g.Ops()) {
		if slices.Contains(op.Cols(), id) {
			return t.origins(g.Ref(id)), t.origins(rowDeciders(op)...)
		}
	}
	return nil, nil
}

// SinkLineage is Lineage for each column that a sink delivers. They all have the same conditions.
func (g *Graph) SinkLineage(sink *Op) (values [][]Origin, conditions []Origin) {
	t := newTracer(g)
	for _, value := range sink.Exprs() {
		values = append(values, t.origins(value))
	}
	return values, t.origins(rowDeciders(sink)...)
}

// rowDeciders lists the expressions, at or below top, that decide which rows it yields.
func rowDeciders(top *Op) []*expr.Expr {
	var deciders []*expr.Expr
	orderMatters := map[*Op]bool{}
	for _, op := range slices.Backward(Below(top)) {
		switch desc := op.Desc.(type) {
		case *Filter, *Join, *TableFunction, *Script:
			deciders = append(deciders, op.Exprs()...)
		case *GroupBy:
			deciders = append(deciders, OutputExprs(desc.Keys)...)
		case *ReduceSink:
			if orderMatters[op] {
				deciders = append(deciders, op.Exprs()...)
			}
		}
		if orderMatters[op] || op.DependsOnOrder() {
			for _, input := range op.Inputs {
				orderMatters[input] = true
			}
		}
	}
	return deciders
}

// DependsOnOrder reports whether the order of op's input can decide which rows it yields.
func (op *Op) DependsOnOrder() bool {
	switch desc := op.Desc.(type) {
	case *Limit, *Script, *Window:
		return true
	case *GroupBy:
		return slices.ContainsFunc(desc.Aggs, func(agg AggCall) bool { return !agg.Fn.Has(fn.IgnoresOrder) })
	default:
		return false
	}
}

// tracer knows how each column of a graph is made.
type tracer struct {
	scanned map[expr.ColID]*Origin
	// copied holds the expressions whose value a column takes as it is, and computed those that it is a function of.
	copied, computed map[expr.ColID][]*expr.Expr
}

func newTracer(g *Graph) *tracer {
	t := &tracer{
		scanned:  map[expr.ColID]*Origin{},
		copied:   map[expr.ColID][]*expr.Expr{},
		computed: map[expr.ColID][]*expr.Expr{},
	}
	for _, op := range g.Ops() {
		t.addOperator(g, op)
	}
	return t
}

func (t *tracer) addOperator(g *Graph, op *Op) {
	switch desc := op.Desc.(type) {
	case *TableScan:
		for _, id := range op.Cols() {
			t.scanned[id] = g.Column(id).Origin
		}
	case *Select:
		t.addCopies(desc.Outputs)
	case *Union:
		for branch := range desc.Branches {
			t.addCopies(desc.Outputs(branch))
		}
	case *GroupBy:
		t.addCopies(desc.Keys)
		for _, agg := range desc.Aggs {
			t.computed[agg.ID] = agg.Args
		}
	case *Window:
		keys := (&Op{Desc: &Window{Partition: desc.Partition, Order: desc.Order}}).Exprs()
		for _, call := range desc.Calls {
			t.computed[call.ID] = slices.Concat(call.Args, keys)
		}
	case *Join, *TableFunction, *Script:
		for _, id := range op.DefinedColumns() {
			t.computed[*id] = op.Exprs()
		}
	}
}

func (t *tracer) addCopies(outputs []Output) {
	for _, output := range outputs {
		if output.Expr.Col != output.ID {
			t.copied[output.ID] = append(t.copied[output.ID], output.Expr)
		}
	}
}

// origins lists the columns of tables that exprs are computed from.
func (t *tracer) origins(exprs ...*expr.Expr) []Origin {
	search := &originSearch{tracer: t, visited: map[memberOf]bool{}, found: map[string]Origin{}}
	search.followAll(exprs, nil)
	var origins []Origin
	for _, name := range slices.Sorted(maps.Keys(search.found)) {
		origins = append(origins, search.found[name])
	}
	return origins
}

// originSearch is one walk from expressions down to the scans.
type originSearch struct {
	*tracer
	visited map[memberOf]bool
	found   map[string]Origin // by name
}

type memberOf struct {
	column expr.ColID
	path   string
}

func (s *originSearch) followAll(exprs []*expr.Expr, fields []string) {
	for _, e := range exprs {
		s.follow(e, fields)
	}
}

// follow finds the origins of the member of e that fields lead to. Past a function, all of each argument counts.
func (s *originSearch) follow(e *expr.Expr, fields []string) {
	switch e.Op {
	case expr.OpColumn:
		s.followColumn(e.Col, fields)
	case expr.OpField:
		name := strings.ToLower(e.Args[0].Type.Fields()[e.Index].Name)
		s.follow(e.Args[0], append([]string{name}, fields...))
	default:
		s.followAll(e.Args, nil)
	}
}

func (s *originSearch) followColumn(id expr.ColID, fields []string) {
	member := memberOf{id, strings.Join(fields, ".")}
	if s.visited[member] {
		return
	}
	s.visited[member] = true
	if column := s.scanned[id]; column != nil {
		origin := Origin{Table: column.Table, Column: column.Column, Fields: fields}
		s.found[origin.String()] = origin
	}
	s.followAll(s.copied[id], fields)
	s.followAll(s.computed[id], nil)
}
