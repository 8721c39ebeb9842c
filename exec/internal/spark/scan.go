package spark

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

func (r *renderer) scan(op *ir.Op, scan *ir.TableScan) string {
	table := scan.Table
	if scan.SamplePercent != 0 {
		return r.refuse("TABLESAMPLE")
	}
	if why := r.whyMisread(table, scan.Partitions); why != "" {
		return r.refuse("a query of %s, which %s", table.FullName(), why)
	}
	from := tableName(table)
	if !r.shared(table) {
		from = r.declare(table)
	}
	if from == "" {
		return r.noRows(op.Cols())
	}
	query := selectList(r.scanItems(scan)) + " FROM " + from
	if len(scan.Partitions.Conjuncts) == 0 {
		return query
	}
	return selectList(columns(op.Cols())) + " FROM (" + query + ") WHERE " + r.expr(expr.And(scan.Partitions.Conjuncts...))
}

// scanItems reads the scan's columns, and the partition keys that only its filter needs.
func (r *renderer) scanItems(scan *ir.TableScan) []string {
	wanted := slices.Clone(scan.Columns)
	for i, id := range scan.Partitions.Keys {
		isRead := slices.ContainsFunc(wanted, func(c meta.ScanColumn) bool { return c.ID == id })
		if id != 0 && !isRead {
			wanted = append(wanted, meta.ScanColumn{ID: id, Index: len(scan.Table.Columns) + i})
		}
	}
	stored := scan.Table.AllColumns()
	return each(wanted, func(c meta.ScanColumn) string {
		if c.Index < 0 {
			return r.refuse("a virtual column, such as INPUT__FILE__NAME")
		}
		return r.storedColumn(stored[c.Index]) + " AS " + column(c.ID)
	})
}

// storedColumn cuts text to its type's length, and takes the padding off a CHAR, as our own readers do.
func (r *renderer) storedColumn(c meta.Column) string {
	if isUnknownType(c.Type) {
		return r.refuse("a query of column %s, which is of type %s", c.Name, c.Type)
	}
	if hasLength(c.Type) {
		return r.cast(identifier(c.Name), c.Type, c.Type)
	}
	return identifier(c.Name)
}

func hasLength(t types.Type) bool {
	return t.Kind == types.KindChar || t.Kind == types.KindVarchar ||
		slices.ContainsFunc(t.Fields(), func(field types.Field) bool { return hasLength(field.Type) })
}
