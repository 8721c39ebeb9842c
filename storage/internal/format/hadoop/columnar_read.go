package hadoop

import (
	"errors"
	"math"
	"strconv"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/bytescan"
	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/container"
	"github.com/minihive/minihive/storage/internal/format/hadoop/internal/writable"
	"github.com/minihive/minihive/storage/internal/format/text/serde"
)

// A record of an RCFile is a group of rows. Its key has the sizes of all cells, and its value has each column's cells.

const columnCountKey = "hive.io.rcfile.column.number"

var errWrongSizes = errors.New("the sizes in a row group do not add up")

type columnarFormat struct{ base }

// serDeOf treats a column as a table of its own.
func (f columnarFormat) serDeOf(table *meta.Table, place int) (rowSerDe, error) {
	if !table.HasSerDe(textColumnSerDe) {
		return binaryCells{table.Columns[place]}, nil
	}
	alone := *table
	alone.SerDe = ""
	alone.Columns = table.Columns[place : place+1]
	properties := serde.PropertiesOf(table, f.env.Settings)
	properties["serialization.last.column.takes.rest"] = "true"
	return newTextSerDe(&alone, properties, f.env)
}

func (f columnarFormat) Summarize(table *meta.Table, file *format.File) (meta.Footer, error) {
	var r groupReader
	if err := r.open(file, format.Split{To: file.Size}, &meta.Counter{}); err != nil {
		return meta.Footer{}, err
	}
	var sample container.Sample
	if r.next() {
		sample = container.Sample{Rows: r.rows, StoredBytes: r.in.Offset() - r.head.Size}
		for _, column := range r.columns {
			sample.RawBytes += column.size
		}
	}
	return sample.Estimate(table, file, r.head.Header), container.NameFile(file, columnarTitle, r.in.Err())
}

// groupReader takes the row groups of a split.
type groupReader struct {
	head        *header
	in          container.Blocks
	columnCount int
	isWanted    []bool // by place; the other columns are not read

	key     []byte
	rows    int64
	columns []groupColumn
}

// groupColumn is the cells of a column in the open row group.
type groupColumn struct {
	storedSize, size int64
	stored, data     []byte // data is empty until it is needed
	// lengths has the length of each cell, or the complement of how often the one before it repeats.
	lengths         container.Reader
	length, repeats int64
	row, offset     int64 // of the next cell
}

func (r *groupReader) open(file *format.File, split format.Split, counter *meta.Counter) (err error) {
	r.head, err = readHeader(file, columnarTitle, counter)
	if err != nil {
		return err
	}
	r.columnCount, err = strconv.Atoi(r.head.metadata[columnCountKey])
	if err != nil || r.columnCount < 0 {
		return container.NameFile(file, columnarTitle, errors.New("it does not say how many columns it has"))
	}
	r.rows = 0
	r.in.OpenSplit(file, r.head.Header, split, counter)
	return nil
}

// next reports whether there is another row group. The input keeps any failure.
func (r *groupReader) next() bool {
	length, found := nextRecord(&r.in)
	if !found {
		return false
	}
	keySize := r.in.Int32()
	var err error
	r.key, err = r.head.appendDecompressed(r.key[:0], r.in.Take(r.in.Int32()))
	r.in.Fail(err)
	r.in.Fail(r.parseKey(length - keySize))
	for place := 0; place < len(r.columns) && r.in.Err() == nil; place++ {
		column := &r.columns[place]
		if place < len(r.isWanted) && r.isWanted[place] {
			column.stored = append(column.stored, r.in.Take(column.storedSize)...)
		} else {
			r.in.Skip(column.storedSize)
		}
	}
	return r.in.Err() == nil
}

func (r *groupReader) parseKey(valueSize int64) error {
	var key container.Reader
	key.Reset(r.key)
	r.rows = writable.VLong(&key)
	if r.rows < 0 || r.rows > math.MaxInt32 || r.columnCount > len(r.key) {
		return errWrongSizes
	}
	r.columns = append(r.columns, make([]groupColumn, max(r.columnCount-len(r.columns), 0))...)[:r.columnCount]
	for place := range r.columns {
		column := &r.columns[place]
		*column = groupColumn{stored: column.stored[:0], data: column.data[:0]}
		column.storedSize = writable.VLong(&key)
		column.size = writable.VLong(&key)
		column.lengths.Reset(writable.Text(&key))
		valueSize -= column.storedSize
	}
	if key.Err() != nil || valueSize != 0 || r.columnCount > 0 && countCells(r.columns[0].lengths) != r.rows {
		return errWrongSizes
	}
	return nil
}

func countCells(lengths container.Reader) (count int64) {
	for lengths.Left() > 0 {
		count += max(^writable.VLong(&lengths), 1)
	}
	return count
}

// cells finds those of some rows, which lie past all that have been asked for. It lends their bytes.
func (c *groupColumn) cells(cells *delimited.Lines, head *header, from, to int64) (err error) {
	if c.row == 0 {
		c.data, err = head.appendDecompressed(c.data, c.stored)
		if err != nil {
			return err
		}
	}
	cells.Text = c.data
	cells.Spans = cells.Spans[:0]
	for ; c.row < to; c.row++ {
		if c.repeats > 0 {
			c.repeats--
		} else if next := writable.VLong(&c.lengths); next >= 0 {
			c.length = next
		} else {
			c.repeats = ^next - 1
		}
		if c.length > int64(len(c.data))-c.offset || c.lengths.Err() != nil {
			return errWrongSizes
		}
		if c.row >= from {
			cells.Spans = append(cells.Spans, bytescan.Span{From: int32(c.offset), To: int32(c.offset + c.length)})
		}
		c.offset += c.length
	}
	return nil
}

// columnarScan implements format.Scan.
type columnarScan struct {
	columnarFormat
	request *format.Request
	serDes  []rowSerDe // of the request's columns
	faults  faultLog
}

func (f columnarFormat) NewScan(request *format.Request) (format.Scan, error) {
	s := &columnarScan{columnarFormat: f, request: request}
	for _, place := range request.Columns {
		serDe, err := f.serDeOf(request.Table, place)
		if err != nil {
			return nil, err
		}
		s.serDes = append(s.serDes, serDe)
	}
	return s, nil
}

func (s *columnarScan) Split(file *format.File) ([]format.Split, error) {
	return container.Splits(file), nil
}

func (s *columnarScan) Close() { s.faults.warn(s.request.Table, s.env) }

func (s *columnarScan) NewCursor() format.Cursor {
	c := &columnarCursor{request: s.request, reporter: reporter{log: &s.faults}, memory: s.request.Budget.Reserve()}
	c.group.isWanted = make([]bool, len(s.request.Table.Columns))
	for i, place := range s.request.Columns {
		c.group.isWanted[place] = true
		c.decoders = append(c.decoders, s.serDes[i].NewDecoder([]int{0}, c.report))
		c.out = append(c.out, vec.New(s.request.Type(i)))
	}
	return c
}

// columnarCursor decompresses a column of a row group only when it is asked for.
type columnarCursor struct {
	request *format.Request
	reporter
	memory     *resource.Reservation
	group      groupReader
	start, end int64 // the window's rows in the group
	cells      delimited.Lines
	decoders   []serde.Decoder
	out        []*vec.Vector
}

func (c *columnarCursor) Open(file *format.File, split format.Split) error {
	c.file = file
	c.end = 0
	return c.group.open(file, split, &c.request.Counts.Bytes)
}

func (c *columnarCursor) Next(limit int) (int, error) {
	group := &c.group
	for c.end == group.rows {
		if !group.next() {
			return 0, container.NameFile(c.file, columnarTitle, group.in.Err())
		}
		c.end = 0
	}
	memory := group.in.Memory() + cap(group.key)
	wantedBytes := 0
	for _, column := range group.columns {
		memory += cap(column.stored) + cap(column.data)
		wantedBytes += max(len(column.stored), len(column.data))
	}
	c.memory.Resize(memory)
	rowBytes := int64(wantedBytes)/group.rows + 1
	c.start = c.end
	c.end += min(int64(limit), group.rows-c.start, int64(c.request.BatchBytes)/rowBytes+1)
	return int(c.end - c.start), nil
}

func (c *columnarCursor) Column(i int, rows []int32) (*vec.Vector, error) {
	out, place := c.out[i], c.request.Columns[i]
	if place >= len(c.group.columns) {
		count := int(c.end - c.start)
		if rows != nil {
			count = len(rows)
		}
		out.Reset(count)
		out.SetAllNull()
		return out, nil
	}
	if err := c.group.columns[place].cells(&c.cells, c.group.head, c.start, c.end); err != nil {
		return nil, container.NameFile(c.file, columnarTitle, err)
	}
	all := c.decoders[i].Split(c.file.Context(), c.cells)
	if rows == nil {
		rows = all
	}
	c.decoders[i].Column(out, 0, c.request.Selection(i).Parts, rows)
	return out, c.fatal
}

func (c *columnarCursor) Close() { c.memory.Release() }
