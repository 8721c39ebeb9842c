// Package stats gathers and keeps the statistics of tables, and profiles a directory of data files with no DDL.
package stats

import (
	"context"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats/internal/statistics"
	"github.com/minihive/minihive/storage"
)

// Options are the choices of Analyze.
type Options struct {
	// Settings are as for SET, such as minihive.threads.
	Settings map[string]string
	// Progress, if set, is told how many of the bytes to read are done. Calls do not overlap.
	Progress func(done, total int64)
	// Warn, if set, is told of anything odd. It may be called from several goroutines.
	Warn func(text string)
}

// Table is the statistics of some files.
type Table struct {
	NumRows     int64 `json:"numRows"`
	NumFiles    int64 `json:"numFiles"`
	TotalSize   int64 `json:"totalSize"`
	RawDataSize int64 `json:"rawDataSize"`
	// FilesScanned counts the files whose rows had to be read, because they were new or had changed.
	FilesScanned int      `json:"filesScanned"`
	Columns      []Column `json:"columns"` // partition keys last
}

// Store is the statistics that a warehouse keeps. The optimizer reads them, and ANALYZE and every write bring them up to date.
type Store seal.Box[access.Opener]

// Open returns the statistics of a warehouse. It touches no file.
func Open(warehouse *storage.Warehouse) *Store {
	return seal.Wrap[Store, access.Opener](func(ctx context.Context, settings conf.Settings, warn func(diag.Warning)) *access.Env {
		env := access.Begin(ctx, seal.Open(warehouse), settings, warn)
		env.Statistics = statistics.NewService(env)
		return env
	})
}

// Analyze describes the data file or directory at path, in which key=value folders are partitions. It keeps what it
// learns in the warehouse, for later calls and for queries of the same directory, and never writes among the data.
func Analyze(ctx context.Context, warehouse *storage.Warehouse, path string, options Options) (*Table, error) {
	settings := conf.Settings{}
	for key, value := range options.Settings {
		if err := settings.Set(key, value); err != nil {
			return nil, err
		}
	}
	env := seal.Open(Open(warehouse))(ctx, settings, options.warn)
	defer env.Close()
	var described *Table
	err := env.Share.Run(ctx, func(ctx context.Context) (err error) {
		described, err = analyze(ctx, env, path, options)
		return err
	})
	return described, err
}

func (o Options) warn(warning diag.Warning) {
	if o.Warn != nil {
		o.Warn(warning.Text)
	}
}

func analyze(ctx context.Context, env *access.Env, path string, options Options) (*Table, error) {
	table, err := env.Snapshot.PathTable(ctx, "", path)
	if err != nil {
		return nil, err
	}
	indexes := table.ColumnIndexes()
	scanned, err := env.Statistics.Analyze(ctx, meta.Analysis{Table: table, Columns: indexes, Progress: options.Progress})
	if err != nil {
		return nil, err
	}
	for key := range table.PartitionKeys {
		indexes = append(indexes, len(table.Columns)+key)
	}
	found, err := env.Statistics.Describe(ctx, table, meta.PartitionFilter{}, indexes)
	if err != nil {
		return nil, err
	}
	if found.ColumnStatsState != meta.StatsComplete {
		return nil, diag.InFile(path, "its statistics could not be read back from the warehouse").Hint("analyze it again")
	}
	described := &Table{
		NumRows: found.NumRows, NumFiles: found.NumFiles, TotalSize: found.TotalFileSize, RawDataSize: found.DataSize,
		FilesScanned: scanned,
	}
	for _, column := range table.AllColumns() {
		described.Columns = append(described.Columns, newColumn(found.ColumnStats[column.Name]))
	}
	return described, nil
}
