package statistics

import (
	"context"
	"sync"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats/internal/sketch"
)

// columnScan is Hive's ColStatsProcessor. With no columns it just counts rows, as its BasicStatsTask does.
type columnScan struct {
	*Task
	env        *access.Env
	sampleSize int
	files      int // scanned so far

	mutex       sync.Mutex
	done, total int64
}

// The sample of a table is divided among its files, within bounds.
const tableSample, minFileSample, maxFileSample = 32768, 64, 8192

func newColumnScan(task *Task, env *access.Env, files []meta.File) *columnScan {
	size := min(max(tableSample/max(len(files), 1), minFileSample), maxFileSample)
	return &columnScan{Task: task, env: env, sampleSize: size, total: totalSize(files)}
}

// run scans files on all cores, and completes their summaries.
func (c *columnScan) run(ctx context.Context, files []*pending) error {
	if len(files) == 0 {
		return nil
	}
	spec := c.spec(files)
	scan, err := c.env.Snapshot.Scan(ctx, spec)
	if err != nil {
		return err
	}
	defer scan.Close()
	found, rows := map[string]*Summary{}, map[string]int64{}
	for _, file := range files {
		found[file.Path] = NewCollector(c.Table, c.Columns, 0, nil).Finish()
		rows[file.Path] = file.summary.Rows
	}
	workers := make([]*scanWorker, spec.Threads)
	defer func() {
		for _, w := range workers {
			if w != nil {
				w.reader.Close()
			}
		}
	}()
	err = resource.ForEachOn(ctx, resource.CPU, spec.Threads, scan.Morsels(), func(ctx context.Context, worker, morsel int) error {
		if workers[worker] == nil {
			morselBytes := totalSize(spec.Files) / int64(scan.Morsels())
			workers[worker] = &scanWorker{columnScan: c, reader: scan.NewReader(), found: found, rows: rows, morselBytes: morselBytes}
		}
		return workers[worker].read(ctx, morsel)
	})
	if err != nil {
		return err
	}
	for _, w := range workers {
		if w != nil {
			w.handIn()
		}
	}
	for _, file := range files {
		file.summary.complete(found[file.Path], c.Columns)
	}
	c.files += len(files)
	return nil
}

func (c *columnScan) spec(files []*pending) meta.ScanSpec {
	settings := c.env.Settings
	spec := meta.ScanSpec{
		Table: c.Table, Threads: conf.Threads.Get(settings), BatchRows: conf.BatchRows.Get(settings),
		Budget: c.env.Share.Budget(), Counts: &meta.ScanCounts{},
	}
	for _, file := range files {
		spec.Files = append(spec.Files, file.File)
	}
	for i, index := range append(c.Columns[:len(c.Columns):len(c.Columns)], meta.FileNameColumn) {
		id := expr.ColID(i + 1)
		spec.Columns, spec.Output = append(spec.Columns, meta.ScanColumn{ID: id, Index: index}), append(spec.Output, id)
	}
	return spec
}

func (s *Summary) complete(scanned *Summary, indexes []int) {
	s.Rows, s.Exact = scanned.Rows, true
	if len(indexes) == len(s.Columns) {
		s.RawSize = scanned.RawSize
	}
	for _, index := range indexes {
		s.Columns[index] = scanned.Columns[index]
	}
}

// scanWorker summarizes one file at a time, as far as its morsels come to it.
type scanWorker struct {
	*columnScan
	reader      access.Reader
	found       map[string]*Summary // by path; the mutex guards the summaries
	rows        map[string]int64    // by path, if a footer has said
	morselBytes int64
	scratch     sketch.Scratch
	path        string
	collector   *Collector
}

func (w *scanWorker) read(ctx context.Context, morsel int) error {
	first := true
	defer w.advance()
	return w.reader.Read(ctx, morsel, func(batch *vec.Batch) error {
		if first {
			first = false
			w.turnTo(batch.Cols[len(w.Columns)].Value(0).Str)
		}
		w.collector.Add(batch, nil)
		return resource.Yield(ctx)
	})
}

func (w *scanWorker) turnTo(path string) {
	if path != w.path {
		w.handIn()
		w.path, w.collector = path, NewCollector(w.Table, w.Columns, w.sampleSize, &w.scratch)
		for _, builder := range w.collector.builders {
			builder.Expect(w.rows[path])
		}
	}
}

func (w *scanWorker) handIn() {
	if w.collector == nil {
		return
	}
	summary := w.collector.Finish()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.found[w.path].merge(summary)
}

func (w *scanWorker) advance() {
	if w.Progress != nil {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.done += w.morselBytes
		w.Progress(w.done, w.total)
	}
}
