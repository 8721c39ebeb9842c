package parquet

import (
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format"
)

// column reads one of the table's columns from one file.
type column interface {
	open(group *rowGroup)
	// read lends the picked ones of n rows. start lies past the rows of earlier calls.
	read(start int64, n int, rows picks) (*vec.Vector, error)
}

// missingColumn is one that the file does not have.
type missingColumn struct{ out *vec.Vector }

func (missingColumn) open(*rowGroup) {}

func (c missingColumn) read(_ int64, n int, rows picks) (*vec.Vector, error) {
	setNulls(c.out, rows.count(n))
	return c.out, nil
}

// cursor is a format.Indexed.
type cursor struct {
	format  *Format
	request *format.Request
	memory  *resource.Reservation
	source  source
	columns []column
	scalars []*scalar // all that columns read
	blooms  map[int]bloomFilter

	split            format.Split
	group            *rowGroup // nil between splits
	start, end, last int64     // the window's rows, and the end of the range
}

func (c *cursor) Open(data *format.File, split format.Split) error {
	c.tally()
	if c.source.handle != data {
		if err := c.openFile(data); err != nil {
			c.closeFile()
			return blame(data.Path, err)
		}
	}
	c.split, c.group = split, &c.source.groups[split.Group]
	clear(c.blooms)
	for _, column := range c.columns {
		column.open(c.group)
	}
	c.Limit(split.From, split.To)
	return nil
}

func (c *cursor) openFile(listed *format.File) (err error) {
	c.closeFile()
	if c.source.file, err = c.format.footer(listed); err != nil {
		return err
	}
	c.source.handle = listed
	for _, place := range c.request.Columns {
		if err := c.addColumn(c.source.column(c.request.Table, place), c.request.Table.Columns[place].Type); err != nil {
			return err
		}
	}
	return nil
}

func (c *cursor) addColumn(f *field, to types.Type) error {
	switch {
	case f == nil:
		c.columns = append(c.columns, missingColumn{vec.New(to)})
	case to.IsNested():
		nested, err := newNestedColumn(&c.source, f, to)
		if err != nil {
			return err
		}
		c.columns = append(c.columns, nested)
		for _, leaf := range nested.leaves {
			c.scalars = append(c.scalars, leaf.scalar)
		}
	default:
		s, err := newScalar(&c.source, f, to)
		if err != nil {
			return err
		}
		c.columns, c.scalars = append(c.columns, newFlatColumn(s)), append(c.scalars, s)
	}
	return nil
}

func (c *cursor) Limit(from, to int64) { c.start, c.end, c.last = from, from, to }

func (c *cursor) Next(limit int) (int, error) {
	if c.start == c.split.From && c.end > c.start { // the first window has loaded what the others will take
		c.account()
	}
	c.start, c.end = c.end, min(c.end+int64(limit), c.last)
	return int(c.end - c.start), nil
}

func (c *cursor) Column(i int, rows []int32) (*vec.Vector, error) {
	v, err := c.columns[i].read(c.start, int(c.end-c.start), rows)
	if err != nil {
		return nil, blame(c.source.Path, err)
	}
	return v, nil
}

func (c *cursor) MayHold(i int, value types.Value) bool {
	flat, ok := c.columns[i].(*flatColumn)
	if !ok || flat.chunk.bloomOffset <= 0 {
		return true
	}
	stored, ok := storedForm(flat.field, flat.out.Type, value)
	if !ok {
		return true
	}
	if _, found := c.blooms[i]; !found {
		c.blooms[i] = flat.findBloomFilter()
	}
	return c.blooms[i].mayHold(stored)
}

func (c *cursor) Dictionary(i, limit int) (*vec.Dictionary, error) {
	flat, ok := c.columns[i].(*flatColumn)
	if !ok || !flat.chunk.onlyCodes || flat.chunk.stats.distinct > int64(limit) {
		return nil, nil
	}
	err := flat.start()
	if err == nil && flat.dictionary.kind == spec.DictionaryPage && flat.dictionary.values <= limit {
		err = flat.loadDictionary()
	}
	if err != nil {
		return nil, blame(c.source.Path, err)
	}
	return flat.dict, nil
}

func (c *cursor) Pages(i int) []format.Page {
	flat, ok := c.columns[i].(*flatColumn)
	if !ok || flat.chunk.columnIndex.size <= 0 || len(flat.pageLocations()) < 2 {
		return nil
	}
	stats, onlyNulls := flat.pageStatistics(len(flat.locations))
	bounder := bounder{converter: flat.converter, value: flat.piece}
	pages := make([]format.Page, len(stats))
	for page := range pages {
		zone := bounder.zone(&stats[page], onlyNulls[page] && stats[page].nulls != 0)
		if onlyNulls[page] && !zone.OnlyNulls { // some writers call a page NULL when they merely have no bounds for it
			zone = format.Zone{}
		}
		pages[page] = format.Page{FirstRow: flat.locations[page].firstRow, Zone: zone}
	}
	return pages
}

func (c *cursor) account() {
	size := c.source.compressed.size()
	for _, s := range c.scalars {
		size += s.size()
	}
	c.memory.Resize(size) // a page cannot be read in less, so it is for others to spill
}

// tally counts what was read and skipped of the open split, and leaves it.
func (c *cursor) tally() {
	if c.group == nil {
		return
	}
	counts, share := c.request.Counts, float64(c.split.To-c.split.From)/float64(c.group.rows)
	for _, s := range c.scalars {
		pages := max(s.chunk.pages, int64(len(s.locations)), s.seen, 1)
		counts.Pages.Read.Add(s.read)
		counts.Pages.Skipped.Add(max(0, int64(share*float64(pages))-s.read))
		counts.Bytes.Skipped.Add(max(0, int64(share*float64(s.chunk.size))-s.bytesRead))
	}
	c.account()
	c.group = nil
}

func (c *cursor) closeFile() {
	for _, s := range c.scalars {
		s.release()
	}
	c.source.file, c.source.handle, c.columns, c.scalars = nil, nil, nil, nil
}

func (c *cursor) Close() {
	c.tally()
	c.closeFile()
	c.source.compressed.release()
	c.memory.Release()
}
