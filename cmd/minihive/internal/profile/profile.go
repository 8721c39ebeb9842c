// Package profile describes a folder of data files in a web page: its columns, keys and layout, and advice that follows from them.
package profile

import (
	"context"
	"maps"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats"
)

// Profile is all that the page shows.
type Profile struct {
	path        string
	rows, bytes int64
	columns     []*field // partition keys last
	// omittedFields counts the nested fields past mostNestedFields.
	omittedFields int
	keys          [][]string
	folders       []folder // the partitions, or the one folder of a table that has none
	rowGroups     int      // 0 if the format has none
}

// profiler holds what every part of the profile reads from.
type profiler struct {
	session *engine.Session
	env     *access.Env
	table   *meta.Table
	files   []meta.File
	from    string // the table, in SQL
}

// New adds to the statistics of the files at path what takes more reading: nested fields, keys and skipping.
func New(ctx context.Context, s *engine.Session, path string, known *stats.Table) (*Profile, error) {
	quiet := s.Fork()
	quiet.Warn = func(diag.Warning) {} // gathering the statistics has given the files' warnings
	env := access.Begin(ctx, s.Warehouse, maps.Clone(s.Settings), quiet.Warn)
	defer env.Close()
	r := &profiler{session: quiet, env: env}
	p := &Profile{path: path, rows: known.NumRows, bytes: known.TotalSize}
	// The share is given back before any query starts, since under a small memory limit that would wait for it.
	err := env.Share.Run(ctx, func(ctx context.Context) error { return r.readLayout(ctx, p, known) })
	if err != nil {
		return nil, err
	}
	if err := r.addNestedFields(ctx, p); err != nil {
		return nil, err
	}
	p.keys, err = r.findKeys(ctx, p)
	return p, err
}

func (r *profiler) readLayout(ctx context.Context, p *Profile, known *stats.Table) (err error) {
	r.table, err = r.env.Snapshot.PathTable(ctx, "", p.path)
	if err != nil {
		return err
	}
	r.from = r.table.Traits().PathPrefix + "." + engine.QuoteName(p.path)
	listing, err := r.env.Snapshot.Files(ctx, r.table, meta.PartitionFilter{})
	if err != nil {
		return err
	}
	r.files = listing.Files
	columns := r.table.AllColumns()
	if len(columns) != len(known.Columns) {
		return diag.InFile(p.path, "its columns changed while it was analyzed").Hint("analyze it again")
	}
	for i, column := range columns {
		f := newField(column.Type, known.Columns[i], known.NumRows)
		f.isPartitionKey = i >= len(r.table.Columns)
		p.columns = append(p.columns, f)
	}
	p.folders, err = r.listFolders(ctx)
	if err != nil {
		return err
	}
	return r.measureSkipping(ctx, p)
}

// eachRow runs a query, and lends visit each row.
func (r *profiler) eachRow(ctx context.Context, query string, visit func(row []types.Value)) error {
	result, err := r.session.Execute(ctx, engine.Text(query))
	if err != nil {
		return err
	}
	row := make([]types.Value, len(result.Columns()))
	return result.Drain(func(batch *vec.Batch) error {
		for i := range batch.Len {
			for column, values := range batch.Cols {
				row[column] = values.Value(i)
			}
			visit(row)
		}
		return nil
	})
}
