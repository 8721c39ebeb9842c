package scan

import (
	"context"
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/storage/internal/format"
)

const (
	// The bytes fetched ahead start few, for a query with a LIMIT, and double with each row group that is done.
	firstAhead, mostAhead = 16 << 20, 256 << 20
	mostGroupsAhead       = 64
	// aheadShare divides the statement's memory.
	aheadShare = 4
)

// prefetcher fetches the row groups of remote files ahead of the workers that decode them.
type prefetcher struct {
	cancel context.CancelFunc
	limit  int64

	mutex   sync.Mutex
	memory  *resource.Reservation
	waiting []*group // in the order of their morsels
	started map[*group]bool
	ahead   int64 // how many bytes may be started
	// done counts the groups that have been read, and usedLater those of them in which some rows passed the conditions.
	done, usedLater int
}

// newPrefetcher returns nil unless some of the scan's files are remote.
func (s *scan) newPrefetcher(ctx context.Context) *prefetcher {
	isRemote := func(m morsel) bool { return m.Index != nil && len(m.Index.First)+len(m.Index.Later) > 0 }
	if !slices.ContainsFunc(s.morsels, isRemote) {
		return nil
	}
	limit := min(s.request.Budget.Allowance()/aheadShare, mostAhead)
	p := &prefetcher{limit: limit, ahead: min(firstAhead, limit), memory: s.request.Budget.Reserve(), started: map[*group]bool{}}
	ctx, p.cancel = context.WithCancel(ctx)
	for _, m := range s.morsels {
		if !isRemote(m) || m.prefetch != nil {
			continue
		}
		prefetch := format.NewPrefetch(s.newFile(ctx, m.file), m.Index)
		if prefetch.Size() <= limit { // a larger group is read piece by piece
			m.prefetch = prefetch
			p.waiting = append(p.waiting, m.group)
		}
	}
	p.advance()
	return p
}

// advance starts as many groups as fit. It fetches the columns without conditions ahead only once most groups have needed them.
func (p *prefetcher) advance() {
	for len(p.waiting) > 0 && len(p.started) < mostGroupsAhead {
		next := p.waiting[0]
		if next.prefetch != nil { // or it is done already
			size := int64(p.memory.Size()) + next.prefetch.Size()
			if size > p.ahead && len(p.started) > 0 {
				break
			}
			p.memory.Resize(int(size))
			p.started[next] = true
			next.prefetch.StartFirst()
		}
		p.waiting = p.waiting[1:]
	}
	if p.usedLater > 1 && 2*p.usedLater > p.done {
		for g := range p.started {
			g.prefetch.StartLater()
		}
	}
}

// begin returns the prefetch of a morsel that a worker is about to read, or nil.
func (p *prefetcher) begin(g *group) *format.Prefetch {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if g.prefetch != nil {
		g.prefetch.StartFirst()
	}
	return g.prefetch
}

// finish frees a group's bytes after its last morsel.
func (p *prefetcher) finish(g *group) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	g.unfinished--
	if g.prefetch == nil || g.unfinished > 0 {
		return
	}
	if p.started[g] {
		p.memory.Resize(p.memory.Size() - int(g.prefetch.Size()))
		delete(p.started, g)
	}
	p.done++
	if g.prefetch.UsedLater() {
		p.usedLater++
	}
	g.prefetch = nil
	p.ahead = min(2*p.ahead, p.limit)
	p.advance()
}

func (p *prefetcher) close() {
	p.cancel()
	p.memory.Release()
}

// isSparse reports whether the ranges are so few of a split's rows that their pages are better fetched one by one.
func isSparse(ranges []rowRange, split *format.Split) bool {
	const denseShare = 4
	var rows int64
	for _, r := range ranges {
		rows += r.to - r.from
	}
	return rows*denseShare < split.To-split.From
}
