package parquet

import (
	"errors"
	"hash/crc32"
	"io"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/storage/internal/compress/snappy"
)

const (
	// minLargePage is the least size of a page that memory alone is a reason to decompress in pieces.
	minLargePage = 2 << 20
	// minStreamedPage is the least at which that is quicker too, since the pieces stay in the processor's cache.
	minStreamedPage = 256 << 10

	// streamStep is the least that is decompressed at once, and spareSteps how many more steps a buffer has room for.
	streamStep, spareSteps = 48 << 10, 3
	// How much of a page is read from the file at once.
	localInput, remoteInput = 64 << 10, 4 << 20
)

// pageData is the contents of the data page that is being read. A large page is decompressed in pieces, as they are needed.
type pageData struct {
	unread []byte // ends where memory is filled to
	memory buffer

	// The rest is for a page that comes in pieces.
	pages  *pages
	header pageHeader
	stream pageStream
	filled int // bytes of memory
	left   int // bytes that are still to be decompressed
	snappy snappy.Stream
	input  buffer
}

// pageStream decompresses a page in pieces. Fill is as for snappy.Stream.
type pageStream interface {
	Fill(dst []byte, filled int) (int, error)
}

func (d *pageData) size() int { return d.memory.size() + d.input.size() }

func (d *pageData) release() {
	d.memory.release()
	d.input.release()
}

// open starts on a data page.
func (d *pageData) open(p *pages, h *pageHeader, mayStream bool) error {
	p.pagesRead++
	d.pages = p
	d.header = *h
	if mayStream && p.isWorthStreaming(h) {
		return d.orLoadWhole(d.startStream())
	}
	d.left = 0
	body, err := p.body(h, &d.memory)
	d.unread = body
	return err
}

func (p *pages) isWorthStreaming(h *pageHeader) bool {
	codec := p.codecOf(h)
	if h.rawSize > p.source.largePage {
		return isStreamable(codec)
	}
	isQuick := codec == spec.Uncompressed || codec == spec.Snappy && snappy.IsAccelerated()
	// A checksum would have the page read twice.
	return isQuick && h.rawSize > minStreamedPage && h.crc == 0 && !p.source.handle.IsRemote()
}

func (d *pageData) startStream() error {
	h := &d.header
	prefix := h.verbatimPrefix()
	d.unread = d.memory.sized(prefix)
	d.filled = prefix
	d.left = h.rawSize - prefix
	inputSize := localInput
	if d.pages.source.handle.IsRemote() {
		inputSize = remoteInput
	}
	input := d.input.sized(inputSize)
	if err := d.verifyChecksum(input); err != nil {
		return err
	}
	if err := d.pages.fetch(d.unread, h.body.offset); err != nil {
		return err
	}
	stored := io.NewSectionReader(d.pages, h.body.offset+int64(prefix), h.body.size-int64(prefix))
	codec := d.pages.codecOf(h)
	if codec == spec.Snappy {
		d.stream = &d.snappy
		return d.snappy.Reset(stored, int(stored.Size()), d.left, input)
	}
	stream, err := newReaderStream(codec, stored, inputSize)
	d.stream = stream
	return err
}

// verifyChecksum reads the whole page first, so that no damaged value is passed on.
func (d *pageData) verifyChecksum(scratch []byte) error {
	h := &d.header
	if h.crc == 0 {
		return nil
	}
	sum := crc32.NewIEEE()
	if _, err := io.CopyBuffer(sum, io.NewSectionReader(d.pages, h.body.offset, h.body.size), scratch); err != nil {
		return err
	}
	if sum.Sum32() != h.crc {
		return h.checksumError()
	}
	return nil
}

// isStreaming reports whether unread may move.
func (d *pageData) isStreaming() bool { return d.left > 0 }

// remaining is the size of the rest of the page.
func (d *pageData) remaining() int { return len(d.unread) + d.left }

// extend makes unread at least n bytes long, or all the rest of the page. What has been read may be overwritten.
func (d *pageData) extend(n int) error {
	if n <= len(d.unread) || d.left == 0 {
		return nil
	}
	if err := d.pages.source.checkFits(int64(min(n, d.remaining())), "a value"); err != nil {
		return err
	}
	room := min(max(n-len(d.unread), streamStep), d.left) + snappy.Margin
	memory := d.makeRoom(room)
	filled, err := d.stream.Fill(memory, d.filled)
	if err != nil {
		return d.orLoadWhole(err)
	}
	d.unread = memory[d.filled-len(d.unread) : filled]
	d.left -= filled - d.filled
	d.filled = filled
	return nil
}

// makeRoom returns the memory up to so many bytes past what is filled. It keeps what is unread, and Snappy's history.
func (d *pageData) makeRoom(room int) []byte {
	if d.filled+room+slack <= d.memory.size() {
		return d.memory.sized(d.filled + room)
	}
	keep := max(len(d.unread), min(d.filled, snappy.History))
	kept := d.memory.sized(d.filled)[d.filled-keep:]
	d.filled = keep
	if keep+room+streamStep+slack > d.memory.size() {
		smaller := d.memory
		defer smaller.release()
		d.memory = buffer{}
		d.memory.sized(keep + room + max(spareSteps*streamStep, keep/2))
	}
	memory := d.memory.sized(keep + room)
	copy(memory, kept)
	return memory
}

// orLoadWhole takes the outcome of streaming. If the page does not allow that, it goes on with the whole page in memory.
func (d *pageData) orLoadWhole(err error) error {
	if !errors.Is(err, snappy.ErrNotStreamable) {
		return err
	}
	remaining := d.remaining()
	d.left = 0
	body, err := d.pages.body(&d.header, &d.memory)
	if err != nil {
		return err
	}
	d.unread = body[len(body)-remaining:]
	return nil
}
