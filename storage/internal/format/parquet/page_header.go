package parquet

import (
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/thrift"
)

// pageHeader is the header of any kind of page.
type pageHeader struct {
	kind       spec.PageType
	body       extent
	rawSize    int
	crc        uint32 // 0 if there is none
	values     int    // NULLs included
	encoding   spec.Encoding
	reps, defs levelsHeader
	isVerbatim bool
}

// levelsHeader describes the repetition or the definition levels of a page.
type levelsHeader struct {
	encoding spec.Encoding // in version 1
	size     int           // in version 2, where they are never compressed
}

func holdsData(kind spec.PageType) bool { return kind == spec.DataPage || kind == spec.DataPageV2 }

// verbatimPrefix is how many bytes at the start of a compressed page are not compressed.
func (h *pageHeader) verbatimPrefix() int { return h.reps.size + h.defs.size }

// The fields of a PageHeader.
const (
	pageType = iota + 1
	pageRawSize
	pageSize
	pageCRC
	pageVersion1
	_
	pageDictionary
	pageVersion2
)

func (h *pageHeader) parse(r *thrift.Reader) {
	for id := range r.Fields() {
		switch id {
		case pageType:
			h.kind = spec.PageType(r.Int())
		case pageRawSize:
			h.rawSize = int(r.Int())
		case pageSize:
			h.body.size = r.Int()
		case pageCRC:
			h.crc = uint32(r.Int())
		case pageVersion1, pageDictionary:
			h.parseVersion1(r)
		case pageVersion2:
			h.parseVersion2(r)
		}
	}
}

// parseVersion1 also reads the header of a dictionary, which starts alike.
func (h *pageHeader) parseVersion1(r *thrift.Reader) {
	const valuesField, encodingField, defsField, repsField = 1, 2, 3, 4
	for id := range r.Fields() {
		switch id {
		case valuesField:
			h.values = int(r.Int())
		case encodingField:
			h.encoding = spec.Encoding(r.Int())
		case defsField:
			h.defs.encoding = spec.Encoding(r.Int())
		case repsField:
			h.reps.encoding = spec.Encoding(r.Int())
		}
	}
}

func (h *pageHeader) parseVersion2(r *thrift.Reader) {
	const valuesField, encodingField, defsField, repsField, isCompressedField = 1, 4, 5, 6, 7
	for id := range r.Fields() {
		switch id {
		case valuesField:
			h.values = int(r.Int())
		case encodingField:
			h.encoding = spec.Encoding(r.Int())
		case defsField:
			h.defs.size = int(r.Int())
		case repsField:
			h.reps.size = int(r.Int())
		case isCompressedField:
			h.isVerbatim = !r.Bool()
		}
	}
}

func (h *pageHeader) check(f *file) error {
	reps, defs := h.reps.size, h.defs.size
	room := min(h.rawSize, int(h.body.size))
	switch {
	case !f.holds(h.body) || min(h.rawSize, h.values, reps, defs) < 0 || reps > room || defs > room-reps:
		return damaged("the page before byte %d has impossible sizes", h.body.offset)
	case max(h.rawSize, int(h.body.size)) > maxPageSize || h.values > maxPageValues:
		return diag.Errorf("a page holds %d values in %d bytes, and the limits are %d and %d",
			h.values, h.rawSize, maxPageValues, maxPageSize).Hint("unless the file is damaged, rewrite it with smaller pages")
	}
	return nil
}
