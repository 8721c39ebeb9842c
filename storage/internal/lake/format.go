package lake

import (
	"context"
	"errors"
	"sync"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// Format is a format.Declarer for all table formats. It loads each version of a table once, for one statement.
type Format struct {
	ctx      context.Context
	env      *Env
	loaders  map[meta.Format]Loader
	versions sync.Map // of *version, by versionKey
}

type versionKey struct {
	format meta.Format
	Request
}

type version struct {
	snapshot Once[*Snapshot]
	listing  Once[*Listing]
}

// NewFormat reads metadata for as long as ctx lasts.
func NewFormat(ctx context.Context, env *Env, loaders map[meta.Format]Loader) *Format {
	return &Format{ctx: ctx, env: env, loaders: loaders}
}

func (f *Format) load(table *meta.Table) (*version, *Snapshot, error) {
	request, err := requestOf(table)
	if err != nil {
		return nil, nil, err
	}
	found, _ := f.versions.LoadOrStore(versionKey{table.Format, request}, &version{})
	v := found.(*version)
	snapshot, err := v.snapshot.Get(f.ctx, func(ctx context.Context) (*Snapshot, error) {
		snapshot, err := f.loaders[table.Format](ctx, f.env, request)
		if err != nil {
			return nil, err
		}
		return snapshot, checkNames(table, snapshot.Columns)
	})
	return v, snapshot, err
}

func checkNames(table *meta.Table, columns []Field) error {
	seen := map[string]bool{}
	for _, column := range columns {
		if seen[column.Name] {
			return diag.Errorf("two columns of %s are named %s, apart from letter case", table.FullName(), column.Name)
		}
		seen[column.Name] = true
	}
	return nil
}

func (f *Format) list(ctx context.Context, table *meta.Table) (*Snapshot, *Listing, error) {
	v, snapshot, err := f.load(table)
	if err != nil {
		return nil, nil, err
	}
	listing, err := v.listing.Get(ctx, snapshot.List)
	return snapshot, listing, err
}

// SchemaText implements format.Declarer.
func (f *Format) SchemaText(table *meta.Table) (string, error) {
	_, snapshot, err := f.load(table)
	if err != nil {
		return "", err
	}
	return snapshot.SchemaText, nil
}

// DeclaredColumns implements format.Declarer.
func (f *Format) DeclaredColumns(table *meta.Table) ([]meta.Column, error) {
	_, snapshot, err := f.load(table)
	if err != nil {
		return nil, err
	}
	return storedTable(meta.Parquet, snapshot.Columns).Columns, nil
}

// Files lists the data files of a table. It opens none of them.
func (f *Format) Files(ctx context.Context, table *meta.Table) ([]meta.File, error) {
	_, listing, err := f.list(ctx, table)
	if err != nil {
		return nil, err
	}
	files := make([]meta.File, len(listing.Files))
	for i, file := range listing.Files {
		files[i] = meta.File{Path: file.Path, Size: file.Size, Record: file}
	}
	return files, nil
}

// storedTable describes some fields to the format of a data file.
func storedTable(fileFormat meta.Format, fields []Field) *meta.Table {
	table := &meta.Table{
		Kind:     meta.Path,
		Storage:  meta.Storage{Format: fileFormat},
		Identity: &meta.Identity{ID: meta.NoID},
		// Both table formats count days by the Gregorian calendar.
		Properties: map[string]string{conf.ParquetReadGregorian.Key: "true", conf.OrcProlepticDefault.Key: "true"},
	}
	for _, field := range fields {
		table.Columns = append(table.Columns, field.Column)
		table.Identity.Children = append(table.Identity.Children, field.Identity)
	}
	return table
}

// Summarize opens the file only if its record lacks the number of rows.
func (f *Format) Summarize(table *meta.Table, file *format.File) (meta.Footer, error) {
	data := *file.Record.(*DataFile)
	if data.Rows < 0 {
		rows, err := f.countRows(data.Format, file)
		if err != nil {
			return meta.Footer{}, err
		}
		data.Rows = rows
	}
	footer := meta.Footer{Rows: max(data.Rows-data.DeletedRows, 0), Exact: !data.hasDeletes(), RawSize: data.Size}
	for place := range table.Columns {
		column := data.Column(place).FooterColumn
		column.Nulls = min(column.Nulls, footer.Rows)
		footer.Columns = append(footer.Columns, column)
	}
	return footer, nil
}

func (f *Format) countRows(fileFormat meta.Format, file *format.File) (int64, error) {
	table := storedTable(fileFormat, nil)
	stored, err := f.env.FormatOf(table)
	if err != nil {
		return 0, err
	}
	footer, err := stored.Summarize(table, file)
	return footer.Rows, err
}

// Schema is never asked, since a table's columns do not come from its files.
func (*Format) Schema(*format.File) (types.Type, error) { return types.Void, errors.ErrUnsupported }

// NewEncoding refuses.
func (*Format) NewEncoding(table *meta.Table) (format.Encoding, error) {
	return format.Encoding{}, table.CheckWritable()
}
