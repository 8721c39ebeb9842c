package access

import (
	"context"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

// Changes is what one statement does to the tables that it has locked for writing. No reader sees any of it before Commit.
// It is safe for concurrent use until then.
type Changes interface {
	// Stage adds changes that write no rows.
	Stage(ctx context.Context, edits ...meta.Edit) error
	// Write starts to stage new files for a target. It returns nil if the rows are to go nowhere.
	Write(ctx context.Context, target meta.Target) (Destination, error)
	// Commit publishes all that was staged, or none of it.
	Commit(ctx context.Context) (*Published, error)
	// Close discards what was not committed.
	Close()
}

// Destination is a target that is being written.
type Destination interface {
	// Folder returns that of the partition with these values of all keys. Equal values give the same Folder.
	Folder(ctx context.Context, values []types.Value) (Folder, error)
	// Buckets returns a Folder for each of the table's buckets within one. Each of them must then get exactly one file.
	Buckets(ctx context.Context, folder Folder) ([]Folder, error)
	// NewEncoder makes the state of one worker.
	NewEncoder() Encoder
}

// Folder is the folder of a table or a partition. It means something only to the Destination that returned it.
type Folder interface{ Path() string }

// Encoder starts files that share the scratch memory of one goroutine.
type Encoder interface {
	// NewFile stages a file. The context must last until the file is closed.
	NewFile(ctx context.Context, folder Folder) (FileWriter, error)
}

// FileWriter encodes the rows of one staged file.
type FileWriter interface {
	// Write adds the given rows of batch, or all if rows is nil, and ignores the columns that the table lacks.
	Write(batch *vec.Batch, rows []int32) error
	// Size is the memory that Flush would free.
	Size() int
	Flush() error
	// Close finishes the file, and describes it as it will be once it is committed. It is not called if the statement fails.
	Close() (meta.File, error)
	// ChangedValues reports whether the file holds other values than it was given, such as rounded ones.
	ChangedValues() bool
}

// Published is what a commit did to files, which statistics must follow.
type Published struct {
	Tables []TableUpdate
	// Cleared holds the paths of the files and folders whose earlier contents are gone.
	Cleared map[string]bool
}

// TableUpdate is a table whose files a commit has changed.
type TableUpdate struct {
	Table *meta.Table
	// Partitions names those that were written or emptied.
	Partitions map[string]bool
	// Loaded is set if files arrived whole, so that no writer has seen their rows.
	Loaded bool
}
