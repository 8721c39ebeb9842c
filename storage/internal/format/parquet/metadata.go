package parquet

import (
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/storage/internal/format/parquet/internal/thrift"
)

// This file reads what a scan needs of the structs in parquet.thrift. The constants named for fields are their ids.

// absent stands for an optional number that a file leaves out.
const absent = -1

// extent is a range of a file's bytes.
type extent struct{ offset, size int64 }

func (e extent) end() int64 { return e.offset + e.size }

type rowGroup struct {
	firstRow int64 // in the file
	rows     int64
	chunks   []chunk // one for each leaf of the schema
}

func (g *rowGroup) chunkOf(leaf *field) *chunk { return &g.chunks[leaf.leaf.index] }

// chunk is one leaf column of one row group.
type chunk struct {
	extent
	dataOffset      int64 // where its pages start that are not the dictionary
	codec           spec.CompressionCodec
	values, rawSize int64
	pages           int64 // data pages; absent if the file does not say
	onlyCodes       bool  // every data page is dictionary-encoded
	isUnsupported   bool  // it is encrypted, or lies in another file
	stats           statistics
	offsetIndex     extent
	columnIndex     extent
	bloomOffset     int64
}

func (c *chunk) dictionarySize() int64 { return min(max(c.dataOffset-c.offset, 0), c.size) }

// statistics describes a chunk or a page. Its counts may be absent, and its bounds nil.
type statistics struct {
	min, max              []byte
	signedOrder           bool // the bounds are the deprecated ones, which compare bytes and unsigned integers as signed
	cutShort              bool // the bounds may have been truncated
	nulls, nans, distinct int64
}

// parseMetadata also says of each leaf whether it has a sort order that we know.
func (f *file) parseMetadata(r *thrift.Reader) (schema []element, ordered []bool) {
	const (
		schemaField       = 2
		rowGroupsField    = 4
		keysField         = 5
		createdByField    = 6
		columnOrdersField = 7

		orderByType, totalOrderOfFloats = 1, 2
	)
	for id := range r.Fields() {
		switch id {
		case schemaField:
			for range r.Items() {
				schema = append(schema, parseElement(r))
			}
		case rowGroupsField:
			for range r.Items() {
				f.groups = append(f.groups, parseRowGroup(r, len(schema)))
			}
		case keysField:
			for range r.Items() {
				f.addKey(parseKeyValue(r))
			}
		case createdByField:
			f.createdBy = string(r.Bytes())
		case columnOrdersField:
			for range r.Items() {
				order := r.Member()
				ordered = append(ordered, order == orderByType || order == totalOrderOfFloats)
			}
		}
	}
	return schema, ordered
}

func parseKeyValue(r *thrift.Reader) (key, value []byte) {
	const keyField, valueField = 1, 2
	for id := range r.Fields() {
		switch id {
		case keyField:
			key = r.Bytes()
		case valueField:
			value = r.Bytes()
		}
	}
	return key, value
}

func parseRowGroup(r *thrift.Reader, columns int) (group rowGroup) {
	const (
		chunksField, rowsField = 1, 3
		mostReserved           = 1024 // a damaged footer may have many row groups without chunks
	)
	for id := range r.Fields() {
		switch id {
		case chunksField:
			group.chunks = make([]chunk, 0, min(columns, mostReserved))
			for i := range r.Items() {
				group.chunks = append(group.chunks, chunk{pages: absent, stats: statistics{nulls: absent, nans: absent}})
				group.chunks[i].parse(r)
			}
		case rowsField:
			group.rows = r.Int()
		}
	}
	return group
}

// The fields of a ColumnChunk.
const (
	chunkFilePath = iota + 1
	_
	chunkMetadata
	chunkOffsetIndexOffset
	chunkOffsetIndexLength
	chunkColumnIndexOffset
	chunkColumnIndexLength
	chunkCryptoMetadata
)

func (c *chunk) parse(r *thrift.Reader) {
	for id := range r.Fields() {
		switch id {
		case chunkFilePath:
			c.isUnsupported = len(r.Bytes()) > 0
		case chunkMetadata:
			c.parseColumnMetadata(r)
		case chunkOffsetIndexOffset:
			c.offsetIndex.offset = r.Int()
		case chunkOffsetIndexLength:
			c.offsetIndex.size = r.Int()
		case chunkColumnIndexOffset:
			c.columnIndex.offset = r.Int()
		case chunkColumnIndexLength:
			c.columnIndex.size = r.Int()
		case chunkCryptoMetadata:
			c.isUnsupported = true
		}
	}
}

// The fields of a ColumnMetaData.
const (
	columnEncodings        = 2
	columnCodec            = 4
	columnValues           = 5
	columnRawSize          = 6
	columnSize             = 7
	columnDataOffset       = 9
	columnDictionaryOffset = 11
	columnStatistics       = 12
	columnEncodingCounts   = 13
	columnBloomOffset      = 14
)

func (c *chunk) parseColumnMetadata(r *thrift.Reader) {
	for id := range r.Fields() {
		switch id {
		case columnEncodings:
			c.parseEncodings(r)
		case columnCodec:
			c.codec = spec.CompressionCodec(r.Int())
		case columnValues:
			c.values = r.Int()
		case columnRawSize:
			c.rawSize = r.Int()
		case columnSize:
			c.size = r.Int()
		case columnDataOffset:
			c.dataOffset = r.Int()
			c.startBy(c.dataOffset)
		case columnDictionaryOffset:
			c.startBy(r.Int())
		case columnStatistics:
			c.stats.parse(r)
		case columnEncodingCounts:
			c.parseEncodingCounts(r)
		case columnBloomOffset:
			c.bloomOffset = r.Int()
		}
	}
}

// startBy takes the offset of a page of the chunk. Writers put 0 for one that they lack.
func (c *chunk) startBy(offset int64) {
	if offset > 0 && (c.offset == 0 || offset < c.offset) {
		c.offset = offset
	}
}

func usesCodes(e spec.Encoding) bool {
	return e == spec.RLEDictionary || e == spec.PlainDictionary //nolint:staticcheck // deprecated, but still written
}

func (c *chunk) parseEncodings(r *thrift.Reader) {
	var hasCodes, hasOthers bool
	for range r.Items() {
		switch e := spec.Encoding(r.Int()); {
		case usesCodes(e):
			hasCodes = true
		case e != spec.RLE && e != spec.BitPacked: // those are of levels
			hasOthers = true
		}
	}
	c.onlyCodes = hasCodes && !hasOthers
}

func (c *chunk) parseEncodingCounts(r *thrift.Reader) {
	var pages, coded int64
	for range r.Items() {
		kind, encoding, count := parseEncodingCount(r)
		if !holdsData(kind) {
			continue
		}
		pages += count
		if usesCodes(encoding) {
			coded += count
		}
	}
	if pages > 0 {
		c.pages = pages
		c.onlyCodes = coded == pages
	}
}

func parseEncodingCount(r *thrift.Reader) (kind spec.PageType, encoding spec.Encoding, count int64) {
	const kindField, encodingField, countField = 1, 2, 3
	for id := range r.Fields() {
		switch id {
		case kindField:
			kind = spec.PageType(r.Int())
		case encodingField:
			encoding = spec.Encoding(r.Int())
		case countField:
			count = r.Int()
		}
	}
	return kind, encoding, count
}

// The fields of Statistics.
const (
	statsOldMax = iota + 1
	statsOldMin
	statsNulls
	statsDistinct
	statsMax
	statsMin
	statsIsMaxExact
	statsIsMinExact
	statsNaNs
)

func (s *statistics) parse(r *thrift.Reader) {
	var oldMin, oldMax []byte
	for id := range r.Fields() {
		switch id {
		case statsOldMax:
			oldMax = r.Bytes()
		case statsOldMin:
			oldMin = r.Bytes()
		case statsNulls:
			s.nulls = max(r.Int(), absent)
		case statsDistinct:
			s.distinct = r.Int()
		case statsMax:
			s.max = r.Bytes()
		case statsMin:
			s.min = r.Bytes()
		case statsIsMaxExact, statsIsMinExact:
			isExact := r.Bool()
			s.cutShort = s.cutShort || !isExact
		case statsNaNs:
			s.nans = r.Int()
		}
	}
	if s.min == nil && s.max == nil {
		s.min, s.max = oldMin, oldMax
		s.signedOrder = true
	}
}
