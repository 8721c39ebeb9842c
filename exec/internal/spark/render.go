package spark

import (
	"context"
	"fmt"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

// renderer makes a CTE of each operator, named as EXPLAIN names it, whose columns are named by their ids:
//
//	WITH ts0 AS (SELECT `id` AS c1 FROM `tmp`.`t`),
//	     fil1 AS (SELECT c1 FROM ts0 WHERE (c1 > 5))
//
// So no name of the user's is ever resolved by Spark's rules, other than those of tables and their columns.
type renderer struct {
	script
	ctx       context.Context
	graph     *ir.Graph
	names     map[*ir.Op]string // of the current sink's CTEs
	ctes      []string
	variables int   // how many names lambdas have taken
	err       error // the first; the text is of no use after it
}

func (r *renderer) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *renderer) refuse(format string, args ...any) string {
	r.fail(diag.Errorf("the Spark engine does not run %s, since it cannot promise Hive's answer", fmt.Sprintf(format, args...)).
		Hint("SET hive.execution.engine=local for this statement"))
	return ""
}

// part spells the statement for one sink.
func (r *renderer) part(op *ir.Op) part {
	r.names = map[*ir.Op]string{}
	r.ctes = nil
	sink := op.Desc.(*ir.FileSink)
	from := r.relation(op.Inputs[0])
	with := "WITH " + strings.Join(r.ctes, ",\n     ") + "\n"
	if sink.Target != nil && sink.Target.ReplacesFiles {
		r.refuse("UPDATE, DELETE or MERGE")
	}
	if r.sparkMayWrite(sink.Target) {
		query := insertClause(sink.Target) + "\nSELECT " + list(sink.Exprs, r.expr) + " FROM " + from
		return part{sink: sink, sql: with + query, inserts: true}
	}
	return part{sink: sink, sql: with + "SELECT " + list(sink.Exprs, r.forTransfer) + " FROM " + from}
}

// relation returns the name under which an operator's rows can be read.
func (r *renderer) relation(op *ir.Op) string {
	exchange, isExchange := op.Desc.(*ir.ReduceSink)
	if isExchange && exchange.Plain() || op.Kind() == ir.LVF {
		return r.relation(op.Inputs[0]) // Spark places its own exchanges
	}
	if r.names[op] == "" {
		query := r.query(op)
		r.names[op] = fmt.Sprint(strings.ToLower(string(op.Kind())), op.ID)
		r.ctes = append(r.ctes, r.names[op]+" AS ("+query+")")
	}
	return r.names[op]
}

func (r *renderer) query(op *ir.Op) string {
	passOn := func() string { return selectList(columns(op.Cols())) + " FROM " + r.relation(op.Inputs[0]) }
	switch desc := op.Desc.(type) {
	case *ir.TableScan:
		return r.scan(op, desc)
	case *ir.Values:
		return r.values(desc)
	case *ir.Filter:
		return passOn() + " WHERE " + r.expr(desc.Pred)
	case *ir.Select:
		return selectList(r.named(ir.OutputExprs(desc.Outputs), op.Cols())) + " FROM " + r.relation(op.Inputs[0])
	case *ir.ReduceSink:
		if len(desc.Partition) == 0 {
			return passOn() + " ORDER BY " + list(desc.Order, r.sortKey)
		}
		return passOn() + " DISTRIBUTE BY " + list(desc.Partition, r.key) + clause(" SORT BY ", list(desc.Order, r.sortKey))
	case *ir.Limit:
		return passOn() + fmt.Sprintf(" LIMIT %d OFFSET %d", desc.Count, desc.Offset)
	case *ir.Union:
		branches := make([]string, len(op.Inputs))
		for i, input := range op.Inputs {
			branches[i] = selectList(r.named(desc.Branches[i], desc.Columns)) + " FROM " + r.relation(input)
		}
		return strings.Join(branches, " UNION ALL ")
	case *ir.Join:
		return r.join(op, desc)
	case *ir.GroupBy:
		return r.groupBy(desc, r.relation(op.Inputs[0]))
	case *ir.Window:
		return r.window(op, desc)
	case *ir.TableFunction:
		return passOn() + r.lateralView(desc)
	case *ir.LateralJoin:
		return passOn() + r.lateralView(op.Inputs[1].Desc.(*ir.TableFunction))
	case *ir.Script:
		return r.refuse("TRANSFORM")
	}
	return r.refuse("the operator %s", op)
}

func (r *renderer) values(values *ir.Values) string {
	if len(values.Rows) == 0 {
		return r.noRows(values.Columns)
	}
	rows := make([]string, len(values.Rows))
	for i, row := range values.Rows {
		rows[i] = selectList(r.named(row, values.Columns))
	}
	return strings.Join(rows, " UNION ALL ")
}

func (r *renderer) noRows(ids []expr.ColID) string {
	nulls := make([]*expr.Expr, len(ids))
	for i, t := range r.graph.Types(ids) {
		nulls[i] = expr.Null(t)
	}
	return selectList(r.named(nulls, ids)) + " WHERE false"
}

func (r *renderer) lateralView(generator *ir.TableFunction) string {
	if id := generator.Fn.ID; id != fn.Explode && id != fn.PosExplode && id != fn.Inline {
		return r.refuse("the table function %s", generator.Fn.Name)
	}
	keyword := " LATERAL VIEW "
	if generator.Outer {
		keyword += "OUTER "
	}
	return keyword + generator.Fn.Name + "(" + list(generator.Args, r.expr) + ") generated AS " + list(generator.Columns, column)
}

// named gives each expression the name of its column.
func (r *renderer) named(exprs []*expr.Expr, ids []expr.ColID) []string {
	items := each(exprs, r.expr)
	for i, id := range ids {
		if items[i] != column(id) {
			items[i] += " AS " + column(id)
		}
	}
	return items
}
