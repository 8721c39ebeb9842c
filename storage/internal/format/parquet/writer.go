package parquet

import (
	"bufio"
	"encoding/binary"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/data/vec"
)

// createdBy marks our files. The version is that of the promises which the reader relies on:
// INT96 bounds are in the order of time, and values among which there is a NaN have no bounds.
const createdBy = "minihive version 1.0.0"

// The sizes at which pages and row groups end.
const (
	pageRows   = 4 * vec.BatchRows
	pageBytes  = 1 << 20
	groupRows  = 16 * pageRows
	groupBytes = 64 << 20
)

// Encoder is the scratch memory that the Writers of one goroutine share.
type Encoder struct {
	*Layout
	out              *bufio.Writer
	body, compressed []byte
	keys             []uint64
	codes            []uint32
	values           plain
	all, present     []int32
	entries          [][]entry // for each depth of nesting
}

// NewEncoder makes the state of one worker.
func (l *Layout) NewEncoder() *Encoder {
	return &Encoder{Layout: l, out: bufio.NewWriterSize(nil, 256<<10)}
}

// Writer writes one file. It holds the current row group as finished pages, and one page of plain values for each leaf.
type Writer struct {
	*Encoder
	file    io.Writer
	offset  int64
	chunks  []chunkWriter // nil between row groups
	rows    int           // in the row group
	groups  []spec.RowGroup
	indexes []pageIndexes // for each chunk of groups
}

// pageIndexes is a chunk's column index, which may be empty, and offset index.
type pageIndexes struct{ column, offset []byte }

// NewWriter starts a file. It writes to out only at the end of a row group, so out may open the file when it is needed.
func (e *Encoder) NewWriter(out io.Writer) *Writer {
	return &Writer{Encoder: e, file: out, groups: []spec.RowGroup{}}
}

// Write adds the given rows of batch, or all if rows is nil. Columns past those of the layout are ignored.
// It ends the row group if that is full.
func (w *Writer) Write(batch *vec.Batch, rows []int32) error {
	if rows == nil {
		w.all = vec.Sequence(w.all, 0, batch.Len)
		rows = w.all
	}
	for len(rows) > 0 {
		n := min(len(rows), pageRows-w.rows%pageRows)
		if err := w.add(batch, rows[:n]); err != nil {
			return err
		}
		if rows = rows[n:]; w.rows == groupRows || w.Size() >= groupBytes {
			if err := w.Flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// add adds rows that fit the current page.
func (w *Writer) add(batch *vec.Batch, rows []int32) (err error) {
	if w.chunks == nil {
		w.chunks = make([]chunkWriter, len(w.leaves))
		for i := range w.chunks {
			w.chunks[i].start(w.Encoder, &w.leaves[i])
		}
	}
	rest := w.chunks
	for _, column := range batch.Cols[:w.columns] {
		if rest, err = w.addColumn(rest, column, rows); err != nil {
			return err
		}
	}
	w.rows += len(rows)
	for i := range w.chunks {
		if c := &w.chunks[i]; w.rows%pageRows == 0 || len(c.plain)+len(c.defs) >= pageBytes {
			if err := c.endPage(w.rows); err != nil {
				return err
			}
		}
	}
	return nil
}

// Size is the number of bytes that w holds in memory for its row group.
func (w *Writer) Size() (size int) {
	for i := range w.chunks {
		size += w.chunks[i].size()
	}
	return size
}

// Flush ends the row group and frees its memory.
func (w *Writer) Flush() error {
	if w.chunks == nil {
		return nil
	}
	return w.output(w.writeGroup)
}

// Close flushes and writes the footer. It does not close out.
func (w *Writer) Close() error {
	return w.output(func() error {
		if err := w.writeGroup(); err != nil {
			return err
		}
		return w.writeFooter()
	})
}

// output runs write, whose calls of emit reach the file in large pieces.
func (w *Writer) output(write func() error) error {
	if w.out.Reset(w.file); w.offset == 0 {
		w.emit([]byte(magic))
	}
	if err := write(); err != nil {
		return err
	}
	return w.out.Flush()
}

func (w *Writer) emit(data []byte) {
	_, _ = w.out.Write(data) // Flush reports a failure
	w.offset += int64(len(data))
}

func (w *Writer) writeGroup() error {
	if w.chunks == nil {
		return nil
	}
	group := spec.RowGroup{NumRows: int64(w.rows), FileOffset: w.offset, Ordinal: int16(len(w.groups))}
	for i := range w.chunks {
		metadata, indexes, err := w.chunks[i].finish(w)
		if err != nil {
			return err
		}
		group.Columns, w.indexes = append(group.Columns, spec.ColumnChunk{MetaData: metadata}), append(w.indexes, indexes)
		group.TotalByteSize += metadata.TotalUncompressedSize
	}
	group.TotalCompressedSize = w.offset - group.FileOffset
	w.groups, w.chunks, w.rows = append(w.groups, group), nil, 0
	return nil
}

func (w *Writer) writeFooter() error {
	metadata := spec.FileMetaData{Version: 1, Schema: w.schema, RowGroups: w.groups, CreatedBy: createdBy}
	for range w.leaves {
		metadata.ColumnOrders = append(metadata.ColumnOrders, spec.ColumnOrder{Value: &spec.TypeDefinedOrder{}})
	}
	var chunks []*spec.ColumnChunk
	for _, group := range w.groups {
		metadata.NumRows += group.NumRows
		for i := range group.Columns {
			chunks = append(chunks, &group.Columns[i])
		}
	}
	for i, c := range chunks { // some readers need each kind of index in one piece
		c.ColumnIndexOffset, c.ColumnIndexLength = w.emitIndex(w.indexes[i].column)
	}
	for i, c := range chunks {
		c.OffsetIndexOffset, c.OffsetIndexLength = w.emitIndex(w.indexes[i].offset)
	}
	footer, err := marshal(&metadata)
	w.emit(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...))
	return err
}

func (w *Writer) emitIndex(index []byte) (offset int64, size int32) {
	if len(index) > 0 {
		offset = w.offset
		w.emit(index)
	}
	return offset, int32(len(index))
}

func marshal[T any](value *T) ([]byte, error) {
	return thrift.Marshal(new(thrift.CompactProtocol), value)
}
