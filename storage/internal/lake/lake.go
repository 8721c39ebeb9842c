// Package lake reads the table formats that keep their own record of a table's columns and files.
//
// A Loader, in a package below this one, turns that record into a Snapshot. Format then reads each of the snapshot's files
// with the format that it is stored in. It adds the values that only the record has, and masks the rows that are deleted.
package lake

import (
	"context"
	"strconv"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// Env is how a statement reaches files.
type Env struct {
	Files vfs.FS
	// Resolve returns the path in Files that a location means.
	Resolve func(location string) (string, error)
	// FormatOf returns the format of data files.
	FormatOf func(*meta.Table) (format.Format, error)
}

// Loader reads one version of a table's metadata.
type Loader func(ctx context.Context, env *Env, request Request) (*Snapshot, error)

// Request names a version of a table. Without Version and Time, that is the latest.
type Request struct {
	Location         string
	MetadataLocation string // if a catalog says which metadata file is current
	Version          string
	Time             time.Time
}

func requestOf(table *meta.Table) (Request, error) {
	request := Request{
		Location:         table.Location,
		MetadataLocation: table.Properties[meta.MetadataLocationKey],
		Version:          table.Properties[meta.AsOfVersionKey],
	}
	text, isSet := table.Properties[meta.AsOfTimeKey]
	if !isSet {
		return request, nil
	}
	millis, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return request, diag.Errorf("%s=%s is not a number of milliseconds", meta.AsOfTimeKey, text)
	}
	request.Time = time.UnixMilli(millis)
	return request, nil
}

// Snapshot is one version of a table.
type Snapshot struct {
	Columns []Field
	// SchemaText changes whenever a name comes to mean other values.
	SchemaText string
	// List is called at most once.
	List func(ctx context.Context) (*Listing, error)
}

// Field is a column, and the way to find it in files.
type Field struct {
	meta.Column
	Identity *meta.Identity
}

// Named returns a field that files know by its name, and its members by theirs.
func Named(name string, t types.Type) Field {
	identity := &meta.Identity{ID: meta.NoID, Names: []string{name}}
	for _, member := range t.Fields() {
		identity.Children = append(identity.Children, Named(member.Name, member.Type).Identity)
	}
	return Field{meta.Column{Name: name, Type: t}, identity}
}

// Listing is the files of a snapshot.
type Listing struct {
	Files []*DataFile
	// Keys are the values that equality deletes compare. Their places follow those of the snapshot's columns.
	Keys []Key
}

// Key is a column, perhaps one that has been dropped, or the member of it that Path leads to.
type Key struct {
	Field
	Path []int
}

// DataFile is a file of a snapshot. It implements meta.FileRecord.
type DataFile struct {
	Path   string
	Size   int64
	Format meta.Format
	Rows   int64 // with those that are deleted; -1 if unknown
	// Constants are the values, by place, that all rows have. The file itself may lack those columns.
	Constants map[int]types.Value
	Metrics   Metrics

	Positions  []Positions
	Equalities []*EqualityDeletes
	Sequence   int64 // only later equality deletes apply
	// DeletedRows is an estimate.
	DeletedRows int64
	// Stamp digests the file's constants and deletes.
	Stamp uint64
}

// Metrics is what a writer recorded of a file's columns.
type Metrics interface {
	Column(place int) meta.FooterColumn
	MayHold(place int, value types.Value) bool
}

// Positions returns the numbers of some deleted rows of a file, or nil. The caller must not change them.
type Positions func(ctx context.Context) (*roaring64.Bitmap, error)

// Version implements meta.FileRecord.
func (f *DataFile) Version() uint64 { return f.Stamp }

// MayHold implements meta.FileRecord.
func (f *DataFile) MayHold(place int, value types.Value) bool { return f.Metrics.MayHold(place, value) }

// Column implements meta.FileRecord.
func (f *DataFile) Column(place int) meta.RecordedColumn {
	value, isConstant := f.Constants[place]
	switch {
	case !isConstant:
		column := f.Metrics.Column(place)
		return meta.RecordedColumn{FooterColumn: column, OnlyNulls: f.Rows > 0 && column.Nulls == f.Rows}
	case value.Valid:
		return meta.RecordedColumn{FooterColumn: meta.FooterColumn{Min: value, Max: value}}
	default:
		return meta.RecordedColumn{FooterColumn: meta.FooterColumn{Nulls: f.Rows}, OnlyNulls: true}
	}
}

func (f *DataFile) hasDeletes() bool { return len(f.Positions)+len(f.Equalities) > 0 }
