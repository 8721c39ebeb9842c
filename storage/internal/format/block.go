package format

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
)

// The sizes of requests to a remote file system, where a round trip takes as long as a megabyte does.
const (
	leastRequest = 64 << 10
	mostRequest  = 4 << 20
	mergedGap    = 32 << 10 // ranges that are no further apart are fetched together
)

// Extent is the bytes of a file from one offset up to another.
type Extent struct{ From, To int64 }

// Size is in bytes.
func (e Extent) Size() int64 { return e.To - e.From }

func (e Extent) holds(offset int64) bool { return e.From <= offset && offset < e.To }

// mergeExtents joins the extents that lie close together. It leaves out those outside the file, for the cursor to report.
func mergeExtents(extents []Extent, fileSize int64) (merged []Extent) {
	for _, next := range slices.SortedFunc(slices.Values(extents), func(a, b Extent) int { return cmp.Compare(a.From, b.From) }) {
		last := len(merged) - 1
		switch {
		case next.From < 0 || next.Size() <= 0 || next.To > fileSize:
		case last >= 0 && next.From <= merged[last].To+mergedGap:
			merged[last].To = max(merged[last].To, next.To)
		default:
			merged = append(merged, next)
		}
	}
	return merged
}

// block is an extent of a remote file that one request fetches in the background. It is safe for concurrent use.
type block struct {
	Extent
	file      *File
	isStarted atomic.Bool
	fetched   chan struct{} // closed once data or err is set
	data      []byte
	err       error
}

func (f *File) newBlock(extent Extent) *block {
	return &block{Extent: extent, file: f, fetched: make(chan struct{})}
}

// start does nothing the second time. Counts may be nil.
func (b *block) start(counts *meta.ScanCounts) {
	if b.isStarted.Swap(true) {
		return
	}
	if counts != nil {
		counts.Requests.Add(1)
		counts.BytesFetched.Add(b.Size())
	}
	go func() {
		defer close(b.fetched)
		b.data, b.err = b.file.fetch(b.Extent)
	}()
}

func (b *block) hasFailed() bool {
	select {
	case <-b.fetched:
		return b.err != nil
	default:
		return false
	}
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

// cover returns blocks that hold the extents between them: those of known that overlap them, and new ones for the rest.
func (f *File) cover(extents []Extent, known []*block) (blocks []*block) {
	for _, extent := range mergeExtents(extents, f.Size) {
		for from := extent.From; from < extent.To; {
			next := blockAt(known, from)
			if next == nil {
				next = f.newBlock(Extent{from, min(from+mostRequest, extent.To, firstStartAfter(known, from))})
			}
			if !slices.Contains(blocks, next) {
				blocks = append(blocks, next)
			}
			from = next.To
		}
	}
	return blocks
}

// blockAt returns the block that holds an offset, or nil.
func blockAt(blocks []*block, offset int64) *block {
	for _, b := range blocks {
		if b.holds(offset) {
			return b
		}
	}
	return nil
}

func firstStartAfter(blocks []*block, offset int64) int64 {
	first := int64(math.MaxInt64)
	for _, b := range blocks {
		if b.From > offset {
			first = min(first, b.From)
		}
	}
	return first
}

func sizeOf(blocks []*block) (size int64) {
	for _, b := range blocks {
		size += b.Size()
	}
	return size
}
