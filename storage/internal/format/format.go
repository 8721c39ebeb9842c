// Package format is the seam between tables and the kinds of file that hold their rows.
//
// A format is a package that exports a Definition, and an entry in the list of package formats. It opens no file
// itself, and so works on every file system. Skipping, filters, statistics and atomic writes come from the layers above.
package format

import (
	"context"
	"io"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

// Definition declares a format.
type Definition struct {
	meta.Traits
	// New makes the format's state for one statement, which may remember the footers that it has read.
	New func(Env) Format
}

// Env is what a format may know of the statement.
type Env struct {
	Settings conf.Settings
	// Warn is safe for concurrent use, and says each text only once.
	Warn func(text string)
	// ReadFile returns the text of a small file that a table's properties name. It reads each only once.
	ReadFile func(location string) (string, error)
}

// Format reads and writes one kind of file. It is safe for concurrent use. Its errors name the file.
// It is never given a file of no bytes.
type Format interface {
	// Schema returns a file's columns as a STRUCT. Only a format that has a PathPrefix or NamedColumns is asked,
	// and no Sampler.
	Schema(file *File) (types.Type, error)
	// Summarize describes a file without reading its rows.
	Summarize(table *meta.Table, file *File) (meta.Footer, error)
	// NewScan prepares to read files.
	NewScan(request *Request) (Scan, error)
	// NewEncoding prepares to write the files of a table.
	NewEncoding(table *meta.Table) (Encoding, error)
}

// Declarer is a Format whose traits have TableSchemas. Both methods return nothing for a table that names no schema.
type Declarer interface {
	Format
	SchemaText(table *meta.Table) (string, error)
	DeclaredColumns(table *meta.Table) ([]meta.Column, error)
}

// Sampler is a Format whose files do not state the types of their columns. It is asked for samples in place of schemas.
type Sampler interface {
	Format
	Sample(file *File) (Sample, error)
}

// Sample is what has been seen of the values of some files.
type Sample interface {
	// Merge adds the sample of a later file.
	Merge(later Sample)
	// Columns chooses their types.
	Columns() []types.Field
}

// Encoding is how a table's files are written.
type Encoding struct {
	Extension string // of their names, with its dot
	// NewEncoder makes the scratch memory of one goroutine.
	NewEncoder func() Encoder
}

// Encoder starts a file. The writers from one Encoder are used by one goroutine.
type Encoder func(out io.Writer) Writer

// Writer encodes the rows of one file. It writes to its output in large pieces, since each write may open the file.
type Writer interface {
	// Write adds the given rows of batch, or all if rows is nil, and ignores the columns that the table lacks.
	Write(batch *vec.Batch, rows []int32) error
	// Size is the memory that Flush would free.
	Size() int
	Flush() error
	// Close finishes the file. It does not close the output.
	Close() error
}

// ParallelWriter is a Writer that shares its work with the cores that its statement leaves idle.
type ParallelWriter interface {
	Writer
	// RunUnder is called before the first Write, with the context to give to resource.ForEach.
	RunUnder(ctx context.Context)
}

// RoundingWriter is a Writer whose file may hold other values than it was given, as its table's settings ask.
type RoundingWriter interface {
	Writer
	// ChangedValues reports whether that has happened.
	ChangedValues() bool
}
