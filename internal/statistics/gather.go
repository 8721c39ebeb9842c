package statistics

import (
	"context"
	"sync/atomic"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/sketch"
)

// Gatherer summarizes the files of one write from the rows on their way to them. It is safe for concurrent use.
type Gatherer struct {
	*Update
	columns    []int
	sampleSize int
	room       atomic.Int64 // how many more files may be sketched at once
}

const (
	// writeSample is the sample of each file of a write to one folder. One to many folders takes the least.
	writeSample = 2048
	// sketchShare is the part of the memory limit that the sketches of open files may take.
	sketchShare = 8
	// maxLoadScan is the most bytes of loaded files that are read for their statistics.
	maxLoadScan = 32 << 20
)

// NewGatherer returns nil if hive.stats.autogather is off.
func NewGatherer(target meta.Target, settings conf.Settings) *Gatherer {
	if !conf.AutoGather.Get(settings) || target.Directory {
		return nil
	}
	g := &Gatherer{Update: NewUpdate(target.Table), sampleSize: writeSample}
	if len(target.Static) < len(target.Table.PartitionKeys) {
		g.sampleSize = minFileSample
	}
	if conf.ColumnAutoGather.Get(settings) {
		g.columns = AllColumns(target.Table)
	}
	g.room.Store(conf.MemoryLimit.Get(settings) / sketchShare / int64(sketch.MaxSize*(len(g.columns)+1)))
	return g
}

// Start returns the collector for a new file. With too many open at once, it only counts rows.
func (g *Gatherer) Start(scratch *sketch.Scratch) *Collector {
	if g.room.Add(-1) < 0 {
		return NewCollector(g.table, nil, 0, scratch)
	}
	return NewCollector(g.table, g.columns, g.sampleSize, scratch)
}

// Finish records what a collector has seen as the summary of file.
func (g *Gatherer) Finish(collector *Collector, file meta.File) {
	summary := collector.Finish()
	summary.Exact = g.table.Format == meta.Parquet
	g.Add(file, summary)
	g.room.Add(1)
}

// GatherLoaded summarizes the files that LOAD DATA has put in a folder. No row of them has passed through a writer, so it
// reads them if they are small, and otherwise just their footers.
func GatherLoaded(ctx context.Context, env *meta.Env, store *Store, files []meta.File) error {
	files = store.View(files).unknown
	task := &Task{Table: store.table, NoScan: totalSize(files) > maxLoadScan}
	if !task.NoScan && conf.ColumnAutoGather.Get(env.Settings) {
		task.Columns = AllColumns(store.table)
	}
	_, err := task.summarize(ctx, env, store, store.lacking(task, files), func(string) bool { return false })
	return err
}
