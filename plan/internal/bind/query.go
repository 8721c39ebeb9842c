package bind

import (
	"errors"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/plan/internal/ddl"
	"github.com/minihive/minihive/plan/internal/qb"
)

// query binds a query that writes nothing.
func (b *binder) query(n *ast.Node, f frame) relation {
	if b.failed() {
		return b.nothing()
	}
	f = b.withCTEs(n, f)
	if n.IsSetOperation() {
		return b.setOperation(n, f)
	}
	block := b.block(n, f)
	if b.failed() {
		return b.nothing()
	}
	return b.destination(b.from(block, f), block.Destinations[0], f)
}

// block makes the QB of a query, and asks the catalog about its tables, which is Hive's getMetaData.
func (b *binder) block(n *ast.Node, f frame) *qb.QB {
	block, err := qb.Analyze(n)
	if !b.ok(err, n) {
		return block
	}
	for _, alias := range block.Aliases {
		name := block.AliasToTabs[alias]
		if name == nil || f.ctes.find(name) != nil {
			continue
		}
		table := b.table(name, f)
		if b.failed() {
			break
		}
		block.MetaData[alias] = table
		b.addInput(table)
	}
	return block
}

// addInput records a table or view that the statement reads. A table is locked once binding is done.
func (b *binder) addInput(table *meta.Table) {
	if table.Kind != meta.View && b.g.Input(table) == nil {
		b.reads = append(b.reads, table)
	}
	b.g.AddInput(table, b.enclosingView)
}

func (b *binder) table(name *ast.Node, f frame) *meta.Table {
	table, err := ddl.FindTable(b.ctx, b.env, name)
	if unknown, ok := errors.AsType[*diag.Error](err); ok && len(name.Children) == 1 {
		err = f.ctes.explainMissing(unknown, name.Child(0).Name())
	}
	b.ok(err, name)
	return table
}

// destination applies one destination's clauses to the sources of a block.
func (b *binder) destination(from *source, clauses *qb.Clauses, f frame) relation {
	var where []conjunct
	if clauses.Where != nil {
		where = b.conjuncts(clauses.Where.Child(0), &scope{frame: f, columns: from.columns, clause: "WHERE"})
	}
	if b.failed() {
		return b.nothing()
	}
	b.warnOfLostPadding(from, where)
	from.takeJoinKeys(where)
	op, _ := b.generate(from)
	return b.selectFrom(relation{b.filter(op, where), from.columns}, clauses, f)
}

// consume starts a consumer of a shared relation, with ids of its own.
func (b *binder) consume(shared relation) relation {
	sel := &ir.Select{}
	fresh := map[expr.ColID]*expr.Expr{}
	for _, id := range expr.Columns(valuesOf(shared.columns)...).Keep(shared.op.Cols()) {
		fresh[id] = b.g.Ref(b.g.CopyColumn(id))
		sel.Outputs = append(sel.Outputs, ir.Output{ID: fresh[id].Col, Expr: b.g.Ref(id)})
	}
	columns := slices.Clone(shared.columns)
	for i := range columns {
		columns[i].value = columns[i].value.Substitute(fresh)
	}
	return relation{b.g.NewOp(sel, shared.op), columns}
}

// derivedTable binds a Subquery node, which may name the columns anew.
func (b *binder) derivedTable(n *ast.Node, f frame) relation {
	rel := b.query(n.Child(0), f)
	names := n.Find(ast.TabColName).Names()
	if len(names) > len(rel.columns) {
		b.fail(diag.At(n.Pos, "%s names %s, but its query has %d", qb.Alias(n), plural(len(names), "column"), len(rel.columns)))
		return rel
	}
	for i, name := range names {
		rel.columns[i].name = name
	}
	return rel
}
