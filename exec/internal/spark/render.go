package spark

import (
	"context"
	"fmt"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// renderer makes a CTE of each operator, named as EXPLAIN names it, whose columns are named by their ids:
//
//	WITH ts0 AS (SELECT `id` AS c1 FROM `tmp`.`t`),
//	     fil1 AS (SELECT c1 FROM ts0 WHERE (c1 > 5))
//
// So no name of the user's is ever resolved by Spark's rules, other than those of tables and their columns.
type renderer struct {
	script
	ctx   context.Context
	graph *ir.Graph
	names map[*ir.Op]string // of the current sink's CTEs
	ctes  []string
	err   error // the first; the text is of no use after it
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

func (r *renderer) part(op *ir.Op) part {
	r.names, r.ctes = map[*ir.Op]string{}, nil
	p := part{sink: op.Desc.(*ir.FileSink)}
	from := r.relation(op.Inputs[0])
	p.sql = "WITH " + strings.Join(r.ctes, ",\n     ") + "\n"
	if p.inserts = r.sparkMayWrite(p.sink.Target); p.inserts {
		p.sql += r.insertClause(p.sink.Target) + "\nSELECT " + list(p.sink.Exprs, r.expr)
	} else {
		p.sql += "SELECT " + list(p.sink.Exprs, r.forTransfer)
	}
	p.sql += " FROM " + from
	return p
}

// sparkMayWrite is true of a plain INSERT into a Parquet table in the metastore. The rest needs our own commit.
func (r *renderer) sparkMayWrite(target *meta.Target) bool {
	return target != nil && len(r.graph.Sinks) == 1 && !target.Create && !target.Directory && !target.IfNotExists &&
		r.shared(target.Table) && target.Table.Format == meta.Parquet && target.Table.Buckets.Count == 0
}

func (r *renderer) insertClause(target *meta.Target) string {
	clause := "INSERT INTO TABLE " + tableName(target.Table)
	if target.Overwrite {
		clause = "INSERT OVERWRITE TABLE " + tableName(target.Table)
	}
	var keys []string
	for i, key := range target.Table.PartitionKeys {
		if keys = append(keys, identifier(key.Name)); i < len(target.Static) {
			keys[i] += " = " + quote(meta.PartitionText(key.Type, target.Static[i]))
		}
	}
	if len(keys) > 0 {
		clause += " PARTITION (" + strings.Join(keys, ", ") + ")"
	}
	return clause
}

// relation returns the name under which an operator's rows can be read.
func (r *renderer) relation(op *ir.Op) string {
	if exchange, ok := op.Desc.(*ir.ReduceSink); ok && exchange.Plain() || op.Kind() == ir.LVF {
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
		return r.scan(desc)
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
	name := generator.Fn.Name
	if id := generator.Fn.ID; id != fn.Explode && id != fn.PosExplode && id != fn.Inline {
		return r.refuse("the table function %s", name)
	}
	if name += "(" + list(generator.Args, r.expr) + ")"; generator.Outer {
		name = "OUTER " + name
	}
	return " LATERAL VIEW " + name + " generated AS " + list(generator.Columns, column)
}

func (r *renderer) named(exprs []*expr.Expr, ids []expr.ColID) []string {
	items := make([]string, len(exprs))
	for i, e := range exprs {
		if items[i] = r.expr(e); items[i] != column(ids[i]) {
			items[i] += " AS " + column(ids[i])
		}
	}
	return items
}

// selectList gives a relation that has no columns one that nothing reads.
func selectList(items []string) string {
	if len(items) == 0 {
		return "SELECT 1 AS unused"
	}
	return "SELECT " + strings.Join(items, ", ")
}

func column(id expr.ColID) string { return fmt.Sprint("c", id) }

func columns(ids []expr.ColID) []string { return each(ids, column) }

func each[T any](items []T, spell func(T) string) []string {
	spelt := make([]string, len(items))
	for i, item := range items {
		spelt[i] = spell(item)
	}
	return spelt
}

func list[T any](items []T, spell func(T) string) string {
	return strings.Join(each(items, spell), ", ")
}

// clause is empty if its body is.
func clause(keyword, body string) string {
	if body == "" {
		return ""
	}
	return keyword + body
}
