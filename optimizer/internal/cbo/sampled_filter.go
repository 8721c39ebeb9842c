package cbo

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/sample"
)

// lineage is where some rows came from.
type lineage struct {
	signature uint64
	scanned   float64        // the rows of all the tables below
	sample    *sample.Sample // nil if there is none
	// leaf is set while the rows are those of one sampled table.
	leaf *leaf
}

// leaf is a sampled table after its own filters.
type leaf struct {
	scan    *sample.Scan
	table   uint64 // the signature of its partitions
	profile *profile
	// unfiltered is the leaf before any filter that may have dropped a row. It is nil if there was none.
	unfiltered *leaf
}

// origin says which column of a sampled table a column repeats. The zero origin says none.
type origin struct {
	leaf  *leaf
	index int32 // in the table
}

const fromSample = "a sample of the rows"

// attachSample makes p, the profile of a scan, a leaf if its table has a sample.
func (e *estimator) attachSample(p *profile, scan *ir.TableScan) {
	if !e.useSamples || scan.SamplePercent > 0 {
		return
	}
	table := e.storedSample(scan)
	if table == nil {
		table = e.samplePages(p, scan)
	}
	if table == nil {
		return
	}
	p.leaf = &leaf{scan: &sample.Scan{Table: table}, table: signPartitions(scan), profile: p}
	p.sample = p.leaf.scan.All()
	for i, c := range scan.Columns {
		p.columns[i].origin = origin{leaf: p.leaf, index: int32(c.Index)}
	}
}

// bind prepares an expression over the columns of some profiles to run on samples.
func bind(e *expr.Expr, inputs ...*profile) (sample.Expr, bool) {
	return sample.Bind(e, func(id expr.ColID) (sample.Column, bool) {
		for _, p := range inputs {
			if c := p.column(id); c != nil && c.leaf != nil {
				return sample.Column{Scan: c.leaf.scan, Index: int(c.index)}, true
			}
		}
		return sample.Column{}, false
	})
}

// bindSome sorts conjuncts into those that samples can test, both bound and as they were, and the others.
func bindSome(conjuncts []*expr.Expr, inputs ...*profile) (bound []sample.Expr, testable, others []*expr.Expr) {
	for _, conjunct := range conjuncts {
		e, ok := bind(conjunct, inputs...)
		if ok && e.IsSampled() {
			bound = append(bound, e)
			testable = append(testable, conjunct)
		} else {
			others = append(others, conjunct)
		}
	}
	return bound, testable, others
}

// applyFilter applies conjuncts to p, which is still being made from in. A sample revises what the formulas say.
func (e *estimator) applyFilter(p, in *profile, conjuncts []*expr.Expr) {
	p.signature += signAll(conjuncts, in)
	conjuncts = slices.DeleteFunc(slices.Clone(conjuncts), in.knowsNotNull)
	others := conjuncts
	keepsAll := true
	if in.sample != nil {
		var bound []sample.Expr
		var testable []*expr.Expr
		bound, testable, others = bindSome(conjuncts, in)
		if len(bound) > 0 {
			keepsAll = e.filterSample(p, in, bound, testable)
		}
	}
	keepsAll = p.filterUnseen(others) == 1 && keepsAll
	if rows, known := e.runtimeRows(p.lineage); known {
		p.resize(in, rows)
		p.basis = fromLastRun
	}
	e.filterBunches(p, in, conjuncts)
	for i, c := range slices.Clone(p.columns) {
		if c.bounded {
			e.narrowAlong(p, &in.columns[i], c.low, c.high)
		}
	}
	if in.leaf != nil {
		p.startLeaf(keepsAll)
	}
}

// leastKept is the least share of its rows that a sample may lose unseen, and still stand for the rest.
const leastKept = 0.1

// filterUnseen applies conjuncts that are not run on p's sample.
func (p *profile) filterUnseen(conjuncts []*expr.Expr) float64 {
	share := p.filter(conjuncts)
	if share < leastKept {
		p.sample = nil
	}
	return share
}

// knowsNotNull reports whether conjunct only asks that a sampled column without NULLs have none.
func (p *profile) knowsNotNull(conjunct *expr.Expr) bool {
	if conjunct.Op != expr.OpIsNotNull {
		return false
	}
	c := p.column(conjunct.Args[0].Col)
	return c != nil && c.leaf != nil && c.nulls == 0 && !c.guessed
}

// filterSample reports whether all rows are sure to pass.
func (e *estimator) filterSample(p, in *profile, bound []sample.Expr, conjuncts []*expr.Expr) bool {
	share := p.filter(conjuncts)
	p.sample = in.sample.Filter(bound)
	observed := e.evidence.share(p.sample, in.sample, in.signature, signAll(conjuncts, in))
	revised := observed.Revise(share)
	if observed.Made {
		p.resize(in, in.rows*revised)
		p.basis = fromSample
	}
	return share == 1 && revised >= 1
}

// resize corrects the rows of p, which filters have made of in, and with them the distinct counts.
func (p *profile) resize(in *profile, rows float64) {
	share := min(rows/max(in.rows, 1), 1)
	for i := range p.columns {
		c, before := &p.columns[i], &in.columns[i]
		c.tuples = survivors(before.tuples, in.rows, share)
		switch {
		case c.domain >= before.domain:
			c.distinct = min(survivors(before.distinct, in.rows, share), max(c.distinct, c.distinct*rows/max(p.rows, 1)))
		case before.isUniqueIn(in):
			c.distinct = max(rows, 1)
			c.domain = max(c.domain, c.distinct)
		}
	}
	p.setRows(rows)
}

// isUniqueIn reports whether hardly any two of p's rows have the same value.
func (c *column) isUniqueIn(p *profile) bool {
	const tolerance = 0.95
	return !c.guessed && c.distinct >= tolerance*p.rows*(1-c.nulls)
}

// startLeaf makes p, which has just been filtered from a leaf, a leaf of its own.
func (p *profile) startLeaf(keepsAll bool) {
	before := p.leaf
	p.leaf = &leaf{scan: before.scan, table: before.table, profile: p, unfiltered: before.unfiltered}
	if before.unfiltered == nil && !keepsAll {
		p.leaf.unfiltered = before
	}
	for i := range p.columns {
		if c := &p.columns[i]; c.leaf != nil {
			c.leaf = p.leaf
		}
	}
}

// column finds the leaf's column with that index in the table.
func (l *leaf) column(index int32) *column {
	at := slices.IndexFunc(l.profile.columns, func(c column) bool { return c.leaf != nil && c.index == index })
	return &l.profile.columns[at]
}
