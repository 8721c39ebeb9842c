package meta

import (
	"context"
	"errors"
)

// Errors that a Catalog wraps.
var (
	ErrNotFound = errors.New("does not exist")
	ErrExists   = errors.New("already exists")
	// ErrNoPartition says that a PARTITION clause matches none.
	ErrNoPartition = errors.New("no such partition")
	// ErrUncertain says that some or all of the changes may have been made, as when a connection broke.
	ErrUncertain = errors.New("the outcome is not known")
	// ErrRefused says that Complete found none of the changes in effect and may not make them, so they can be given up.
	ErrRefused = errors.New("the changes cannot be made")
)

// Reader looks up definitions. Names are in lower case, and lists sorted.
type Reader interface {
	Databases(ctx context.Context) ([]string, error)
	Database(ctx context.Context, name string) (*Database, error)
	Tables(ctx context.Context, database string) ([]string, error)
	Table(ctx context.Context, database, name string) (*Table, error)
	Functions(ctx context.Context, database string) ([]string, error)
	Function(ctx context.Context, database, name string) (*Function, error)
	// Partitions returns at least those that pass filter, in any order, and how many others it did not have to fetch.
	Partitions(ctx context.Context, table *Table, filter PartitionFilter) (found []*Partition, skipped int, err error)
}

// Catalog stores definitions, and never touches data files.
type Catalog interface {
	Reader
	// OwnedLocations lists the location of every table, and of every partition that is not in its usual folder.
	OwnedLocations(ctx context.Context) ([]OwnedLocation, error)
	// Apply makes all the changes, in order. After an error none is in effect, unless the error is ErrUncertain.
	Apply(ctx context.Context, changes ...Change) error
	// Complete makes those of the changes that an interrupted or uncertain Apply left out. It is safe to repeat.
	Complete(ctx context.Context, changes ...Change) error
	Close() error
}

// OwnedLocation says whose files lie at a location.
type OwnedLocation struct {
	Table     string // its full name
	Partition string // its name, or empty for the table's own folder
	Location  string
	// Levels is how many levels of key=value folders lie below a table's own, any of which may be a link.
	Levels int
}

// ChangeKind is what a Change does.
type ChangeKind uint8

// The kinds of change, with the fields that each reads.
const (
	CreateDatabase ChangeKind = iota // Database
	AlterDatabase                    // Database
	DropDatabase                     // Database, which has no tables, with its functions
	CreateTable                      // Table
	AlterTable                       // Table becomes Altered, which may have another name
	DropTable                        // Table, with its partitions
	PutPartitions                    // Partitions of Table are added or replaced
	DropPartitions                   // Partitions of Table
	PutFunction                      // Function is added or replaced
	DropFunction                     // Function
)

// Change is one change to a catalog.
type Change struct {
	Kind           ChangeKind
	Database       *Database
	Table, Altered *Table
	Partitions     []*Partition
	Function       *Function
}

// Relocated returns a copy of c in which every location has been passed through move.
func (c Change) Relocated(move func(location string) string) Change {
	if c.Database != nil {
		database := *c.Database
		database.Location = move(database.Location)
		c.Database = &database
	}
	for _, place := range []**Table{&c.Table, &c.Altered} {
		if *place != nil {
			table := **place
			table.Location = move(table.Location)
			*place = &table
		}
	}
	partitions := make([]*Partition, len(c.Partitions))
	for i, partition := range c.Partitions {
		partitions[i] = new(*partition)
		partitions[i].Location = move(partition.Location)
	}
	c.Partitions = partitions
	return c
}
