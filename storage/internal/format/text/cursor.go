package text

import (
	"math"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/text/serde"
)

// cursor implements format.Cursor. A window is the lines that lie in the reader's buffer, so its size is bounded in bytes.
type cursor struct {
	*scan
	vectors []*vec.Vector
	maxRows int // whose vectors fit a batch
	memory  *resource.Reservation

	file    fileLayout
	decoder serde.Decoder
	window  window
	left    int     // how many lines remain before the footer
	rows    []int32 // the line of each row of the window
	chosen  []int32
	opening opening
	found   faultCounts // since they were last passed to the scan
	fatal   error
}

// window is the lines that a reader has last lent, and where they lie in their file.
type window struct {
	reader lineReader
	lines  delimited.Lines
	first  place // of lines
}

func (w *window) read(limit int) error {
	w.first.lines += len(w.lines.Spans) + len(w.reader.innerBreaks)
	var err error
	w.lines, err = w.reader.read(limit)
	if err != nil {
		return inFile(w.first.file.Path, err)
	}
	return nil
}

// placeOf takes the index of one of the lines.
func (w *window) placeOf(line int) place {
	where := w.first
	breaks, _ := slices.BinarySearch(w.reader.innerBreaks, line)
	where.lines += line + breaks
	return where
}

// NewCursor makes the state of one worker.
func (s *scan) NewCursor() format.Cursor {
	const slotBytes = 16
	c := &cursor{scan: s, memory: s.request.Budget.Reserve()}
	slots := 1
	for i := range s.request.Columns {
		c.vectors = append(c.vectors, vec.New(s.request.Type(i)))
		slots += slotsOf(s.request.Type(i))
	}
	c.maxRows = max(s.request.BatchBytes/(slots*slotBytes), 1)
	return c
}

// slotsOf counts the vectors that have a slot for each row, however little the line holds.
func slotsOf(t types.Type) int {
	slots := 1
	if t.Kind == types.KindStruct {
		for _, member := range t.Fields() {
			slots += slotsOf(member.Type)
		}
	}
	return slots
}

func (c *cursor) Open(file *format.File, split format.Split) error {
	layout, err := c.layout.of(file)
	if err != nil {
		return err
	}
	if c.decoder == nil || c.layout.ofFile != nil {
		c.decoder = layout.serde.NewDecoder(c.request.Columns, c.report)
	}
	c.file = layout
	c.opening = opening{isOver: split.From > 0}
	if err := c.start(file, split); err != nil {
		return inFile(file.Path, err)
	}
	if split.From > 0 {
		return nil
	}
	return c.skipHeader()
}

func (c *cursor) start(file *format.File, split format.Split) error {
	reader := &c.window.reader
	c.left = math.MaxInt
	if c.file.footer > 0 {
		if err := c.openRange(reader, file, split, c.file.ends); err != nil {
			return err
		}
		lines, err := reader.skip(math.MaxInt)
		if err != nil {
			return err
		}
		c.left = max(lines-c.file.header-c.file.footer, 0)
	}
	if err := c.openRange(reader, file, split, c.file.ends); err != nil {
		return err
	}
	c.window.lines = delimited.Lines{}
	c.window.first = place{file: file, ends: c.file.ends}
	if split.From > 0 {
		c.window.first.offset = reader.offset()
	}
	return nil
}

func (c *cursor) skipHeader() error {
	for range c.file.header {
		if err := c.window.read(1); err != nil || len(c.window.lines.Spans) == 0 {
			return err
		}
	}
	if c.file.header > 0 {
		c.inspectHeader()
	}
	return c.passOnFaults()
}

func (c *cursor) Next(limit int) (int, error) {
	for {
		if err := c.window.read(min(limit, c.maxRows, c.left)); err != nil {
			return 0, err
		}
		lines := c.window.lines
		if len(lines.Spans) == 0 {
			return 0, nil
		}
		c.left -= len(lines.Spans)
		if err := c.reserve(lines); err != nil {
			return 0, err
		}
		c.inspectOpening()
		c.inspectEnding()
		ctx := c.window.first.file.Context()
		c.rows = c.decoder.Split(ctx, lines)
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		if err := c.passOnFaults(); err != nil || len(c.rows) > 0 {
			return len(c.rows), err
		}
	}
}

// reserve counts the memory that a very long line takes, and refuses one that cannot fit.
func (c *cursor) reserve(lines delimited.Lines) error {
	const megabyte, alwaysFits = 1 << 20, 16 << 20
	size := cap(lines.Text)
	if size > 2*bufferBytes {
		size += c.file.serde.MemoryFor(lines.Extent().In(lines.Text))
	}
	c.memory.Resize(size)
	if size <= alwaysFits || int64(size) <= c.request.Budget.Limit() {
		return nil
	}
	return diag.InFile(c.window.first.file.Path, "line %d needs about %d MB of memory at once, which %s does not allow",
		c.window.first.line(), size/megabyte, conf.MemoryLimit.Key).Hint("set a higher limit")
}

func (c *cursor) Column(i int, rows []int32) (*vec.Vector, error) {
	lines := c.rows
	if rows != nil {
		c.chosen = vec.Resize(c.chosen, len(rows))
		vec.Take(c.chosen, c.rows, rows)
		lines = c.chosen
	}
	c.decoder.Column(c.vectors[i], c.request.Columns[i], c.request.Selection(i).Parts, lines)
	return c.vectors[i], c.passOnFaults()
}

// report is told of each fault that the decoder finds.
func (c *cursor) report(fault serde.Fault) {
	where := c.window.placeOf(fault.Line)
	where.column = fault.Column
	isLoss := fault.Kind == serde.BadCell && c.layout.isInferred()
	switch {
	case c.fatal != nil:
	case isLoss:
		c.fatal = where.fail(c.explainMisfit(fault))
	case fault.Kind == serde.Fatal:
		c.fatal = where.fail(fault.Detail)
	case c.found.add(faultKind(fault.Kind), where):
		c.found.describe(faultKind(fault.Kind), c.explain(fault, where))
	}
}

func (c *cursor) passOnFaults() error {
	c.faults.take(&c.found)
	err := c.fatal
	c.fatal = nil
	return err
}

func (c *cursor) Close() { c.memory.Release() }
