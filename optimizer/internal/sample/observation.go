package sample

import "math"

// Observation is a share of rows, or of pairs of rows, as a sample shows it. The zero Observation shows nothing.
type Observation struct {
	Made  bool // there was a sample to observe
	Share float64
	// Grain is what one lucky draw adds to the share, so that Share/Grain behaves as a count under Poisson's law.
	// It is 0 if the share is exact.
	Grain float64
}

const (
	// preciseHits gives a standard error of 5%.
	preciseHits = 400
	// evenOdds is the deviance at which an observation counts as much as a formula. Chance passes it once in 40 times.
	evenOdds = 5
	// unseenHits is what a share that the sample missed is taken to amount to.
	unseenHits = 0.4
)

// IsPrecise reports whether the observation is good enough to need no other evidence.
func (o Observation) IsPrecise() bool { return o.Made && o.Share >= preciseHits*o.Grain }

// Revise moves an expected share toward the observed one, as far as chance cannot explain the difference.
// So a formula that is right for uniform and independent data keeps its accuracy, which is better than a sample's.
func (o Observation) Revise(expected float64) float64 {
	switch {
	case !o.Made:
		return expected
	case o.Grain == 0 || expected <= 0:
		return o.Share
	}
	hits := o.Share / o.Grain
	due := expected / o.Grain
	deviance := 2 * (due - hits)
	if hits > 0 {
		deviance += 2 * hits * math.Log(hits/due)
	} else {
		hits = min(unseenHits, due)
	}
	trust := deviance * deviance / (deviance*deviance + evenOdds*evenOdds)
	return expected * math.Pow(hits/due, trust)
}
