package avro

import (
	"errors"
	"time"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/container"
)

// scan implements format.Scan.
type scan struct {
	*Format
	request  *format.Request
	declared *schema    // the table's, or nil
	row      types.Type // a struct of the request's columns
}

// NewScan starts a scan that resolves each file's schema against the table's.
func (f *Format) NewScan(request *format.Request) (format.Scan, error) {
	declared, err := f.tableSchema(request.Table)
	if err != nil {
		return nil, err
	}
	members := make([]types.Field, len(request.Columns))
	for i, place := range request.Columns {
		members[i] = types.Field{Name: request.Table.Columns[place].Name, Type: request.Type(i)}
	}
	return &scan{Format: f, request: request, declared: declared, row: types.Struct(members...)}, nil
}

func (s *scan) Split(file *format.File) ([]format.Split, error) {
	return container.Splits(file), nil
}

func (s *scan) Close() {}

func (s *scan) NewCursor() format.Cursor {
	return &cursor{scan: s, rows: vec.New(s.row), picked: vec.New(s.row), memory: s.request.Budget.Reserve()}
}

// newResolver takes the zone and the calendar from a file's header, and else from the settings, as Hive does.
func (s *scan) newResolver(head *header) (*resolver, error) {
	r := &resolver{zone: time.Local, isHybrid: !conf.AvroProlepticDefault.Get(s.env.Settings), warn: s.env.Warn}
	if s.request.Table.Kind == meta.Path && !conf.AvroProlepticDefault.IsSet(s.env.Settings) {
		r.isHybrid = false // as Avro's specification has it
	}
	if proleptic, isStated := head.metadata[prolepticKey]; isStated {
		r.isHybrid = proleptic != "true"
	}
	name, isStated := head.metadata[zoneKey]
	switch {
	case isStated:
		zone, found := javatime.Zone(name)
		if !found {
			return nil, diag.Errorf("its timestamps are in the time zone %q, which is unknown", name)
		}
		r.zone = zone
	case conf.AvroSkipConversion.Get(s.env.Settings):
		r.zone = time.UTC
	}
	return r, nil
}

// cursor decodes all wanted columns of a window at once, since a file keeps each row together.
type cursor struct {
	*scan
	memory *resource.Reservation

	file   *format.File
	head   *header
	decode decoder
	blocks container.Blocks

	block        input
	rowsLeft     int64 // in block
	rows, picked *vec.Vector
}

func (c *cursor) Open(file *format.File, split format.Split) error {
	if c.file != file {
		if err := c.openFile(file); err != nil {
			return container.NameFile(file, title, err)
		}
	}
	c.rowsLeft = 0
	c.block.Reset(nil)
	c.blocks.OpenSplit(file, c.head.Header, split, &c.request.Counts.Bytes)
	return nil
}

func (c *cursor) openFile(file *format.File) (err error) {
	c.file = nil
	c.head, err = c.readHeader(file, &c.request.Counts.Bytes)
	if err != nil {
		return err
	}
	r, err := c.newResolver(c.head)
	if err != nil {
		return err
	}
	c.decode, err = r.resolve(wanted{"the row", c.row, c.declared}, c.head.schema)
	if err == nil {
		c.file = file
	}
	return err
}

func (c *cursor) Next(limit int) (int, error) {
	n, err := c.next(limit)
	return n, container.NameFile(c.file, title, err)
}

func (c *cursor) next(limit int) (int, error) {
	for c.rowsLeft == 0 {
		if c.block.Left() > 0 {
			return 0, errors.New("a block is longer than its rows")
		}
		if !c.blocks.HasMore() {
			return 0, c.blocks.Err()
		}
		var data []byte
		c.rowsLeft, data = c.head.readBlock(&c.blocks)
		c.block.start(data)
		c.memory.Resize(c.blocks.Memory() + cap(data) + c.rows.Size())
	}
	rowBytes := c.block.Left()/c.rowsLeft + 1
	n := int(min(int64(limit), c.rowsLeft, int64(c.request.BatchBytes)/rowBytes+1))
	c.rows.Reset(n)
	for row := range n {
		c.decode(&c.block, c.rows, row)
	}
	c.rowsLeft -= int64(n)
	return n, c.block.Err()
}

func (c *cursor) Column(i int, rows []int32) (*vec.Vector, error) {
	if rows == nil {
		return c.rows.Child(i), nil
	}
	c.picked.Child(i).Gather(c.rows.Child(i), rows)
	return c.picked.Child(i), nil
}

func (c *cursor) Close() { c.memory.Release() }
