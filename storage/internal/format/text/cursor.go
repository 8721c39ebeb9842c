package text

import (
	"errors"
	"fmt"
	"math"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format"
)

// cursor implements format.Cursor. It finds the cells of a window's lines, and parses a column only when asked for it.
type cursor struct {
	*Format
	vectors       []*vec.Vector
	width         int  // how many cells of each line are needed
	severalFields bool // each line should have a separator

	in      *source
	reader  lineReader
	start   place // of the split's first line
	left    int   // how many lines remain before the footer
	lines   [][]byte
	numbers []int    // the index in the split of each row of the window
	cells   [][]byte // width of them for each row
	seen    int      // how many lines of the split have been read
}

// NewCursor makes the state of one worker.
func (f *Format) NewCursor() format.Cursor {
	c := &cursor{Format: f, severalFields: f.separator() != "" && len(f.table.Columns) > 1}
	if c.severalFields {
		c.width = 2
	}
	for _, index := range f.request.Columns {
		c.vectors, c.width = append(c.vectors, vec.New(f.table.Columns[index].Type)), max(c.width, index+1)
	}
	return c
}

func (c *cursor) Open(file *format.File, split format.Split) error {
	c.left = math.MaxInt
	if c.footer > 0 {
		if err := c.open(file, split); err != nil {
			return err
		}
		if err := c.skip(math.MaxInt); err != nil {
			return err
		}
		c.left = max(c.seen-c.header-c.footer, 0)
	}
	if err := c.open(file, split); err != nil || split.From > 0 {
		return err
	}
	err := c.skip(c.header)
	if err == nil && c.header > 0 && c.seen == c.header {
		c.inspectHeader(c.start.after(c.header-1), c.lines[len(c.lines)-1])
	}
	return err
}

func (c *cursor) open(file *format.File, split format.Split) (err error) {
	offset := max(split.From-1, 0)
	if c.in, err = openSource(file, offset, c.charset, &c.request.Counts.Bytes); err != nil {
		return err
	}
	c.reader.reset(c.in, offset, split.To)
	if err := c.reader.start(split.From > 0); err != nil {
		return blame(file.Path, err)
	}
	if c.start, c.seen = (place{file: file}), 0; split.From > 0 {
		c.start.offset = c.reader.offset
	}
	return nil
}

func (c *cursor) read(limit int) (err error) {
	if c.lines, err = c.reader.read(c.lines, limit); err != nil {
		return blame(c.start.file.Path, err)
	}
	c.seen += len(c.lines)
	return nil
}

func (c *cursor) skip(lines int) error {
	for c.seen < lines {
		if err := c.read(min(lines-c.seen, vec.BatchRows)); err != nil || len(c.lines) == 0 {
			return err
		}
	}
	return nil
}

func (c *cursor) Next(limit int) (int, error) {
	for c.numbers = c.numbers[:0]; len(c.numbers) == 0; {
		if err := c.read(min(limit, c.left)); err != nil || len(c.lines) == 0 {
			return 0, err
		}
		c.left -= len(c.lines)
		if c.seen == len(c.lines)+c.header && c.start.offset == 0 {
			c.inspectFirst(c.start.after(c.header), c.lines[0])
		}
		if err := c.splitLines(); err != nil {
			return 0, err
		}
	}
	return len(c.numbers), nil
}

func (c *cursor) splitLines() error {
	c.cells = vec.Resize(c.cells, len(c.lines)*c.width)
	firstNumber, short, firstShort := c.seen-len(c.lines), 0, 0
	for i, line := range c.lines {
		cells := c.cells[len(c.numbers)*c.width:][:c.width]
		if err := c.layout.split(cells, line); err == nil {
			c.numbers = append(c.numbers, firstNumber+i)
		} else if !c.tolerate(err, firstNumber+i, line) {
			return diag.InFile(c.start.file.Path, "line %d %w", c.start.after(firstNumber+i).line(), err)
		}
		if c.severalFields && cells[1] == nil {
			if short++; short == 1 {
				firstShort = i
			}
		}
	}
	if short > 0 {
		where := c.start.after(firstNumber + firstShort)
		c.faults.note(&c.faults.short, short, where, func() string { return c.explainShort(c.lines[firstShort]) })
	}
	return nil
}

// tolerate reports whether reading goes on after a line that could not be split.
func (c *cursor) tolerate(err error, number int, line []byte) bool {
	unfit, isUnfit := errors.AsType[unfitLine](err)
	if isUnfit {
		clear(c.cells[len(c.numbers)*c.width:][:c.width])
		c.numbers = append(c.numbers, number)
		c.faults.note(&c.faults.lines, 1, c.start.after(number), func() string { return fmt.Sprintf("%s %s", excerpt(line), unfit) })
	}
	return isUnfit || errors.Is(err, errNoRow)
}

// unfitLine says why a line is a row of NULLs.
type unfitLine string

func (u unfitLine) Error() string { return string(u) }

func (c *cursor) Column(i int, rows []int32) (*vec.Vector, error) {
	v, index := c.vectors[i], c.request.Columns[i]
	if v.Reset(len(rows)); rows == nil {
		v.Reset(len(c.numbers))
	}
	bad, firstBad := 0, 0
	for at := range v.Len() {
		row := at
		if rows != nil {
			row = int(rows[at])
		}
		if !c.layout.parse(v, at, c.cells[row*c.width+index]) {
			if bad++; bad == 1 {
				firstBad = row
			}
		}
	}
	if bad > 0 {
		where := c.start.after(c.numbers[firstBad])
		where.column = index
		c.faults.note(&c.faults.cells, bad, where, func() string { return c.explain(where, c.cells[firstBad*c.width+index]) })
	}
	return v, nil
}

func (*cursor) Close() {}
