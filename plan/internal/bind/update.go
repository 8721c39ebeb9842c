package bind

import (
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/plan/internal/qb"
)

// UPDATE, DELETE and MERGE scan their table twice. The first scan finds the files that hold a row to change, and the second
// reads all rows of just those. They go, changed or not, to a sink that puts new files in the place of the old.
//
//	FS replace files
//	  SEL the action for each row
//	    JOIN semi on the file's name
//	      TS
//	      GBY the file's name
//	        FIL the condition
//	          TS

// changedTable is the table of such a statement.
type changedTable struct {
	*meta.Table
	block *qb.QB
	alias string
}

// changedTable looks up the first of the sources in from.
func (b *binder) changedTable(statement *ast.Node, verb string, from *ast.Node) *changedTable {
	query := &ast.Node{Kind: ast.Query, Pos: statement.Pos, Children: []*ast.Node{{Kind: ast.From, Children: []*ast.Node{from}}}}
	block := b.block(query, frame{})
	if b.failed() {
		return nil
	}
	block.UsesFileName = true
	t := &changedTable{Table: block.MetaData[block.Aliases[0]], block: block, alias: block.Aliases[0]}
	switch pos := statement.Child(0).Pos; {
	case t.Kind == meta.View || t.Kind == meta.Path:
		b.fail(diag.At(pos, "%s is not a table, so it cannot be written", t.FullName()))
	case !t.IsTransactional() && t.OwnsFiles():
		b.fail(diag.At(pos, "%s needs a transactional table, and %s is not one", verb, t.FullName()).
			Hint("run ALTER TABLE %s SET TBLPROPERTIES ('transactional'='true', 'transactional_properties'='default')", t.FullName()))
	case !t.IsTransactional():
		b.fail(diag.At(pos, "%s needs a transactional table, which the external table %s cannot be", verb, t.FullName()).
			Hint("rewrite the rows with INSERT OVERWRITE"))
	}
	b.writes = append(b.writes, t.Table)
	return t
}

// scanChanged yields the table's columns, its partition keys, and then the file's name.
func (b *binder) scanChanged(t *changedTable) relation {
	return b.relationOf(t.block, t.alias, frame{})
}

func fileOf(scan relation) *expr.Expr { return scan.columns[len(scan.columns)-1].value }

// scanAffected reads the files from which some rows of an earlier scan come.
func (b *binder) scanAffected(t *changedTable, rows *ir.Op, file *expr.Expr) relation {
	files := b.g.NewOp(&ir.GroupBy{Keys: b.g.PassOn([]expr.ColID{file.Col})}, b.g.NewOp(&ir.ReduceSink{}, rows))
	scan := b.scanChanged(t)
	sameFile := conjunct{expr.Compare(expr.OpEq, fileOf(scan), file), t.block.JoinExpr}
	return b.joinTwo(ir.SemiJoin, scan, relation{op: files}, func([]column) []conjunct { return []conjunct{sameFile} })
}

// joinTwo binds the join's condition with the columns of both sides in sight.
func (b *binder) joinTwo(join ir.JoinType, left, right relation, on func([]column) []conjunct) relation {
	both := slices.Concat(left.columns, right.columns)
	joined := &source{join: join, aliases: 2, inputs: []*source{leaf(left), leaf(right)}, on: on(both)}
	b.isOwnJoin = true
	op, _ := b.generate(joined)
	b.isOwnJoin = false
	if join == ir.SemiJoin || join == ir.AntiJoin {
		return relation{op, left.columns}
	}
	return relation{op, both}
}

// action is what happens to the rows that pass a condition, and no earlier action's.
type action struct {
	condition *expr.Expr
	// values has one for each of the table's columns and keys, or nil where it stays. It is nil if the row is deleted.
	values []*expr.Expr
}

func (b *binder) updateOrDelete(n *ast.Node) {
	verb := "DELETE"
	if n.Is(ast.Update) {
		verb = "UPDATE"
	}
	t := b.changedTable(n, verb, n.Child(0))
	if b.failed() {
		return
	}
	rows := b.scanChanged(t)
	if n.Has(ast.Where) {
		rows = b.scanAffected(t, b.filter(rows.op, b.conjunctsOfWhere(n, rows.columns)), fileOf(rows))
	}
	only := action{condition: expr.And(exprsOf(b.conjunctsOfWhere(n, rows.columns))...)}
	if n.Is(ast.Update) {
		only.values = b.assignments(t, n.Find(ast.SetColumns), rows.columns)
	}
	b.replaceFiles(t, rows.op, rows, []action{only})
}

// conjunctsOfWhere binds the Where child of n, if it has one.
func (b *binder) conjunctsOfWhere(n *ast.Node, columns []column) []conjunct {
	if !n.Has(ast.Where) {
		return nil
	}
	return b.conjuncts(n.Find(ast.Where).Child(0), &scope{columns: columns, clause: "WHERE"})
}

func (b *binder) assignments(t *changedTable, set *ast.Node, columns []column) []*expr.Expr {
	all := t.AllColumns()
	values := make([]*expr.Expr, len(all))
	for _, assignment := range set.Children {
		parts := assignment.Children
		name := parts[len(parts)-2]
		value := parts[len(parts)-1]
		place := b.placeOfColumn(t, name)
		switch {
		case place < 0:
		case len(parts) > 2 && parts[0].Name() != t.alias:
			b.fail(diag.At(assignment.Pos, "only the columns of %s can be set", t.alias))
		case values[place] != nil:
			b.fail(diag.At(name.Pos, "column %s is set twice", name.Name()))
		case place >= len(t.Columns) || slices.Contains(t.Buckets.Columns, name.Name()):
			b.fail(diag.At(name.Pos, "%s decides a row's partition or bucket, so it cannot be updated", name.Name()).
				Hint("delete the rows, and insert them anew"))
		default:
			values[place] = b.assignedValue(all[place], value, &scope{columns: columns, clause: "SET"})
		}
	}
	return values
}

// placeOfColumn returns its index in AllColumns, or -1 after an error.
func (b *binder) placeOfColumn(t *changedTable, name *ast.Node) int {
	var names []string
	for _, c := range t.AllColumns() {
		names = append(names, c.Name)
	}
	place := slices.Index(names, name.Name())
	if place < 0 {
		b.fail(diag.At(name.Pos, "%s has no column %s", t.FullName(), name.Name()).Suggest(name.Name(), names))
	}
	return place
}

func (b *binder) assignedValue(target meta.Column, n *ast.Node, s *scope) *expr.Expr {
	if n.Is(ast.Default) {
		return b.defaultOf(target, n)
	}
	return b.assign(b.expr(n, s), target, n)
}

// replaceFiles applies actions to the rows of op. old is the scan that they come from, whose columns are NULL in a new row.
func (b *binder) replaceFiles(t *changedTable, op *ir.Op, old relation, actions []action) {
	if b.failed() {
		return
	}
	op, chosen := b.chooseAction(op, actions)
	var columns []column
	for place, c := range t.AllColumns() {
		value := pickValue(chosen, actions, cast(old.columns[place].value, c.Type), func(a action) *expr.Expr {
			if a.values == nil {
				return nil
			}
			return a.values[place]
		})
		columns = append(columns, column{name: c.Name, value: value})
	}
	isKept := pickValue(chosen, actions, expr.IsNotNull(fileOf(old)), func(a action) *expr.Expr {
		return expr.Literal(types.Boolean, types.BoolValue(a.values != nil))
	})
	columns = append(columns, column{name: "replaced_file", value: fileOf(old)}, column{name: "is_kept", value: isKept})
	b.sink(relation{b.attachSubqueries(op, valuesOf(columns)...), columns}, &meta.Target{Table: t.Table, ReplacesFiles: true})
}

// chooseAction adds a column with the number of each row's action, or -1. The conditions are thus tested only once.
func (b *binder) chooseAction(op *ir.Op, actions []action) (_ *ir.Op, chosen *expr.Expr) {
	var branches []*expr.Expr
	for i, a := range actions {
		branches = append(branches, a.condition, integer(int64(i)))
	}
	return b.addColumn(op, "action", expr.Case(append(branches, integer(-1))...))
}

func (b *binder) addColumn(op *ir.Op, name string, value *expr.Expr) (_ *ir.Op, added *expr.Expr) {
	op = b.attachSubqueries(op, value)
	added = b.newColumn("", name, value.Type)
	outputs := append(b.g.PassOn(op.Cols()), ir.Output{ID: added.Col, Expr: value})
	return b.g.NewOp(&ir.Select{Outputs: outputs}, op), added
}

// pickValue is the value that a row's action gives, if it gives one.
func pickValue(chosen *expr.Expr, actions []action, otherwise *expr.Expr, valueOf func(action) *expr.Expr) *expr.Expr {
	var branches []*expr.Expr
	for i, a := range actions {
		if value := valueOf(a); value != nil {
			branches = append(branches, expr.Compare(expr.OpEq, chosen, integer(int64(i))), value)
		}
	}
	if branches == nil {
		return otherwise
	}
	return expr.Case(append(branches, otherwise)...)
}
