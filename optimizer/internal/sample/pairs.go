package sample

import (
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
)

// maxJoined is about how many tuples a join's sample keeps.
const maxJoined = 2048

// pairs collects the tuples of a join. If they would be too many, the heavy ones all stay, and each light one that stays
// takes on the weight of those that go.
type pairs struct {
	places  [2][]int32
	weights []float32
	step    float32 // the least weight of those that stay
	owed    float32
}

func (p *pairs) add(left, right int32, weight float32) {
	if weight < p.step {
		p.owed += weight
		if p.owed < p.step {
			return
		}
		p.owed -= p.step
		weight = p.step
	}
	p.places[0] = append(p.places[0], left)
	p.places[1] = append(p.places[1], right)
	p.weights = append(p.weights, weight)
}

// pairUp makes the joined tuples of the match that was observed last. It does not make every pair of a key: the side
// with fewer tuples is gone through again and again, until each of the other has a partner.
func (j *Joiner) pairUp(m *matches) *tuples {
	count := 0
	var total float64
	for _, sum := range j.sums {
		if sum[0].tuples > 0 && sum[1].tuples > 0 {
			count += int(max(sum[0].tuples, sum[1].tuples))
			total += float64(sum[0].weight) * float64(sum[1].weight)
		}
	}
	p := &j.pairs
	*p = pairs{places: [2][]int32{p.places[0][:0], p.places[1][:0]}, weights: p.weights[:0]}
	if count > maxJoined {
		p.step = float32(total / maxJoined)
		p.owed = p.step / 2
	}
	j.sortByKey(0)
	j.sortByKey(1)
	leftWeights, rightWeights := m.sides[0].weights, m.sides[1].weights
	for _, sum := range j.sums {
		lefts := j.places[0][sum[0].end-sum[0].tuples : sum[0].end]
		rights := j.places[1][sum[1].end-sum[1].tuples : sum[1].end]
		fewer := min(len(lefts), len(rights))
		if fewer == 0 {
			continue
		}
		for i := range max(len(lefts), len(rights)) {
			left := cycle(lefts, i)
			right := cycle(rights, i)
			p.add(left, right, leftWeights[left]*rightWeights[right]*float32(fewer))
		}
	}
	return newTuples(slices.Clone(p.weights), slices.Concat(m.sides[0].pickParts(p.places[0]), m.sides[1].pickParts(p.places[1])))
}

func cycle(places []int32, i int) int32 {
	if len(places) == 1 { // the usual case needs no division
		return places[0]
	}
	return places[i%len(places)]
}

// sortByKey fills j.places with one side's hits.
func (j *Joiner) sortByKey(side int) {
	var start uint16
	for key := range j.sums {
		sum := &j.sums[key][side]
		sum.end = start
		start += sum.tuples
	}
	j.places[side] = vec.Resize(j.places[side], int(start))
	for _, h := range j.hits[side] {
		sum := &j.sums[h.key][side]
		j.places[side][sum.end] = int32(h.place)
		sum.end++
	}
}
