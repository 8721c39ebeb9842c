package meta

import (
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Target is where an INSERT or CTAS puts its rows. They hold the table's columns and then the partition keys that
// are not static, in exactly the table's types.
type Target struct {
	Table     *Table
	Static    []types.Value // values of the first partition keys
	Overwrite bool
	// IfNotExists leaves a static partition alone if it exists.
	IfNotExists bool
	// Create adds Table to the catalog when the statement commits.
	Create bool
	// Directory is set for INSERT OVERWRITE DIRECTORY: Table only describes the files, and is in no catalog.
	Directory bool
}

// WriteSpec says what to write.
type WriteSpec struct {
	Target
	Budget *resource.Budget
}

// Write is a set of files being staged.
type Write interface {
	// NewWriter makes the state of one worker.
	NewWriter() Writer
}

// Writer stages rows, keeping the order of those that go to one partition.
type Writer interface {
	Write(batch *vec.Batch) error
	// Close finishes the files. It is not called if the statement fails.
	Close() error
}
