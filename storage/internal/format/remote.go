package format

import (
	"errors"
	"io"
	"slices"
)

// mostKept bounds what one reader keeps of the blocks that no Prefetch foresaw.
const mostKept = 32 << 20

func (f *File) readRemote(buffer []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, errors.New("a read starts before the file")
	}
	for n < len(buffer) {
		at := offset + int64(n)
		if at >= f.Size {
			return n, io.EOF
		}
		b := f.blockFor(Extent{at, offset + int64(len(buffer))})
		select {
		case <-b.fetched:
		case <-f.ctx.Done():
			return n, f.ctx.Err()
		}
		if b.err != nil {
			return n, b.err
		}
		n += copy(buffer[n:], b.data[at-b.From:])
	}
	return n, nil
}

// blockFor returns a block that has been started, and holds the start of wanted.
func (f *File) blockFor(wanted Extent) *block {
	if b := f.foreseen(wanted.From); b != nil {
		return b
	}
	if b := blockAt(f.kept, wanted.From); b != nil {
		f.readOn(b)
		return b
	}
	if b := f.cache.started(f, wanted.From); b != nil {
		return b
	}
	if f.tail().holds(wanted.From) {
		return f.keepTail()
	}
	b := f.keep(wanted.From, max(wanted.Size(), leastRequest))
	f.readOn(b)
	return b
}

// tail is the end of the file that is fetched in one request, in the hope that it holds any footer and page indexes.
func (f *File) tail() Extent {
	const footerShare, largestTail = 1024, 1 << 20
	size := min(max(f.Size/footerShare, leastRequest), largestTail)
	return Extent{max(f.Size-size, 0), f.Size}
}

func (f *File) keepTail() *block {
	if f.cache == nil {
		return f.keep(f.tail().From, f.tail().Size())
	}
	b := f.cache.addTail(f)
	b.start(f.counts)
	return b
}

// readOn gives reads that follow each other ever larger blocks, each fetched while the one before is decoded.
func (f *File) readOn(b *block) {
	before := slices.IndexFunc(f.kept, func(other *block) bool { return other.To == b.From })
	if before < 0 {
		return
	}
	f.kept = slices.Delete(f.kept, before, before+1)
	if !f.isSparse && b.To < f.Size && blockAt(f.kept, b.To) == nil {
		f.keep(b.To, 2*b.Size())
	}
}

func (f *File) keep(from, size int64) *block {
	added := f.newBlock(Extent{from, min(from+min(size, mostRequest), f.Size)})
	added.start(f.counts)
	f.kept = append(f.kept, added)
	for sizeOf(f.kept) > mostKept {
		f.kept = slices.Delete(f.kept, 0, 1)
	}
	return added
}
