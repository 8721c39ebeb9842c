// Package meta describes tables, partitions and files, and the interfaces through which a statement reaches them.
package meta

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
)

// TableKind tells who owns a table's files.
type TableKind uint8

// The kinds of table.
const (
	Managed TableKind = iota
	External
	Temporary // managed, and gone when the session ends
	View
	Path // parquet.`path`, which is in no catalog
)

// Database is a namespace of tables.
type Database struct {
	Name, Comment, Location string
	Properties              map[string]string
}

// Column is a column of a table. Its name is in lower case.
type Column struct {
	Name    string
	Type    types.Type
	Comment string
	NotNull bool
	Default string // the expression after DEFAULT, as written
}

// Storage says where files are and how they are written.
type Storage struct {
	Location        string
	Format          Format
	SerDe           string            // the Java class that Hive would use, if one was named
	SerDeProperties map[string]string // under Hive's keys, such as field.delim
}

// Table is a table or a view. One that a catalog has returned must not be changed.
type Table struct {
	Database, Name string
	Kind           TableKind
	Comment        string
	Columns        []Column
	PartitionKeys  []Column
	Storage
	Buckets    Buckets
	Properties map[string]string
	// ReadOnly, if set, says why other engines would misread rows that minihive added. It completes "the table …".
	ReadOnly string
	// HiveACID is set if a metastore keeps track of the table's writes, as it does for Hive's transactional tables.
	HiveACID bool
	// Identity, if set, finds Columns in files, in place of their names. Its children are the columns.
	Identity *Identity
	ViewText string
	// ViewExpandedText is ViewText as Hive needs it: with qualified tables and fixed columns. Only a metastore keeps it.
	ViewExpandedText string
	// ViewDatabase is where the names in ViewText that have no database are looked up; if empty, in Database.
	ViewDatabase string
	ViewSources  ViewSources
}

// ViewSources lists, by full name, the columns that the tables and views in a view's query had when the view was made.
type ViewSources map[string][]string

// FullName is database.name, or how a Path was written.
func (t *Table) FullName() string {
	switch {
	case t.Kind != Path:
		return t.Database + "." + t.Name
	case t.Traits().PathPrefix != "":
		return t.Traits().PathPrefix + ".`" + t.Location + "`"
	default:
		return t.Location
	}
}

// AllColumns lists the columns and then the partition keys. A column's index is its place here.
func (t *Table) AllColumns() []Column { return slices.Concat(t.Columns, t.PartitionKeys) }

// ColumnIndexes lists the indexes of the columns that are not partition keys.
func (t *Table) ColumnIndexes() []int {
	indexes := make([]int, len(t.Columns))
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// As returns the table as the files of one of its partitions are stored. The partition may be nil.
func (t *Table) As(partition *Partition) *Table {
	if partition == nil || partition.Storage == nil {
		return t
	}
	variant := *t
	variant.Storage = *partition.Storage
	variant.Location = t.Location
	// As in Hive, the table supplies the SerDe properties that the partition lacks.
	variant.SerDeProperties = map[string]string{}
	maps.Copy(variant.SerDeProperties, t.SerDeProperties)
	maps.Copy(variant.SerDeProperties, partition.Storage.SerDeProperties)
	return &variant
}

// ShownProperties adds to a copy of the table's properties those that Hive keeps among them.
func (t *Table) ShownProperties() map[string]string {
	shown := map[string]string{}
	maps.Copy(shown, t.Properties)
	if t.Comment != "" {
		shown["comment"] = t.Comment
	}
	if t.Kind == External {
		shown["EXTERNAL"] = "TRUE"
	}
	return shown
}

// OwnsFiles reports whether dropping the table deletes its files.
func (t *Table) OwnsFiles() bool {
	return t.Kind == Managed || t.Kind == Temporary && !strings.EqualFold(t.Properties["EXTERNAL"], "true")
}

// The properties that allow UPDATE, DELETE and MERGE. In a metastore ours stands for Hive's, which would promise ACID folders.
const (
	TransactionalKey    = "transactional"
	OwnTransactionalKey = "minihive.transactional"
)

// IsTransactional reports whether the table is declared for UPDATE, DELETE and MERGE.
func (t *Table) IsTransactional() bool {
	isDeclared := strings.EqualFold(cmp.Or(t.Properties[TransactionalKey], t.Properties[OwnTransactionalKey]), "true")
	return isDeclared && t.OwnsFiles() && !strings.EqualFold(t.Properties["transactional_properties"], "insert_only")
}

// NewPartition describes the partition with these values, in its usual folder.
func (t *Table) NewPartition(values []types.Value) *Partition {
	name := PartitionName(t.PartitionKeys, values)
	return &Partition{Name: name, Values: values, Location: t.Location + "/" + name}
}

// SpellPartition is NewPartition under another name for the default partition. As in Hive, that name is
// an ordinary value of a text key, and NULL for a key whose type cannot hold it.
func (t *Table) SpellPartition(values []types.Value, defaultName string) *Partition {
	if defaultName == DefaultPartition {
		return t.NewPartition(values)
	}
	texts := make([]string, len(values))
	spelt := slices.Clone(values)
	for i, key := range t.PartitionKeys[:len(values)] {
		texts[i] = PartitionText(key.Type, values[i])
		if texts[i] == DefaultPartition {
			texts[i] = defaultName
			spelt[i], _ = PartitionValue(key, defaultName)
		}
	}
	name := SpeltPartitionName(t.PartitionKeys, texts)
	return &Partition{Name: name, Values: spelt, Location: t.Location + "/" + name}
}

// Partition is a folder of a partitioned table.
type Partition struct {
	Name       string        // such as dt=2024-03-01/city=Oslo, escaped as Hive does
	Values     []types.Value // one for each key, of its type; NULL in the default partition
	Location   string
	Properties map[string]string
	// Storage is nil unless the partition has another format, SerDe or SerDe properties than its table, or in a metastore
	// other columns. It has no Location.
	Storage *Storage
	// HasOtherBuckets is set if a metastore says that the partition is not clustered or sorted as its table is now.
	HasOtherBuckets bool
}

// File is a data file. Its path, size, time and ETag are its fingerprint.
type File struct {
	Path      string
	Size      int64
	ModTime   int64      // nanoseconds since 1970
	ETag      string     // if its file system has them
	Partition *Partition // nil if the table has no keys
	ACID      *ACIDFile  // nil unless it lies in the folders of one of Hive's transactional tables
	Record    FileRecord // nil unless its table's format has Snapshots
}

// FileOf describes a file that has been listed.
func FileOf(info vfs.Info) File {
	return File{Path: info.Path, Size: info.Size, ModTime: info.ModTime, ETag: info.ETag}
}

// Info is the file as its file system described it.
func (f File) Info() vfs.Info {
	return vfs.Info{Path: f.Path, Size: f.Size, ModTime: f.ModTime, ETag: f.ETag}
}

// PartitionValues is the values of the file's partition, if it has one.
func (f File) PartitionValues() []types.Value {
	if f.Partition == nil {
		return nil
	}
	return f.Partition.Values
}
