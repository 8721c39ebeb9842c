package scan

import (
	"context"
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/storage/internal/format"
)

const (
	// The bytes fetched ahead double with each row group that is done. They start fewer if a LIMIT may end the scan.
	firstAhead, firstAheadOfLimit = 48 << 20, 4 << 20
	mostAhead                     = 256 << 20
	mostGroupsAhead               = 64
	// aheadShare divides the statement's memory.
	aheadShare = 4
	// With one row in denseShare or more, whole columns are fetched instead of single pages.
	denseShare = 4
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
	// votes has, for each tier, how many more groups have needed it than have done without.
	votes [format.Tiers]int
}

// enoughVotes is the majority at which a tier is fetched ahead. A guess from before the scan counts as much.
const enoughVotes = 2

// newPrefetcher returns nil unless some of the scan's files are remote.
func (s *scan) newPrefetcher(ctx context.Context, mayStop bool) *prefetcher {
	groups := s.remoteGroups()
	if len(groups) == 0 {
		return nil
	}
	limit := min(s.request.Budget.Allowance()/aheadShare, mostAhead)
	p := &prefetcher{limit: limit, ahead: min(firstAhead, limit), memory: s.request.Budget.Reserve(), started: map[*group]bool{}}
	if s.mostHaveRows(groups) {
		p.votes[format.Tested] = enoughVotes
		p.votes[format.Remaining] = enoughVotes
	}
	if mayStop {
		p.ahead = min(firstAheadOfLimit, limit)
	}
	ctx, p.cancel = context.WithCancel(ctx)
	for _, m := range groups {
		prefetch := format.NewPrefetch(s.newFile(ctx, m.file), m.Extents)
		if prefetch.Size() <= limit { // a larger group is read piece by piece
			prefetch.OnUse = p.voteFor
			m.prefetch = prefetch
			p.waiting = append(p.waiting, m.group)
		}
	}
	p.advance()
	return p
}

// remoteGroups returns the first morsel of each group that has extents.
func (s *scan) remoteGroups() (firsts []morsel) {
	for i, m := range s.morsels {
		isFirst := i == 0 || s.morsels[i-1].group != m.group
		if isFirst && m.Extents != nil {
			firsts = append(firsts, m)
		}
	}
	return firsts
}

// mostHaveRows guesses, before any row is read, whether most of the scan's remote groups will need all their tiers.
func (s *scan) mostHaveRows(groups []morsel) bool {
	const rowsForEachGroup = 16
	hasKeys := false
	for _, c := range s.conditions {
		if c.keys != nil && c.keys.Few() != nil {
			return false
		}
		hasKeys = hasKeys || c.keys != nil
	}
	if !slices.ContainsFunc(groups, func(m morsel) bool { return len(m.Extents[format.Tested]) > 0 }) {
		return s.expectedRows >= float64(rowsForEachGroup*len(groups))
	}
	var rows int64
	for _, m := range groups {
		rows += m.rows
	}
	return !hasKeys && s.expectedRows*denseShare >= float64(rows)
}

// advance starts as many groups as fit. It fetches a later tier ahead only while most groups need it.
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
			next.prefetch.Start(format.Certain)
		}
		p.waiting = p.waiting[1:]
	}
	for tier, votes := range p.votes {
		if votes < enoughVotes {
			continue
		}
		for g := range p.started {
			g.prefetch.Start(format.Tier(tier))
		}
	}
}

func (p *prefetcher) voteFor(tier format.Tier) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.votes[tier]++
	p.advance()
}

// begin returns the prefetch of a morsel that a worker is about to read, or nil.
func (p *prefetcher) begin(g *group) *format.Prefetch {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if g.prefetch != nil {
		g.prefetch.Start(format.Certain)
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
	for tier := range format.Tiers {
		if !g.prefetch.Used(tier) {
			p.votes[tier]--
		}
	}
	g.prefetch = nil
	p.ahead = min(2*p.ahead, p.limit)
	p.advance()
}

func (p *prefetcher) close() {
	p.cancel()
	p.memory.Release()
}

// isSparse reports whether the ranges are so few of a split's rows that only their pages should be fetched.
func isSparse(ranges []format.RowRange, split *format.Split) bool {
	var rows int64
	for _, r := range ranges {
		rows += r.To - r.From
	}
	return rows*denseShare < split.To-split.From
}
