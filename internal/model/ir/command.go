package ir

import (
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
)

// Command is a statement that needs no operators: DDL, LOAD, ANALYZE, SHOW and the like.
type Command struct {
	Description string // a line for EXPLAIN
	Pos         diag.Pos
	Action      Action // nil if there is nothing to do
}

func (c *Command) String() string { return c.Description }

// Action is what a Command does, with all its names resolved. It is one of the types in this file.
type Action interface{ isAction() }

type action struct{}

func (action) isAction() {}

// ChangeSession changes only the session, as USE does.
type ChangeSession struct {
	action
	Apply func()
}

// Edit changes the catalog, and the folders that go with it.
type Edit struct {
	action
	Edits []meta.Edit
}

// Repair is MSCK. It warns of the differences that it is not told to repair.
type Repair struct {
	action
	Table      *meta.Table
	Partitions meta.PartitionFilter
	Add, Drop  bool
}

// Concatenate rewrites each folder that has several files as one file.
type Concatenate struct {
	action
	Table      *meta.Table
	Partitions meta.PartitionFilter
}

// LoadRows is LOAD DATA with dynamic partition keys: the rows of Source are sorted into partitions.
type LoadRows struct {
	action
	Source *meta.Table
	Target meta.Target
}

// Analyze gathers statistics, and then makes Edits, which forget the figures that were set by hand.
type Analyze struct {
	action
	meta.Analysis
	Edits []meta.Edit
}

// ShowNames prints one column of text.
type ShowNames struct {
	action
	Heading string
	Names   []string
}

// ShowProperties prints a table's properties, or only that of Key if it is not nil.
type ShowProperties struct {
	action
	Table *meta.Table
	Key   *string
}

// ShowCreateTable prints the statement that would make a table or view again.
type ShowCreateTable struct {
	action
	Table     *meta.Table
	Qualified bool // the name is to have its database
}

// ShowCreateDatabase prints the statement that would make a database again.
type ShowCreateDatabase struct {
	action
	Database *meta.Database
}

// DescribeDatabase prints a database's row.
type DescribeDatabase struct {
	action
	Database *meta.Database
	Extended bool
}

// DescribeTable prints the columns of a table, and perhaps the details of it or of a partition.
type DescribeTable struct {
	action
	Table               *meta.Table
	Partition           *meta.Partition // may be nil
	Formatted, Extended bool
}

// DescribeColumns prints some columns, or the members of a nested one.
type DescribeColumns struct {
	action
	Columns []meta.Column
}

// DescribeStatistics prints the figures of a column.
type DescribeStatistics struct {
	action
	Table     *meta.Table
	Partition *meta.Partition // may be nil
	Column    int             // its index in Table.AllColumns
}
