package join

import (
	"math"
	"slices"

	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/exec/internal/op"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// matcher is one worker's state for one lookup.
type matcher struct {
	p     *prober
	index *index

	scratch keys.Scratch
	keys    vec.Batch
	ids     []int32 // for each row of the batch
	keyHits []bool  // by id plus one, if having the key is all that matters to the build side

	lists    []list
	pairs    pairs // that are yet to be tested
	residual *op.Selector
	tested   pairColumns

	ranges *rangeIndex // nil until it pays
	// seconds is that index's tree, or a copy without the rows that this worker has matched.
	seconds maxTree
	memory  *resource.Reservation
	bars    [2]barReader
}

// list is the members of a key that a probe row is yet to be paired with.
type list struct {
	row       int32
	next, end int32
	bar       int64 // for the second height, if ranges serve
}

func newMatcher(p *prober, x *index) *matcher {
	m := &matcher{p: p, index: x, memory: p.rt.Budget.Reserve()}
	if len(x.Residual) > 0 {
		read := expr.Columns(x.Residual...)
		m.tested = pairColumns{probe: read.PositionsIn(p.Probe.Layout), build: read.PositionsIn(p.Build.Layout)}
		layout := slices.Concat(pipeline.At(p.Probe.Layout, m.tested.probe), pipeline.At(p.Build.Layout, m.tested.build))
		m.residual = op.NewSelector(p.rt, x.Residual, layout)
	}
	return m
}

func (m *matcher) close() error {
	m.memory.Release()
	if m.residual == nil {
		return nil
	}
	return m.residual.Close()
}

// match looks up the prober's batch.
func (m *matcher) match() error {
	x, batch := m.index, m.p.batch
	m.ids = vec.Resize(m.ids, batch.Len)
	if closeGate(m.ids, batch, x.probe.Gate) == 0 {
		return nil
	}
	if err := x.prepare(); err != nil {
		return err
	}
	m.keys = vec.Batch{Cols: pipeline.Pick(m.keys.Cols, batch, x.probe.Keys), Len: batch.Len}
	x.find(&m.scratch, &m.keys, m.ids)
	closeGate(m.ids, batch, x.probe.Gate)
	switch {
	case x.members == nil:
		m.noteKeys()
		return nil
	case x.starts == nil:
		m.pairUnique()
		return m.flush()
	default:
		return m.pairRepeated()
	}
}

// noteKeys serves when having the key is all that matters.
func (m *matcher) noteKeys() {
	if m.p.buildFate == dropped {
		hits := m.p.hits[:len(m.ids)]
		for i, id := range m.ids {
			hits[i] = vec.Bit(hits[i])|vec.Bit(id != keys.Missing) != 0
		}
		return
	}
	if m.keyHits == nil {
		m.keyHits = make([]bool, m.index.count+1)
	}
	for _, id := range m.ids {
		m.keyHits[id+1] = true
	}
}

func (m *matcher) pairUnique() {
	probe := vec.Resize(m.pairs.probe, len(m.ids))
	build := vec.Resize(m.pairs.build, len(m.ids))
	n := 0
	for i, id := range m.ids {
		probe[n] = int32(i)
		build[n] = id
		n += vec.Bit(id != keys.Missing)
	}
	m.pairs = pairs{probe[:n], build[:n], n == len(m.ids)}
	vec.Take(m.pairs.build, m.index.members, m.pairs.build)
}

// quotaGrowth is how many times more members a probe row is paired with in each round, while it waits for its first match.
const quotaGrowth = 8

func (m *matcher) pairRepeated() error {
	oneIsEnough := !m.p.yieldsPairs && m.p.buildFate == dropped
	m.findLists(oneIsEnough)
	if len(m.index.RangeOps) > 0 {
		if err := m.narrowLists(); err != nil {
			return err
		}
	}
	if !oneIsEnough {
		return m.pairLists(math.MaxInt32)
	}
	for quota := int64(1); len(m.lists) > 0; quota *= quotaGrowth {
		if err := m.pairLists(int32(min(quota, math.MaxInt32))); err != nil {
			return err
		}
		m.lists = slices.DeleteFunc(m.lists, func(l list) bool { return l.next == l.end || m.p.hits[l.row] })
	}
	return nil
}

// findLists has no branch on the data, so that its cache misses overlap.
func (m *matcher) findLists(skipMatched bool) {
	starts := m.index.starts
	hits := m.p.hits[:len(m.ids)]
	lists := vec.Resize(m.lists, len(m.ids))
	n := 0
	for i, id := range m.ids {
		lists[n].row = int32(i)
		lists[n].next = id
		n += vec.Bit(id != keys.Missing) &^ (vec.Bit(skipMatched) & vec.Bit(hits[i]))
	}
	m.lists = lists[:n]
	for i := range m.lists {
		l := &m.lists[i]
		id := l.next
		l.next = starts[id]
		l.end = starts[id+1]
	}
}

// shortList is the most members that are quicker tested than searched.
const shortList = 8

// narrowLists cuts off the members that fail the first inequality, and sets the bars for the second.
func (m *matcher) narrowLists() error {
	if m.ranges == nil {
		if err := m.startRangesIfTheyPay(); err != nil || m.ranges == nil {
			return err
		}
	}
	bars := m.bars[:len(m.ranges.scales)]
	for i, s := range m.ranges.scales {
		bars[i].load(s, m.p.batch.Cols[m.index.probe.Ranges[i]])
	}
	first, last := &bars[0], &bars[len(bars)-1]
	for i := range m.lists {
		l := &m.lists[i]
		row := int(l.row)
		switch {
		case l.end-l.next <= shortList:
			l.bar = lowest
		case first.valid.IsNull(row) || last.valid.IsNull(row):
			l.next = l.end
		case first == last:
			l.next = m.ranges.firstPassing(l.next, l.end, first.bar(row))
			l.bar = 0
		default:
			l.next = m.ranges.firstPassing(l.next, l.end, first.bar(row))
			l.bar = last.bar(row)
		}
	}
	return nil
}

func (m *matcher) startRangesIfTheyPay() error {
	var longPairs int64
	for _, l := range m.lists {
		if l.end-l.next > shortList {
			longPairs += int64(l.end - l.next)
		}
	}
	ranges, err := m.index.rangesFor(longPairs)
	if ranges == nil {
		return err
	}
	m.ranges = ranges
	if m.p.matchesBuildRowsOnce() {
		m.seconds = slices.Clone(ranges.seconds)
		m.memory.Resize(8 * len(m.seconds))
	} else {
		m.seconds = ranges.seconds
	}
	return nil
}

// pairLists tests up to quota more members of each list.
func (m *matcher) pairLists(quota int32) error {
	full := m.p.rt.BatchRows
	m.pairs = pairs{probe: slices.Grow(m.pairs.probe[:0], full), build: slices.Grow(m.pairs.build[:0], full)}
	for i := range m.lists {
		l := &m.lists[i]
		for left := quota; left > 0 && l.next < l.end; {
			room := min(left, int32(full-len(m.pairs.probe)))
			if m.ranges != nil {
				m.takeInRange(l, room)
			} else {
				m.takeAll(l, room)
			}
			left -= room
			if len(m.pairs.probe) < full {
				continue
			}
			if err := m.flush(); err != nil {
				return err
			}
		}
	}
	return m.flush()
}

// takeAll adds the pairs of the next n members of a list, or of as many as it has.
func (m *matcher) takeAll(l *list, n int32) {
	members := m.index.members[l.next:][:min(n, l.end-l.next)]
	at := len(m.pairs.probe)
	m.pairs.probe = m.pairs.probe[:at+len(members)]
	m.pairs.build = m.pairs.build[:at+len(members)]
	probe := m.pairs.probe[at:][:len(members)]
	build := m.pairs.build[at:][:len(members)]
	for i, member := range members {
		probe[i] = l.row
		build[i] = member
	}
	l.next += int32(len(members))
}

// takeInRange is takeAll for the members that reach the list's bar.
func (m *matcher) takeInRange(l *list, n int32) {
	for ; n > 0 && l.next < l.end; n-- {
		found := l.end
		if m.ranges.highest[l.next] >= l.bar {
			found = m.seconds.next(l.next, l.end, l.bar)
		}
		l.next = min(found+1, l.end)
		if found < l.end {
			m.pairs.probe = append(m.pairs.probe, l.row)
			m.pairs.build = append(m.pairs.build, m.ranges.members[found])
		}
	}
}

// flush tests the pairs, and hands those that match to the prober.
func (m *matcher) flush() error {
	matched := m.pairs
	m.pairs = pairs{probe: matched.probe[:0], build: matched.build[:0]}
	if len(matched.probe) == 0 {
		return nil
	}
	if err := m.p.rt.Yield(); err != nil {
		return err
	}
	if m.residual != nil {
		passed, err := m.residual.Select(m.tested.of(m.p, matched))
		if err != nil || len(passed) == 0 {
			return err
		}
		matched.keep(passed)
	}
	if m.ranges != nil && m.p.matchesBuildRowsOnce() {
		for _, row := range matched.build {
			m.seconds.remove(m.ranges.positions[row])
		}
	}
	return m.p.accept(matched)
}

// keep drops all pairs but the given ones, which ascend.
func (p *pairs) keep(kept []int32) {
	if len(kept) == len(p.probe) {
		return
	}
	vec.Take(p.probe, p.probe, kept)
	vec.Take(p.build, p.build, kept)
	*p = pairs{probe: p.probe[:len(kept)], build: p.build[:len(kept)]}
}
