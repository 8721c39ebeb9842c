package parquet

import (
	"hash/crc32"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/thrift"
)

// source is the file that one worker has open.
type source struct {
	*file
	handle     *format.File
	counts     *meta.ScanCounts
	compressed buffer // of the page being decompressed, whichever its column
	warn       func(text string)
	decompressor
}

func (s *source) readAt(dst []byte, offset int64) error {
	n, err := s.handle.ReadAt(dst, offset)
	s.counts.Bytes.Read.Add(int64(n))
	return err
}

// pageHeader is the header of any kind of page.
type pageHeader struct {
	kind       spec.PageType
	body       extent
	rawSize    int
	crc        uint32 // 0 if there is none
	values     int    // NULLs included
	encoding   spec.Encoding
	levels     [2]spec.Encoding // version 1: of repetition and of definition levels
	levelSizes [2]int           // version 2: the same two, which come first and are never compressed
	isVerbatim bool
}

func (h *pageHeader) holdsData() bool {
	return h.kind == spec.DataPage || h.kind == spec.DataPageV2
}

func (h *pageHeader) parse(r *thrift.Reader) {
	for id := range r.Fields() {
		switch id {
		case 1:
			h.kind = spec.PageType(r.Int())
		case 2:
			h.rawSize = int(r.Int())
		case 3:
			h.body.size = r.Int()
		case 4:
			h.crc = uint32(r.Int())
		case 5, 7:
			h.parseVersion1(r)
		case 8:
			h.parseVersion2(r)
		}
	}
}

// parseVersion1 also reads the header of a dictionary, which starts alike.
func (h *pageHeader) parseVersion1(r *thrift.Reader) {
	for id := range r.Fields() {
		switch id {
		case 1:
			h.values = int(r.Int())
		case 2:
			h.encoding = spec.Encoding(r.Int())
		case 3, 4:
			h.levels[4-id] = spec.Encoding(r.Int())
		}
	}
}

func (h *pageHeader) parseVersion2(r *thrift.Reader) {
	for id := range r.Fields() {
		switch id {
		case 1:
			h.values = int(r.Int())
		case 4:
			h.encoding = spec.Encoding(r.Int())
		case 5, 6:
			h.levelSizes[6-id] = int(r.Int())
		case 7:
			h.isVerbatim = !r.Bool()
		}
	}
}

func (h *pageHeader) check(f *file) error {
	rep, def := h.levelSizes[0], h.levelSizes[1]
	size := min(h.rawSize, int(h.body.size))
	switch {
	case !f.holds(h.body) || min(h.rawSize, h.values, rep, def) < 0 || rep > size || def > size-rep:
		return damaged("the page before byte %d has impossible sizes", h.body.offset)
	case max(h.rawSize, int(h.body.size)) > maxPageSize || h.values > maxPageValues:
		return diag.Errorf("a page holds %d values in %d bytes, and the limits are %d and %d", h.values, h.rawSize, maxPageValues, maxPageSize).
			Hint("unless the file is damaged, rewrite it with smaller pages")
	}
	return nil
}

// headerRoom is how much is read in the hope that it holds a page's header.
const headerRoom = 512

// pages walks the pages of a chunk, and reads the bodies only of those that are wanted.
type pages struct {
	source     *source
	chunk      *chunk
	next       int64      // where the next header lies
	dictionary pageHeader // of another kind if the chunk has no dictionary
	ahead      []byte     // what was read along with the last header
	aheadAt    int64
	bytesRead  int64
	seen, read int64 // data pages
}

func (p *pages) open(c *chunk) {
	*p = pages{source: p.source, chunk: c, next: c.offset, ahead: p.ahead[:0]}
}

// start passes the dictionary page, if it has not been done and there is one.
func (p *pages) start() error {
	if p.next != p.chunk.offset {
		return nil
	}
	if p.chunk.foreign {
		return diag.Errorf("columns that are encrypted or kept in another file are not supported")
	}
	header, err := p.peek()
	if err == nil && header.kind == spec.DictionaryPage {
		p.dictionary, p.next = header, header.body.offset+header.body.size
	}
	return err
}

// nextData passes the next data page, and returns its header.
func (p *pages) nextData() (pageHeader, error) {
	if err := p.start(); err != nil {
		return pageHeader{}, err
	}
	for {
		header, err := p.peek()
		if err != nil {
			return header, err
		}
		if p.next = header.body.offset + header.body.size; header.holdsData() {
			p.seen++
			return header, nil
		}
	}
}

// peek reads the header at p.next. It heeds the end of the chunk only as a hint, because old writers misplaced that.
func (p *pages) peek() (pageHeader, error) {
	if !p.source.holds(extent{p.next, 1}) {
		return pageHeader{}, damage("a column has fewer values than its row group has rows")
	}
	room := min(headerRoom, max(p.chunk.offset+p.chunk.size-p.next, 1))
	for limit := min(p.source.dataEnd-p.next, maxFooterSize); ; room *= 8 {
		var header pageHeader
		known := p.readAhead(p.next)
		r := thrift.NewReader(known)
		if header.parse(&r); !r.Failed() {
			header.body.offset = p.next + int64(r.Pos())
			return header, header.check(p.source.file)
		}
		if int64(len(known)) >= limit {
			return header, damaged("the page header at byte %d cannot be decoded", p.next)
		}
		more := vec.Resize(p.ahead, int(min(max(room, int64(len(known))+1), limit)))
		if err := p.fetch(more, p.next); err != nil {
			return header, err
		}
		p.ahead, p.aheadAt = more, p.next
	}
}

// readAhead returns the bytes from offset on that have been read already.
func (p *pages) readAhead(offset int64) []byte {
	if offset < p.aheadAt || offset > p.aheadAt+int64(len(p.ahead)) {
		return nil
	}
	return p.ahead[offset-p.aheadAt:]
}

// fetch fills dst with the bytes at offset.
func (p *pages) fetch(dst []byte, offset int64) error {
	known := copy(dst, p.readAhead(offset))
	if known == len(dst) {
		return nil
	}
	p.bytesRead += int64(len(dst) - known)
	return p.source.readAt(dst[known:], offset+int64(known))
}

// body returns the contents of a page, in the memory of into.
func (p *pages) body(h *pageHeader, into *buffer) ([]byte, error) {
	if h.holdsData() {
		p.read++
	}
	verbatim, memory := h.isVerbatim || p.chunk.codec == spec.Uncompressed, &p.source.compressed
	if verbatim {
		memory = into
	}
	stored := memory.sized(int(h.body.size))
	if err := p.fetch(stored, h.body.offset); err != nil {
		return nil, err
	}
	if h.crc != 0 && crc32.ChecksumIEEE(stored) != h.crc {
		return nil, damaged("the page at byte %d fails its checksum", h.body.offset)
	}
	if verbatim {
		return stored, nil
	}
	raw := into.sized(h.rawSize)
	levels := copy(raw, stored[:h.levelSizes[0]+h.levelSizes[1]])
	return raw, p.source.decompress(p.chunk.codec, raw[levels:], stored[levels:])
}
