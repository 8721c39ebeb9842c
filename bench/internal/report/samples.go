package report

import (
	"math"
	"slices"
)

// Samples are repeated measurements of one quantity.
type Samples []float64

// Quantile interpolates between the two nearest samples. It is NaN when there are none, or when one is NaN.
func (s Samples) Quantile(q float64) float64 {
	if len(s) == 0 || slices.ContainsFunc(s, math.IsNaN) {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(s))
	at := q * float64(len(s)-1)
	below := sorted[int(at)]
	above := sorted[int(math.Ceil(at))]
	return below + (above-below)*(at-math.Floor(at))
}

// Median is the middle sample.
func (s Samples) Median() float64 { return s.Quantile(0.5) }

// Min is the smallest sample.
func (s Samples) Min() float64 { return s.Quantile(0) }

// Max is the largest sample.
func (s Samples) Max() float64 { return s.Quantile(1) }

// GeoMean is the geometric mean.
func (s Samples) GeoMean() float64 {
	sum := 0.0
	for _, x := range s {
		sum += math.Log(x)
	}
	return math.Exp(sum / float64(len(s)))
}
