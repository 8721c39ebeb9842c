package format

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"sync/atomic"

	"github.com/minihive/minihive/internal/base/diag"
)

// The sizes of requests to a remote file system, where a round trip takes as long as a megabyte does.
const (
	leastRequest = 64 << 10
	mostRequest  = 4 << 20
	mergedGap    = 32 << 10 // ranges that are no further apart are fetched together
	// mostKept bounds what one reader keeps of the blocks that no Prefetch foresaw.
	mostKept = 32 << 20
)

// Extent is the bytes of a file from one offset up to another.
type Extent struct{ From, To int64 }

// Size is in bytes.
func (e Extent) Size() int64 { return e.To - e.From }

func (e Extent) holds(offset int64) bool { return e.From <= offset && offset < e.To }

// block is an extent of a remote file that one request fetches in the background.
type block struct {
	Extent
	isStarted atomic.Bool
	fetched   chan struct{} // closed once data or err is set
	data      []byte
	err       error
}

func newBlock(extent Extent) *block { return &block{Extent: extent, fetched: make(chan struct{})} }

// start is safe for concurrent use, and does nothing the second time.
func (f *File) start(b *block) {
	if b.isStarted.Swap(true) {
		return
	}
	if f.counts != nil {
		f.counts.Requests.Add(1)
		f.counts.BytesFetched.Add(b.Size())
	}
	go func() {
		defer close(b.fetched)
		b.data, b.err = f.fetch(b.Extent)
	}()
}

func (f *File) fetch(extent Extent) (data []byte, err error) {
	defer diag.Recover(&err)
	handle, err := f.files.Open(f.ctx, f.Info())
	if err != nil {
		return nil, f.explainAbsence(err)
	}
	defer handle.Close()
	data = make([]byte, extent.Size())
	if n, err := handle.ReadAt(data, extent.From); n < len(data) {
		return nil, f.explainAbsence(err)
	}
	return data, handle.Verify()
}

func (f *File) readRemote(buffer []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, errors.New("a read starts before the file")
	}
	for n < len(buffer) {
		at := offset + int64(n)
		if at >= f.Size {
			return n, io.EOF
		}
		b := f.foreseen(at)
		if b == nil {
			b = f.unforeseen(Extent{at, offset + int64(len(buffer))})
		}
		<-b.fetched
		if b.err != nil {
			return n, b.err
		}
		n += copy(buffer[n:], b.data[at-b.From:])
	}
	return n, nil
}

func blockAt(blocks []*block, offset int64) int {
	return slices.IndexFunc(blocks, func(b *block) bool { return b.holds(offset) })
}

// unforeseen returns a block that holds the start of wanted. Reads that follow each other get ever larger blocks,
// each fetched while the one before is decoded.
func (f *File) unforeseen(wanted Extent) *block {
	if blockAt(f.kept, wanted.From) < 0 {
		from := min(wanted.From, max(f.Size-leastRequest, 0)) // a footer is read from its end backwards
		f.keep(from, max(wanted.To-from, leastRequest))
	}
	b := f.kept[blockAt(f.kept, wanted.From)]
	before := slices.IndexFunc(f.kept, func(other *block) bool { return other.To == b.From })
	if before < 0 {
		return b
	}
	f.kept = slices.Delete(f.kept, before, before+1)
	if !f.isSparse && b.To < f.Size && blockAt(f.kept, b.To) < 0 {
		f.keep(b.To, 2*b.Size())
	}
	return b
}

func (f *File) keep(from, size int64) {
	added := newBlock(Extent{from, min(from+min(size, mostRequest), f.Size)})
	f.start(added)
	f.kept = append(f.kept, added)
	for sizeOf(f.kept) > mostKept {
		f.kept = slices.Delete(f.kept, 0, 1)
	}
}

func sizeOf(blocks []*block) (size int64) {
	for _, b := range blocks {
		size += b.Size()
	}
	return size
}

// Prefetch is the bytes that a split of a remote file is known to need. It is safe for concurrent use.
type Prefetch struct {
	file         *File
	first, later []*block
	usedLater    atomic.Bool
}

// NewPrefetch fetches nothing yet. It takes over file, which it never opens.
func NewPrefetch(file *File, index *Index) *Prefetch {
	return &Prefetch{file: file, first: blocksOf(index.First, file.Size), later: blocksOf(index.Later, file.Size)}
}

// blocksOf merges the extents that lie close together, and cuts those that are large.
func blocksOf(extents []Extent, fileSize int64) (blocks []*block) {
	var merged []Extent
	for _, next := range slices.SortedFunc(slices.Values(extents), func(a, b Extent) int { return cmp.Compare(a.From, b.From) }) {
		last := len(merged) - 1
		switch {
		case next.From < 0 || next.Size() <= 0 || next.To > fileSize: // for the cursor to report
		case last >= 0 && next.From <= merged[last].To+mergedGap:
			merged[last].To = max(merged[last].To, next.To)
		default:
			merged = append(merged, next)
		}
	}
	for _, extent := range merged {
		for from := extent.From; from < extent.To; from += mostRequest {
			blocks = append(blocks, newBlock(Extent{from, min(from+mostRequest, extent.To)}))
		}
	}
	return blocks
}

// Size is the most memory that it takes.
func (p *Prefetch) Size() int64 { return sizeOf(p.first) + sizeOf(p.later) }

// StartFirst fetches the columns that the scan's conditions read, or all if it has none.
func (p *Prefetch) StartFirst() { p.startAll(p.first) }

// StartLater fetches the other columns.
func (p *Prefetch) StartLater() { p.startAll(p.later) }

func (p *Prefetch) startAll(blocks []*block) {
	for _, b := range blocks {
		p.file.start(b)
	}
}

// UsedLater reports whether a reader has wanted the other columns.
func (p *Prefetch) UsedLater() bool { return p.usedLater.Load() }

// Use has reads served by a prefetch, which may be nil.
func (f *File) Use(prefetch *Prefetch) {
	f.prefetch = prefetch
	f.isSparse = false
}

// ExpectFewRows has the pages that the prefetch has not started fetched one by one.
func (f *File) ExpectFewRows() { f.isSparse = true }

// foreseen returns the block of the prefetch that holds an offset, or nil.
func (f *File) foreseen(offset int64) *block {
	p := f.prefetch
	if p == nil {
		return nil
	}
	if i := blockAt(p.first, offset); i >= 0 {
		p.file.start(p.first[i])
		return p.first[i]
	}
	i := blockAt(p.later, offset)
	if i < 0 || f.isSparse && !p.later[i].isStarted.Load() {
		return nil
	}
	if !f.isSparse && !p.usedLater.Swap(true) {
		p.StartLater()
	}
	return p.later[i]
}
