package bind

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// merge joins the rows of the affected files with the source, which it reads once.
func (b *binder) merge(n *ast.Node) {
	t := b.changedTable(n, "MERGE", &ast.Node{Kind: ast.Join, Pos: n.Pos, Children: n.Children[:2]})
	if b.failed() {
		return
	}
	input := b.mergeSource(t)
	on := func(columns []column) []conjunct {
		return b.conjuncts(n.Child(2), &scope{columns: columns, clause: "ON"})
	}
	if !n.Has(ast.Matched) {
		b.insertUnmatched(t, b.joinTwo(ir.AntiJoin, input, b.scanChanged(t), on), n)
		return
	}
	matching := b.joinTwo(ir.SemiJoin, b.scanChanged(t), b.consume(input), on)
	old := b.scanAffected(t, matching.op, fileOf(matching))
	input = b.consume(input)

	var matches matchCounter
	var rowID, hasSource *expr.Expr
	old.op, rowID = b.addColumn(old.op, "row_id", b.applyFunction(matches.numbering(), n))
	input.op, hasSource = b.addColumn(input.op, "has_source", expr.True)
	join := ir.LeftJoin
	if n.Has(ast.NotMatched) {
		join = ir.FullJoin
	}
	rows := b.joinTwo(join, old, input, on)
	if b.failed() {
		return
	}
	matchedID := expr.Case(expr.IsNotNull(hasSource), rowID, expr.Null(types.BigInt))
	op, isMatched := b.addColumn(rows.op, "is_matched", b.applyFunction(matches.check(), n, matchedID))

	var actions []action
	for _, clause := range n.Children[3:] {
		if clause.Is(ast.Matched) {
			actions = append(actions, b.matchedAction(t, clause, isMatched, rows.columns))
		} else {
			actions = append(actions, b.insertAction(t, clause, expr.IsNull(rowID), input.columns))
		}
	}
	b.replaceFiles(t, op, old, actions)
}

func (b *binder) mergeSource(t *changedTable) relation {
	block := *t.block
	block.UsesFileName = false
	return b.relationOf(&block, block.Aliases[1], frame{})
}

func (b *binder) matchedAction(t *changedTable, clause *ast.Node, isMatched *expr.Expr, columns []column) action {
	matched := action{condition: expr.And(isMatched, expr.And(exprsOf(b.conjunctsOfWhere(clause, columns))...))}
	if set := clause.Find(ast.SetColumns); set != nil {
		matched.values = b.assignments(t, set, columns)
	}
	return matched
}

// insertAction sees the source's columns. Those of the table are known only under its name, and are NULL.
func (b *binder) insertAction(t *changedTable, clause *ast.Node, isUnmatched *expr.Expr, columns []column) action {
	all := t.AllColumns()
	columns = slices.Clone(columns)
	for _, c := range all {
		columns = append(columns, column{table: t.alias, name: c.Name, value: expr.Null(c.Type), merged: true})
	}
	insert := action{
		condition: expr.And(isUnmatched, expr.And(exprsOf(b.conjunctsOfWhere(clause, columns))...)),
		values:    make([]*expr.Expr, len(all)),
	}
	places := b.insertedPlaces(t, clause.Find(ast.TabColName))
	given := clause.Find(ast.ExprList)
	if len(given.Children) != len(places) {
		b.fail(diag.At(given.Pos, "INSERT into %s needs %s, but has %d", t.FullName(), plural(len(places), "value"), len(given.Children)))
	}
	if b.failed() {
		return insert
	}
	for i, place := range places {
		insert.values[place] = b.assignedValue(all[place], given.Child(i), &scope{columns: columns, clause: "VALUES"})
	}
	for place, value := range insert.values {
		if value == nil {
			insert.values[place] = b.defaultOf(all[place], clause)
		}
	}
	return insert
}

// insertedPlaces finds the listed columns in AllColumns. Without a list, they are all of those.
func (b *binder) insertedPlaces(t *changedTable, list *ast.Node) (places []int) {
	if list == nil {
		for place := range t.AllColumns() {
			places = append(places, place)
		}
	}
	for _, name := range list.List() {
		place := b.placeOfColumn(t, name)
		if slices.Contains(places, place) {
			b.fail(diag.At(name.Pos, "column %s is listed twice", name.Name()))
		}
		places = append(places, place)
	}
	return places
}

// insertUnmatched serves a MERGE that only adds rows, and so replaces no file.
func (b *binder) insertUnmatched(t *changedTable, unmatched relation, n *ast.Node) {
	var actions []action
	for _, clause := range n.Children[3:] {
		actions = append(actions, b.insertAction(t, clause, expr.True, unmatched.columns))
	}
	none := relation{op: unmatched.op}
	for _, c := range append(t.AllColumns(), meta.Column{Type: types.String}) {
		none.columns = append(none.columns, column{value: expr.Null(c.Type)})
	}
	b.replaceFiles(t, unmatched.op, none, actions)
}

// matchCounter is Hive's cardinality check: it fails a MERGE in which two rows of the source match one of the table.
// Its functions serve one run of one statement.
type matchCounter struct {
	rows    atomic.Int64
	mutex   sync.Mutex
	matched []uint64 // a bit for each row
}

// numbering gives each row a number of its own.
func (m *matchCounter) numbering() *fn.Function {
	number := func(_ []*vec.Vector, out *vec.Vector) {
		ids := out.Int64s()
		first := m.rows.Add(int64(len(ids))) - int64(len(ids))
		for i := range ids {
			ids[i] = first + int64(i)
		}
	}
	return &fn.Function{Name: "row_id", Traits: fn.Volatile, Scalar: fn.Takes().Returns(types.BigInt, fn.EachBatch(number))}
}

// check takes the number of a row that is matched, or NULL, and says whether it was a number.
func (m *matchCounter) check() *fn.Function {
	check := func(r *fn.Row) {
		r.SetBool(!r.IsNull(0))
		if !r.IsNull(0) && !m.add(r.Int(0)) {
			r.Failf("found a row of the table that two rows of the source match, which is a cardinality violation; " +
				"make the source unique by the columns in ON")
		}
	}
	return &fn.Function{
		Name: "merge", Traits: fn.Volatile | fn.SeesNulls, Scalar: fn.Takes(param.BigInt).Returns(types.Boolean, fn.EachRow(check)),
	}
}

// add reports whether it is a row's first match.
func (m *matchCounter) add(row int64) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	word := int(row / 64)
	bit := uint64(1) << (row % 64)
	if word >= len(m.matched) {
		m.matched = append(m.matched, make([]uint64, word+1-len(m.matched))...)
	}
	isFirst := m.matched[word]&bit == 0
	m.matched[word] |= bit
	return isFirst
}
