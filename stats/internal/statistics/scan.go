package statistics

import (
	"context"
	"maps"
	"slices"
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
// To stay within the memory limit it takes some files at a time, and reads a wide table in several passes.
type columnScan struct {
	*Task
	env         *access.Env
	sampleSize  int
	filesAtOnce int
	passes      [][]int // the columns of each
	files       int     // scanned so far

	mutex       sync.Mutex
	done, total int64
}

const (
	// The sample of a column is divided among the files, within bounds.
	columnSample, minFileSample, maxFileSample = 32768, 64, 8192
	// maxSampledValues bounds the samples of all columns of a file, down to leastWideSample for each.
	maxSampledValues, leastWideSample = 1 << 20, 1024
	maxFilesAtOnce                    = 128
	// maxPassWidth keeps short the work between two passes, which cannot be interrupted.
	maxPassWidth = 256
	// scanShare is the part of the memory limit that the sketches of one pass may take.
	scanShare = 3
)

func newColumnScan(task *Task, env *access.Env, files []meta.File) *columnScan {
	c := &columnScan{Task: task, env: env}
	columns := max(len(task.Columns), 1)
	c.sampleSize = min(max(columnSample/max(len(files), 1), minFileSample), maxFileSample, max(maxSampledValues/columns, leastWideSample))

	// Each column has a sketch for every file and for every worker, and one for the totals.
	sketches := int(env.Share.Budget().Limit() / scanShare / int64(sketch.Size(c.sampleSize)))
	overhead := conf.Threads.Get(env.Settings) + 1
	c.filesAtOnce = min(max(sketches/columns-overhead, overhead), maxFilesAtOnce, max(len(files), 1))
	passWidth := min(max(sketches/(c.filesAtOnce+overhead), 1), maxPassWidth)
	c.passes = slices.Collect(slices.Chunk(task.Columns, passWidth))
	if len(c.passes) == 0 {
		c.passes = [][]int{nil}
	}
	c.total = totalSize(files)
	return c
}

// summarize scans those of the files that lack some sketch, and adds all of them to update.
func (c *columnScan) summarize(ctx context.Context, files []*pending, update *Update) error {
	var unscanned []*pending
	for _, file := range files {
		if file.summary.Exact && !file.unsampled && update.hasColumns(file.sketches, c.Columns) {
			update.addEncoded(file.sketches)
			continue
		}
		for _, index := range c.Columns {
			delete(file.sketches, update.keys[index])
		}
		update.addEncoded(maps.Clone(file.sketches))
		unscanned = append(unscanned, file)
	}
	if err := c.scanPasses(ctx, unscanned, update); err != nil {
		return err
	}
	for _, file := range files {
		update.record(file.File, &file.summary, file.sketches)
	}
	return nil
}

func (c *columnScan) scanPasses(ctx context.Context, files []*pending, update *Update) error {
	if len(files) == 0 {
		return nil
	}
	rawSizes := make([]int64, len(files))
	for i, columns := range c.passes {
		pass := &scanPass{columnScan: c, columns: columns}
		if i == 0 {
			pass.sampler = c.samplerOf(update)
		}
		found, err := pass.scan(ctx, files)
		if err != nil {
			return err
		}
		err = resource.ForEach(ctx, resource.CPU, len(files), func(_ context.Context, _, i int) error {
			maps.Copy(files[i].sketches, update.encodeSketches(found[files[i].Path].Columns))
			return nil
		})
		if err != nil {
			return err
		}
		for i, file := range files {
			scanned := found[file.Path]
			file.summary.Rows = scanned.Rows
			file.summary.Exact = true
			rawSizes[i] += scanned.RawSize
			mergeColumns(update.merged, scanned.Columns)
		}
		if len(c.passes) > 1 {
			update.compact()
		}
	}
	if len(c.Columns) == len(c.Table.Columns) {
		for i, file := range files {
			file.summary.RawSize = rawSizes[i]
		}
	}
	c.files += len(files)
	return nil
}

// samplerOf returns the update's sampler, or nil if no rows are to be sampled.
func (c *columnScan) samplerOf(update *Update) *sampler {
	if len(c.sample.indexes) == 0 {
		return nil
	}
	if len(update.samplers) == 0 {
		drawn := newSampler(c.Table, c.sample.indexes)
		drawn.replaces = c.sample.replaces
		update.samplers = []*sampler{drawn}
	}
	return update.samplers[0]
}

// scanSpec reads the columns with the given indexes, whose ids count from 1. The caller adds the files.
func scanSpec(env *access.Env, table *meta.Table, indexes []int) meta.ScanSpec {
	spec := meta.ScanSpec{
		Table: table, Threads: conf.Threads.Get(env.Settings), BatchRows: conf.BatchRows.Get(env.Settings),
		Budget: env.Share.Budget(), Counts: &meta.ScanCounts{},
	}
	for i, index := range indexes {
		id := expr.ColID(i + 1)
		spec.Columns = append(spec.Columns, meta.ScanColumn{ID: id, Index: index})
		spec.Output = append(spec.Output, id)
	}
	return spec
}

// scanPass is one reading of some columns of some files. A batch has those columns, the file's name, and any others
// that the sampler needs.
type scanPass struct {
	*columnScan
	columns     []int
	sampler     *sampler            // may be nil
	sampledAt   []int               // the place of each of its columns in a batch
	numbers     map[string]int      // by path, the files' numbers in it
	found       map[string]*Summary // by path; the mutex guards the summaries
	rows        map[string]int64    // by path, if a footer has said
	morselBytes int64
}

// scan reads files on all cores, and returns their summaries by path.
func (p *scanPass) scan(ctx context.Context, files []*pending) (map[string]*Summary, error) {
	indexes := slices.Concat(p.columns, []int{meta.FileNameColumn})
	if p.sampler != nil {
		indexes = p.prepareSampler(files, indexes)
	}
	spec := scanSpec(p.env, p.Table, indexes)
	p.found = map[string]*Summary{}
	p.rows = map[string]int64{}
	for _, file := range files {
		spec.Files = append(spec.Files, file.File)
		p.found[file.Path] = NewCollector(p.Table, p.columns, 0, nil).Finish()
		p.rows[file.Path] = file.summary.Rows
	}
	scan, err := p.env.Snapshot.Scan(ctx, spec)
	if err != nil {
		return nil, err
	}
	defer scan.Close()
	p.morselBytes = totalSize(spec.Files) / int64(max(scan.Morsels(), 1)*len(p.passes))
	return p.found, p.run(ctx, scan, spec.Threads)
}

// prepareSampler tells the sampler of the files, and returns indexes with the further columns that it needs.
func (p *scanPass) prepareSampler(files []*pending, indexes []int) []int {
	p.numbers = map[string]int{}
	var knownRows int64
	for _, file := range files {
		p.numbers[file.Path] = p.sampler.addFile(file.File)
		if file.summary.Exact {
			knownRows += file.summary.Rows
		}
	}
	p.sampler.rows.Expect(knownRows, newRandom(p.Table, -1))
	for _, index := range p.sampler.indexes {
		if !slices.Contains(indexes, index) {
			indexes = append(indexes, index)
		}
		p.sampledAt = append(p.sampledAt, slices.Index(indexes, index))
	}
	return indexes
}

func (p *scanPass) run(ctx context.Context, scan access.Scan, threads int) error {
	workers := make([]*scanWorker, threads)
	err := resource.ForEachOn(ctx, resource.CPU, threads, scan.Morsels(), func(ctx context.Context, worker, morsel int) error {
		if workers[worker] == nil {
			workers[worker] = &scanWorker{scanPass: p, reader: scan.NewReader()}
		}
		return workers[worker].read(ctx, morsel)
	})
	workers = slices.DeleteFunc(workers, func(w *scanWorker) bool { return w == nil })
	for _, w := range workers {
		w.reader.Close()
	}
	if err != nil {
		return err
	}
	return resource.ForEach(ctx, resource.CPU, len(workers), func(_ context.Context, _, i int) error {
		workers[i].finishFile()
		return nil
	})
}

// scanWorker summarizes one file at a time, as far as its morsels come to it.
type scanWorker struct {
	*scanPass
	reader    access.Reader
	scratch   sketch.Scratch
	path      string
	collector *Collector
}

func (w *scanWorker) read(ctx context.Context, morsel int) error {
	first := true
	random := newRandom(w.Table, w.files<<32|morsel)
	defer w.reportProgress()
	return w.reader.Read(ctx, morsel, func(batch *vec.Batch) error {
		if first {
			first = false
			w.startFile(batch.Cols[len(w.columns)].Value(0).Str)
		}
		w.collector.Add(batch, nil)
		if w.sampler != nil {
			w.sampler.draw(batch, nil, w.sampledAt, w.numbers[w.path], random)
		}
		return resource.Yield(ctx)
	})
}

func (w *scanWorker) startFile(path string) {
	if path == w.path {
		return
	}
	w.finishFile()
	w.path = path
	w.collector = NewCollector(w.Table, w.columns, w.sampleSize, &w.scratch)
	for _, builder := range w.collector.builders {
		builder.Expect(w.rows[path])
	}
}

func (w *scanWorker) finishFile() {
	if w.collector == nil {
		return
	}
	summary := w.collector.Finish()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.found[w.path].merge(summary)
}

func (w *scanWorker) reportProgress() {
	if w.Progress != nil {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.done += w.morselBytes
		w.Progress(w.done, w.total)
	}
}
