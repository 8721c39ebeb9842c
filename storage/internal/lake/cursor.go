package lake

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// storedCursor is what Parquet and ORC both give.
type storedCursor interface {
	format.Indexed
	format.Numbered
}

// cursor is format.Indexed and format.Masked.
type cursor struct {
	storedCursor // that of the open file
	scan         *scan
	cursors      map[meta.Format]storedCursor
	data         *DataFile
	windowRows   int
	constants    []*vec.Vector
	mask         mask
}

func (s *scan) NewCursor() format.Cursor {
	c := &cursor{scan: s, cursors: map[meta.Format]storedCursor{}}
	for i := range s.request.Columns {
		c.constants = append(c.constants, vec.New(s.request.Type(i)))
	}
	return c
}

func (c *cursor) Open(file *format.File, split format.Split) error {
	data := file.Record.(*DataFile)
	if c.cursors[data.Format] == nil {
		c.cursors[data.Format] = c.scan.stored[data.Format].NewCursor().(storedCursor)
	}
	c.storedCursor = c.cursors[data.Format]
	if data != c.data {
		if err := c.mask.load(file.Context(), c.scan.env, data); err != nil {
			return err
		}
		c.data = data
	}
	return c.storedCursor.Open(file, split)
}

func (c *cursor) Next(limit int) (n int, err error) {
	c.windowRows, err = c.storedCursor.Next(limit)
	return c.windowRows, err
}

func (c *cursor) constant(i int) (value types.Value, isConstant bool) {
	value, isConstant = c.data.Constants[c.scan.request.Columns[i]]
	return value, isConstant
}

func (c *cursor) Column(i int, rows []int32) (*vec.Vector, error) {
	value, isConstant := c.constant(i)
	if !isConstant {
		return c.storedCursor.Column(i, rows)
	}
	n := c.windowRows
	if rows != nil {
		n = len(rows)
	}
	c.constants[i].Fill(value, n)
	return c.constants[i], nil
}

func (c *cursor) MayHold(i int, value types.Value) bool {
	_, isConstant := c.constant(i)
	return isConstant || c.storedCursor.MayHold(i, value)
}

func (c *cursor) Dictionary(i, limit int) (*vec.Dictionary, error) {
	if _, isConstant := c.constant(i); isConstant {
		return nil, nil
	}
	return c.storedCursor.Dictionary(i, limit)
}

func (c *cursor) Pages(i int) []format.Page {
	if _, isConstant := c.constant(i); isConstant {
		return nil
	}
	return c.storedCursor.Pages(i)
}

func (c *cursor) LiveRows() ([]int32, error) {
	if !c.data.hasDeletes() {
		return nil, nil
	}
	readKey := func(key int) (*vec.Vector, error) { return c.Column(c.scan.firstKey+key, nil) }
	return c.mask.liveRows(c.RowNumber(), c.windowRows, readKey)
}

func (c *cursor) Close() {
	for _, stored := range c.cursors {
		stored.Close()
	}
}
