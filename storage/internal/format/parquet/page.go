package parquet

import (
	"hash/crc32"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/thrift"
)

// source is the file that one worker has open.
type source struct {
	tableFile
	handle      *format.File
	counts      *meta.ScanCounts
	memoryLimit int64
	largePage   int    // the size past which a page is not held whole, if that can be helped
	compressed  buffer // of the page being decompressed, whichever its column
	decompressor
}

func (s *source) readAt(dst []byte, offset int64) error {
	n, err := s.handle.ReadAt(dst, offset)
	s.counts.Bytes.Read.Add(int64(n))
	return err
}

// minRefusedSize is the least that checkFits refuses. Under a very low limit, ordinary pages would otherwise be unreadable.
const minRefusedSize = 192 << 20

// checkFits refuses what must be whole in memory, and cannot be.
func (s *source) checkFits(size int64, what string) error {
	if size <= max(s.memoryLimit, minRefusedSize) {
		return nil
	}
	return diag.Errorf("%s takes %d MB, which is more than %s allows", what, size>>20, conf.MemoryLimit.Key).Hint("raise the limit")
}

const (
	// headerRoom is how much is read in the hope that it holds a page's header.
	headerRoom = 512
	// headerGrowth is how many times as much is read when it does not.
	headerGrowth = 8
)

// pages walks the pages of a chunk, and reads the bodies only of those that are wanted.
type pages struct {
	source     *source
	chunk      *chunk
	next       int64          // where the next header lies
	dictionary pageHeader     // of another kind if the chunk has no dictionary
	locations  []pageLocation // nil until the offset index has been read
	ahead      []byte         // what was read along with the last header
	aheadAt    int64

	bytesRead            int64
	pagesSeen, pagesRead int64 // data pages
}

func (p *pages) open(c *chunk) {
	*p = pages{source: p.source, chunk: c, next: c.offset, ahead: p.ahead[:0]}
}

// start passes the dictionary page, if it has not been done and there is one.
func (p *pages) start() error {
	if p.next != p.chunk.offset {
		return nil
	}
	if p.chunk.isUnsupported {
		return diag.Errorf("columns that are encrypted or kept in another file are not supported")
	}
	header, err := p.peek()
	if err == nil && header.kind == spec.DictionaryPage {
		p.dictionary = header
		p.next = header.body.end()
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
		p.next = header.body.end()
		if holdsData(header.kind) {
			p.pagesSeen++
			return header, nil
		}
	}
}

// peek reads the header at p.next. It heeds the end of the chunk only as a hint, because old writers misplaced that.
func (p *pages) peek() (pageHeader, error) {
	if !p.source.holds(extent{p.next, 1}) {
		return pageHeader{}, damage("a column has fewer values than its row group has rows")
	}
	limit := min(p.source.dataEnd-p.next, maxFooterSize)
	room := min(headerRoom, max(p.chunk.end()-p.next, 1))
	for {
		var header pageHeader
		known := p.alreadyRead(p.next)
		r := thrift.NewReader(known)
		header.parse(&r)
		if !r.Failed() {
			header.body.offset = p.next + int64(r.Pos())
			return header, header.check(p.source.file)
		}
		if int64(len(known)) >= limit {
			return header, damaged("the page header at byte %d cannot be decoded", p.next)
		}
		if err := p.readAhead(min(max(room, int64(len(known))+1), limit)); err != nil {
			return header, err
		}
		room *= headerGrowth
	}
}

func (p *pages) readAhead(size int64) error {
	more := vec.Resize(p.ahead, int(size))
	if err := p.fetch(more, p.next); err != nil {
		return err
	}
	p.ahead = more
	p.aheadAt = p.next
	return nil
}

// alreadyRead returns the bytes from offset on that were read ahead.
func (p *pages) alreadyRead(offset int64) []byte {
	if offset < p.aheadAt || offset > p.aheadAt+int64(len(p.ahead)) {
		return nil
	}
	return p.ahead[offset-p.aheadAt:]
}

// fetch fills dst with the bytes at offset.
func (p *pages) fetch(dst []byte, offset int64) error {
	known := copy(dst, p.alreadyRead(offset))
	if known == len(dst) {
		return nil
	}
	p.bytesRead += int64(len(dst) - known)
	return p.source.readAt(dst[known:], offset+int64(known))
}

// ReadAt is fetch as an io.ReaderAt.
func (p *pages) ReadAt(dst []byte, offset int64) (int, error) {
	if err := p.fetch(dst, offset); err != nil {
		return 0, err
	}
	return len(dst), nil
}

func (p *pages) codecOf(h *pageHeader) spec.CompressionCodec {
	if h.isVerbatim {
		return spec.Uncompressed
	}
	return p.chunk.codec
}

// body returns all the contents of a page, in the memory of into.
func (p *pages) body(h *pageHeader, into *buffer) ([]byte, error) {
	codec := p.codecOf(h)
	if codec == spec.Uncompressed {
		if err := p.source.checkFits(h.body.size, "a page"); err != nil {
			return nil, err
		}
		return p.storedBody(h, into)
	}
	if err := p.source.checkFits(h.body.size+int64(h.rawSize), "a page"); err != nil {
		return nil, err
	}
	stored, err := p.storedBody(h, &p.source.compressed)
	if err != nil {
		return nil, err
	}
	raw := into.sized(h.rawSize)
	prefix := copy(raw, stored[:h.verbatimPrefix()])
	return raw, p.source.decompress(codec, raw[prefix:], stored[prefix:])
}

func (p *pages) storedBody(h *pageHeader, into *buffer) ([]byte, error) {
	stored := into.sized(int(h.body.size))
	if err := p.fetch(stored, h.body.offset); err != nil {
		return nil, err
	}
	if h.crc != 0 && crc32.ChecksumIEEE(stored) != h.crc {
		return nil, h.checksumError()
	}
	return stored, nil
}

func (h *pageHeader) checksumError() error {
	return damaged("the page at byte %d fails its checksum", h.body.offset)
}

// count adds up what was read and skipped of a share of the chunk.
func (p *pages) count(share float64) {
	counts := p.source.counts
	all := max(p.chunk.pages, int64(len(p.locations)), p.pagesSeen, 1)
	counts.Pages.Read.Add(p.pagesRead)
	counts.Pages.Skipped.Add(max(0, int64(share*float64(all))-p.pagesRead))
	counts.Bytes.Skipped.Add(max(0, int64(share*float64(p.chunk.size))-p.bytesRead))
}
