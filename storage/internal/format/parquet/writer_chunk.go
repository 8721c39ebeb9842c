package parquet

import (
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/encoding"
)

// chunkWriter builds one leaf of a row group.
type chunkWriter struct {
	file       *writer
	leaf       *leafLayout
	page       openPage
	dictionary dictionaryWriter
	hashes     []uint64 // of its values, if it has a Bloom filter

	pages           []writtenPage
	codedPages      int
	dictionaryPage  []byte
	bytes, rawBytes int // of the pages, as they are and as they were before compression
}

// openPage is the page being filled.
type openPage struct {
	// values is the dictionary codes, of codeSize bytes each, while the dictionary is open, and PLAIN values afterwards.
	values []byte
	memory buffer
	// defs stays empty while a column that is not nested has no NULL.
	reps, defs     []uint8
	entries, count int // with NULLs, and without
	firstRow       int
}

func (p *openPage) bytes() int { return len(p.values) + len(p.reps) + len(p.defs) }

// spellOutDefs gives levels to the entries that have had none.
func (p *openPage) spellOutDefs() {
	for len(p.defs) < p.entries {
		p.defs = append(p.defs, 1)
	}
}

// extend adds n arbitrary bytes to the values, and returns those.
func (p *openPage) extend(n int) []byte {
	p.values = p.memory.grow(p.values, n)
	return p.values[len(p.values)-n:]
}

// writtenPage is a data page with its header.
type writtenPage struct {
	data           []byte
	firstRow       int
	entries, nulls int
	bounds
}

func (c *chunkWriter) start(file *writer, leaf *leafLayout) {
	c.file = file
	c.leaf = leaf
	c.dictionary.isClosed = leaf.physical == spec.Boolean
}

func (c *chunkWriter) size() int {
	return c.page.memory.size() + cap(c.page.reps) + cap(c.page.defs) + c.dictionary.size() + 8*cap(c.hashes) + c.bytes
}

// addValues adds all of v, which has no NULL, to the page. It may flatten v.
func (c *chunkWriter) addValues(s *scratch, v *vec.Vector) error {
	if v.Len() == 0 {
		return nil
	}
	if !c.dictionary.isClosed {
		coded, err := c.addCodes(s, v)
		if err != nil || coded == v.Len() {
			return err
		}
		v = s.slice(forSample, v, coded, v.Len())
	}
	stored, err := c.convert(s, v)
	if err != nil {
		return err
	}
	size := c.leaf.plainSize(stored)
	if len(c.page.values)+size > maxPageSize/2 {
		return diag.Errorf("a row of %s takes %d bytes, which is too much for a Parquet page", c.leaf.path[0], size)
	}
	c.page.count += v.Len()
	return c.leaf.putPlain(c.page.extend(size), stored)
}

// endPage encodes the page being filled, which ends before a row of the group.
func (c *chunkWriter) endPage(s *scratch, row int) (err error) {
	page := &c.page
	if page.entries == 0 {
		return nil
	}
	if !c.dictionary.isClosed && page.count > 0 && !c.dictionaryPays() {
		c.closeDictionary(s)
	}
	written := writtenPage{firstRow: page.firstRow, entries: page.entries, nulls: page.entries - page.count}
	header := spec.DataPageHeader{
		NumValues:               int32(page.entries),
		DefinitionLevelEncoding: spec.RLE,
		RepetitionLevelEncoding: spec.RLE,
		Statistics:              spec.Statistics{NullCount: int64(written.nulls)},
	}
	s.body = s.body[:0]
	s.appendLevels(page.reps, c.leaf.levels.rep, page.entries)
	s.appendLevels(page.defs, c.leaf.levels.def, page.entries)
	if c.dictionary.isClosed || page.count == 0 {
		written.bounds = c.appendPlainValues(s)
	} else {
		written.bounds = c.appendCodes(s)
		header.Encoding = spec.RLEDictionary
	}
	written.data, err = c.seal(s, spec.PageHeader{Type: spec.DataPage, DataPageHeader: thrift.New(header)}, s.body)
	c.pages = append(c.pages, written)
	*page = openPage{memory: page.memory, reps: page.reps[:0], defs: page.defs[:0], firstRow: row}
	return err
}

// appendLevels adds n levels to s.body. It takes none to mean that all are the largest.
func (s *scratch) appendLevels(levels []uint8, largest uint8, n int) {
	if largest == 0 {
		return
	}
	if len(levels) == 0 {
		s.runs = binary.AppendUvarint(s.runs[:0], uint64(n)<<1)
		s.runs = append(s.runs, largest)
	} else {
		encoder := rle.Encoding{BitWidth: encoding.LevelWidth(largest)}
		s.runs, _ = encoder.EncodeLevels(s.runs, levels) // it fails only for a width past 8
	}
	s.body = binary.LittleEndian.AppendUint32(s.body, uint32(len(s.runs)))
	s.body = append(s.body, s.runs...)
}

// appendBits packs booleans of a byte each.
func appendBits(dst, values []byte) []byte {
	for eight := range slices.Chunk(values, 8) {
		var packed byte
		for i, value := range eight {
			packed |= value << i
		}
		dst = append(dst, packed)
	}
	return dst
}

// appendPlainValues completes s.body.
func (c *chunkWriter) appendPlainValues(s *scratch) bounds {
	if c.leaf.physical == spec.Boolean {
		s.body = appendBits(s.body, c.page.values)
	} else {
		s.body = append(s.body, c.page.values...)
	}
	s.values.begin(c.page.count, c.leaf.size)
	s.values.find(c.page.values)
	c.addHashes(&s.values)
	return s.boundsOf(&s.values, nil, c.leaf.physical)
}

// seal compresses a page's body and puts the header before it.
func (c *chunkWriter) seal(s *scratch, header spec.PageHeader, body []byte) (page []byte, err error) {
	s.compressed, err = c.file.codec.Encode(s.compressed[:cap(s.compressed)], body)
	if err != nil {
		return nil, err
	}
	header.UncompressedPageSize = int32(len(body))
	header.CompressedPageSize = int32(len(s.compressed))
	header.CRC = int32(crc32.ChecksumIEEE(s.compressed))
	encoded, err := marshal(&header)
	if err != nil {
		return nil, err
	}
	c.rawBytes += len(encoded) + len(body)
	c.bytes += len(encoded) + len(s.compressed)
	return append(slices.Clip(encoded), s.compressed...), nil
}

// finish encodes the last page, and the dictionary.
func (c *chunkWriter) finish(s *scratch, rows int) (err error) {
	defer c.page.memory.release()
	defer c.dictionary.release()
	if err := c.endPage(s, rows); err != nil {
		return err
	}
	if c.codedPages == 0 {
		return nil
	}
	entries := &c.dictionary.entries
	c.addHashes(entries)
	header := spec.DictionaryPageHeader{NumValues: int32(entries.count), Encoding: spec.Plain}
	c.dictionaryPage, err = c.seal(s, spec.PageHeader{Type: spec.DictionaryPage, DictionaryPageHeader: thrift.New(header)}, entries.data)
	return err
}

// metadata describes a finished chunk, apart from where it lies.
func (c *chunkWriter) metadata() spec.ColumnMetaData {
	metadata := spec.ColumnMetaData{
		Type:                  c.leaf.physical,
		PathInSchema:          c.leaf.path,
		Codec:                 c.file.codec.CompressionCodec(),
		Encoding:              []spec.Encoding{spec.Plain, spec.RLE},
		Statistics:            c.statistics(),
		TotalCompressedSize:   int64(c.bytes),
		TotalUncompressedSize: int64(c.rawBytes),
	}
	countPages := func(kind spec.PageType, encoding spec.Encoding, n int) {
		if n > 0 {
			counted := spec.PageEncodingStats{PageType: kind, Encoding: encoding, Count: int32(n)}
			metadata.EncodingStats = append(metadata.EncodingStats, counted)
		}
	}
	if c.codedPages > 0 {
		metadata.Encoding = append(metadata.Encoding, spec.RLEDictionary)
		countPages(spec.DictionaryPage, spec.Plain, 1)
	}
	countPages(spec.DataPage, spec.RLEDictionary, c.codedPages)
	countPages(spec.DataPage, spec.Plain, len(c.pages)-c.codedPages)
	for _, page := range c.pages {
		metadata.NumValues += int64(page.entries)
	}
	return metadata
}
