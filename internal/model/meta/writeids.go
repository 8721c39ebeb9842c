package meta

import (
	"context"
	"slices"
)

// TransactionalCatalog is a Catalog that knows which writes to Hive's transactional tables have been committed.
type TransactionalCatalog interface {
	// ValidWriteIDs describes the writes to a table at this moment.
	ValidWriteIDs(ctx context.Context, table *Table) (WriteIDs, error)
}

// WriteIDs says which of the numbers in the names of base_N and delta_N_M folders belong to committed writes.
type WriteIDs struct {
	HighWaterMark int64   // the greatest that has been given out
	Open, Aborted []int64 // sorted
}

// Committed reports whether a reader may see the rows of a write.
func (w WriteIDs) Committed(id int64) bool {
	_, open := slices.BinarySearch(w.Open, id)
	_, aborted := slices.BinarySearch(w.Aborted, id)
	return id <= w.HighWaterMark && !open && !aborted
}
