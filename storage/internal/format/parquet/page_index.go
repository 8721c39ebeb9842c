package parquet

import (
	"sort"

	"github.com/minihive/minihive/storage/internal/format"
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
func (p *pages) pageLocations() []pageLocation {
	if p.locations != nil {
		return p.locations
	}
	p.locations = []pageLocation{}
	if p.chunk.pages != 1 && p.chunk.offsetIndex.size > 0 {
		parsed := parseOffsetIndex(p.source.readIndex(p.chunk.offsetIndex))
		if p.chunk.hasPagesAt(parsed) {
			p.locations = parsed
		}
	}
	return p.locations
}

func parseOffsetIndex(data []byte) (locations []pageLocation) {
	const locationsField = 1
	r := thrift.NewReader(data)
	for id := range r.Fields() {
		if id != locationsField {
			continue
		}
		for range r.Items() {
			locations = append(locations, parsePageLocation(&r))
		}
	}
	if r.Failed() {
		return nil
	}
	return locations
}

func parsePageLocation(r *thrift.Reader) (page pageLocation) {
	const offsetField, firstRowField = 1, 3
	for id := range r.Fields() {
		switch id {
		case offsetField:
			page.offset = r.Int()
		case firstRowField:
			page.firstRow = r.Int()
		}
	}
	return page
}

// hasPagesAt reports whether the locations start at the first row, and ascend within the chunk.
func (c *chunk) hasPagesAt(locations []pageLocation) bool {
	last := pageLocation{offset: c.offset - 1, firstRow: -1}
	for _, page := range locations {
		if page.offset <= last.offset || page.offset >= c.end() || page.firstRow <= last.firstRow {
			return false
		}
		last = page
	}
	return len(locations) > 0 && locations[0].firstRow == 0
}

// jump makes the page that holds row the next one, if the offset index shows that it starts after the row `from`.
// It returns that page's first row, or else from.
func (p *pages) jump(from, row int64) int64 {
	locations := p.pageLocations()
	page := sort.Search(len(locations), func(i int) bool { return locations[i].firstRow > row }) - 1
	if page < 0 || locations[page].firstRow <= from || p.start() != nil {
		return from
	}
	p.next = locations[page].offset
	p.pagesSeen = int64(page)
	return locations[page].firstRow
}

// pageStatistics is an entry of a column index.
type pageStatistics struct {
	statistics
	onlyNulls bool
}

// pageZones describes the chunk's pages, if it has several and an index of them.
func (r *valueReader) pageZones() []format.Page {
	if r.chunk.columnIndex.size <= 0 || len(r.pageLocations()) < 2 {
		return nil
	}
	b, err := r.source.newBounder(r.field, r.converter.to)
	if err != nil {
		return nil
	}
	var described []format.Page
	for i, page := range parseColumnIndex(r.source.readIndex(r.chunk.columnIndex), len(r.locations)) {
		page.cutShort = isBytes(r.field.natural)
		zone := b.zone(&page.statistics, page.onlyNulls && page.nulls != 0)
		if page.onlyNulls && !zone.OnlyNulls { // some writers call a page NULL when they merely have no bounds for it
			zone = format.Zone{}
		}
		described = append(described, format.Page{FirstRow: r.locations[i].firstRow, Zone: zone})
	}
	return described
}

// The fields of a ColumnIndex that are lists with an item for each page.
const (
	indexOnlyNulls = 1
	indexMins      = 2
	indexMaxes     = 3
	indexNulls     = 5
	indexNaNs      = 8
)

// parseColumnIndex returns nil unless the index describes n pages.
func parseColumnIndex(data []byte, n int) []pageStatistics {
	described := make([]pageStatistics, n)
	for i := range described {
		described[i].statistics = statistics{nulls: absent, nans: absent}
	}
	r := thrift.NewReader(data)
	for id := range r.Fields() {
		if id > indexMaxes && id != indexNulls && id != indexNaNs {
			continue
		}
		items := 0
		for i := range r.Items() {
			if i < n {
				described[i].parseItem(&r, id)
			}
			items++
		}
		if items != n && items != 0 {
			return nil
		}
	}
	if r.Failed() {
		return nil
	}
	return described
}

func (p *pageStatistics) parseItem(r *thrift.Reader, list int) {
	switch list {
	case indexOnlyNulls:
		p.onlyNulls = r.Bool()
	case indexMins:
		p.min = r.Bytes()
	case indexMaxes:
		p.max = r.Bytes()
	case indexNulls:
		p.nulls = max(r.Int(), absent)
	case indexNaNs:
		p.nans = r.Int()
	}
}
