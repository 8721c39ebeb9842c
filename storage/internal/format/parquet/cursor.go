package parquet

import (
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format"
)

// column reads one of a request's columns from one file.
type column interface {
	// read lends the picked ones of n rows. start lies past the rows of earlier calls.
	read(start int64, n int, rows picks) (*vec.Vector, error)
	// size is the memory that it holds, apart from that of its leaves.
	size() int
}

// leafReader is what a column has for each of its leaves.
type leafReader interface {
	values() *valueReader
	open(group *rowGroup)
	// rowsWithin looks ahead. It returns how many of the n rows from start on take about so many bytes, and at least one.
	rowsWithin(start int64, n, bytes int) (int, error)
}

// missingColumn is one that the file does not have.
type missingColumn struct{ out *vec.Vector }

func (c missingColumn) read(_ int64, n int, rows picks) (*vec.Vector, error) {
	setNulls(c.out, rows.count(n))
	return c.out, nil
}

func (c missingColumn) size() int { return c.out.Size() }

// cursor is format.Indexed and format.Numbered.
type cursor struct {
	scan    *tableScan
	request *format.Request
	memory  *resource.Reservation
	source  source
	columns []column
	leaves  []leafReader

	split            format.Split
	group            *rowGroup // nil between splits
	blooms           map[int]bloomFilter
	windows          windowSizer
	start, end, last int64 // the window's rows, and the end of the range
}

func (s *tableScan) NewCursor() format.Cursor {
	return &cursor{
		scan:    s,
		request: s.request,
		memory:  s.request.Budget.Reserve(),
		source:  source{counts: s.request.Counts, memoryLimit: s.request.Budget.Limit()},
		blooms:  map[int]bloomFilter{},
	}
}

func (c *cursor) Open(listed *format.File, split format.Split) error {
	c.leaveSplit()
	if c.source.handle != listed {
		c.closeFile()
		if err := c.openFile(listed); err != nil {
			c.closeFile()
			return inFile(listed.Path, err)
		}
	}
	c.split = split
	c.group = &c.source.groups[split.Group]
	clear(c.blooms)
	for _, leaf := range c.leaves {
		leaf.open(c.group)
	}
	c.windows.plan(c.request, c.group, c.leaves)
	c.Limit(split.From, split.To)
	return nil
}

func (c *cursor) openFile(listed *format.File) error {
	file, columns, err := c.scan.bindFile(listed)
	if err != nil {
		return err
	}
	c.source.tableFile = file
	c.source.handle = listed
	for i, bound := range columns {
		if err := c.addColumn(bound, c.request.Type(i)); err != nil {
			return err
		}
	}
	c.source.largePage = max(minLargePage, int(c.request.WorkerBytes)/(2*max(len(c.leaves), 1)))
	return nil
}

func (c *cursor) addColumn(bound boundColumn, to types.Type) error {
	switch {
	case bound.root == nil:
		c.columns = append(c.columns, missingColumn{vec.New(to)})
	case to.IsNested():
		nested, err := newNestedColumn(&c.source, bound)
		if err != nil {
			return err
		}
		c.columns = append(c.columns, nested)
		for _, leaf := range nested.leaves {
			c.leaves = append(c.leaves, leaf)
		}
	default:
		flat, err := newFlatColumn(&c.source, bound.root)
		if err != nil {
			return err
		}
		c.columns = append(c.columns, flat)
		c.leaves = append(c.leaves, flat)
	}
	return nil
}

func (c *cursor) Limit(from, to int64) {
	c.start, c.end = from, from
	c.last = to
}

func (c *cursor) Next(limit int) (int, error) {
	c.countMemory()
	c.start = c.end
	n, err := c.windows.rows(c.start, int(min(int64(limit), c.last-c.start)))
	if err != nil {
		return 0, inFile(c.source.Path, err)
	}
	c.end += int64(n)
	return n, nil
}

func (c *cursor) RowNumber() int64 { return c.group.firstRow + c.start }

func (c *cursor) Column(i int, rows []int32) (*vec.Vector, error) {
	v, err := c.columns[i].read(c.start, int(c.end-c.start), rows)
	if err != nil {
		return nil, inFile(c.source.Path, err)
	}
	return v, nil
}

func (c *cursor) MayHold(i int, value types.Value) bool {
	flat, ok := c.columns[i].(*flatColumn)
	if !ok || flat.chunk.bloomOffset <= 0 || c.source.handle.IsPrefetched() {
		return true
	}
	stored, ok := flat.converter.storedForm(value)
	if !ok {
		return true
	}
	if _, found := c.blooms[i]; !found {
		c.blooms[i] = c.source.findBloomFilter(flat.chunk)
	}
	return c.blooms[i].mayHold(stored)
}

func (c *cursor) Dictionary(i, limit int) (*vec.Dictionary, error) {
	flat, ok := c.columns[i].(*flatColumn)
	if !ok {
		return nil, nil
	}
	dict, err := flat.completeDictionary(limit)
	if err != nil {
		return nil, inFile(c.source.Path, err)
	}
	return dict, nil
}

func (c *cursor) Pages(i int) []format.Page {
	flat, ok := c.columns[i].(*flatColumn)
	if !ok {
		return nil
	}
	return flat.pageZones()
}

// countMemory ignores a refusal: a page cannot be read in less, so it is for others to spill.
func (c *cursor) countMemory() {
	size := c.source.compressed.size()
	for _, column := range c.columns {
		size += column.size()
	}
	for _, leaf := range c.leaves {
		size += leaf.values().size()
	}
	if size != c.memory.Size() {
		c.memory.Resize(size)
	}
}

// leaveSplit counts what was read and skipped of the open split.
func (c *cursor) leaveSplit() {
	if c.group == nil {
		return
	}
	share := float64(c.split.To-c.split.From) / float64(c.group.rows)
	for _, leaf := range c.leaves {
		leaf.values().count(share)
	}
	c.group = nil
}

func (c *cursor) closeFile() {
	for _, leaf := range c.leaves {
		leaf.values().release()
	}
	c.source.handle = nil
	c.columns = nil
	c.leaves = nil
}

func (c *cursor) Close() {
	c.leaveSplit()
	c.closeFile()
	c.source.compressed.release()
	c.memory.Release()
}
