package statistics

import (
	"context"
	"math/rand/v2"
	"sync/atomic"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats/internal/sketch"
)

// gatherer summarizes the files of one write from the rows on their way to them. It is safe for concurrent use.
type gatherer struct {
	access.Destination
	*Update
	columns    []int
	sampleSize int
	sampler    *sampler     // nil if no rows are sampled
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

// Gather implements access.Statistics.
func (s *Service) Gather(target meta.Target, destination access.Destination) access.Destination {
	settings := s.env.Settings
	if !conf.AutoGather.Get(settings) || target.Directory {
		return destination
	}
	g := &gatherer{Destination: destination, Update: NewUpdate(target.Table), sampleSize: writeSample}
	if target.IsDynamic() {
		g.sampleSize = minFileSample
	}
	if conf.ColumnAutoGather.Get(settings) {
		g.columns = target.Table.ColumnIndexes()
		g.sampler = newSampler(target.Table, sampledColumns(target.Table, g.columns))
	}
	if g.sampler != nil {
		g.samplers = []*sampler{g.sampler}
	}
	g.room.Store(s.env.Share.Budget().Limit() / sketchShare / int64(sketch.Size(0)*(len(g.columns)+1)))
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.gatherers = append(s.gatherers, g)
	return g
}

func (g *gatherer) NewEncoder() access.Encoder {
	return gatheringEncoder{g.Destination.NewEncoder(), g, &sketch.Scratch{}}
}

type gatheringEncoder struct {
	access.Encoder
	gatherer *gatherer
	scratch  *sketch.Scratch
}

// NewFile only counts the file's rows if too many files are open at once.
func (e gatheringEncoder) NewFile(ctx context.Context, folder access.Folder) (access.FileWriter, error) {
	file, err := e.Encoder.NewFile(ctx, folder)
	if err != nil {
		return nil, err
	}
	g := e.gatherer
	var columns []int
	if g.room.Add(-1) >= 0 {
		columns = g.columns
	}
	w := &gatheringWriter{FileWriter: file, gatherer: g, collector: NewCollector(g.table, columns, g.sampleSize, e.scratch)}
	if g.sampler != nil {
		w.number = g.sampler.addFile(meta.File{})
		w.random = newRandom(g.table, w.number)
	}
	return w, nil
}

type gatheringWriter struct {
	access.FileWriter
	gatherer  *gatherer
	collector *Collector
	number    int // of the file, in the sampler
	random    *rand.Rand
}

func (w *gatheringWriter) Write(batch *vec.Batch, rows []int32) error {
	w.collector.Add(batch, rows)
	if s := w.gatherer.sampler; s != nil {
		s.draw(batch, rows, s.indexes, w.number, w.random)
	}
	return w.FileWriter.Write(batch, rows)
}

func (w *gatheringWriter) Close() (meta.File, error) {
	file, err := w.FileWriter.Close()
	if err != nil {
		return file, err
	}
	g := w.gatherer
	summary := w.collector.Finish()
	summary.Exact = !g.table.As(file.Partition).Traits().TextRows && !w.ChangedValues()
	g.Add(file, summary)
	if g.sampler != nil {
		g.sampler.setFile(w.number, file)
	}
	g.room.Add(1)
	return file, nil
}

// gatherLoaded summarizes the files that LOAD DATA has put in a folder. No row of them has passed through a writer, so it
// reads them if they are small, and otherwise just their footers.
func gatherLoaded(ctx context.Context, env *access.Env, store *Store, files []meta.File) error {
	files = store.View(files).unknown
	task := &Task{Analysis: meta.Analysis{Table: store.table, NoScan: totalSize(files) > maxLoadScan}}
	if !task.NoScan && conf.ColumnAutoGather.Get(env.Settings) {
		task.Columns = store.table.ColumnIndexes()
	}
	task.sample = samplePlan{indexes: sampledColumns(store.table, task.Columns)}
	_, err := task.summarize(ctx, env, store, store.lacking(task, files), func(string) bool { return false })
	return err
}
