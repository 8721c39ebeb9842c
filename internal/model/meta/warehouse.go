package meta

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
)

// Warehouse is one session's hold on a catalog and its files. It is safe for concurrent use.
type Warehouse interface {
	// Begin starts a statement. It completes the writes of processes that died, and changes no other file until asked to.
	Begin(settings conf.Settings, warn func(text string)) Txn
	// Close drops the session's temporary tables.
	Close() error
}

// Txn is one statement's view of a warehouse. It lists each folder and reads each footer once, so that planning and
// execution see the same files.
type Txn interface {
	Editor
	// Catalog includes the session's temporary tables. Its Partitions returns exactly those that pass the filter, by name.
	Catalog() Catalog
	// PathTable describes parquet.`path`.
	PathTable(ctx context.Context, path string) (*Table, error)
	// Lock is called once, before any file is listed, with all tables that the statement reads and writes.
	// A Table without a Name stands for its database.
	Lock(ctx context.Context, reads, writes []*Table) error
	// Files lists the data files of the partitions that pass filter.
	Files(ctx context.Context, table *Table, filter PartitionFilter) (Listing, error)
	// Footers summarizes files of table, in parallel, without reading their rows.
	Footers(ctx context.Context, table *Table, files []File) ([]Footer, error)
	// StatsPlace says where the statistics of table are. With create it makes the warehouse, if there is none yet.
	StatsPlace(table *Table, create bool) (StatsPlace, error)
	// Scan starts to read a table.
	Scan(ctx context.Context, spec ScanSpec) (Scan, error)
	// Write starts to stage new files, which no reader sees before Commit.
	Write(ctx context.Context, spec WriteSpec) (Write, error)
	// Commit publishes all that was staged, or none of it.
	Commit(ctx context.Context) error
	// Close discards what was not committed and releases the locks. It may be called twice.
	Close() error
}

// Editor is the part of a Txn that DDL needs. What it stages takes effect at Commit.
type Editor interface {
	// Locate checks a path as the user wrote it, and returns it in the form that a catalog keeps.
	Locate(path string) (string, error)
	// DefaultLocation is where a table lies if it names no location.
	DefaultLocation(ctx context.Context, table *Table) (string, error)
	// Change stages changes to the catalog, along with making, moving and deleting the folders that they concern.
	Change(ctx context.Context, changes ...Change) error
	// RenamePartition stages the replacement of a partition by one that takes over its files.
	RenamePartition(ctx context.Context, table *Table, old, renamed *Partition) error
	// Truncate stages the deletion of the files of partitions, or of a table that has no partition keys.
	Truncate(ctx context.Context, table *Table, partitions []*Partition) error
	// Load stages the files that pattern names for a target without dynamic keys. It moves them, unless keep is set.
	Load(ctx context.Context, target Target, pattern string, keep bool) error
	// Survey compares a table's folders with its partitions in the catalog.
	Survey(ctx context.Context, table *Table, filter PartitionFilter) (unknown, missing []*Partition, err error)
}

// PartitionFilter is a condition on a table's partition keys. The zero value passes all.
type PartitionFilter struct {
	Keys      []expr.ColID // the id of each key in Conjuncts, or 0 if they do not read it
	Conjuncts []*expr.Expr
}

// Listing is the files of some of a table's partitions.
type Listing struct {
	Files      []File
	Partitions []*Partition // those that passed, empty ones too
	Pruned     int          // how many did not
}

// Pinned returns the values of the first keys, as far as the filter allows only one value for each.
func (f PartitionFilter) Pinned() []types.Value {
	var values []types.Value
	for _, key := range f.Keys {
		i := slices.IndexFunc(f.Conjuncts, func(e *expr.Expr) bool { return pinnedValue(e, key) != nil })
		if i < 0 {
			break
		}
		values = append(values, *pinnedValue(f.Conjuncts[i], key))
	}
	return values
}

func pinnedValue(e *expr.Expr, key expr.ColID) *types.Value {
	if e.Op != expr.OpEq && e.Op != expr.OpNullSafeEq {
		return nil
	}
	for side, column := range e.Args {
		other := e.Args[1-side]
		// Equal floats can be spelt differently, as 0.0 and -0.0 are.
		if column.Op == expr.OpColumn && column.Col == key && other.Op == expr.OpLiteral && !column.Type.IsFloating() {
			return &other.Value
		}
	}
	return nil
}

// Pin makes the filter that passes the partitions whose first keys have these values.
func Pin(keys []Column, values []types.Value) PartitionFilter {
	filter := PartitionFilter{Keys: make([]expr.ColID, len(keys))}
	for i, value := range values {
		filter.Require(keys, i, expr.OpNullSafeEq, value)
	}
	return filter
}

// Require adds a comparison of key i with a value of its type. Keys must have a place for every key.
func (f *PartitionFilter) Require(keys []Column, i int, op expr.Op, value types.Value) {
	if f.Keys[i] == 0 {
		f.Keys[i] = slices.Max(f.Keys) + 1
	}
	f.Conjuncts = append(f.Conjuncts, expr.Compare(op, expr.Column(f.Keys[i], keys[i].Type), expr.Literal(keys[i].Type, value)))
}
