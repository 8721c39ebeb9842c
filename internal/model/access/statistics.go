package access

import (
	"context"

	"github.com/minihive/minihive/internal/model/meta"
)

// Statistics is one statement's access to the statistics of tables. It reads nothing until asked.
// Indexes of columns count a table's columns and then its partition keys.
type Statistics interface {
	// Estimate describes the partitions that pass filter and some columns, from the best sources that there are.
	Estimate(ctx context.Context, table *meta.Table, filter meta.PartitionFilter, columns []int) (*meta.Estimate, error)
	// Describe returns the figures that have been gathered for those partitions and columns.
	Describe(ctx context.Context, table *meta.Table, filter meta.PartitionFilter, columns []int) (Description, error)
	// Exact is Describe for figures that queries may be answered from. It returns nil unless all are exact and current.
	Exact(ctx context.Context, table *meta.Table, filter meta.PartitionFilter, columns []int) (*meta.Statistics, error)

	// Sample returns the stored sample of those partitions' rows, or nil.
	Sample(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) meta.Sample
	// SamplePages reads a sample from the files themselves, and keeps nothing. It may return nil.
	SamplePages(ctx context.Context, table *meta.Table, filter meta.PartitionFilter, request meta.PageRequest) meta.Sample
	// Lookup follows Sample. It returns the rows in which a unique column has one of keys, or nil if that would cost too much.
	Lookup(ctx context.Context, table *meta.Table, filter meta.PartitionFilter, column int, keys meta.Keys) *meta.Found
	// Findings returns what KeepFindings has stored with a table for a statement, or an empty map.
	Findings(ctx context.Context, table *meta.Table, statement uint64) meta.Findings
	// KeepFindings stores what the samples have shown for a statement, if it can. The key must cover their versions.
	KeepFindings(ctx context.Context, table *meta.Table, statement uint64, findings meta.Findings)
	// RowCounts returns what KeepRowCounts has stored with a table.
	RowCounts(ctx context.Context, table *meta.Table) []meta.RowCount
	// KeepRowCounts stores the actual rows of some operators that read table. A failure is only a warning.
	KeepRowCounts(ctx context.Context, table *meta.Table, counts []meta.RowCount)

	// Analyze brings the statistics up to date, and returns how many files it had to scan.
	Analyze(ctx context.Context, analysis meta.Analysis) (scanned int, err error)
	// Gather returns a Destination that summarizes the rows on their way to the given one, if the settings say so.
	Gather(target meta.Target, destination Destination) Destination
	// Update follows a commit: it keeps what was gathered, and forgets the files that are gone.
	// The rows are safe by then, so a failure is only a warning.
	Update(ctx context.Context, published *Published)
}

// Description is the statistics of some partitions, or of a table without any.
type Description struct {
	meta.Statistics
	Partitions int
}
