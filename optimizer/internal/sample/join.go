package sample

import (
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/data/vec"
)

// maxWork is how many tuples the joins of one statement may read, which bounds the time of planning.
const maxWork = 1 << 20

// Joiner joins the samples of one statement.
type Joiner struct {
	work int

	// Planning is short, so fresh memory is most of its cost. These serve one join after another.
	table  keyTable
	counts keyCounts
	hashes [2][]uint64
	hits   [2][]hit
	sums   [][2]keySum
	places [2][]int32
	pairs  pairs
}

// Side is an input of a join.
type Side struct {
	Sample *Sample
	Keys   []Expr
	Unique bool    // no two rows of its table have the same key
	Rows   float64 // as estimated
}

// Join is an inner join of two samples on equal keys.
type Join struct {
	// Sample stands for the joined rows.
	Sample *Sample
	result func() *matches
}

// Join prepares to join two samples.
func (j *Joiner) Join(left, right Side) *Join {
	result := sync.OnceValue(func() *matches {
		m := j.match([2]Side{left, right})
		if m.chance.Made {
			m.joined = j.pairUp(m)
		}
		return m
	})
	return &Join{result: result, Sample: &Sample{tuples: func() *tuples { return result().joined }}}
}

// Chance is Join.Chance, without the work of making the joined sample.
func (j *Joiner) Chance(left, right Side) Observation { return j.match([2]Side{left, right}).chance }

// Chance observes the chance that a row of each side have equal keys.
func (j *Join) Chance() Observation { return j.result().chance }

// Matched is the share of one side's rows that were seen to have a match. More may have one among the rows not sampled.
func (j *Join) Matched(side int) float64 { return min(j.result().matched[side], 1) }

// matches is the outcome of a join. The zero value is that of one which could not be made.
type matches struct {
	sides   [2]*tuples
	chance  Observation
	matched [2]float64
	joined  *tuples
}

// hit is a tuple that may have a match, and the number of its key.
type hit struct{ place, key uint16 }

// keySum adds up the tuples of one side that have one key.
type keySum struct {
	tuples, end uint16 // how many they are, and where they end once they are sorted by key
	weight      float32
	variance    float32 // of weight, as an estimate of the key's rows
}

func (j *Joiner) match(sides [2]Side) *matches {
	if j.work > maxWork {
		return &matches{}
	}
	m := &matches{}
	for _, parent := range [2]int{1, 0} {
		m.sides[parent] = j.parentTuples(sides[parent], sides[1-parent])
		if m.sides[parent] != nil {
			break
		}
	}
	isDrawn := [2]bool{m.sides[0] == nil, m.sides[1] == nil}
	for i, side := range sides {
		if !isDrawn[i] {
			continue
		}
		m.sides[i] = side.Sample.tuples()
		if m.sides[i] == nil || m.sides[i].len() == 0 {
			return &matches{}
		}
	}
	selfMatches, independent := m.separate(sides)
	if !independent || !j.hashKeys(m, sides) {
		return &matches{}
	}

	// A key that is common on one side would have added much, had the other side's sample drawn it.
	var unluckyGrain float64
	for i, t := range m.sides {
		if isDrawn[i] && t.noise() > 0 {
			unluckyGrain = max(unluckyGrain, t.noise()*j.collision(m.sides[1-i], sides[1-i]))
		}
	}
	j.observe(m)
	m.chance.Share += selfMatches
	m.chance.Grain = max(m.chance.Grain, unluckyGrain)
	return m
}

// separate makes the sides independent where both were drawn from one table: each gets half of its sample. Rows then
// never meet themselves, and it returns the chance that is lost by that. It reports false if it cannot separate them.
func (m *matches) separate(sides [2]Side) (selfMatches float64, ok bool) {
	isDrawn := func(p part) bool { return p.set == p.scan.drawn && !p.scan.isWhole() }
	overlap := false
	for _, a := range m.sides[0].parts {
		for _, b := range m.sides[1].parts {
			if a.scan == b.scan {
				return 0, false
			}
			overlap = overlap || a.scan.name == b.scan.name && isDrawn(a) && isDrawn(b)
		}
	}
	if !overlap {
		return 0, true
	}
	left, isLeftPlain := plainColumn(sides[0].Keys)
	right, isRightPlain := plainColumn(sides[1].Keys)
	if len(m.sides[0].parts) > 1 || len(m.sides[1].parts) > 1 || !isLeftPlain || !isRightPlain {
		return 0, false
	}
	for i, t := range m.sides {
		half := slices.DeleteFunc(vec.Sequence(nil, 0, t.len()), func(place int32) bool { return int(t.parts[0].row(place))%2 == i })
		if len(half) == 0 {
			return 0, false
		}
		m.sides[i] = t.pick(half)
	}
	if left.Index == right.Index {
		rows := left.Scan.drawn.rows
		selfMatches = rows.Rate() / float64(rows.Len())
	}
	return selfMatches, true
}

// hashKeys fills j.hits, by a table of the side with fewer tuples. It reports false if the keys cannot be computed.
func (j *Joiner) hashKeys(m *matches, sides [2]Side) bool {
	var hashes [2][]uint64
	for i, t := range m.sides {
		j.hits[i] = vec.Resize(j.hits[i], t.len())[:0]
		if t.len() == 0 {
			continue
		}
		hashes[i] = t.keyHashes(sides[i].Keys, &j.hashes[i])
		if hashes[i] == nil {
			return false
		}
		j.work += t.len()
	}
	build := vec.Bit(len(hashes[1]) < len(hashes[0]))
	j.table.reset(max(len(hashes[build]), 1))
	for place, hash := range hashes[build] {
		if hash != nullKey {
			j.hits[build] = append(j.hits[build], hit{uint16(place), uint16(j.table.add(hash))})
		}
	}
	for place, hash := range hashes[1-build] {
		if key := j.table.find(hash); key >= 0 {
			j.hits[1-build] = append(j.hits[1-build], hit{uint16(place), uint16(key)})
		}
	}
	j.sums = vec.Resize(j.sums, len(j.table.hashes))
	return true
}

// observe sums the products of both sides' weights over the keys, and the variance of that by Horvitz and Thompson.
func (j *Joiner) observe(m *matches) {
	clear(j.sums)
	for i, t := range m.sides {
		for _, h := range j.hits[i] {
			sum := &j.sums[h.key][i]
			weight := t.weights[h.place]
			sum.tuples++
			sum.weight += weight
			sum.variance += weight * (weight - 1)
		}
	}
	var pairs, variance float64
	for _, sum := range j.sums {
		a := float64(sum[0].weight)
		b := float64(sum[1].weight)
		if a == 0 || b == 0 {
			continue
		}
		aVariance := float64(sum[0].variance)
		bVariance := float64(sum[1].variance)
		pairs += a * b
		variance += a*a*bVariance + b*b*aVariance - aVariance*bVariance
		m.matched[0] += a
		m.matched[1] += b
	}
	m.matched[0] /= m.sides[0].total
	m.matched[1] /= m.sides[1].total
	all := m.sides[0].total * m.sides[1].total
	m.chance = Observation{Made: true, Share: pairs / all}
	if pairs > 0 {
		m.chance.Grain = max(variance, 0) / pairs / all
	} else if m.sides[0].len() == 0 || m.sides[1].len() == 0 { // no row that was looked up has passed its filter
		child := vec.Bit(m.sides[0].len() == 0)
		m.chance.Grain = max(m.sides[child].noise(), 1.0/lookupKeys) / m.sides[1-child].total
	}
}

// collision is the share of a side's rows that have the key of a random one of them.
func (j *Joiner) collision(t *tuples, side Side) float64 {
	collision := t.typical / t.total
	if column, isPlain := plainColumn(side.Keys); isPlain && !side.Unique && t.len() > 0 {
		if set := t.part(column.Scan).set; set.weights == nil {
			collision = max(collision, j.keyCollision(set, column.Index))
		}
	}
	return collision
}
