package meta

import "github.com/minihive/minihive/internal/data/types"

// Edit is a change to a warehouse that writes no rows: a Change, MovePartition, Truncate, RemoveFiles or Load.
// A Change brings along the making, moving and deleting of the folders that it concerns.
type Edit interface{ isEdit() }

func (Change) isEdit()        {}
func (MovePartition) isEdit() {}
func (Truncate) isEdit()      {}
func (RemoveFiles) isEdit()   {}
func (Load) isEdit()          {}

// MovePartition replaces a partition by one that takes over its files, in the same table or in another.
type MovePartition struct {
	From, To *Table
	Old, New *Partition
}

// Truncate deletes the files of partitions, or of a table that has no partition keys.
type Truncate struct {
	Table      *Table
	Partitions []*Partition
}

// RemoveFiles deletes some files of a table.
type RemoveFiles struct {
	Table *Table
	// Files has, by their paths, the values of their partition keys.
	Files map[string][]types.Value
}

// Load brings the files that a pattern names into a target without dynamic keys.
type Load struct {
	Target  Target
	Pattern string
	Copy    bool // the files stay where they are too
}

// Target is where an INSERT or CTAS puts its rows. They hold the table's columns and then the partition keys that
// are not static, in exactly the table's types.
type Target struct {
	Table     *Table
	Static    []types.Value // values of the first partition keys
	Overwrite bool
	// IfNotExists leaves a static partition alone if it exists.
	IfNotExists bool
	// ReplacesFiles is set for UPDATE, DELETE and MERGE, whose rows have two more columns. The first is the file that a row
	// comes from, or NULL. Every such file is deleted. The second says whether the row is written.
	ReplacesFiles bool
	// Create adds Table to the catalog when the statement commits.
	Create bool
	// Directory is set for INSERT OVERWRITE DIRECTORY: Table only describes the files, and is in no catalog.
	Directory bool
}

// IsDynamic reports whether some partition keys take their values from the rows.
func (t Target) IsDynamic() bool { return len(t.Static) < len(t.Table.PartitionKeys) }
