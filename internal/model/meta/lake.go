package meta

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
)

// Properties that choose the version of a table whose format has Snapshots.
const (
	MetadataLocationKey = "metadata_location" // Iceberg's current metadata file
	AsOfVersionKey      = "as.of.version"     // a number, or the name of a tag or a branch
	AsOfTimeKey         = "as.of.timestamp"   // milliseconds since 1970
)

// FormatOfHandler is the table format that a storage handler reads, or empty if minihive lacks it.
func FormatOfHandler(class string) Format {
	format := FormatOfClass(class)
	if !(Storage{Format: format}).Traits().Snapshots {
		return ""
	}
	return format
}

// CheckWritable refuses a table whose format minihive only reads.
func (t *Table) CheckWritable() error {
	traits := t.Traits()
	if !traits.Snapshots {
		return nil
	}
	return diag.Errorf("%s is stored by %s, which minihive only reads", t.FullName(), traits.Title).
		Hint("change it with an engine that writes %s", traits.Title)
}

// FileRecord is what a table's own metadata says of a data file. Columns are given by their places in the table.
type FileRecord interface {
	// Version changes whenever the rows that the file gives may have.
	Version() uint64
	Column(place int) RecordedColumn
	// MayHold can rule out a value that lies within the column's bounds.
	MayHold(place int, value types.Value) bool
}

// RecordedColumn describes a column of a file, with its deleted rows.
type RecordedColumn struct {
	FooterColumn
	OnlyNulls bool
}

// NoID is the id of a field that has none.
const NoID = -1

// Identity finds a column, or a part of one, in files that were written before it was renamed.
type Identity struct {
	ID       int
	Names    []string    // for files without ids, and for a field without one
	Children []*Identity // as Type.Fields
}

// Child is nil if i is.
func (i *Identity) Child(place int) *Identity {
	if i == nil {
		return nil
	}
	return i.Children[place]
}

// Label returns the id and the name of a field in a file.
type Label[F any] func(field *F) (id int, name string)

// FindField returns the one of a struct's stored fields that has an identity, or nil.
func FindField[F any](identity *Identity, fields []*F, label Label[F]) *F {
	var alike *F // in another letter case
	for _, field := range fields {
		id, name := label(field)
		switch {
		case id != NoID && identity.ID != NoID:
			if id == identity.ID {
				return field
			}
		case slices.Contains(identity.Names, name):
			return field
		case slices.ContainsFunc(identity.Names, func(known string) bool { return strings.EqualFold(known, name) }):
			alike = field
		}
	}
	return alike
}

// CheckFindable refuses a file whose columns have no ids, if the table has no other way to find them. row may be nil.
func CheckFindable[F any](row *Identity, columns []*F, label Label[F]) error {
	hasID := func(column *F) bool {
		id, _ := label(column)
		return id != NoID
	}
	hasNames := func(column *Identity) bool { return len(column.Names) > 0 }
	if row == nil || slices.ContainsFunc(columns, hasID) || slices.ContainsFunc(row.Children, hasNames) {
		return nil
	}
	return diag.Errorf("its columns have no field ids, and the table has no name mapping")
}
