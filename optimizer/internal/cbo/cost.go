package cbo

import (
	"math"

	"github.com/minihive/minihive/internal/model/ir"
)

// Costs are for one row, unless they say otherwise, in units of about a nanosecond.
const (
	decodeCost     = 2.5  // a value from a file
	decodeByteCost = 0.8  // a byte of text that has no dictionary
	computeCost    = 0.7  // a node of an expression
	copyByteCost   = 0.3  // a byte put in a hash table, a spool or a sort
	probeCost      = 3.0  // looking a key up, while the table fits the cache
	buildCost      = 10.0 // putting a key in, likewise
	emitCost       = 3.0  // a joined row
	pairCost       = 3.0  // testing a pair of rows without keys
	aggregateCost  = 2.0  // adding to one aggregate
	compareCost    = 4.0  // one comparison of a sort
	joinStartCost  = 2000 // for the whole join
)

const (
	cacheBytes = 1 << 20
	// scanReducible is the share of a scan that a runtime filter can save: it still decompresses most pages.
	scanReducible = 0.5
	// filterLeak is the share of the work on dropped rows that a runtime filter fails to save.
	filterLeak = 0.1
	// A hash table gets dearer by this share each time that it doubles past the cache, for so many doublings.
	missPerDoubling  = 0.6
	maxMissDoublings = 6
	slotBytes        = 8 // that a hash table adds to a row
	// extraKeyShare is what each key after the first adds to the cost of a hash table.
	extraKeyShare = 0.4
	// copiedShare is the share of a build row's bytes that a joined row is charged for.
	copiedShare = 0.25
)

// missFactor is how much dearer a hash table is to use than one that fits the cache.
func missFactor(rows, width float64) float64 {
	doublings := math.Log2(1 + rows*(width+slotBytes)/cacheBytes)
	return 1 + missPerDoubling*min(doublings, maxMissDoublings)
}

func sortCost(rows, width float64) float64 {
	return rows * (compareCost*math.Log2(rows+1) + copyByteCost*width)
}

// joinSide is an input of a join, as its price depends on it.
type joinSide struct {
	rows, width float64
	// saving is the cost below this side that a runtime filter from the other would save, and kept the share of the rows
	// that would pass it.
	saving, kept float64
}

// joinPrice is the work of one way to run a join.
type joinPrice struct {
	build              int
	filtered           bool // the probe side gets a runtime filter
	buildWork, rowWork float64
	saving             float64
}

func (p joinPrice) total() float64 { return joinStartCost + p.buildWork + p.rowWork - p.saving }

// joinShape is all that decides the price of a join.
type joinShape struct {
	kind           ir.JoinType
	sides          [2]joinSide
	pairs          float64 // that agree on the keys
	rows           float64
	keys, residual int
	hasIn          bool
	indexed        lookupShape
}

// cheapest picks the build side.
func (s *joinShape) cheapest(runtimeFilters bool) joinPrice {
	best := s.price(1, runtimeFilters)
	if !s.hasIn {
		if other := s.price(0, runtimeFilters); other.total() < best.total() {
			return other
		}
	}
	return best
}

func (s *joinShape) price(build int, runtimeFilters bool) joinPrice {
	table, probe := s.sides[build], s.sides[1-build]
	price := joinPrice{build: build}
	miss := missFactor(table.rows, table.width) * (1 + extraKeyShare*float64(max(s.keys-1, 0)))
	if runtimeFilters && probe.saving > 0 && !s.hasIn && !preserves(s.kind, 1-build) {
		price.filtered = true
		price.saving = probe.saving
		probe.rows *= afterFilter(probe.kept)
	}
	price.buildWork = table.rows * (buildCost*miss + copyByteCost*table.width)
	price.rowWork = probe.rows*probeCost*miss + s.rows*(emitCost+copyByteCost*table.width*miss*copiedShare)
	if s.residual > 0 || s.keys == 0 {
		price.rowWork += s.pairWork(table, probe, miss)
	}
	return price
}

// afterFilter is the share of work that is left when a runtime filter keeps the given share of the rows.
func afterFilter(kept float64) float64 { return kept + (1-kept)*filterLeak }

// preserves reports whether a join needs the rows of a side that have no match.
func preserves(kind ir.JoinType, side int) bool {
	switch kind {
	case ir.InnerJoin, ir.SemiJoin:
		return false
	case ir.FullJoin:
		return true
	case ir.RightJoin:
		return side == 1
	default:
		return side == 0
	}
}
