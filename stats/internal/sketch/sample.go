package sketch

import (
	"cmp"
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/stats/internal/wire"
)

const (
	// mergedPoints is about how many points a merged sample keeps, and storedPoints how many are written.
	mergedPoints, storedPoints = 4096, 512
	// maxSampledText is the length at which sampled text is cut.
	maxSampledText = 128
	// minHits is how often a value must have been drawn for its share to be believed.
	minHits = 30
)

// Point is a value that stands for some rows.
type Point struct {
	Value  types.Value
	Weight float64
}

// Sample is a weighted sample of the values that are not NULL.
type Sample struct {
	points []Point
	weight float64 // of all points
	// grain is the most rows that one draw stands for. While it is 1, weights are exact counts.
	grain float64
}

// sort sorts the points, and unites those of one value.
func (s *Sample) sort() {
	if s.isSorted() {
		return
	}
	order := make([]*Point, len(s.points))
	for i := range order {
		order[i] = &s.points[i]
	}
	slices.SortFunc(order, func(a, b *Point) int { return compare(&a.Value, &b.Value) })
	sorted := make([]Point, 0, len(order))
	for _, point := range order {
		if last := len(sorted) - 1; last >= 0 && compare(&sorted[last].Value, &point.Value) == 0 {
			sorted[last].Weight += point.Weight
		} else {
			sorted = append(sorted, *point)
		}
	}
	s.points = sorted
}

func (s *Sample) isSorted() bool {
	for i := 1; i < len(s.points); i++ {
		if compare(&s.points[i-1].Value, &s.points[i].Value) >= 0 {
			return false
		}
	}
	return true
}

// compare is types.Compare for values that are neither NULL nor nested, without the copies.
func compare(a, b *types.Value) int {
	if a.Num != b.Num {
		return a.Num.Compare(b.Num)
	}
	return cmp.Or(cmp.Compare(a.Str, b.Str), types.CompareFloats(a.Float, b.Float))
}

// thinned appends to dst the points that weigh a step or more, and one of the others for each step that they weigh together.
// phase, from 0 to 1, says which.
func thinned(dst, points []Point, step, phase float64) []Point {
	owed := phase * step
	for _, point := range points {
		if point.Weight >= step {
			dst = append(dst, point)
			continue
		}
		owed += point.Weight
		if owed >= step {
			dst = append(dst, Point{point.Value, step})
			owed -= step
		}
	}
	return dst
}

// shrink leaves about n points, sorted.
func (s *Sample) shrink(n int) {
	s.sort()
	if len(s.points) > n {
		step := s.weight / float64(n)
		s.points = thinned(nil, s.points, step, 0.5)
	}
}

func (s *Sample) merge(other *Sample) {
	s.weight += other.weight
	s.grain = max(s.grain, other.grain)
	if step := s.weight / mergedPoints; step > 1 && len(s.points) > 0 {
		_, phase := math.Modf(s.weight * math.Phi) // differs from file to file, so that no rank is favoured
		s.points = thinned(s.points, other.points, step, phase)
		s.grain = max(s.grain, step)
	} else {
		s.points = append(s.points, other.points...)
	}
	if len(s.points) > 2*mergedPoints {
		s.shrink(mergedPoints)
	}
}

// Quantiles returns the values at steps+1 equally spaced ranks, or nothing if there are no values.
func (s *Sample) Quantiles(steps int) []types.Value {
	s.sort()
	if len(s.points) == 0 {
		return nil
	}
	total := 0.0
	for _, point := range s.points {
		total += point.Weight
	}
	values := make([]types.Value, steps+1)
	below := 0.0
	i := 0
	for step := range values {
		for i < len(s.points)-1 && below+s.points[i].Weight <= total*float64(step)/float64(steps) {
			below, i = below+s.points[i].Weight, i+1
		}
		values[step] = s.points[i].Value
	}
	return values
}

// Frequent returns up to n of the commonest values, weighted by their shares. It leaves out those drawn too seldom to be sure of.
func (s *Sample) Frequent(n int) []Point {
	s.sort()
	least := max(minHits*s.grain, 2*s.weight/storedPoints)
	if s.grain <= 1 && s.weight <= storedPoints {
		least = 1
	}
	var frequent []Point
	for _, point := range s.points {
		if point.Weight >= least && len(point.Value.Str) < maxSampledText {
			frequent = append(frequent, Point{point.Value, point.Weight / s.weight})
		}
	}
	slices.SortStableFunc(frequent, func(a, b Point) int { return cmp.Compare(b.Weight, a.Weight) })
	return frequent[:min(n, len(frequent))]
}

func (s *Sample) encode(w *wire.Writer, t types.Type) {
	stored := *s
	if len(stored.points) > storedPoints {
		stored.shrink(storedPoints)
	}
	w.Float(stored.weight)
	w.Float(stored.grain)
	w.Len(len(stored.points))
	for _, point := range stored.points {
		w.Value(t, point.Value)
		w.Int(int64(math.Round(point.Weight * weightUnits)))
	}
}

// weightUnits is the fraction of a row to which weights are stored.
const weightUnits = 16

func (s *Sample) decode(r *wire.Reader, t types.Type) {
	s.weight, s.grain = r.Float(), r.Float()
	s.points = make([]Point, r.Len())
	for i := range s.points {
		s.points[i] = Point{r.Value(t), float64(r.Int()) / weightUnits}
	}
}
