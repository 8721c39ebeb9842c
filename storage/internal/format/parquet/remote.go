package parquet

import (
	"math"
	"slices"

	"github.com/minihive/minihive/storage/internal/format"
)

func (e extent) inFile() format.Extent { return format.Extent{From: e.offset, To: e.end()} }

func (c *chunk) hasPageIndex() bool { return c.pages != 1 && c.columnIndex.size > 0 }

// extentsOf says where the request's columns lie in a row group.
func (s *tableScan) extentsOf(group *rowGroup, columns []boundColumn) *format.Extents {
	extents := &format.Extents{}
	for i, column := range columns {
		for _, leaf := range column.leaves {
			c := group.chunkOf(leaf.field)
			switch {
			case i < s.request.Filtered && c.hasPageIndex():
				extents.Add(format.Certain, c.columnIndex.inFile(), c.offsetIndex.inFile())
				extents.Add(format.Tested, c.inFile())
			case i < s.request.Filtered || s.request.Filtered == 0:
				extents.Add(format.Certain, c.inFile())
			case c.hasPageIndex():
				extents.Add(format.Certain, c.offsetIndex.inFile())
				extents.Add(format.Remaining, c.inFile())
			default:
				extents.Add(format.Remaining, c.inFile())
			}
		}
	}
	return extents
}

// ExpectRows has just their pages fetched, all at once.
func (c *cursor) ExpectRows(ranges []format.RowRange) {
	extents := &format.Extents{}
	for i, column := range c.columns {
		tier := format.Remaining
		if i < c.request.Filtered {
			tier = format.Certain
		}
		switch column := column.(type) {
		case *flatColumn:
			extents.Add(tier, column.values().extentsOfRows(ranges)...)
		case *nestedColumn:
			for _, leaf := range column.leaves {
				extents.Add(tier, leaf.values().extentsOfRows(ranges)...)
			}
		}
	}
	c.source.handle.Foresee(extents)
}

// extentsOfRows lists the dictionary, and the pages that hold any of the rows.
func (p *pages) extentsOfRows(ranges []format.RowRange) []format.Extent {
	locations := p.pageLocations()
	if len(locations) == 0 {
		return []format.Extent{p.chunk.inFile()}
	}
	// The read of a header may reach into the next page.
	upTo := func(end int64) int64 { return min(end+headerRoom, p.chunk.end()) }
	extents := []format.Extent{{From: p.chunk.offset, To: upTo(locations[0].offset)}}
	for i, page := range locations {
		next := pageLocation{offset: p.chunk.end(), firstRow: math.MaxInt64}
		if i+1 < len(locations) {
			next = locations[i+1]
		}
		overlaps := func(rows format.RowRange) bool { return rows.From < next.firstRow && page.firstRow < rows.To }
		if slices.ContainsFunc(ranges, overlaps) {
			extents = append(extents, format.Extent{From: page.offset, To: upTo(next.offset)})
		}
	}
	return extents
}
