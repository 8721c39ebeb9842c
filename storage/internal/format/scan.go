package format

import (
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

// Scan is a format's state for one Request. It is safe for concurrent use.
type Scan interface {
	// Split cuts a file into parts that can be read independently, in the order of their rows.
	Split(file *File) ([]Split, error)
	// NewCursor makes the state of one worker.
	NewCursor() Cursor
	// Close warns of what was wrong with the files that have been read.
	Close()
}

// Request is what one scan wants of a Format.
type Request struct {
	Table   *meta.Table
	Columns []int // places in Table.Columns; may be empty
	// Selections says what is wanted of each of Columns. A format may ignore their Parts, which only save work.
	// Only one whose traits have Members gets any Path. It may then get a column several times, for different members.
	Selections []meta.Selection
	// Filtered is how many of Columns, from the first, have conditions on them.
	Filtered int
	// BatchBytes is about the most that the values of a window should take, unless it has just one row.
	BatchBytes int
	// WorkerBytes is the part of Budget that one cursor should keep to, as far as its files allow.
	WorkerBytes int64
	Budget      *resource.Budget
	// Counts is where the format counts the Bytes and Pages of the splits that it opens.
	Counts *meta.ScanCounts
}

// Selection is what is wanted of Columns[i].
func (r *Request) Selection(i int) meta.Selection {
	if len(r.Selections) == 0 {
		return meta.Selection{}
	}
	return r.Selections[i]
}

// Type is that of the values of Columns[i], or of its selected member.
func (r *Request) Type(i int) types.Type {
	return r.Selection(i).Type(r.Table.Columns[r.Columns[i]].Type)
}

// Identity is that of Columns[i], or of its selected member. It is nil unless the table has one.
func (r *Request) Identity(i int) *meta.Identity {
	identity := r.Table.Identity.Child(r.Columns[i])
	for _, step := range r.Selection(i).Path {
		identity = identity.Child(step)
	}
	return identity
}

// Split is a part of a file.
type Split struct {
	Group    int   // the row group, in a format that has them
	From, To int64 // a range of bytes or rows, as the format likes
	// Index is set by a format whose cursors are Indexed. From and To are then rows, and any part of them is a split too.
	Index *Index
	// Memory is the least in which a cursor can read it, if that may be more than Request.WorkerBytes. Fewer workers then read.
	Memory int64
	// Extents is nil unless the file is remote.
	Extents *Extents
}

// Index is what a file says of a row group.
type Index struct {
	Zones        []Zone // of the first Request.Filtered columns
	Bytes, Pages int64  // that hold Request.Columns
	Divisible    bool   // a cursor can start in the middle without decoding what lies before
}

// Cursor moves through a split one window of rows at a time.
type Cursor interface {
	// Open leaves the previous split, which may be unfinished, and moves before the first window of this one.
	// The splits of one file, if they follow each other, come with the same *File.
	Open(file *File, split Split) error
	// Next moves to the next window, of at most limit rows, and returns its size, or 0 at the end of the split.
	Next(limit int) (int, error)
	// Column lends, until Next, the values of Request.Columns[i] in the given rows of the window, in the type Request.Type(i).
	// The rows ascend, and nil means all. Each column is asked for at most once in a window.
	Column(i int, rows []int32) (*vec.Vector, error)
	Close()
}

// Indexed is a Cursor that knows more of the open split's row group. Each i is a place in Request.Columns.
type Indexed interface {
	Cursor
	// MayHold asks the column's Bloom filter, if it has one, about a value.
	MayHold(i int, value types.Value) bool
	// Dictionary returns one that holds all of the column's values, if there is one of at most limit entries.
	Dictionary(i, limit int) (*vec.Dictionary, error)
	// Pages describes the column's pages, if the file does.
	Pages(i int) []Page
	// ExpectRows says, before any Limit, that only these few rows of a remote file will be read.
	ExpectRows(ranges []RowRange)
	// Limit moves before the first window of a range of rows, which lies past the current window, and ends the split there.
	Limit(from, to int64)
}

// Page is the Zone of the rows from FirstRow up to the next page's.
type Page struct {
	FirstRow int64
	Zone
	// MayHold, if set, asks the page's own Bloom filter about a value.
	MayHold func(value types.Value) bool
}

// RowRange is the rows of a split from one number up to another.
type RowRange struct{ From, To int64 }

// Numbered is a Cursor that knows where in its file it is.
type Numbered interface {
	Cursor
	// RowNumber is that of the window's first row, counting from 0 at the start of the file.
	RowNumber() int64
}

// Masked is a Cursor over a file from which other files delete rows.
type Masked interface {
	Cursor
	// LiveRows lends, until Next, the rows of the window that are not deleted. It returns nil if none is.
	LiveRows() ([]int32, error)
}
