package parquet

import (
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
)

// flatColumn reads a scalar that lies in no list or map. It moves only when it is read, so pages without a wanted row
// are never loaded.
type flatColumn struct {
	*valueReader
	first, row, end int64  // the loaded page's first row, its next one, and the first past it
	present         bitmap // which of its rows are not NULL; empty if all
	passed          bitmap // the same for the rows that were passed last

	out      *vec.Vector
	spreader spreader
	joiner   joiner
	pageRows []int32
}

func newFlatColumn(from *source, leaf *node) (*flatColumn, error) {
	values, err := newValueReader(from, leaf)
	return &flatColumn{valueReader: values, out: vec.New(leaf.to), joiner: newJoiner(leaf.to)}, err
}

func (c *flatColumn) open(group *rowGroup) {
	c.valueReader.open(group)
	c.first = 0
	c.row = 0
	c.end = 0
}

func (c *flatColumn) size() int { return c.out.Size() + c.joiner.size() + 8*cap(c.present) }

func (c *flatColumn) read(start int64, n int, rows picks) (*vec.Vector, error) {
	n = rows.end(n)
	if err := c.enter(start + int64(rows.place(0))); err != nil {
		return nil, err
	}
	if start >= c.first && start+int64(n) <= c.end {
		return c.out, c.readInPage(c.out, start, n, rows)
	}
	return c.readAcrossPages(start, n, rows)
}

// rowsWithin stays within a page.
func (c *flatColumn) rowsWithin(start int64, n, bytes int) (int, error) {
	if err := c.enter(start); err != nil {
		return 0, err
	}
	if err := c.skipTo(start); err != nil {
		return 0, err
	}
	return c.valuesWithin(int(min(int64(n), c.end-start)), bytes)
}

// enter loads the page that holds row.
func (c *flatColumn) enter(row int64) error {
	if row > c.end {
		c.end = c.jump(c.end, row)
	}
	for row >= c.end {
		header, err := c.nextData()
		if err != nil {
			return err
		}
		c.first, c.row = c.end, c.end
		c.end += int64(header.values)
		if row < c.end {
			return c.loadPage(&header)
		}
	}
	return nil
}

func (c *flatColumn) loadPage(h *pageHeader) error {
	if err := c.load(h); err != nil {
		return err
	}
	if c.field.present.def == 0 || c.defLevels.AreLargest(h.values) {
		c.present = c.present[:0]
		return nil
	}
	c.present = vec.Resize(c.present, wordsFor(h.values)+1)
	clear(c.present)
	return c.defLevels.MarkLargest(c.present, h.values)
}

// pass moves over n rows of the page and counts their values. If any is NULL, c.passed then says which.
func (c *flatColumn) pass(n int) (values int) {
	from := int(c.row - c.first)
	c.row += int64(n)
	if len(c.present) == 0 || n == 0 {
		return n
	}
	c.passed = c.passed.cut(c.present, from, n)
	return c.passed.count()
}

func (c *flatColumn) skipTo(row int64) error { return c.skipValues(c.pass(int(row - c.row))) }

// readInPage makes out the picked ones of n rows that lie in the loaded page.
func (c *flatColumn) readInPage(out *vec.Vector, start int64, n int, rows picks) error {
	if err := c.skipTo(start); err != nil {
		return err
	}
	values := c.pass(n)
	switch values {
	case n:
		return c.readValues(out, n, rows)
	case 0:
		setNulls(out, rows.count(n))
		return nil
	}
	var places picks
	if rows == nil {
		places = c.spreader.placeAll(c.passed, n)
	} else {
		places = c.spreader.placeSome(c.passed, rows)
	}
	if err := c.readValues(out, values, places); err != nil {
		return err
	}
	c.passed.maskNulls(out)
	return nil
}

// readAcrossPages joins a piece from each page that holds wanted rows.
func (c *flatColumn) readAcrossPages(start int64, n int, rows picks) (*vec.Vector, error) {
	c.joiner.reset()
	for done := 0; done < rows.count(n); {
		from := rows.place(done)
		if err := c.enter(start + int64(from)); err != nil {
			return nil, err
		}
		to := int(min(int64(n), c.end-start))
		within := c.rowsBetween(rows, from, to)
		if err := c.readInPage(c.joiner.piece, start+int64(from), to-from, within); err != nil {
			return nil, err
		}
		c.joiner.add()
		done += within.count(to - from)
	}
	return c.joiner.result(), nil
}

// rowsBetween returns the picked rows in a range, counted from its start.
func (c *flatColumn) rowsBetween(rows picks, from, to int) picks {
	if rows == nil {
		return nil
	}
	first, _ := slices.BinarySearch(rows, int32(from))
	end, _ := slices.BinarySearch(rows, int32(to))
	c.pageRows = c.pageRows[:0]
	for _, row := range rows[first:end] {
		c.pageRows = append(c.pageRows, row-int32(from))
	}
	return c.pageRows
}
