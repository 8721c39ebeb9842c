package parquet

import (
	"encoding/binary"
	"sort"

	"github.com/parquet-go/parquet-go/bloom"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/thrift"
)

// Page indexes and Bloom filters only save work, so one that cannot be read or makes no sense is ignored.

// pageLocation is an entry of an offset index.
type pageLocation struct{ offset, firstRow int64 }

func (s *source) readIndex(at extent) []byte {
	if !s.holds(at) || at.size > maxFooterSize {
		return nil
	}
	data := make([]byte, at.size)
	if s.readAt(data, at.offset) != nil {
		return nil
	}
	return data
}

// pageLocations reads the chunk's offset index, once.
func (s *scalar) pageLocations() []pageLocation {
	if s.locations == nil {
		s.locations = []pageLocation{}
		if s.chunk.pages != 1 && s.chunk.offsetIndex.size > 0 {
			s.locations = parseOffsetIndex(s.source.readIndex(s.chunk.offsetIndex), s.chunk)
		}
	}
	return s.locations
}

func parseOffsetIndex(data []byte, c *chunk) []pageLocation {
	locations, sane := []pageLocation{}, true
	r := thrift.NewReader(data)
	for id := range r.Fields() {
		if id != 1 {
			continue
		}
		last := pageLocation{c.offset - 1, -1}
		for i := range r.Items() {
			var page pageLocation
			for id := range r.Fields() {
				switch id {
				case 1:
					page.offset = r.Int()
				case 3:
					page.firstRow = r.Int()
				}
			}
			sane = sane && page.offset > last.offset && page.offset < c.offset+c.size && page.firstRow > last.firstRow &&
				(i > 0 || page.firstRow == 0)
			locations, last = append(locations, page), page
		}
	}
	if r.Failed() || !sane {
		return locations[:0]
	}
	return locations
}

// jump makes the page that holds row the next one, if the offset index shows that it starts after the row `from`.
// It returns that page's first row, or else from.
func (s *scalar) jump(from, row int64) int64 {
	locations := s.pageLocations()
	page := sort.Search(len(locations), func(i int) bool { return locations[i].firstRow > row }) - 1
	if page < 0 || locations[page].firstRow <= from || s.start() != nil {
		return from
	}
	s.next, s.seen = locations[page].offset, int64(page)
	return locations[page].firstRow
}

// pageStatistics reads the chunk's column index, which must describe n pages. Pages of only NULLs have nil bounds.
func (s *scalar) pageStatistics(n int) (stats []statistics, onlyNulls []bool) {
	stats, onlyNulls = make([]statistics, n), make([]bool, n)
	for i := range stats {
		stats[i] = statistics{nulls: absent, nans: absent, cutShort: s.field.natural.Layout() == types.Views}
	}
	r := thrift.NewReader(s.source.readIndex(s.chunk.columnIndex))
	for id := range r.Fields() {
		if id == 4 || id == 6 || id == 7 || id > 8 {
			continue
		}
		items := 0
		for i := range r.Items() {
			switch items++; {
			case i >= n:
			case id == 1:
				onlyNulls[i] = r.Bool()
			case id == 2:
				stats[i].min = r.Bytes()
			case id == 3:
				stats[i].max = r.Bytes()
			case id == 5:
				stats[i].nulls = max(r.Int(), absent)
			case id == 8:
				stats[i].nans = r.Int()
			}
		}
		if items != n && items != 0 {
			return nil, nil
		}
	}
	if r.Failed() {
		return nil, nil
	}
	return stats, onlyNulls
}

// bloomFilter is where the blocks of a chunk's split-block filter lie. It is empty if there is none.
type bloomFilter struct {
	source *source
	blocks extent
}

func (s *scalar) findBloomFilter() bloomFilter {
	const headerSize = 32
	offset := s.chunk.bloomOffset
	r := thrift.NewReader(s.source.readIndex(extent{offset, headerSize}))
	size, known := int64(0), 0
	for id := range r.Fields() {
		if id == 1 {
			size = r.Int()
		} else if unionMember(&r) == 1 { // split blocks, xxHash, uncompressed
			known++
		}
	}
	blocks := extent{offset + int64(r.Pos()), size}
	if r.Failed() || known != 3 || size%bloom.BlockSize != 0 || !s.source.holds(blocks) {
		return bloomFilter{}
	}
	return bloomFilter{s.source, blocks}
}

// ReadAt reads the blocks.
func (f bloomFilter) ReadAt(dst []byte, offset int64) (int, error) {
	return len(dst), f.source.readAt(dst, f.blocks.offset+offset)
}

func (f bloomFilter) mayHold(stored []byte) bool {
	if f.blocks.size == 0 {
		return true
	}
	found, err := bloom.CheckSplitBlock(f, f.blocks.size, bloom.XXH64{}.Sum64(stored))
	return found || err != nil
}

// storedForm returns the bytes that stand for a value of type t in f, if only those can.
func storedForm(f *field, t types.Type, value types.Value) ([]byte, bool) {
	switch physical := f.leaf.physical; {
	case !holdsAsIs(f.natural, t) || f.natural == types.Void:
		return nil, false
	case physical == spec.ByteArray && isBytes(t):
		return []byte(value.Str), true
	case (physical == spec.Int32 || physical == spec.Int64) && t.Layout() == types.Int64s:
		return binary.LittleEndian.AppendUint64(nil, value.Num.Lo)[:f.leaf.size], true
	default:
		return nil, false
	}
}
