package sample

import (
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/data/vec"
)

const (
	// maxJoined is about how many tuples a join's sample keeps.
	maxJoined = 4096
	// maxWork is how many tuples the joins of one statement may read, which bounds the time of planning.
	maxWork = 1 << 20
)

// Joiner joins the samples of one statement.
type Joiner struct {
	work  int
	table keyTable
	sums  [][2]keySum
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
	Sample  *Sample
	matches func() *matches
}

// Join prepares to join two samples.
func (j *Joiner) Join(left, right Side) *Join {
	matched := sync.OnceValue(func() *matches { return j.match([2]Side{left, right}) })
	return &Join{matches: matched, Sample: &Sample{tuples: sync.OnceValue(func() *tuples { return matched().joined() })}}
}

// Chance observes the chance that a row of each side have equal keys.
func (j *Join) Chance() Observation {
	if m := j.matches(); m != nil {
		return m.chance
	}
	return Observation{}
}

// Matched is the share of one side's rows that were seen to have a match. More may have one among the rows not sampled.
func (j *Join) Matched(side int) float64 {
	if m := j.matches(); m != nil {
		return min(m.matched[side], 1)
	}
	return 0
}

// matches is the tuples of both sides of a join, and the numbers of their keys.
type matches struct {
	sides [2]*tuples
	keys  [2][]int32 // for each tuple; -1 if it has no match for certain
	count int        // of the keys

	chance  Observation
	matched [2]float64
}

// keySum adds up the tuples of one side that have one key.
type keySum struct {
	weight   float32
	variance float32 // of weight, as an estimate of the key's rows
}

func (j *Joiner) match(sides [2]Side) *matches {
	if j.work > maxWork {
		return nil
	}
	m := &matches{}
	lookedUp := -1
	for _, parent := range [2]int{1, 0} {
		if m.sides[parent] = j.parentTuples(sides[parent], sides[1-parent]); m.sides[parent] != nil {
			lookedUp = parent
			break
		}
	}
	for i, side := range sides {
		if i != lookedUp {
			m.sides[i] = side.Sample.tuples()
		}
		if m.sides[i] == nil || m.sides[i].len() == 0 && i != lookedUp {
			return nil
		}
	}
	selfMatches, independent := m.separate(sides)
	if !independent || !j.numberKeys(m, sides) {
		return nil
	}
	j.observe(m)
	m.chance.share += selfMatches

	// A key that is common on one side would have added much, had the other side's sample drawn it.
	for i, t := range m.sides {
		if i != lookedUp && m.sides[1-i].len() > 0 {
			m.chance.grain = max(m.chance.grain, t.noise()*j.collision(m.sides[1-i], sides[1-i]))
		}
	}
	return m
}

// separate makes the sides independent where both were drawn from one table: each gets half of its sample. Rows then
// never meet themselves, and it returns the chance that is lost by that. It reports false if it cannot separate them.
func (m *matches) separate(sides [2]Side) (selfMatches float64, ok bool) {
	isDrawn := func(p part) bool { return p.set == p.scan.drawn && !p.scan.IsWhole() }
	overlap := false
	for _, a := range m.sides[0].parts {
		for _, b := range m.sides[1].parts {
			if a.scan == b.scan {
				return 0, false
			}
			overlap = overlap || a.scan.table == b.scan.table && isDrawn(a) && isDrawn(b)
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
		half := slices.DeleteFunc(vec.Sequence(nil, 0, t.len()), func(place int32) bool { return int(t.parts[0].rows[place])%2 == i })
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

// numberKeys fills m.keys, by a table of the side with fewer tuples. It reports false if the keys cannot be computed.
func (j *Joiner) numberKeys(m *matches, sides [2]Side) bool {
	var hashes [2][]uint64
	for i, t := range m.sides {
		if t.len() == 0 {
			continue
		}
		hashes[i] = t.keyHashes(sides[i].Keys)
		if hashes[i] == nil {
			return false
		}
		j.work += t.len()
	}
	build := vec.Bit(len(hashes[1]) < len(hashes[0]))
	j.table.reset(max(len(hashes[build]), 1))
	m.keys[build] = make([]int32, len(hashes[build]))
	for place, hash := range hashes[build] {
		if hash == nullKey {
			m.keys[build][place] = -1
		} else {
			m.keys[build][place] = j.table.add(hash)
		}
	}
	m.keys[1-build] = make([]int32, len(hashes[1-build]))
	for place, hash := range hashes[1-build] {
		m.keys[1-build][place] = j.table.find(hash)
	}
	m.count = len(j.table.hashes)
	return true
}

// observe sums the products of both sides' weights over the keys, and the variance of that by Horvitz and Thompson.
func (j *Joiner) observe(m *matches) {
	j.sums = vec.Resize(j.sums, m.count)
	clear(j.sums)
	for i, t := range m.sides {
		for place, key := range m.keys[i] {
			if key >= 0 {
				weight := t.weights[place]
				j.sums[key][i].weight += weight
				j.sums[key][i].variance += weight * max(weight-1, 0)
			}
		}
	}
	var pairs, variance float64
	for _, sum := range j.sums {
		a, b := float64(sum[0].weight), float64(sum[1].weight)
		if a == 0 || b == 0 {
			continue
		}
		aVariance, bVariance := float64(sum[0].variance), float64(sum[1].variance)
		pairs += a * b
		variance += a*a*bVariance + b*b*aVariance - aVariance*bVariance
		m.matched[0] += a / m.sides[0].total
		m.matched[1] += b / m.sides[1].total
	}
	all := m.sides[0].total * m.sides[1].total
	m.chance = Observation{made: true, share: pairs / all}
	if pairs > 0 {
		m.chance.grain = variance / pairs / all
	} else if m.sides[0].len() == 0 || m.sides[1].len() == 0 { // no row that was looked up has passed its filter
		child := vec.Bit(m.sides[0].len() == 0)
		m.chance.grain = max(m.sides[child].noise(), 1.0/lookupKeys) / m.sides[1-child].total
	}
}

// collision is the share of a side's rows that have the key of a random one of them.
func (j *Joiner) collision(t *tuples, side Side) float64 {
	sum, squares := t.moments()
	collision := squares / sum / t.total
	if column, isPlain := plainColumn(side.Keys); isPlain && !side.Unique {
		if set := t.part(column.Scan).set; set.weights == nil {
			collision = max(collision, j.countKeys(set, column.Index).collision)
		}
	}
	return collision
}

// joined pairs up the tuples of each key. It does not make every pair: the side with fewer tuples is gone through
// again and again, until each of the other has a partner.
func (m *matches) joined() *tuples {
	if m == nil {
		return nil
	}
	leftPlaces, leftStarts := groupByKey(m.keys[0], m.count)
	rightPlaces, rightStarts := groupByKey(m.keys[1], m.count)
	most := len(leftPlaces) + len(rightPlaces)
	lefts, rights, weights := make([]int32, 0, most), make([]int32, 0, most), make([]float32, 0, most)
	for key := range m.count {
		a := leftPlaces[leftStarts[key]:leftStarts[key+1]]
		b := rightPlaces[rightStarts[key]:rightStarts[key+1]]
		fewer := min(len(a), len(b))
		if fewer == 0 {
			continue
		}
		for i := range max(len(a), len(b)) {
			left, right := a[i%len(a)], b[i%len(b)]
			lefts = append(lefts, left)
			rights = append(rights, right)
			weights = append(weights, m.sides[0].weights[left]*m.sides[1].weights[right]*float32(fewer))
		}
	}
	n := thin(weights, lefts, rights)
	return newTuples(weights[:n], slices.Concat(m.sides[0].pickParts(lefts[:n]), m.sides[1].pickParts(rights[:n])))
}

// groupByKey sorts places by their keys. Those of a key start at starts[key].
func groupByKey(keys []int32, count int) (places, starts []int32) {
	starts = make([]int32, count+2)
	for _, key := range keys {
		if key >= 0 {
			starts[key+2]++
		}
	}
	for key := range count {
		starts[key+2] += starts[key+1]
	}
	places = make([]int32, starts[count+1])
	for place, key := range keys {
		if key >= 0 {
			places[starts[key+1]] = int32(place)
			starts[key+1]++
		}
	}
	return places, starts
}

// thin moves at most about maxJoined pairs to the front, and returns their number. The heavy ones all stay, and each light
// one that stays takes on the weight of those that go.
func thin(weights []float32, lefts, rights []int32) int {
	if len(weights) <= maxJoined {
		return len(weights)
	}
	var total float64
	for _, weight := range weights {
		total += float64(weight)
	}
	step := float32(total / maxJoined)
	owed := step / 2
	n := 0
	for i, weight := range weights {
		if weight < step {
			owed += weight
			if owed < step {
				continue
			}
			owed -= step
		}
		weights[n], lefts[n], rights[n] = max(weight, step), lefts[i], rights[i]
		n++
	}
	return n
}
