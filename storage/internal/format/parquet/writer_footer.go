package parquet

import (
	"encoding/binary"
	"unsafe"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/data/vec"
)

// footerWriter is what a writer keeps of the row groups that it has written.
type footerWriter struct {
	groups  []spec.RowGroup
	indexes []pageIndexes // for each chunk of groups
	size    int           // in memory
}

// pageIndexes is a chunk's column index, which may be empty, and offset index.
type pageIndexes struct{ column, offset []byte }

func (w *writer) writeGroup() error {
	if w.chunks == nil {
		return nil
	}
	err := w.each(len(w.chunks), w.rows >= vec.BatchRows, func(s *scratch, i int) error { return w.chunks[i].finish(s, w.rows) })
	if err != nil {
		return err
	}
	group := spec.RowGroup{NumRows: int64(w.rows), FileOffset: w.offset, Ordinal: int16(len(w.footer.groups))}
	group.Columns = make([]spec.ColumnChunk, len(w.chunks))
	for i := range w.chunks {
		metadata := &group.Columns[i].MetaData
		if err := w.writeChunk(&w.chunks[i], metadata); err != nil {
			return err
		}
		group.TotalByteSize += metadata.TotalUncompressedSize
	}
	group.TotalCompressedSize = w.offset - group.FileOffset
	if err := w.writeBloomFilters(group.Columns); err != nil {
		return err
	}
	w.footer.groups = append(w.footer.groups, group)
	w.chunks = nil
	w.rows = 0
	return nil
}

func (w *writer) writeChunk(c *chunkWriter, metadata *spec.ColumnMetaData) error {
	*metadata = c.metadata()
	if c.dictionaryPage != nil {
		metadata.DictionaryPageOffset = w.emit(c.dictionaryPage).offset
	}
	metadata.DataPageOffset = w.offset
	var offsets spec.OffsetIndex
	for _, page := range c.pages {
		at := w.emit(page.data)
		location := spec.PageLocation{Offset: at.offset, CompressedPageSize: int32(at.size), FirstRowIndex: int64(page.firstRow)}
		offsets.PageLocations = append(offsets.PageLocations, location)
	}
	columnIndex, err := c.columnIndex()
	if err != nil {
		return err
	}
	offsetIndex, err := marshal(&offsets)
	w.footer.indexes = append(w.footer.indexes, pageIndexes{columnIndex, offsetIndex})
	bounds := len(metadata.Statistics.MinValue) + len(metadata.Statistics.MaxValue)
	w.footer.size += int(unsafe.Sizeof(spec.ColumnChunk{})) + bounds + cap(columnIndex) + cap(offsetIndex)
	return err
}

func (w *writer) writeBloomFilters(described []spec.ColumnChunk) error {
	for i := range w.chunks {
		filter, err := w.chunks[i].bloomFilter()
		if err != nil {
			return err
		}
		metadata := &described[i].MetaData
		metadata.BloomFilterOffset, metadata.BloomFilterLength = w.emitOptional(filter)
	}
	return nil
}

func (w *writer) writeFooter() error {
	metadata := spec.FileMetaData{
		Version:          1,
		Schema:           w.schema,
		RowGroups:        append([]spec.RowGroup{}, w.footer.groups...), // a required list must not be nil
		KeyValueMetadata: w.footerKeys(),
		CreatedBy:        createdBy,
	}
	for range w.leaves {
		metadata.ColumnOrders = append(metadata.ColumnOrders, spec.ColumnOrder{Value: &spec.TypeDefinedOrder{}})
	}
	var chunks []*spec.ColumnChunk
	for _, group := range w.footer.groups {
		metadata.NumRows += group.NumRows
		for i := range group.Columns {
			chunks = append(chunks, &group.Columns[i])
		}
	}
	for i, c := range chunks { // some readers need each kind of index in one piece
		c.ColumnIndexOffset, c.ColumnIndexLength = w.emitOptional(w.footer.indexes[i].column)
	}
	for i, c := range chunks {
		c.OffsetIndexOffset, c.OffsetIndexLength = w.emitOptional(w.footer.indexes[i].offset)
	}
	footer, err := marshal(&metadata)
	if err != nil {
		return err
	}
	w.emit(footer)
	w.emit(binary.LittleEndian.AppendUint32(nil, uint32(len(footer))))
	w.emit([]byte(magic))
	w.footer = footerWriter{}
	return nil
}

// emitOptional gives no offset to what is empty.
func (w *writer) emitOptional(data []byte) (offset int64, size int32) {
	if len(data) == 0 {
		return 0, 0
	}
	return w.emit(data).offset, int32(len(data))
}

func marshal[T any](value *T) ([]byte, error) {
	return thrift.Marshal(new(thrift.CompactProtocol), value)
}
