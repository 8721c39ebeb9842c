// Package stats profiles a directory of Parquet files, with no DDL.
package stats

import (
	"context"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/statistics"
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

// Analyze describes the Parquet file or directory at path, in which key=value folders are partitions. It keeps what it
// learns in the warehouse, for later calls and for queries of the same directory, and never writes among the data.
func Analyze(ctx context.Context, warehouse *storage.Warehouse, path string, options Options) (*Table, error) {
	env, err := begin(warehouse, options)
	if err != nil {
		return nil, err
	}
	defer env.Txn.Close()
	var described *Table
	err = env.Share.Run(ctx, func(ctx context.Context) error {
		described, err = analyze(ctx, env, path, options)
		return err
	})
	return described, err
}

func analyze(ctx context.Context, env *meta.Env, path string, options Options) (*Table, error) {
	table, err := env.Txn.PathTable(ctx, path)
	if err != nil {
		return nil, err
	}
	task := statistics.Task{Table: table, Columns: statistics.AllColumns(table), Progress: options.Progress}
	result, err := task.Run(ctx, env)
	if err != nil {
		return nil, err
	}
	indexes := task.Columns
	for key := range table.PartitionKeys {
		indexes = append(indexes, len(table.Columns)+key)
	}
	found := result.Statistics(indexes)
	if found.ColumnStatsState != meta.StatsComplete {
		return nil, diag.InFile(path, "its statistics could not be read back from the warehouse").Hint("analyze it again")
	}
	described := &Table{
		NumRows: found.NumRows, NumFiles: found.NumFiles, TotalSize: found.TotalFileSize, RawDataSize: found.DataSize,
		FilesScanned: result.Scanned,
	}
	for _, column := range table.AllColumns() {
		described.Columns = append(described.Columns, newColumn(found.ColumnStats[column.Name]))
	}
	return described, nil
}

func begin(warehouse *storage.Warehouse, options Options) (*meta.Env, error) {
	settings := conf.Settings{}
	for key, value := range options.Settings {
		if err := settings.Set(key, value); err != nil {
			return nil, err
		}
	}
	warn := options.Warn
	if warn == nil {
		warn = func(string) {}
	}
	return &meta.Env{
		Txn: seal.Open(warehouse).Begin(settings, warn), Settings: settings, Share: resource.NewShare(settings.Limits()),
		Warn: func(warning diag.Warning) { warn(warning.Text) },
	}, nil
}
