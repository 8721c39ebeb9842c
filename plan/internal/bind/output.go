package bind

import (
	"cmp"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// bindOrder binds ORDER BY, SORT BY, DISTRIBUTE BY and CLUSTER BY.
func (s *selection) bindOrder() {
	c := s.clauses
	s.checkOrderAndLimit(c)
	if clauses := c.OrderingClauses(); len(clauses) > 1 && (c.OrderBy != nil || c.ClusterBy != nil) {
		s.fail(diag.At(clauses[0].Pos, "ORDER BY and CLUSTER BY cannot be combined with other such clauses").
			Hint("use DISTRIBUTE BY with SORT BY"))
	}
	keys := &s.exchangeKeys
	for _, n := range cmp.Or(c.DistributeBy, c.ClusterBy).List() {
		keys.Partition = append(keys.Partition, s.expr(n, s.scope("DISTRIBUTE BY", aliasesFirst)))
	}
	if c.ClusterBy != nil {
		for _, key := range keys.Partition {
			keys.Order = append(keys.Order, s.sortKey(key, nil))
		}
	}
	for _, n := range cmp.Or(c.OrderBy, c.SortBy).List() {
		value := s.position(n.Child(0), s.scope("ORDER BY", aliasesFirst), conf.OrderByPosition)
		keys.Order = append(keys.Order, s.sortKey(value, n))
	}
}

// sortKey reads the direction of an Asc or Desc node, which may be nil.
func (b *binder) sortKey(value *expr.Expr, n *ast.Node) expr.SortKey {
	key := expr.SortKey{Expr: value, Descending: n.Is(ast.Desc)}
	if n.Has(ast.NullsFirst) || n.Has(ast.NullsLast) {
		key.NullsFirst = n.Has(ast.NullsFirst)
	} else {
		nullIsLargest := conf.NullsLast.Get(b.env.Settings)
		key.NullsFirst = key.Descending == nullIsLargest
	}
	return key
}

// projection is a SEL in the making. A column of the input keeps its id.
type projection struct {
	*binder
	input   expr.ColSet
	outputs []ir.Output
	places  map[*expr.Expr]int
	values  expr.Set
	refs    []*expr.Expr // for each of values
}

// add returns a reference to the output that holds value, making one if need be.
func (p *projection) add(name string, value *expr.Expr) *expr.Expr {
	if at, ok := p.places[value]; ok {
		return p.g.Ref(p.outputs[at].ID)
	}
	at := p.values.Add(value)
	if at < len(p.refs) && !value.Volatile() {
		return p.refs[at]
	}
	ref := value
	if value.Op != expr.OpColumn || !p.input.Has(value.Col) {
		ref = p.newColumn("", name, value.Type)
	}
	if at == len(p.refs) {
		p.refs = append(p.refs, ref)
	}
	p.places[value] = len(p.outputs)
	p.outputs = append(p.outputs, ir.Output{ID: ref.Col, Expr: value})
	return ref
}

// item is add for an item of the SELECT list. Equal items stay separate columns, since a grouping set of an outer query
// may keep one and leave out the other.
func (p *projection) item(name string, value *expr.Expr) *expr.Expr {
	before := len(p.outputs)
	ref := p.add(name, value)
	if len(p.outputs) == before && !value.Volatile() {
		ref = p.newColumn("", name, value.Type)
		p.outputs = append(p.outputs, ir.Output{ID: ref.Col, Expr: value})
	}
	return ref
}

// restate writes e in terms of the outputs so far. It returns nil if e needs more than they hold.
func (p *projection) restate(e *expr.Expr) *expr.Expr {
	if e.Op == expr.OpLiteral {
		return e
	}
	if _, isOutput := p.places[e]; isOutput || p.values.Has(e) && !e.Volatile() {
		return p.add("", e)
	}
	if e.Op == expr.OpColumn {
		return nil
	}
	args := make([]*expr.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = p.restate(arg)
		if args[i] == nil {
			return nil
		}
	}
	return e.WithArgs(args)
}

// output makes the operators for the SELECT list, DISTINCT, the ordering and LIMIT.
func (s *selection) output(op *ir.Op) relation {
	if s.failed() {
		return s.nothing()
	}
	sorting := detached(&s.exchangeKeys)
	op = s.attachSubqueries(op, append(s.itemValues(), sorting.Exprs()...)...)
	p := &projection{binder: s.binder, input: op.ColSet(), places: map[*expr.Expr]int{}}
	columns := make([]column, len(s.items))
	for i, it := range s.items {
		columns[i] = column{name: it.name, value: p.item(it.name, it.value), selectedFrom: it.table}
	}
	visible := len(p.outputs)
	distinct := s.clauses.Select.Is(ast.SelectDistinct)
	sorting.RewriteExprs(func(key *expr.Expr) *expr.Expr {
		if restated := p.restate(key); restated != nil {
			return restated
		}
		if distinct {
			clause := s.clauses.OrderingClauses()[0]
			s.fail(diag.At(clause.Pos, "with SELECT DISTINCT, rows can only be ordered by what is selected"))
		}
		return p.add("_sortkey", key)
	})
	op = s.g.NewOp(&ir.Select{Outputs: p.outputs}, op)
	if distinct {
		op = s.distinct(op)
	}
	op = s.limit(s.sort(op), s.clauses.Limit)
	if len(p.outputs) > visible {
		op = s.g.NewOp(&ir.Select{Outputs: s.g.PassOn(op.Cols()[:visible])}, op)
	}
	return relation{op, columns}
}

// sort makes the statement's own exchange. Constant keys order nothing.
func (s *selection) sort(op *ir.Op) *ir.Op {
	keys := s.exchangeKeys
	keys.Order = slices.DeleteFunc(keys.Order, func(key expr.SortKey) bool { return key.Expr.Op == expr.OpLiteral })
	if keys.Plain() {
		return op
	}
	return s.g.NewOp(&keys, op)
}

// headers names the columns of a result as the user sees them.
func (b *binder) headers(columns []column) []string {
	names := namesOf(columns)
	if conf.QualifiedHeaders.Get(b.env.Settings) {
		for i, c := range columns {
			if c.selectedFrom != "" && !ast.IsMadeUpAlias(c.selectedFrom) {
				names[i] = c.selectedFrom + "." + c.name
			}
		}
	}
	return names
}

func (b *binder) distinct(op *ir.Op) *ir.Op {
	return b.g.NewOp(&ir.GroupBy{Keys: b.g.PassOn(op.Cols())}, b.g.NewExchange(op))
}

func (b *binder) limit(op *ir.Op, n *ast.Node) *ir.Op {
	if n == nil {
		return op
	}
	limit := &ir.Limit{Count: b.count(n.Child(len(n.Children)-1), "LIMIT")}
	if len(n.Children) > 1 {
		limit.Offset = b.count(n.Child(0), "OFFSET")
	}
	return b.g.NewOp(limit, op)
}

// maxCount is more rows than there can be, and small enough that two counts can be added.
const maxCount = 1 << 61

// count binds a constant number of rows.
func (b *binder) count(n *ast.Node, what string) int64 {
	value := b.constant(n, what)
	if !value.Type.IsInteger() || value.IsNull() || value.Value.Int() < 0 {
		b.fail(diag.At(n.Pos, "%s needs a whole number that is not negative", what))
		return 0
	}
	return min(value.Value.Int(), maxCount)
}
