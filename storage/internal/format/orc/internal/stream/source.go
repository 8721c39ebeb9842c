package stream

import (
	"cmp"
	"io"
	"slices"
	"sync"
)

// Slack is how far a decoder may read past the bytes that a Reader has lent it, which lets it use wide loads.
const Slack = 64

// Extent is the bytes of a file from From up to To.
type Extent struct{ From, To int64 }

// Size is their number.
func (e Extent) Size() int64 { return e.To - e.From }

// ReadSizes says how a file is best read.
type ReadSizes struct {
	// Least and Most bound what is read ahead in one call. Streams of at most Least bytes are read along with their neighbours.
	Least, Most int64
}

// Source is a file as one goroutine reads it. It keeps its memory from one plan to the next, whatever the file.
type Source struct {
	File io.ReaderAt
	Compression
	Sizes ReadSizes
	// BytesRead counts what has been taken from File.
	BytesRead int64

	decompressor
	scratch []byte
	shared  []*block // those of the plan that hold several streams, in the order of their offsets
	blocks  Pool[block]
	readers Pool[Reader]
}

// Plan ends all Readers, and prepares to read the given streams, which are in the order of their offsets.
func (s *Source) Plan(streams []Extent) {
	s.blocks.Reset()
	s.readers.Reset()
	s.shared = s.shared[:0]
	for len(streams) > 0 {
		count := s.readTogether(streams)
		if count > 1 {
			s.shared = append(s.shared, s.newBlock(Extent{streams[0].From, streams[count-1].To}, true))
		}
		streams = streams[count:]
	}
}

// readTogether counts how many of the streams, from the first, are so small and close that one call should read them.
func (s *Source) readTogether(streams []Extent) int {
	first := streams[0]
	if first.Size() > s.Sizes.Least {
		return 1
	}
	for i := 1; i < len(streams); i++ {
		next := streams[i]
		gap := next.From - streams[i-1].To
		if next.Size() > s.Sizes.Least || gap > s.Sizes.Least/4 || next.To-first.From > s.Sizes.Most {
			return i
		}
	}
	return len(streams)
}

func (s *Source) newBlock(extent Extent, isShared bool) *block {
	b := s.blocks.Next()
	*b = block{Extent: extent, isShared: isShared, data: b.data[:0]}
	return b
}

// Open starts to read a stream. It reads nothing yet.
func (s *Source) Open(stream Extent) *Reader {
	r := s.readers.Next()
	*r = Reader{source: s, extent: stream, next: stream.From, horizon: stream.To, lastChunk: noChunk, buffer: r.buffer[:0]}
	r.window = slackOnly[:0]
	i, _ := slices.BinarySearchFunc(s.shared, stream.To, func(b *block, end int64) int { return cmp.Compare(b.To, end) })
	if i < len(s.shared) && s.shared[i].From <= stream.From {
		r.block = s.shared[i]
	} else {
		r.block = s.newBlock(stream, false)
	}
	return r
}

// Size is the memory that s holds.
func (s *Source) Size() int {
	size := cap(s.scratch)
	for _, b := range s.blocks.All() {
		size += cap(b.data)
	}
	for _, r := range s.readers.All() {
		size += cap(r.buffer)
	}
	return size
}

// block is the part of an extent that is in memory. One that several streams share is read whole.
type block struct {
	Extent
	isShared bool
	offset   int64 // of data
	data     []byte
}

// load returns the bytes of b from an offset on: at least those up to end, and if it has to read, those up to horizon too.
func (s *Source) load(b *block, offset, end, horizon int64) ([]byte, error) {
	loadedEnd := b.offset + int64(len(b.data))
	if offset >= b.offset && end <= loadedEnd {
		return b.data[offset-b.offset:], nil
	}
	wanted := b.Extent
	if !b.isShared {
		readAhead := min(max(horizon-offset, s.Sizes.Least), s.Sizes.Most)
		wanted = Extent{offset, min(max(end+headerSize, offset+readAhead), b.To)}
	}
	var kept []byte
	if wanted.From >= b.offset && wanted.From < loadedEnd {
		kept = b.data[wanted.From-b.offset:]
	}
	b.offset = wanted.From
	b.data = moveToFront(b.data, kept, int(wanted.Size()))
	missing := b.data[len(kept):wanted.Size()]
	n, err := s.File.ReadAt(missing, wanted.From+int64(len(kept)))
	s.BytesRead += int64(n)
	if n < len(missing) {
		return nil, err
	}
	b.data = b.data[:wanted.Size()]
	return b.data[offset-b.offset:], nil
}

// moveToFront returns a copy of kept with room for size bytes and Slack, in the memory of buffer if that is enough.
func moveToFront(buffer, kept []byte, size int) []byte {
	if cap(buffer) < size+Slack {
		buffer = make([]byte, 0, max(size+Slack, cap(buffer)*3/2))
	}
	if len(kept) > 0 && &kept[0] == &buffer[:1][0] {
		return buffer[:len(kept)]
	}
	return append(buffer[:0], kept...)
}

// Pool hands out objects, and after Reset the same ones again, so that their buffers are reused.
type Pool[T any] struct {
	items []*T
	used  int
}

// Next returns an object that is not in use. It holds whatever its last user left.
func (p *Pool[T]) Next() *T {
	if p.used == len(p.items) {
		p.items = append(p.items, new(T))
	}
	p.used++
	return p.items[p.used-1]
}

// Reset takes all objects back.
func (p *Pool[T]) Reset() { p.used = 0 }

// All lists the objects, in use or not.
func (p *Pool[T]) All() []*T { return p.items }

// spareSources serve ReadAll, which would otherwise make a codec's state and a chunk's room for each small footer.
var spareSources = sync.Pool{New: func() any { return new(Source) }}

// ReadAll returns the contents of one stream, which may have at most limit bytes.
func ReadAll(file io.ReaderAt, compression Compression, stream Extent, limit int) ([]byte, error) {
	s := spareSources.Get().(*Source)
	defer spareSources.Put(s)
	defer func() { s.File = nil }()
	s.File = file
	s.Compression = compression
	s.Sizes = ReadSizes{Most: stream.Size()}
	s.Plan(nil)
	return s.Open(stream).ReadAll(limit)
}
