package cbo

import (
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/optimizer/internal/sample"
)

// Samples correct the formula for a join in steps, each of which revises the one before as far as its evidence goes:
//
//	1. the whole tables that give the keys, which shows skew;
//	2. those tables after their own filters, which shows how filters and keys go together;
//	3. the inputs themselves, which shows correlation across earlier joins.
//
// A later step has fewer tuples. An earlier one is skipped if the later one is precise.

// sampling is how far the estimate of a join may go.
type sampling uint8

const (
	joinNoSamples   sampling = iota // another order of the same join has been estimated
	joinLeafSamples                 // the first two steps
	joinAllSamples
)

// keyedPair is two inputs and the keys between them.
type keyedPair struct {
	inputs  [2]*profile
	on      []ir.JoinKey
	columns []keyPair
	// The chance that a row of each agree on all keys: by the formula, and as samples have revised it.
	formula, chance float64
}

func newKeyedPair(left, right *profile, on []ir.JoinKey) keyedPair {
	pair := keyedPair{inputs: [2]*profile{left, right}, on: on, columns: make([]keyPair, len(on))}
	for k, key := range on {
		for side, in := range pair.inputs {
			c := &pair.columns[k][side]
			*c = in.derive(key.Sides[side])
			if key.NullSafe {
				c.nulls = 0
			}
			if key.Sides[side].Op != expr.OpColumn {
				c.sign(signExpr(key.Sides[side], in))
			}
		}
	}
	pair.formula = matchChance(pair.columns)
	pair.chance = pair.formula
	return pair
}

// keyLeaf returns the leaf that gives one side of a key, or nil unless there is just one.
func (p *keyedPair) keyLeaf(k, side int) *leaf {
	e := p.on[k].Sides[side]
	if e.Op == expr.OpColumn {
		return p.columns[k][side].leaf
	}
	var only *leaf
	for _, id := range expr.Columns(e).List() {
		c := p.inputs[side].column(id)
		if c == nil || c.leaf == nil || only != nil && c.leaf != only {
			return nil
		}
		only = c.leaf
	}
	return only
}

// isParent reports whether one side is a table with a unique key.
func (p *keyedPair) isParent(side int) bool {
	return len(p.on) == 1 && p.inputs[side].leaf != nil && p.columns[0][side].isKey()
}

// findsEveryKey reports whether one side is a whole table that has a row for each key of the other. Skew then changes nothing.
func (p *keyedPair) findsEveryKey() bool {
	const tolerance = 1.02
	for side, in := range p.inputs {
		if !p.isParent(side) || in.leaf.unfiltered != nil {
			continue
		}
		parent, child := &p.columns[0][side], &p.columns[0][1-side]
		inRange := !parent.bounded || !child.bounded || parent.low <= child.low && child.high <= parent.high
		if inRange && child.distinct <= tolerance*parent.distinct {
			return true
		}
	}
	return false
}

// sampleSides reports false unless both inputs have samples, and those can compute the keys.
func (p *keyedPair) sampleSides() (sides [2]sample.Side, ok bool) {
	if len(p.on) == 0 || p.inputs[0].sample == nil || p.inputs[1].sample == nil {
		return sides, false
	}
	for side, in := range p.inputs {
		sides[side] = sample.Side{Sample: in.sample, Unique: p.isParent(side), Rows: max(in.rows, 1)}
		for _, key := range p.on {
			bound, isBound := bind(key.Sides[side], in)
			if !isBound || key.NullSafe {
				return sides, false
			}
			sides[side].Keys = append(sides[side].Keys, bound)
		}
	}
	return sides, true
}

// revise is the chance that a row of each input agree on the keys, given what their samples showed.
func (e *estimator) revise(p *keyedPair, observed sample.Observation) float64 {
	expected := p.chance
	if !observed.IsPrecise() {
		expected = min(expected*e.coarserCorrection(p), 1)
	}
	return observed.Revise(expected)
}

// coarserCorrection is the factor by which the step before corrects the formula.
func (e *estimator) coarserCorrection(p *keyedPair) float64 {
	if p.inputs[0].leaf != nil && p.inputs[1].leaf != nil {
		return e.unfilteredCorrection(p)
	}
	correction := 1.0
	var done [][2]*leaf
	for k := range p.on {
		leaves := [2]*leaf{p.keyLeaf(k, 0), p.keyLeaf(k, 1)}
		if leaves[0] == nil || leaves[1] == nil || slices.Contains(done, leaves) {
			continue
		}
		done = append(done, leaves)
		var keys []ir.JoinKey
		for other := k; other < len(p.on); other++ {
			if leaves == [2]*leaf{p.keyLeaf(other, 0), p.keyLeaf(other, 1)} {
				keys = append(keys, p.on[other])
			}
		}
		correction *= e.leafCorrection(p, leaves, keys)
	}
	return correction
}

// unfilteredCorrection goes back to the whole tables. A parent keeps its filter, which is all that it adds to the join,
// and so does a table whose filter picks keys.
func (e *estimator) unfilteredCorrection(p *keyedPair) float64 {
	filtered := [2]*leaf{p.inputs[0].leaf, p.inputs[1].leaf}
	whole := filtered
	for side, l := range filtered {
		if l.unfiltered != nil && !p.isParent(side) && !p.picksKeys(side) {
			whole[side] = l.unfiltered
		}
	}
	if whole == filtered {
		return 1
	}
	correction := e.leafCorrection(p, whole, p.on)
	if whole[0] == filtered[0] || whole[1] == filtered[1] {
		return correction
	}
	// Each filter is taken to have the effect that it has alone.
	left := e.leafCorrection(p, [2]*leaf{filtered[0], whole[1]}, p.on)
	right := e.leafCorrection(p, [2]*leaf{whole[0], filtered[1]}, p.on)
	return left * right / correction
}

func (p *keyedPair) picksKeys(side int) bool {
	return slices.ContainsFunc(p.columns, func(k keyPair) bool { return k[side].domainLeft() < 1 })
}

// leafSignature identifies a join of two leaves by some of p's keys.
func (p *keyedPair) leafSignature(leaves [2]*leaf, keys []ir.JoinKey) uint64 {
	var sum uint64
	for side, l := range leaves {
		signature := l.profile.signature
		for _, key := range keys {
			signature = vec.Mix(signature, signExpr(key.Sides[side], p.inputs[side]))
		}
		sum += signature
	}
	return sum
}

// signRows is part of a question about the chance, since that of rows which were looked up is relative to an estimate.
func (p *keyedPair) signRows() uint64 { return uint64(p.inputs[0].rows + p.inputs[1].rows) }

// correction is the factor by which the chance has been revised. As with rows, it allows no zero.
func (p *keyedPair) correction() float64 {
	if p.formula == 0 {
		return 1
	}
	return max(p.chance, 1/max(p.inputs[0].rows*p.inputs[1].rows, 1)) / p.formula
}

// leafCorrection is the factor by which samples correct the formula for a join of two leaves by some of p's keys.
func (e *estimator) leafCorrection(p *keyedPair, leaves [2]*leaf, keys []ir.JoinKey) float64 {
	signature := p.leafSignature(leaves, keys)
	if correction, found := e.evidence.corrections[signature]; found {
		return correction
	}
	var inputs [2]*profile
	for side, l := range leaves {
		inputs[side] = &profile{rows: l.profile.rows, lineage: l.profile.lineage}
		for _, key := range keys {
			for _, id := range expr.Columns(key.Sides[side]).List() {
				c := p.inputs[side].column(id)
				if c == nil || c.leaf == nil {
					return 1
				}
				inputs[side].add(id, *l.column(c.index))
			}
		}
	}
	pair := newKeyedPair(inputs[0], inputs[1], keys)
	if !pair.findsEveryKey() {
		var observed sample.Observation
		if sides, ok := pair.sampleSides(); ok {
			find := func() meta.Finding { return findingOf(e.evidence.joiner.Chance(sides[0], sides[1])) }
			observed = observationOf(e.evidence.ask(askLeafChance, find, signature, pair.signRows()))
		}
		pair.chance = e.revise(&pair, observed)
	}
	e.evidence.corrections[signature] = pair.correction()
	return pair.correction()
}

// hasSampledKey reports whether samples have anything to say about the join.
func (p *keyedPair) hasSampledKey() bool {
	for k := range p.on {
		if p.keyLeaf(k, 0) != nil && p.keyLeaf(k, 1) != nil {
			return true
		}
	}
	return false
}

// observe revises the chance of the keys and the share that passes the residual.
func (e *estimator) observe(j *joinEstimate, joined *sample.Join, depth sampling) {
	if depth != joinAllSamples && (j.inputs[0].leaf == nil || j.inputs[1].leaf == nil) {
		joined = nil
	}
	if !j.findsEveryKey() {
		var observed sample.Observation
		if joined != nil {
			observed, j.seen = e.evidence.chance(joined, j)
		}
		j.chance = e.revise(&j.keyedPair, observed)
		if j.inputs[0].leaf != nil && j.inputs[1].leaf != nil {
			e.evidence.corrections[j.leafSignature([2]*leaf{j.inputs[0].leaf, j.inputs[1].leaf}, j.on)] = j.correction()
		}
	}
	if joined == nil {
		return
	}
	if j.passed != nil && j.passed != joined.Sample {
		j.rest = e.evidence.share(j.passed, joined.Sample, j.inputs[0].signature, j.inputs[1].signature, j.signature).Revise(j.rest)
	}
}

// chance observes a join's chance, and the share of each side that has a match.
func (ev *Evidence) chance(joined *sample.Join, j *joinEstimate) (sample.Observation, [2]float64) {
	find := func() meta.Finding {
		finding := findingOf(joined.Chance())
		finding[2] = joined.Matched(0)
		finding[3] = joined.Matched(1)
		return finding
	}
	finding := ev.ask(askChance, find, j.inputs[0].signature, j.inputs[1].signature, j.signature, j.signRows())
	return observationOf(finding), [2]float64(finding[2:])
}

// joinAndTest joins the inputs' samples, and sets j.passed if they can test the whole condition.
func (e *estimator) joinAndTest(j *joinEstimate, residual []*expr.Expr) *sample.Join {
	sides, ok := j.sampleSides()
	if !ok {
		return nil
	}
	joined := e.evidence.joiner.Join(sides[0], sides[1])
	j.passed = joined.Sample
	bound, _, others := bindSome(residual, j.inputs[0], j.inputs[1])
	if len(bound) > 0 && len(others) == 0 {
		j.passed = joined.Sample.Filter(bound)
	}
	return joined
}

// resultSample stands for the join's rows. Where the inputs' samples cannot be joined, the side that gives most rows
// their character is taken to keep it, unless the join may be picking a few of its rows.
func (j *joinEstimate) resultSample() *sample.Sample {
	if j.passed != nil && (j.kind == ir.InnerJoin || j.kind == ir.SemiJoin && j.isParent(1)) {
		return j.passed
	}
	main := j.inputs[0]
	if j.kind == ir.RightJoin || j.kind == ir.InnerJoin && j.inputs[1].rows > main.rows {
		main = j.inputs[1]
	}
	if j.kind == ir.FullJoin || j.kind == ir.AntiJoin || j.rows < leastKept*main.rows {
		return nil
	}
	return main.sample.Joined()
}
