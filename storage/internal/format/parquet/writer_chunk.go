package parquet

import (
	"encoding/binary"
	"hash/crc32"
	"math/bits"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/encoding"
)

// chunkWriter builds one leaf of a row group.
type chunkWriter struct {
	encoder *Encoder
	layout  *leafLayout

	// The page being filled. defs stays empty while a column that is not nested has no NULL.
	plain          []byte
	reps, defs     []uint8
	entries, count int // with NULLs, and without
	firstRow       int

	dictionary dictionaryWriter
	pages      []writtenPage
	codedPages int
	pageBytes  int
	rawBytes   int
}

// writtenPage is a data page with its header.
type writtenPage struct {
	data           []byte
	firstRow       int
	entries, nulls int
	bounds
}

func (c *chunkWriter) start(e *Encoder, layout *leafLayout) {
	c.encoder, c.layout = e, layout
	c.dictionary.isClosed = layout.physical == spec.Boolean
}

func (c *chunkWriter) size() int {
	return cap(c.plain) + cap(c.reps) + cap(c.defs) + c.dictionary.size() + c.pageBytes
}

// endPage encodes the page being filled, which ends before a row of the group.
func (c *chunkWriter) endPage(row int) error {
	if c.entries == 0 {
		return nil
	}
	if len(c.plain) > maxPageSize/2 {
		return diag.Errorf("a batch of %s takes %d bytes, which is too much for a Parquet page", c.layout.path[0], len(c.plain))
	}
	e := c.encoder
	if _, err := e.values.take(c.plain, c.count, c.layout.size); err != nil {
		return err
	}
	header := spec.DataPageHeader{
		NumValues: int32(c.entries), DefinitionLevelEncoding: spec.RLE, RepetitionLevelEncoding: spec.RLE,
		Statistics: spec.Statistics{NullCount: int64(c.entries - c.count)},
	}
	e.body = c.appendLevels(c.appendLevels(e.body[:0], c.reps, c.layout.levels.rep), c.defs, c.layout.levels.def)
	distinct := c.appendValues(&header)
	page := writtenPage{firstRow: c.firstRow, entries: c.entries, nulls: c.entries - c.count}
	page.bounds = boundsOf(&e.values, distinct, c.layout.physical)
	var err error
	page.data, err = c.seal(spec.PageHeader{Type: spec.DataPage, DataPageHeader: thrift.New(header)}, e.body)
	c.pages = append(c.pages, page)
	c.plain, c.reps, c.defs, c.entries, c.count, c.firstRow = c.plain[:0], c.reps[:0], c.defs[:0], 0, 0, row
	return err
}

func (c *chunkWriter) appendLevels(body []byte, levels []uint8, largest int32) []byte {
	if largest == 0 {
		return body
	}
	at := len(body)
	if body = append(body, 0, 0, 0, 0); len(levels) == 0 {
		body = append(binary.AppendUvarint(body, uint64(c.entries)<<1), byte(largest))
	} else {
		body = encoding.AppendHybrid(body, levels, bits.Len32(uint32(largest)))
	}
	binary.LittleEndian.PutUint32(body[at:], uint32(len(body)-at-4))
	return body
}

// appendValues completes the encoder's body. It picks, if it can, fewer values among which the page's bounds lie.
func (c *chunkWriter) appendValues(header *spec.DataPageHeader) picks {
	switch e := c.encoder; {
	case c.dictionary.encode(e):
		width := max(1, bits.Len(uint(len(c.dictionary.keys)-1)))
		e.body = encoding.AppendHybrid(append(e.body, byte(width)), e.codes, width)
		header.Encoding = spec.RLEDictionary
		c.codedPages++
		return e.firstOfEachCode(len(c.dictionary.keys))
	case c.layout.physical == spec.Boolean:
		e.body = encoding.AppendPacked(e.body, c.plain, 1)
	default:
		e.body = append(e.body, c.plain...)
	}
	return nil
}

// seal compresses a page's body and puts the header before it.
func (c *chunkWriter) seal(header spec.PageHeader, body []byte) (page []byte, err error) {
	e := c.encoder
	if e.compressed, err = e.codec.Encode(e.compressed[:cap(e.compressed)], body); err != nil {
		return nil, err
	}
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(body)), int32(len(e.compressed))
	header.CRC = int32(crc32.ChecksumIEEE(e.compressed))
	page, err = marshal(&header)
	c.rawBytes += len(page) + len(body)
	page = append(page, e.compressed...)
	c.pageBytes += len(page)
	return page, err
}

// finish writes the chunk to w.
func (c *chunkWriter) finish(w *Writer) (metadata spec.ColumnMetaData, indexes pageIndexes, err error) {
	if err := c.endPage(w.rows); err != nil {
		return metadata, indexes, err
	}
	metadata = spec.ColumnMetaData{
		Type: c.layout.physical, PathInSchema: c.layout.path, Codec: w.codec.CompressionCodec(),
		Encoding: []spec.Encoding{spec.Plain, spec.RLE}, Statistics: c.statistics(),
	}
	if err := c.writeDictionary(w, &metadata); err != nil {
		return metadata, indexes, err
	}
	countPages(&metadata, spec.DataPage, spec.RLEDictionary, c.codedPages)
	countPages(&metadata, spec.DataPage, spec.Plain, len(c.pages)-c.codedPages)
	metadata.DataPageOffset = w.offset
	var offsets spec.OffsetIndex
	for _, page := range c.pages {
		location := spec.PageLocation{Offset: w.offset, CompressedPageSize: int32(len(page.data)), FirstRowIndex: int64(page.firstRow)}
		offsets.PageLocations = append(offsets.PageLocations, location)
		metadata.NumValues += int64(page.entries)
		w.emit(page.data)
	}
	metadata.TotalCompressedSize, metadata.TotalUncompressedSize = int64(c.pageBytes), int64(c.rawBytes)
	if indexes.column, err = c.columnIndex(); err == nil {
		indexes.offset, err = marshal(&offsets)
	}
	return metadata, indexes, err
}

func (c *chunkWriter) writeDictionary(w *Writer, metadata *spec.ColumnMetaData) error {
	if c.codedPages == 0 {
		return nil
	}
	header := spec.DictionaryPageHeader{NumValues: int32(len(c.dictionary.keys)), Encoding: spec.Plain}
	page, err := c.seal(spec.PageHeader{Type: spec.DictionaryPage, DictionaryPageHeader: thrift.New(header)}, c.dictionary.plain)
	metadata.DictionaryPageOffset, metadata.Encoding = w.offset, append(metadata.Encoding, spec.RLEDictionary)
	if !c.dictionary.isClosed {
		metadata.Statistics.DistinctCount = int64(header.NumValues)
	}
	countPages(metadata, spec.DictionaryPage, spec.Plain, 1)
	w.emit(page)
	return err
}

func countPages(metadata *spec.ColumnMetaData, kind spec.PageType, encoding spec.Encoding, n int) {
	if n > 0 {
		metadata.EncodingStats = append(metadata.EncodingStats, spec.PageEncodingStats{PageType: kind, Encoding: encoding, Count: int32(n)})
	}
}
