package ir

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
)

// TableScan reads a table.
type TableScan struct {
	noExprs
	Table   *meta.Table
	Alias   string
	Columns []meta.ScanColumn
	// Partitions picks the partitions to read. Its ids need not be among Columns.
	Partitions meta.PartitionFilter
	// Buckets, unless it is nil, lists in order the only buckets in which the FILs on this scan can pass a row.
	Buckets []int
	// ReaderFilters lets the reader apply, and skip by, the conjuncts of the FIL that is this scan's only consumer.
	ReaderFilters bool
	Runtime       []RuntimeFilter
	// SamplePercent, if not 0, keeps about that share of the rows: TABLESAMPLE (n PERCENT).
	SamplePercent float64
}

// RuntimeFilter is a synthetic join predicate: the scan may drop a row unless Column equals Key in some row of the
// build side of Join. The scan lies below the other side, and Key is the build side's half of one of the join's keys.
type RuntimeFilter struct {
	Column expr.ColID
	Join   *Op
	Key    *expr.Expr
	// Compare is OpEq, or else what an inequality of the join's condition has in place of "equals".
	Compare expr.Op
}

// Kind is TS.
func (*TableScan) Kind() Kind { return TS }

func (s *TableScan) cols([]*Op) []expr.ColID {
	ids := make([]expr.ColID, len(s.Columns))
	for i, column := range s.Columns {
		ids[i] = column.ID
	}
	return ids
}

// Values is rows written in the statement, as Hive's scan of a dummy table. A SELECT without FROM has one row of no
// columns, and a relation known to be empty has no rows.
type Values struct {
	Columns []expr.ColID
	Rows    [][]*expr.Expr
}

// Kind is TS.
func (*Values) Kind() Kind { return TS }

func (v *Values) cols([]*Op) []expr.ColID { return slices.Clone(v.Columns) }

func (v *Values) exprs(visit func(**expr.Expr)) {
	for _, row := range v.Rows {
		visitList(row, visit)
	}
}
