package parquet

import (
	"bufio"
	"context"
	"io"
	"sync/atomic"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// The sizes at which pages and row groups end.
const (
	pageRows      = 4 * vec.BatchRows
	pageBytes     = 1 << 20
	groupRows     = 16 * pageRows
	groupBytes    = 64 << 20
	groupRawBytes = 128 << 20 // before compression
)

// outputSize is how much is gathered for one write to a file.
const outputSize = 256 << 10

// NewEncoding reads the table's properties and the session's settings.
func (f *Format) NewEncoding(table *meta.Table) (format.Encoding, error) {
	shared, err := f.newLayout(table)
	if err != nil {
		return format.Encoding{}, err
	}
	newEncoder := func() format.Encoder {
		e := &encoder{layout: shared, out: bufio.NewWriterSize(nil, outputSize)}
		return func(file io.Writer) format.Writer { return &writer{encoder: e, file: file} }
	}
	return format.Encoding{Extension: ".parquet", NewEncoder: newEncoder}, nil
}

// encoder is the memory that the writers of one goroutine share.
type encoder struct {
	*layout
	out       *bufio.Writer
	picked    *vec.Batch
	scratches []*scratch // for that goroutine, and for those that help it
}

// writer is a format.ParallelWriter. It holds the current row group as finished pages, and one page being filled for each leaf.
// It writes to its file only at the end of a row group.
type writer struct {
	*encoder
	ctx    context.Context // nil if it works alone
	file   io.Writer
	offset int64
	chunks []chunkWriter // nil between row groups
	rows   int           // in the row group
	footer footerWriter

	hasRounded atomic.Bool
}

func (w *writer) RunUnder(ctx context.Context) { w.ctx = ctx }

// ChangedValues reports whether a timestamp has lost digits.
func (w *writer) ChangedValues() bool { return w.hasRounded.Load() }

func (w *writer) Write(batch *vec.Batch, rows []int32) error {
	if rows != nil {
		batch = w.pick(batch, rows)
	}
	for from := 0; from < batch.Len; {
		to := min(batch.Len, from+groupRows-w.rows)
		if err := w.add(batch, from, to); err != nil {
			return err
		}
		if w.groupIsFull() {
			if err := w.Flush(); err != nil {
				return err
			}
		}
		from = to
	}
	return nil
}

func (e *encoder) pick(batch *vec.Batch, rows []int32) *vec.Batch {
	if e.picked == nil {
		e.picked = vec.NewBatch(batch.Types()[:e.columns()])
	}
	e.picked.Gather(batch, rows)
	return e.picked
}

// add adds a range of rows that fit the row group.
func (w *writer) add(batch *vec.Batch, from, to int) error {
	if w.chunks == nil {
		w.chunks = make([]chunkWriter, len(w.leaves))
		for i := range w.chunks {
			w.chunks[i].start(w, &w.leaves[i])
		}
	}
	endsPage := w.rows%pageRows+to-from >= pageRows
	err := w.each(w.columns(), endsPage, func(s *scratch, i int) error {
		column := columnWriter{s, w.chunks[w.firstLeaves[i]:w.firstLeaves[i+1]]}
		return column.add(batch.Cols[i], from, to, w.rows)
	})
	w.rows += to - from
	return err
}

// each runs n tasks. If they are long, it shares them with any idle cores.
func (w *writer) each(n int, areLong bool, task func(s *scratch, i int) error) error {
	workers := 1
	if areLong && w.ctx != nil {
		workers = min(resource.Workers(w.ctx, resource.CPU), n)
	}
	for len(w.scratches) < max(workers, 1) {
		w.scratches = append(w.scratches, newScratch())
	}
	if workers > 1 {
		return resource.ForEachOn(w.ctx, resource.CPU, workers, n, func(_ context.Context, worker, i int) error {
			return task(w.scratches[worker], i)
		})
	}
	for i := range n {
		if err := task(w.scratches[0], i); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) groupIsFull() bool {
	var bytes, rawBytes int
	for i := range w.chunks {
		bytes += w.chunks[i].bytes
		rawBytes += w.chunks[i].rawBytes
	}
	return w.rows == groupRows || bytes >= groupBytes || rawBytes >= groupRawBytes
}

// Size includes what is kept for the footer, which only Close frees.
func (w *writer) Size() int {
	size := w.footer.size
	for i := range w.chunks {
		size += w.chunks[i].size()
	}
	return size
}

// Flush ends the row group and frees its memory.
func (w *writer) Flush() error {
	if w.chunks == nil {
		return nil
	}
	w.startOutput()
	if err := w.writeGroup(); err != nil {
		return err
	}
	return w.out.Flush()
}

func (w *writer) Close() error {
	w.startOutput()
	if err := w.writeGroup(); err != nil {
		return err
	}
	if err := w.writeFooter(); err != nil {
		return err
	}
	return w.out.Flush()
}

// startOutput points the shared buffer at the file.
func (w *writer) startOutput() {
	w.out.Reset(w.file)
	if w.offset == 0 {
		w.emit([]byte(magic))
	}
}

// emit writes data, and says where.
func (w *writer) emit(data []byte) extent {
	_, _ = w.out.Write(data) // Flush reports a failure
	written := extent{w.offset, int64(len(data))}
	w.offset = written.end()
	return written
}
