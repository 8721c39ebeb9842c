package window

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/order"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// sheet is sorted rows, in memory or on disk, that can be read by number.
type sheet struct {
	rt                       *pipeline.Runtime
	partitionKeys, orderKeys []order.Key
	buffer                   *spill.Buffer
	memory                   *resource.Reservation
	columns                  []types.Type
	previous                 *vec.Batch // the last row appended
	len                      int64
	starts                   []start // for each row
	// err is the first failure to read a chunk back. Reads then give blank rows, and the caller checks err once a chunk.
	err error
}

// start is what begins at a row.
type start uint8

const (
	nothing start = iota
	peerGroup
	partition
)

func newSheet(rt *pipeline.Runtime, spec Spec) *sheet {
	s := &sheet{
		rt: rt, orderKeys: spec.Order, buffer: spill.NewBuffer(rt.Disk, rt.BatchRows), memory: rt.Budget.Reserve(),
		columns: spec.Columns, previous: vec.NewBatch(spec.Columns),
	}
	for _, column := range spec.Partition {
		s.partitionKeys = append(s.partitionKeys, order.Key{Column: column})
	}
	s.partitionKeys = slices.Clip(s.partitionKeys)
	return s
}

func (s *sheet) append(batch *vec.Batch) error {
	s.starts = append(s.starts, make([]start, batch.Len)...)
	starts := s.starts[s.len:]
	if s.len == 0 {
		starts[0] = partition
	}
	for level, keys := range [...][]order.Key{peerGroup: s.orderKeys, partition: s.partitionKeys} {
		if s.len > 0 && order.Compare(keys, s.previous, 0, batch, 0) != 0 {
			starts[0] = start(level)
		}
		for _, key := range keys {
			markChanges(starts, batch.Cols[key.Column], start(level))
		}
	}
	s.previous.Reset(0)
	s.previous.AppendRange(batch, batch.Len-1, batch.Len)
	s.buffer.Append(batch)
	if s.len += int64(batch.Len); s.rt.MustSpill(s.memory, s.buffer.Size()) {
		defer s.memory.Release()
		return s.buffer.SpillFull()
	}
	return nil
}

// markChanges notes level at each row of v that differs from the row before.
func markChanges(starts []start, v *vec.Vector, level start) {
	same := func(int) bool { return false } // a quick test that may say no wrongly
	switch v.Layout() {
	case types.Int64s:
		values := v.Int64s()
		same = func(i int) bool { return values[i] == values[i-1] }
	case types.Views:
		text := v.Strings()
		same = func(i int) bool { return text.Equal(i, &text, i-1) }
	}
	for i := 1; i < len(starts); i++ {
		if starts[i] != level && (v.IsNull(i) != v.IsNull(i-1) || !same(i) && vec.Compare(v, i, v, i-1) != 0) {
			starts[i] = level
		}
	}
}

// advance moves at from the row before to this one.
func (s *sheet) advance(at *place, row int64) {
	if s.starts[row] == partition {
		*at = place{base: row}
		at.Rows, at.PeerGroup = s.next(row, partition)-row, -1
	}
	at.Row = row - at.base
	if s.starts[row] != nothing {
		at.PeerStart, at.PeerEnd = at.Row, s.next(row, peerGroup)-at.base
		at.PeerGroup++
	}
}

// next finds the first row after this one at which at least so much begins.
func (s *sheet) next(row int64, least start) int64 {
	for row++; row < s.len && s.starts[row] < least; {
		row++
	}
	return row
}

// cursor reads a sheet, and keeps the last chunk that it read.
type cursor struct {
	sheet  *sheet
	reader spill.Reader
	chunk  *vec.Batch
	first  int64
}

func (s *sheet) newCursor() *cursor { return &cursor{sheet: s, chunk: &vec.Batch{}} }

// at lends the chunk that holds a row, and the row's number within it.
func (c *cursor) at(row int64) (*vec.Batch, int) {
	if row < c.first || row >= c.first+int64(c.chunk.Len) {
		s := c.sheet
		index := row / int64(s.rt.BatchRows)
		stored := s.buffer.Chunks()[index]
		chunk, err := c.reader.Read(stored)
		if err != nil {
			s.err, chunk = err, vec.NewBatch(s.columns)
			chunk.Reset(stored.Len())
		}
		c.chunk, c.first = chunk, index*int64(s.rt.BatchRows)
	}
	return c.chunk, int(row - c.first)
}

// isNull reports whether a column of a row is NULL.
func (c *cursor) isNull(row int64, column int) bool {
	chunk, i := c.at(row)
	return chunk.Cols[column].IsNull(i)
}
