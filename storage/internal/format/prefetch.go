package format

import (
	"slices"
	"sync/atomic"
)

// Tier says when a cursor reads some bytes of its split.
type Tier int

// The tiers, in the order in which they are read.
const (
	// Certain bytes are read in any case.
	Certain Tier = iota
	// Tested bytes hold columns that have conditions, but an index may rule out most of their pages.
	Tested
	// Remaining bytes are read only if some rows pass the conditions.
	Remaining
	// Tiers is their number.
	Tiers
)

// Extents says where the bytes of a split lie in a remote file, so that they can be fetched ahead.
type Extents [Tiers][]Extent

// Add puts extents in a tier.
func (e *Extents) Add(tier Tier, extents ...Extent) { e[tier] = append(e[tier], extents...) }

// ByteSplit is the split of a format whose cursors read a range of bytes, and a little beyond it.
func ByteSplit(file *File, group int, from, to int64) Split {
	split := Split{Group: group, From: from, To: to}
	if file.IsRemote() {
		const mostAhead = 4 * mostRequest // reading on fetches the rest of a file that cannot be split
		end := from + min(to-from, mostAhead) + leastRequest
		split.Extents = &Extents{Certain: {{max(from-1, 0), min(end, file.Size)}}}
	}
	return split
}

// Prefetch is the bytes that a split of a remote file may need. It is safe for concurrent use.
type Prefetch struct {
	// OnUse, if set, is called when a reader first wants the bytes of a tier.
	OnUse func(Tier)

	file   *File
	blocks [Tiers][]*block
	used   [Tiers]atomic.Bool
}

// NewPrefetch fetches nothing yet. It never opens file.
func NewPrefetch(file *File, extents *Extents) *Prefetch {
	return newPrefetch(file, extents, file.cache.blocksOf(file))
}

func newPrefetch(file *File, extents *Extents, known []*block) *Prefetch {
	p := &Prefetch{file: file}
	for tier := range Tiers {
		p.blocks[tier] = file.cover(extents[tier], known)
	}
	return p
}

func (p *Prefetch) allBlocks() []*block { return slices.Concat(p.blocks[:]...) }

// Size is the most memory that it takes.
func (p *Prefetch) Size() int64 { return sizeOf(p.allBlocks()) }

// Start fetches a tier.
func (p *Prefetch) Start(tier Tier) {
	for _, b := range p.blocks[tier] {
		b.start(p.file.counts)
	}
}

// Used reports whether a reader has wanted a tier.
func (p *Prefetch) Used(tier Tier) bool { return p.used[tier].Load() }

func (p *Prefetch) use(tier Tier) {
	if p.used[tier].Swap(true) {
		return
	}
	p.Start(tier)
	if p.OnUse != nil {
		p.OnUse(tier)
	}
}

// Use has reads served by a prefetch, which may be nil.
func (f *File) Use(prefetch *Prefetch) {
	f.prefetch = prefetch
	f.isSparse = false
}

// Foresee is for a cursor that has learnt more exactly which bytes it needs. Those that are under way are not fetched again.
func (f *File) Foresee(extents *Extents) {
	known := f.cache.blocksOf(f)
	if f.prefetch != nil {
		known = append(known, f.prefetch.allBlocks()...)
	}
	known = slices.DeleteFunc(known, func(b *block) bool { return !b.isStarted.Load() })
	f.Use(newPrefetch(f, extents, known))
	f.prefetch.Start(Certain)
}

// IsPrefetched reports whether the columns that have conditions come sooner than a Bloom filter would.
func (f *File) IsPrefetched() bool { return f.prefetch != nil }

// ExpectFewRows has the pages that the prefetch has not started fetched one by one.
func (f *File) ExpectFewRows() { f.isSparse = true }

// foreseen returns the block of the prefetch that holds an offset, or nil.
func (f *File) foreseen(offset int64) *block {
	p := f.prefetch
	if p == nil {
		return nil
	}
	for tier := range Tiers {
		b := blockAt(p.blocks[tier], offset)
		switch {
		case b == nil:
		case !f.isSparse:
			p.use(tier)
			return b
		case b.isStarted.Load():
			return b
		}
	}
	return nil
}
