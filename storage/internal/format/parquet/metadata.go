package parquet

import (
	"github.com/parquet-go/parquet-go/deprecated"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/storage/internal/format/parquet/internal/thrift"
)

// This file reads what a scan needs of the structs in parquet.thrift. The numbers are their field ids.

// absent stands for an optional number that a file leaves out.
const absent = -1

// element is a node of the schema as the file lists it.
type element struct {
	name             string
	physical         spec.Type // absent for a group
	size             int       // of a FIXED_LEN_BYTE_ARRAY
	repetition       spec.FieldRepetitionType
	children         int
	annotation       deprecated.ConvertedType // a logical type is translated to this, or to one of the constants below
	precision, scale int
}

// The logical types that have no converted type.
const (
	timestampNanos deprecated.ConvertedType = 100 + iota
	nullType
	uuidType
	float16Type
	unknownType
)

// extent is a range of a file's bytes.
type extent struct{ offset, size int64 }

type rowGroup struct {
	rows   int64
	chunks []chunk // one for each leaf of the schema
}

// chunk is one leaf column of one row group.
type chunk struct {
	extent
	codec           spec.CompressionCodec
	values, rawSize int64
	pages           int64 // data pages; absent if the file does not say
	onlyCodes       bool  // every data page is dictionary-encoded
	foreign         bool  // it is encrypted, or lies in another file
	stats           statistics
	offsetIndex     extent
	columnIndex     extent
	bloomOffset     int64
}

// statistics describes a chunk or a page. Its counts may be absent, and its bounds nil.
type statistics struct {
	min, max              []byte
	signedOrder           bool // the bounds are the deprecated ones, which compare bytes and unsigned integers as signed
	cutShort              bool // the bounds may have been truncated
	nulls, nans, distinct int64
}

func (f *file) parseMetadata(r *thrift.Reader) (schema []element, ordered []bool) {
	for id := range r.Fields() {
		switch id {
		case 2:
			for range r.Items() {
				schema = append(schema, parseElement(r))
			}
		case 4:
			for range r.Items() {
				f.groups = append(f.groups, parseRowGroup(r, len(schema)))
			}
		case 6:
			f.createdBy = string(r.Bytes())
		case 7:
			for range r.Items() {
				order := unionMember(r) // by type, or IEEE 754's total order
				ordered = append(ordered, order == 1 || order == 2)
			}
		}
	}
	return schema, ordered
}

func unionMember(r *thrift.Reader) (member int) {
	for id := range r.Fields() {
		member = id
	}
	return member
}

func parseElement(r *thrift.Reader) element {
	e := element{physical: absent, annotation: absent}
	for id := range r.Fields() {
		switch id {
		case 1:
			e.physical = spec.Type(r.Int())
		case 2:
			e.size = int(r.Int())
		case 3:
			e.repetition = spec.FieldRepetitionType(r.Int())
		case 4:
			e.name = string(r.Bytes())
		case 5:
			e.children = int(r.Int())
		case 6:
			e.annotation = deprecated.ConvertedType(r.Int())
		case 7:
			e.scale = int(r.Int())
		case 8:
			e.precision = int(r.Int())
		case 10:
			for member := range r.Fields() {
				e.parseLogicalType(r, member)
			}
		}
	}
	return e
}

var plainLogicalTypes = [...]deprecated.ConvertedType{
	1: deprecated.UTF8, 2: deprecated.Map, 3: deprecated.List, 4: deprecated.Enum, 6: deprecated.Date, 7: deprecated.TimeMicros,
	11: nullType, 12: deprecated.Json, 13: deprecated.Bson, 14: uuidType, 15: float16Type,
}

func (e *element) parseLogicalType(r *thrift.Reader, member int) {
	var args [3]int // every logical type that has fields has two
	for id := range r.Fields() {
		switch {
		case id != 1 && id != 2:
		case member == 8 && id == 2:
			args[id] = unionMember(r)
		case r.Bool():
			args[id] = 1
		default:
			args[id] = int(r.Int())
		}
	}
	switch member {
	case 5:
		e.annotation, e.scale, e.precision = deprecated.Decimal, args[1], args[2]
	case 8:
		e.annotation = timestampAnnotation(args[2])
	case 10:
		e.annotation = integerAnnotation(args[1], args[2] == 1)
	case 1, 2, 3, 4, 6, 7, 11, 12, 13, 14, 15:
		e.annotation = plainLogicalTypes[member]
	default:
		if e.annotation == absent {
			e.annotation = unknownType
		}
	}
}

func timestampAnnotation(unit int) deprecated.ConvertedType {
	if unit < 1 || unit > 3 {
		return unknownType
	}
	return [...]deprecated.ConvertedType{deprecated.TimestampMillis, deprecated.TimestampMicros, timestampNanos}[unit-1]
}

func integerAnnotation(bits int, signed bool) deprecated.ConvertedType {
	annotation := deprecated.Uint8
	if signed {
		annotation = deprecated.Int8
	}
	for width := 8; width < min(bits, 64); width *= 2 {
		annotation++
	}
	return annotation
}

func parseRowGroup(r *thrift.Reader, columns int) (group rowGroup) {
	for id := range r.Fields() {
		switch id {
		case 1:
			group.chunks = make([]chunk, 0, min(columns, 1024))
			for i := range r.Items() {
				group.chunks = append(group.chunks, chunk{pages: absent, stats: statistics{nulls: absent, nans: absent}})
				group.chunks[i].parse(r)
			}
		case 3:
			group.rows = r.Int()
		}
	}
	return group
}

func (c *chunk) parse(r *thrift.Reader) {
	for id := range r.Fields() {
		switch id {
		case 1:
			c.foreign = len(r.Bytes()) > 0
		case 3:
			c.parseColumnMetadata(r)
		case 4:
			c.offsetIndex.offset = r.Int()
		case 5:
			c.offsetIndex.size = r.Int()
		case 6:
			c.columnIndex.offset = r.Int()
		case 7:
			c.columnIndex.size = r.Int()
		case 8:
			c.foreign = true
		}
	}
}

func (c *chunk) parseColumnMetadata(r *thrift.Reader) {
	for id := range r.Fields() {
		switch id {
		case 2:
			c.parseEncodings(r)
		case 4:
			c.codec = spec.CompressionCodec(r.Int())
		case 5:
			c.values = r.Int()
		case 6:
			c.rawSize = r.Int()
		case 7:
			c.size = r.Int()
		case 9, 11: // the first data page and the dictionary; writers put 0 for one that they lack
			if offset := r.Int(); offset > 0 && (c.offset == 0 || offset < c.offset) {
				c.offset = offset
			}
		case 12:
			c.stats.parse(r)
		case 13:
			c.parseEncodingCounts(r)
		case 14:
			c.bloomOffset = r.Int()
		}
	}
}

func usesCodes(e spec.Encoding) bool {
	return e == spec.RLEDictionary || e == spec.PlainDictionary //nolint:staticcheck // deprecated, but still written
}

func (c *chunk) parseEncodings(r *thrift.Reader) {
	codes, others := false, false
	for range r.Items() {
		e := spec.Encoding(r.Int())
		codes = codes || usesCodes(e)
		others = others || !usesCodes(e) && e != spec.RLE && e != spec.BitPacked
	}
	c.onlyCodes = codes && !others
}

func (c *chunk) parseEncodingCounts(r *thrift.Reader) {
	var pages, coded int64
	for range r.Items() {
		var fields [4]int64 // the type of page, its encoding, and how many there are
		for id := range r.Fields() {
			if id >= 1 && id <= 3 {
				fields[id] = r.Int()
			}
		}
		if kind := spec.PageType(fields[1]); kind == spec.DataPage || kind == spec.DataPageV2 {
			pages += fields[3]
			if usesCodes(spec.Encoding(fields[2])) {
				coded += fields[3]
			}
		}
	}
	if pages > 0 {
		c.pages, c.onlyCodes = pages, coded == pages
	}
}

func (s *statistics) parse(r *thrift.Reader) {
	var oldMin, oldMax []byte
	for id := range r.Fields() {
		switch id {
		case 1:
			oldMax = r.Bytes()
		case 2:
			oldMin = r.Bytes()
		case 3:
			s.nulls = max(r.Int(), absent)
		case 4:
			s.distinct = r.Int()
		case 5:
			s.max = r.Bytes()
		case 6:
			s.min = r.Bytes()
		case 7, 8:
			s.cutShort = !r.Bool() || s.cutShort
		case 9:
			s.nans = r.Int()
		}
	}
	if s.min == nil && s.max == nil {
		s.min, s.max, s.signedOrder = oldMin, oldMax, true
	}
}
