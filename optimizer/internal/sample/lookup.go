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
	if !parent.Unique || scan == nil || scan.lookup == nil || scan.isWhole() || !isPlain || !isForeignPlain {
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
	keys := &pickedKeys{column: id.child.column(id.foreignKey), rows: make([]int32, 0, fewKeys), table: &j.table}
	weights := make([]float32, 0, fewKeys)
	j.table.reset(2 * fewKeys)
	for key, row := range counts.rows {
		count := float64(counts.counts[key])
		luck := float64(int64(vec.Mix(hashes[row], 1)>>11)) / (1 << 53)
		if luck*threshold < count && len(keys.rows) < 2*fewKeys {
			j.table.add(hashes[row])
			keys.rows = append(keys.rows, row)
			weights = append(weights, float32(max(threshold/count, 1)))
		}
	}
	found := scan.lookup(id.parentIndex, keys)
	if found == nil {
		return nil
	}
	set := newRowSet(found.Sample)
	set.weights = make([]float32, found.Len())
	vec.Take(set.weights, weights, found.Places)
	set.hashes[id.parentIndex] = make([]uint64, found.Len())
	vec.Take(set.hashes[id.parentIndex], j.table.hashes, found.Places)
	return set
}

// pickedKeys is some rows of a column, as meta.Keys.
type pickedKeys struct {
	column *vec.Vector
	rows   []int32
	table  *keyTable
}

func (k *pickedKeys) Len() int                    { return len(k.rows) }
func (k *pickedKeys) Find(hash uint64) int        { return int(k.table.find(hash)) }
func (k *pickedKeys) Value(place int) types.Value { return k.column.Value(int(k.rows[place])) }
func (k *pickedKeys) Hash(place int) uint64       { return k.table.hashes[place] }

// certainCount is the count from which a key is picked for certain, such that about lookupKeys are picked in all.
func certainCount(counts []int32) float64 {
	if len(counts) <= fewKeys {
		return 1
	}
	var repeated []int32
	rows := 0
	for _, count := range counts {
		rows += int(count)
		if count > 1 {
			repeated = append(repeated, count)
		}
	}
	threshold := float64(rows) / lookupKeys
	for {
		certain, rest := 0, rows
		for _, count := range repeated {
			if float64(count) >= threshold {
				certain++
				rest -= int(count)
			}
		}
		next := float64(rest) / float64(max(lookupKeys-certain, 1))
		if next >= threshold {
			return threshold
		}
		threshold = next
	}
}
