package meta

import (
	"context"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// StatsState says how much of a table some statistics cover.
type StatsState uint8

// The states, as Hive has them.
const (
	StatsNone StatsState = iota
	StatsPartial
	StatsComplete
)

func (s StatsState) String() string { return [...]string{"NONE", "PARTIAL", "COMPLETE"}[s] }

// Statistics describes a table, or some of its partitions.
type Statistics struct {
	NumRows          int64 // meaningless if BasicStatsState is StatsNone
	DataSize         int64 // Hive's rawDataSize
	NumFiles         int64
	TotalFileSize    int64
	ColumnStats      map[string]*ColStatistics // by name
	BasicStatsState  StatsState
	ColumnStatsState StatsState
}

// ColStatistics describes a column.
type ColStatistics struct {
	ColName             string
	ColType             types.Type
	CountDistinct       int64 // NULL is not counted
	NumNulls            int64
	AvgColLen           float64     // in bytes, over the values that are not NULL
	MaxColLen           int64       // of text and BINARY
	NumTrues, NumFalses int64       // of a BOOLEAN
	Min, Max            types.Value // NULL if unknown
	// IsPrimaryKey is set if the values look unique, and IsEstimated if CountDistinct is a guess.
	IsPrimaryKey, IsEstimated bool
	// Histogram holds values at equal steps of rank, from the least to the greatest.
	Histogram []types.Value
	Frequent  []Frequency // the commonest first
}

// Frequency is a value, and its share of the values that are not NULL.
type Frequency struct {
	Value types.Value
	Share float64
}

// StatsCatalog is a Catalog that shares statistics with other engines. Nothing ties its figures to files, so they serve
// for estimates only. In both methods partitions is nil for the table as a whole, which then has one Statistics.
type StatsCatalog interface {
	// Statistics returns one for each partition, with those of the named columns that have any.
	Statistics(ctx context.Context, table *Table, partitions []*Partition, columns []string) ([]Statistics, error)
	// InvalidateStatistics marks the figures as no longer accurate. It is called before the files change.
	InvalidateStatistics(ctx context.Context, table *Table, partitions []*Partition) error
	// PutStatistics stores one for each partition. It leaves alone the columns that ColumnStats lacks.
	PutStatistics(ctx context.Context, table *Table, partitions []*Partition, statistics []Statistics) error
}

// StatsPlace says where a table's statistics are kept.
type StatsPlace struct {
	Dir     string       // a folder of the warehouse, which need not exist; empty if the warehouse is in memory
	Root    string       // the table's own folder, as the paths of its files start
	Catalog StatsCatalog // nil unless the table is in such a catalog
	// Settings holds those that were set and bear on how the table's files are read.
	Settings map[string]string
}

// Analysis is what ANALYZE is to find out.
type Analysis struct {
	Table      *Table
	Partitions PartitionFilter
	// Columns lists the indexes of the columns to scan.
	Columns []int
	// NoScan forbids reading rows, so that a text file gets no row count.
	NoScan bool
	// CacheFooters keeps what footers say of the columns, for planning.
	CacheFooters bool
	// Progress, if set, is told how many of the bytes to scan are done. Calls do not overlap.
	Progress func(done, total int64)
}

// Estimate is the best that is known of the rows that a scan reads.
type Estimate struct {
	Rows    int64
	Basis   string           // where Rows came from
	Columns []*ColStatistics // one for each that was asked for
	Missing []string         // those of them that have not been analyzed
	// SetByHand is set if UPDATE STATISTICS has given some of the figures, which no sample should then overrule.
	SetByHand bool
}

// Sample is some rows of a table. It serves one goroutine.
type Sample interface {
	Len() int
	// Rate is the chance that each row had to be drawn. It is 1 if no row was left to chance.
	Rate() float64
	// Version changes whenever the rows, or what a lookup would find, may have. It is 0 for rows that are not stored.
	Version() uint64
	// Has reports whether a column or partition key was kept, without reading it.
	Has(index int) bool
	// Column returns the values of a column or partition key, which must not be changed, or nil if they were not kept.
	Column(index int) *vec.Vector
}

// Finding is what samples have answered to one of the optimizer's questions.
type Finding [4]float64

// Findings holds each Finding by a hash of its question.
type Findings map[uint64]Finding

// Keys is some different values, none NULL, each with a place from 0 on.
type Keys interface {
	Len() int
	// Find returns the place of the value that has this vec.Hash, or -1.
	Find(hash uint64) int
	Value(place int) types.Value
	Hash(place int) uint64
}

// Found is the rows that have some Keys.
type Found struct {
	Sample
	Places []int32 // of each row's key
}

// PageRequest asks for a Sample of a table that has none stored, from a few places in its files.
type PageRequest struct {
	Columns []int
	Places  int   // at least 2
	Rows    int64 // of the table, as estimated
}

// PageRows is about how many rows are read in each place of a PageRequest.
const PageRows = 1 << 17

// RowCount is the rows that an operator yielded in some run.
type RowCount struct {
	Signature uint64 // what the operator computes
	Rows      int64
	Scanned   int64 // the rows that the tables below it were thought to have
}
