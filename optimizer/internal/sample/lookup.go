package sample

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// A foreign key's commonest values decide a join, and the parent's own sample seldom has their rows. So the parent's side
// is made of the rows that the child's sample refers to: those of all its common keys, and of a random part of the others.

// All keys are looked up if there are no more than fewKeys, as with some years of days, and else about lookupKeys.
const fewKeys, lookupKeys = 2200, 1500

// lookupKey identifies the rows of a scan that a column of other rows refers to.
type lookupKey struct {
	child       *rowSet
	foreignKey  int
	parentIndex int
}

// parentTuples returns the parent's tuples for a join with child, or nil if its own sample must do.
func (j *Joiner) parentTuples(parent, child Side) *tuples {
	scan := parent.Sample.scan
	key, isPlain := plainColumn(parent.Keys)
	foreignKey, isForeignPlain := plainColumn(child.Keys)
	if !parent.Unique || scan == nil || scan.IsWhole() || !isPlain || !isForeignPlain {
		return nil
	}
	childTuples := child.Sample.tuples()
	if childTuples == nil || childTuples.len() == 0 {
		return nil
	}
	p := childTuples.part(foreignKey.Scan)
	if p == nil || p.set.column(foreignKey.Index) == nil {
		return nil
	}
	samplesMeet := p.set.weights == nil && scan.drawn.rows.Rate() >= preciseHits*j.keyCollision(p.set, foreignKey.Index)
	if samplesMeet || !types.Alike(parent.Keys[0].Type, p.set.column(foreignKey.Index).Type) {
		return nil
	}
	id := lookupKey{p.set, foreignKey.Index, key.Index}
	set, tried := scan.lookedUp[id]
	if !tried {
		set = j.lookUp(scan, id)
		scan.lookedUp[id] = set
	}
	if set == nil {
		return nil
	}
	found := newTuples(set.weights, []part{{scan: scan, set: set}}).filter(parent.Sample.filters)
	if found != nil {
		found.total = parent.Rows
	}
	return found
}

// lookUp picks each key with a chance that is proportional to its count, and weights its row by the inverse.
// The key's hash stands in for chance, so that every plan picks the same keys.
func (j *Joiner) lookUp(scan *Scan, id lookupKey) *rowSet {
	counts := j.countKeys(id.child, id.foreignKey)
	if len(counts.rows) == 0 {
		return nil
	}
	hashes := id.child.hashesOf(id.foreignKey)
	threshold := certainCount(counts.counts)
	rows := make([]int32, 0, fewKeys)
	weights := make([]float32, 0, fewKeys)
	j.table.reset(len(counts.rows))
	for key, row := range counts.rows {
		chance := min(float64(counts.counts[key])/threshold, 1)
		luck := float64(vec.Mix(hashes[row], 1)>>11) / (1 << 53)
		if luck < chance {
			j.table.add(hashes[row])
			rows = append(rows, row)
			weights = append(weights, float32(1/chance))
		}
	}
	foreignKey := id.child.column(id.foreignKey)
	keys := vec.New(foreignKey.Type)
	keys.Gather(foreignKey, rows)
	found := scan.lookup(id.parentIndex, keys)
	if found == nil {
		return nil
	}
	set := newRowSet(found)
	set.weights = make([]float32, found.Len())
	for row, hash := range set.hashesOf(id.parentIndex) {
		set.weights[row] = weights[j.table.find(hash)]
	}
	return set
}

// certainCount is the count from which a key is picked for certain, such that about lookupKeys are picked in all.
func certainCount(counts []int32) float64 {
	if len(counts) <= fewKeys {
		return 1
	}
	threshold := float64(1 << 30)
	for {
		certain, rest := 0, 0
		for _, count := range counts {
			if float64(count) >= threshold {
				certain++
			} else {
				rest += int(count)
			}
		}
		next := float64(rest) / float64(max(lookupKeys-certain, 1))
		if next >= threshold {
			return threshold
		}
		threshold = next
	}
}
