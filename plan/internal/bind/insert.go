package bind

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/plan/internal/ddl"
	"github.com/minihive/minihive/plan/internal/qb"
)

// deliver binds a statement's outermost query, and gives each of its destinations an FS.
func (b *binder) deliver(n *ast.Node) {
	if n.IsSetOperation() {
		b.sink(b.query(n, frame{}), nil)
		return
	}
	f := b.withCTEs(n, frame{})
	block := b.block(n, f)
	targets := make([]*insertion, len(block.Destinations))
	for i, clauses := range block.Destinations {
		targets[i] = b.insertion(clauses.Destination)
	}
	if b.failed() {
		return
	}
	if len(targets) > 1 {
		b.multiInsert(b.from(block, f), block.Destinations, targets, f)
		return
	}
	clauses := block.Destinations[0]
	if block.JoinExpr.Is(ast.Values) && targets[0] != nil {
		b.valueTypes[block.JoinExpr] = targets[0].given()
	}
	b.write(b.destination(b.from(block, f), clauses, f), clauses, targets[0])
}

// multiInsert reads the sources once for all destinations.
func (b *binder) multiInsert(from *source, destinations []*qb.Clauses, targets []*insertion, f frame) {
	op, _ := b.generate(from)
	for i, clauses := range destinations {
		rel := b.consume(relation{op, from.columns})
		for _, view := range clauses.LateralViews {
			rel = b.lateralView(view, rel, f)
		}
		b.write(b.destination(leaf(rel), clauses, f), clauses, targets[i])
	}
}

func (b *binder) sink(rel relation, target *meta.Target) {
	sink := &ir.FileSink{Names: b.headers(rel.columns), Exprs: valuesOf(rel.columns), Target: target}
	b.g.Sinks = append(b.g.Sinks, b.g.NewOp(sink, rel.op))
}

// write sends the rows of a destination to a table, a directory or the user.
func (b *binder) write(rel relation, clauses *qb.Clauses, into *insertion) {
	place := clauses.Destination.Child(0)
	switch {
	case b.failed():
	case into != nil:
		b.insert(rel, into, clauses.Destination)
	case place.Has(ast.TmpFile):
		b.sink(rel, nil)
	default:
		if target, err := ddl.Directory(b.env, place, rel.fields()); b.ok(err, place) {
			b.writes = append(b.writes, target.Table)
			b.sink(b.arrange(rel.op, valuesOf(rel.columns), target.Table.Columns, place), target)
		}
	}
}

// insertion is a table as the destination of a query.
type insertion struct {
	target  *meta.Target
	columns []meta.Column // all that the rows must hold: the table's, then the dynamic partition keys
	places  []int         // in columns, of each column of the query
	listed  int           // how many columns the statement lists, if it has no PARTITION clause
}

func (in *insertion) given() []meta.Column {
	given := make([]meta.Column, len(in.places))
	for i, place := range in.places {
		given[i] = in.columns[place]
	}
	return given
}

// insertion resolves a destination, or returns nil if it is no table.
func (b *binder) insertion(n *ast.Node) *insertion {
	tab := n.Child(0)
	if !tab.Is(ast.Tab) || b.failed() {
		return nil
	}
	table := b.table(tab.Child(0), frame{})
	if b.failed() {
		return nil
	}
	if table.Kind == meta.View || table.Kind == meta.Path {
		b.fail(diag.At(tab.Pos, "%s is not a table, so it cannot be written", table.FullName()))
		return nil
	}
	target := &meta.Target{Table: table, Overwrite: n.Is(ast.Destination), IfNotExists: n.Has(ast.IfNotExists)}
	if spec := tab.Find(ast.PartSpec); spec != nil {
		var err error
		target.Static, err = ddl.PartitionSpec(table, spec, b.forCommands())
		if !b.ok(err, spec) {
			return nil
		}
	}
	b.writes = append(b.writes, table)
	in := &insertion{target: target, columns: slices.Concat(table.Columns, table.PartitionKeys[len(target.Static):])}
	b.listColumns(in, n.Find(ast.TabColName))
	if !tab.Has(ast.PartSpec) {
		in.listed = len(n.Find(ast.TabColName).List())
	}
	return in
}

// listColumns applies the column list of INSERT INTO. Dynamic partition keys that it leaves out follow it.
func (b *binder) listColumns(in *insertion, list *ast.Node) {
	names := make([]string, len(in.columns))
	for i, c := range in.columns {
		names[i] = c.Name
	}
	for _, name := range list.List() {
		place := slices.Index(names, name.Name())
		if place < 0 {
			b.fail(diag.At(name.Pos, "there is no column %s to insert into in %s", name.Name(), in.target.Table.FullName()).
				Suggest(name.Name(), names))
		} else if slices.Contains(in.places, place) {
			b.fail(diag.At(name.Pos, "column %s is listed twice", name.Name()))
		}
		in.places = append(in.places, place)
	}
	for place := range in.columns {
		if list == nil || place >= len(in.target.Table.Columns) && !slices.Contains(in.places, place) {
			in.places = append(in.places, place)
		}
	}
}

func (b *binder) insert(rel relation, in *insertion, at *ast.Node) {
	if len(rel.columns) == in.listed { // the keys that are left out are NULL
		in.places = in.places[:in.listed]
	}
	if len(rel.columns) != len(in.places) {
		var names []string
		for _, c := range in.given() {
			names = append(names, c.Name)
		}
		b.fail(diag.At(at.Pos, "INSERT into %s needs %s, but the query has %d", in.target.Table.FullName(),
			plural(len(in.places), "column"), len(rel.columns)).Hint("select %s, in that order", strings.Join(names, ", ")))
		return
	}
	values := make([]*expr.Expr, len(in.columns))
	for i, place := range in.places {
		values[place] = rel.columns[i].value
	}
	for i, value := range values {
		if value == nil {
			values[i] = b.defaultOf(in.columns[i], at)
		}
	}
	b.sink(b.arrange(rel.op, values, in.columns, at), in.target)
}

// arrange casts values to the columns that take them.
func (b *binder) arrange(op *ir.Op, values []*expr.Expr, targets []meta.Column, at *ast.Node) relation {
	columns := make([]column, len(targets))
	for i, target := range targets {
		columns[i] = column{name: target.Name, value: b.assign(values[i], target, at)}
	}
	return relation{op, columns}
}

func (b *binder) assign(value *expr.Expr, target meta.Column, at *ast.Node) *expr.Expr {
	if !types.CanCast(value.Type, target.Type) {
		return b.fail(diag.At(at.Pos, "column %s is of type %s, and cannot take a value of type %s",
			target.Name, target.Type, value.Type))
	}
	return cast(b.convert(value, b.inSessionZone(target.Type), at), target.Type)
}

// defaultOf is the value of a column that an INSERT leaves out.
func (b *binder) defaultOf(target meta.Column, at *ast.Node) *expr.Expr {
	value := expr.Null(target.Type)
	if target.Default != "" {
		b.expand("the DEFAULT of "+target.Name, at, func() {
			if statement, err := b.session.Parse("SELECT " + target.Default); b.ok(err, at) {
				n := statement.Find(ast.Insert).Child(1).Child(0).Child(0)
				value = b.assign(b.expr(n, &scope{clause: "DEFAULT", noSubqueries: true}), target, at)
			}
		})
	}
	return value
}

// createTableAs binds CREATE TABLE AS SELECT. It returns a command only if there is nothing to do.
func (b *binder) createTableAs(n *ast.Node) *ir.Command {
	rel := b.query(n.Find(ast.As).Child(0), frame{})
	if b.failed() {
		return nil
	}
	table, order, err := ddl.NewTable(b.ctx, b.env, n, rel.fields())
	if !b.ok(err, n) || table == nil {
		return &ir.Command{Description: "Nothing: the table exists"}
	}
	values := make([]*expr.Expr, len(order))
	for i, place := range order {
		values[i] = rel.columns[place].value
	}
	b.writes = append(b.writes, table)
	b.sink(b.arrange(rel.op, values, table.AllColumns(), n), &meta.Target{Table: table, Overwrite: true, Create: true})
	return nil
}
