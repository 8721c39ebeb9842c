package window

import (
	"bytes"
	"slices"

	"github.com/minihive/minihive/exec/internal/order"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// sheet is sorted rows that can be read by number. It is either a view of rows in memory, or rows that were appended to
// it in chunks, which may be on disk.
type sheet struct {
	Spec
	rt         *pipeline.Runtime
	memory     *resource.Reservation
	len        int64
	boundaries []boundary // for each row

	whole *vec.Batch // all rows of a view

	buffer   *spill.Buffer
	firsts   []int64    // the first row of each chunk
	previous *vec.Batch // the last row appended
	// err is the first failure to read a chunk back. Reads then give blank rows, and the caller checks err once a batch.
	err error
}

// boundary is what begins at a row.
type boundary = byte

const (
	nothing boundary = iota
	peerGroup
	partition
)

func newSheet(rt *pipeline.Runtime, spec Spec) *sheet {
	return &sheet{Spec: spec, rt: rt, memory: rt.Budget.Reserve(), buffer: rt.NewBuffer(), previous: vec.NewBatch(spec.Columns)}
}

// view makes the sheet the given rows of unsorted, whose partitions end at ends.
func (s *sheet) view(unsorted *vec.Batch, rows, ends []int32) {
	if s.whole == nil {
		s.whole = vec.NewBatch(s.Columns)
	}
	for _, column := range s.columnsRead() {
		s.whole.Cols[column].Gather(unsorted.Cols[column], rows)
	}
	s.whole.Len = len(rows)
	s.len = int64(len(rows))
	s.boundaries = append(s.boundaries[:0], make([]boundary, len(rows))...)
	markChanges(s.boundaries, s.whole, s.peerKeys(), peerGroup)
	start := int32(0)
	for _, end := range ends {
		if start < end {
			s.boundaries[start] = partition
		}
		start = end
	}
	s.memory.Resize(s.whole.Size() + cap(s.boundaries))
}

// columnsRead lists the columns that are still needed once the rows are in order.
func (s Spec) columnsRead() []int {
	columns := slices.Clone(s.Output)
	for _, key := range s.peerKeys() {
		columns = append(columns, key.Column)
	}
	for _, call := range s.Calls {
		columns = append(columns, call.Columns...)
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// append adds the next rows.
func (s *sheet) append(batch *vec.Batch) error {
	s.boundaries = append(s.boundaries, make([]boundary, batch.Len)...)
	added := s.boundaries[s.len:]
	added[0] = s.boundaryBefore(batch)
	markChanges(added, batch, s.peerKeys(), peerGroup)
	markChanges(added, batch, s.partitionKeys(), partition)
	s.previous.Reset(0)
	s.previous.AppendRange(batch, batch.Len-1, batch.Len)

	s.buffer.Append(batch)
	s.len += int64(batch.Len)
	chunks := s.buffer.Chunks()
	for i := len(s.firsts); i < len(chunks); i++ {
		first := int64(0)
		if i > 0 {
			first = s.firsts[i-1] + int64(chunks[i-1].Len())
		}
		s.firsts = append(s.firsts, first)
	}
	if s.rt.MustSpill(s.memory, s.buffer.Size()+cap(s.boundaries)) {
		defer s.memory.Resize(cap(s.boundaries))
		return s.buffer.Spill(s.rt.Context)
	}
	return nil
}

// boundaryBefore is what begins at the first row of the next batch.
func (s *sheet) boundaryBefore(batch *vec.Batch) boundary {
	differs := func(key order.Key) bool {
		return vec.Compare(s.previous.Cols[key.Column], 0, batch.Cols[key.Column], 0) != 0
	}
	switch {
	case s.len == 0 || slices.ContainsFunc(s.partitionKeys(), differs):
		return partition
	case slices.ContainsFunc(s.peerKeys(), differs):
		return peerGroup
	default:
		return nothing
	}
}

// markChanges notes level at each row of batch whose keys differ from those of the row before.
func markChanges(boundaries []boundary, batch *vec.Batch, keys []order.Key, level boundary) {
	for _, key := range keys {
		v := batch.Cols[key.Column]
		valid := v.Validity()
		differs := differsFromPrevious(v)
		for i := 1; i < len(boundaries); i++ {
			if boundaries[i] == level {
				continue
			}
			null := valid.IsNull(i)
			if null != valid.IsNull(i-1) || !null && differs(i) {
				boundaries[i] = level
			}
		}
	}
}

// differsFromPrevious returns a test of a row that is not NULL, and follows another such.
func differsFromPrevious(v *vec.Vector) func(row int) bool {
	switch v.Layout() {
	case types.Int64s:
		values := v.Int64s()
		return func(i int) bool { return values[i] != values[i-1] }
	case types.Views:
		text := v.Strings()
		return func(i int) bool { return !text.Equal(i, &text, i-1) }
	default:
		return func(i int) bool { return vec.Compare(v, i, v, i-1) != 0 }
	}
}

// advance moves at from the row before to this one.
func (s *sheet) advance(at *place, row int64) {
	begins := s.boundaries[row]
	if begins == partition {
		at.base = row
		at.Rows = s.partitionEnd(row) - row
		at.PeerGroup = -1
	}
	at.Row = row - at.base
	if begins != nothing {
		at.PeerStart = at.Row
		at.PeerEnd = s.peersEnd(row) - at.base
		at.PeerGroup++
	}
}

func (s *sheet) partitionEnd(row int64) int64 {
	distance := bytes.IndexByte(s.boundaries[row+1:], partition)
	if distance < 0 {
		return s.len
	}
	return row + 1 + int64(distance)
}

func (s *sheet) peersEnd(row int64) int64 {
	end := row + 1
	for end < s.len && s.boundaries[end] == nothing {
		end++
	}
	return end
}

// cursor reads a sheet, and keeps the last chunk that it read.
type cursor struct {
	sheet  *sheet
	reader spill.Reader
	chunk  *vec.Batch
	first  int64
}

func (s *sheet) newCursor() *cursor {
	if s.whole != nil {
		return &cursor{sheet: s, chunk: s.whole}
	}
	return &cursor{sheet: s, chunk: &vec.Batch{}}
}

// has reports whether a row is in the chunk at hand.
func (c *cursor) has(row int64) bool { return uint64(row-c.first) < uint64(c.chunk.Len) }

// at lends the chunk that holds a row, and the row's number within it.
func (c *cursor) at(row int64) (*vec.Batch, int) {
	if !c.has(row) {
		c.load(row)
	}
	return c.chunk, int(row - c.first)
}

func (c *cursor) load(row int64) {
	s := c.sheet
	after, _ := slices.BinarySearch(s.firsts, row+1)
	stored := s.buffer.Chunks()[after-1]
	chunk, err := c.reader.Read(stored)
	if err != nil {
		s.err = err
		chunk = vec.NewBatch(s.Columns)
		chunk.Reset(stored.Len())
	}
	c.chunk = chunk
	c.first = s.firsts[after-1]
}

// isNull reports whether a column of a row is NULL.
func (c *cursor) isNull(row int64, column int) bool {
	chunk, i := c.at(row)
	return chunk.Cols[column].IsNull(i)
}

// slice makes out some columns of the rows from `from` on. It ends before `to`, or sooner after a batch or with the chunk.
func (c *cursor) slice(out *vec.Batch, columns []int, from, to int64) {
	chunk, i := c.at(from)
	out.Len = int(min(to-from, int64(chunk.Len-i), int64(c.sheet.rt.BatchRows)))
	for k, column := range columns {
		out.Cols[k].Slice(chunk.Cols[column], i, i+out.Len)
	}
}
