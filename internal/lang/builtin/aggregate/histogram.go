package aggregate

import (
	"cmp"
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func histograms() []*fn.Function {
	return []*fn.Function{{
		Name: "percentile_approx",
		Doc: "percentile_approx(x, p[, bins]) estimates a percentile, or an array of them, " +
			"from a histogram of by default 10,000 bins.",
		Aggregate: fn.Checked(fn.Takes(measure, shareOrShares).Optional(param.Int), bindApproximate),
	}, {
		Name:      "histogram_numeric",
		Doc:       "histogram_numeric(x, bins) is an approximate histogram: an array of each bin's centre x and height y.",
		Aggregate: fn.Checked(fn.Takes(measure, param.Int), bindHistogram),
	}}
}

func bindHistogram(call fn.Call) (*fn.Aggregate, error) {
	limit, err := binLimit(call, 1)
	if err != nil {
		return nil, err
	}
	return ofBins(call, binsType(), func() summary { return histogram{limit: limit} }), nil
}

func bindApproximate(call fn.Call) (*fn.Aggregate, error) {
	limit, err := binLimit(call, 2)
	if err != nil {
		return nil, err
	}
	shares, result, err := sharesOf(call)
	if err != nil {
		return nil, err
	}
	approximate := approximatePercentile{histogram: histogram{limit: limit}, shares: shares}
	return ofBins(call, result, func() summary { return approximate }), nil
}

func binLimit(call fn.Call, arg int) (int, error) {
	const usualBins = 10_000
	limit, err := call.ConstantOr(arg, types.IntValue(usualBins))
	if err != nil {
		return 0, err
	}
	if limit.Int() < 2 {
		return 0, call.Errorf("needs at least 2 bins")
	}
	return int(min(limit.Int(), math.MaxInt32)), nil
}

// histogram keeps a limited number of bins.
type histogram struct{ limit int }

func (histogram) size() int { return 0 }

// shrink sorts the bins, and merges equal ones, and then the closest until they are few enough.
func (h histogram) shrink(bins []bin) int {
	slices.SortFunc(bins, func(a, b bin) int { return types.CompareFloats(a.x, b.x) })
	kept := bins[:0]
	for _, b := range bins {
		last := len(kept) - 1
		if last >= 0 && types.CompareFloats(kept[last].x, b.x) == 0 {
			kept[last].count += b.count
		} else {
			kept = append(kept, b)
		}
	}
	for len(kept) > h.limit {
		kept = mergeClosest(kept, (len(kept)-h.limit+1)/2)
	}
	return len(kept)
}

// mergeClosest merges at least one and at most n pairs of neighbours, out of the n that are closest.
func mergeClosest(bins []bin, n int) []bin {
	for _, at := range closestPairs(bins, n) {
		left, right := bins[at-1], bins[at]
		if left.count > 0 && right.count > 0 {
			count := left.count + right.count
			bins[at-1] = bin{x: left.x*(left.count/count) + right.x/count*right.count, count: count}
			bins[at] = bin{}
		}
	}
	return slices.DeleteFunc(bins, func(b bin) bool { return b.count == 0 })
}

// closestPairs lists the right bin of each of the n closest pairs of neighbours, closest first.
func closestPairs(bins []bin, n int) []int32 {
	gapBefore := func(at int32) float64 { return bins[at].x - bins[at-1].x }
	pairs := vec.Sequence(nil, 1, len(bins))
	gaps := make([]bin, len(pairs))
	for i, at := range pairs {
		gaps[i] = bin{x: gapBefore(at), count: 1}
	}
	var widest [1]float64
	selectRanks(gaps, []float64{float64(n - 1)}, widest[:])
	pairs = slices.DeleteFunc(pairs, func(at int32) bool { return gapBefore(at) > widest[0] })
	slices.SortStableFunc(pairs, func(a, b int32) int { return cmp.Compare(gapBefore(a), gapBefore(b)) })
	return pairs[:n]
}

func (h histogram) finish(bins []bin, out *vec.Vector, i int) int {
	bins = bins[:h.shrink(bins)]
	setBins(out, i, bins)
	return len(bins)
}

type approximatePercentile struct {
	histogram
	shares []float64
}

func (a approximatePercentile) finish(bins []bin, out *vec.Vector, i int) int {
	bins = bins[:a.shrink(bins)]
	total := totalCount(bins)
	results := resultsAt(out, i, len(a.shares))
	for n, share := range a.shares {
		results[n] = estimate(bins, total, share)
	}
	return len(bins)
}

// estimate spreads each bin's values evenly back to the bin before it, as Hive does.
func estimate(bins []bin, total, share float64) float64 {
	before := bins[0].count
	for n := 1; n < len(bins) && before/total < share; n++ {
		if (before+bins[n].count)/total >= share {
			return bins[n-1].x + (share*total-before)*(bins[n].x-bins[n-1].x)/bins[n].count
		}
		before += bins[n].count
	}
	return bins[0].x
}
