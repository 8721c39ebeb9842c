package fn

import (
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
)

func percentileAggregates() []*Function {
	return []*Function{{
		Name:      "percentile",
		Doc:       "percentile(x, p) is the exact percentile p, from 0 to 1, interpolated between values. An array of p gives an array.",
		Aggregate: checked(takes(aDouble, aShare), func(call Call) (*Aggregate, error) { return percentiles(call, 0, interpolated) }),
	}, {
		Name:      "percentile_cont",
		Doc:       "percentile_cont(p) WITHIN GROUP (ORDER BY x), or percentile_cont(x, p), is percentile(x, p).",
		Aggregate: orderedPercentile(interpolated),
	}, {
		Name:      "percentile_disc",
		Doc:       "percentile_disc(p) WITHIN GROUP (ORDER BY x), or percentile_disc(x, p), is the first value at or after that percentile.",
		Aggregate: orderedPercentile(discrete),
	}, {
		Name: "percentile_approx",
		Doc:  "percentile_approx(x, p[, bins]) estimates a percentile, or an array of them, from a histogram of by default 10,000 bins.",
		Aggregate: checked(takes(aMeasure, aShare).optional(anInt), func(call Call) (*Aggregate, error) {
			limit, err := binLimit(call, 2)
			if err != nil {
				return nil, err
			}
			return percentiles(call, limit, estimated)
		}),
	}, {
		Name:      "histogram_numeric",
		Doc:       "histogram_numeric(x, bins) is an approximate histogram: an array of each bin's centre x and height y.",
		Aggregate: checked(takes(aMeasure, anInt), bindHistogram),
	}}
}

var aShare = param{
	wants: "a number or an array of numbers",
	accepts: func(t types.Type) bool {
		return isNumberOrText(t) || t.Kind == types.KindArray && isNumberOrText(t.Element())
	},
	to:    types.Double,
	keeps: ofKind(types.KindArray),
}

// A quantile finds the share p in bins that are sorted and hold total values.
type quantile func(bins []bin, total, p float64) float64

// valueAt is the value at a place in the order, counting from 0.
func valueAt(bins []bin, place float64) float64 {
	for _, b := range bins {
		if place -= b.count; place < 0 {
			return b.x
		}
	}
	return bins[len(bins)-1].x
}

func interpolated(bins []bin, total, p float64) float64 {
	place := p * (total - 1)
	lower, upper := math.Floor(place), math.Ceil(place)
	below, above := valueAt(bins, lower), valueAt(bins, upper)
	if below == above {
		return below
	}
	return (upper-place)*below + (place-lower)*above
}

// discrete is Hive's choice, which can be one place later than the SQL standard's.
func discrete(bins []bin, total, p float64) float64 { return valueAt(bins, math.Ceil(p*(total-1))) }

// estimated spreads each bin's values evenly back to the bin before it, as Hive does.
func estimated(bins []bin, total, p float64) float64 {
	before := bins[0].count
	for n := 1; n < len(bins) && before/total < p; n++ {
		if (before+bins[n].count)/total >= p {
			return bins[n-1].x + (p*total-before)*(bins[n].x-bins[n-1].x)/bins[n].count
		}
		before += bins[n].count
	}
	return bins[0].x
}

// orderedPercentile takes a third argument, which the binder sets for ORDER BY x DESC.
func orderedPercentile(find quantile) func(Call) (*Aggregate, error) {
	return checked(takes(aDouble, aShare).optional(aBoolean), func(call Call) (*Aggregate, error) {
		if len(call.Args) < 3 {
			return percentiles(call, 0, find)
		}
		descending, err := call.constant(2)
		if err != nil {
			return nil, err
		}
		return percentiles(call, 0, func(bins []bin, total, p float64) float64 {
			if descending.Bool() {
				bins = slices.Clone(bins)
				slices.Reverse(bins)
			}
			return find(bins, total, p)
		})
	})
}

func binLimit(call Call, arg int) (int, error) {
	if arg >= len(call.Args) {
		return 10_000, nil
	}
	limit, err := call.constant(arg)
	if err == nil && limit.Int() < 2 {
		err = call.errorf("needs at least 2 bins")
	}
	return int(min(limit.Int(), math.MaxInt32)), err
}

func percentiles(call Call, limit int, find quantile) (*Aggregate, error) {
	given, err := call.constant(1)
	if err != nil {
		return nil, err
	}
	result, shares := types.Double, items{given}
	if call.Args[1].Type.IsNested() {
		result = types.Array(types.Double)
		shares = CastValue(given, call.Args[1].Type, result).Items
	}
	if slices.ContainsFunc(shares, func(p types.Value) bool { return !p.Valid || !(p.Float >= 0 && p.Float <= 1) }) {
		return nil, call.errorf("wants a percentile from 0 to 1")
	}
	return ofHistogram(call, result, limit, func(bins []bin) types.Value {
		total, found := 0.0, make(items, len(shares))
		for _, b := range bins {
			total += b.count
		}
		for n, p := range shares {
			found[n] = types.FloatValue(find(bins, total, p.Float))
		}
		if result == types.Double {
			return found[0]
		}
		return types.NestedValue(found...)
	}), nil
}

func binsType() types.Type {
	return types.Array(types.Struct(types.Field{Name: "x", Type: types.Double}, types.Field{Name: "y", Type: types.Double}))
}

func bindHistogram(call Call) (*Aggregate, error) {
	limit, err := binLimit(call, 1)
	return ofHistogram(call, binsType(), limit, func(bins []bin) types.Value {
		found := make(items, len(bins))
		for n, b := range bins {
			found[n] = types.NestedValue(types.FloatValue(b.x), types.FloatValue(b.count))
		}
		return types.NestedValue(found...)
	}), err
}
