// Package render writes results in the command's output formats.
package render

import (
	"bufio"

	"github.com/minihive/minihive/internal/data/cell"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// The formats.
const (
	Hive  = "hive"
	Table = "table"
	CSV   = "csv"
	TSV   = "tsv"
	JSON  = "json"
	// UnguardedCSV is what CSV becomes under minihive.csv.guard=false.
	UnguardedCSV = "unguarded csv"
	// HTML is not among Formats: only some subcommands print a page.
	HTML = "html"
)

// Formats lists them all.
var Formats = []string{Hive, Table, CSV, TSV, JSON}

// Writer writes one result.
type Writer interface {
	Write(batch *vec.Batch) error
	// Finish follows the last batch of a statement that succeeded.
	Finish() error
}

// New starts a result in one of the Formats. Only the hive format asks whether to print the columns' names.
func New(format string, out *bufio.Writer, columns []types.Field, header bool) Writer {
	switch format {
	case Table:
		return newTable(out, columns)
	case JSON:
		return newJSONWriter(out, columns)
	case CSV:
		return &delimited{out: out, columns: columns, header: true, separator: ',', escape: escapeCSV}
	case UnguardedCSV:
		return &delimited{out: out, columns: columns, header: true, separator: ',', escape: quoteCSV}
	case TSV:
		return &delimited{out: out, columns: columns, header: true, separator: '\t', null: `\N`, escape: escapeTSV}
	default:
		return &delimited{out: out, columns: columns, header: header, separator: '\t', null: "NULL"}
	}
}

// cellWriters decides on each column's type once for a batch.
func cellWriters(batch *vec.Batch) []cell.Writer {
	writers := make([]cell.Writer, len(batch.Cols))
	for i, v := range batch.Cols {
		writers[i] = cell.WriterOf(v)
	}
	return writers
}
