package meta

import (
	"sync/atomic"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// ScanColumn is a column of a table as one scan reads it.
type ScanColumn struct {
	ID    expr.ColID
	Index int // in Table.AllColumns, or FileNameColumn
	Selection
}

// FileNameColumn is the Index of Hive's virtual column INPUT__FILE__NAME.
const FileNameColumn = -1

// ScanSpec says what to read.
type ScanSpec struct {
	Table   *Table
	Files   []File
	Columns []ScanColumn // all that Output, Filter and Keys name
	Output  []expr.ColID // the columns of each batch; may be empty
	// Filter holds conjuncts that are not volatile. Exactly the rows that pass them all come out.
	Filter []*expr.Expr
	// Keys are hints from joins: a row that fails one may be dropped, or not if that is cheaper.
	Keys []KeyFilter
	// ExpectedRows is how many rows the optimizer thinks will pass Filter, or 0.
	ExpectedRows float64
	// MayStop is set if a LIMIT may end the scan early.
	MayStop bool
	// Pick, if set, chooses the only morsels that the scan has, from so many.
	Pick func(morsels int) []int32

	Threads   int
	BatchRows int
	Budget    *resource.Budget
	Counts    *ScanCounts
}

// KeyFilter limits a column to a set of values, which never holds NULL.
type KeyFilter struct {
	Column expr.ColID
	Set    KeySet // nil while the scan is only expected
}

// KeySet is the keys of a join's build side, or a superset of them. It is safe for concurrent use.
type KeySet interface {
	// Overlaps reports whether the set may hold a value from low to high, both included.
	Overlaps(low, high types.Value) bool
	// Few lists the whole set if it is small, for Bloom filters in files; otherwise it returns nil.
	Few() []types.Value
	// Select returns, in the memory of rows and in order, the rows of v whose values the set may hold.
	Select(v *vec.Vector, rows []int32) []int32
}

// Counter counts the things of one kind that were read and skipped.
type Counter struct{ Read, Skipped atomic.Int64 }

// ScanCounts is what EXPLAIN ANALYZE shows of a scan.
type ScanCounts struct {
	Partitions, Files, RowGroups, Pages Counter
	Bytes                               Counter      // Read counts what was really taken from files, footers included
	Rows                                atomic.Int64 // in the row groups that were not skipped, before Filter and Keys
	Requests, BytesFetched              atomic.Int64 // of remote files, with what was fetched ahead
	RemovedByKeys                       atomic.Int64 // of those rows; some might not have passed Filter either
}

// Footer is what a file says of itself.
type Footer struct {
	Rows    int64
	Exact   bool // false if Rows is a guess, as for text
	RawSize int64
	Columns []FooterColumn // one for each of Table.Columns
}

// FooterColumn summarizes a column of a file. Bounds are in the table's type, and NULL unless they can be trusted.
type FooterColumn struct {
	Min, Max types.Value
	Nulls    int64 // -1 if unknown
	Distinct int64 // the most that a row group reports or its dictionary holds; 0 if unknown
	RawSize  int64
}

// AddFetches adds what other counted of the bytes that were read, and of the requests for them.
func (c *ScanCounts) AddFetches(other *ScanCounts) {
	c.Bytes.Read.Add(other.Bytes.Read.Load())
	c.Requests.Add(other.Requests.Load())
	c.BytesFetched.Add(other.BytesFetched.Load())
}
