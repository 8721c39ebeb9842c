package aggregate

import (
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func percentiles() []*fn.Function {
	// The binder sets the third argument for WITHIN GROUP (ORDER BY x DESC).
	ordered := fn.Takes(param.Double, shareOrShares).Optional(param.Boolean)
	return []*fn.Function{{
		Name: "percentile",
		Doc: "percentile(x, p) is the exact percentile p, from 0 to 1, interpolated between values. " +
			"An array of p gives an array.",
		Aggregate: fn.Checked(fn.Takes(param.Double, shareOrShares), bindExact(interpolate)),
	}, {
		Name:      "percentile_cont",
		Doc:       "percentile_cont(p) WITHIN GROUP (ORDER BY x), or percentile_cont(x, p), is percentile(x, p).",
		Aggregate: fn.Checked(ordered, bindExact(interpolate)),
	}, {
		Name: "percentile_disc",
		Doc: "percentile_disc(p) WITHIN GROUP (ORDER BY x), or percentile_disc(x, p), " +
			"is the first value at or after that percentile.",
		Aggregate: fn.Checked(ordered, bindExact(takeNext)),
	}}
}

var shareOrShares = param.Param{Wants: "a number or an array of numbers", Accepts: holdsShares, To: types.Double, Keeps: isArray}

func isArray(t types.Type) bool { return t.Kind == types.KindArray }

func holdsShares(t types.Type) bool {
	return param.IsNumberOrText(t) || isArray(t) && param.IsNumberOrText(t.Element())
}

// sharesOf reads the second argument of a percentile, and gives the type of the result.
func sharesOf(call fn.Call) ([]float64, types.Type, error) {
	given, err := call.Constant(1)
	if err != nil {
		return nil, types.Void, err
	}
	result := types.Double
	values := []types.Value{given}
	if isArray(call.Args[1].Type) {
		result = types.Array(types.Double)
		values = fn.CastValue(given, call.Args[1].Type, result).Items
	}
	shares := make([]float64, len(values))
	for n, share := range values {
		inRange := share.Float >= 0 && share.Float <= 1
		if !share.Valid || !inRange {
			return nil, types.Void, call.Errorf("wants a percentile from 0 to 1")
		}
		shares[n] = share.Float
	}
	return shares, result, nil
}

// resultsAt returns the slots for the n percentiles of row i of out, which is a DOUBLE or an array of them.
func resultsAt(out *vec.Vector, i, n int) []float64 {
	if out.Type == types.Double {
		return out.Float64s()[i : i+1]
	}
	elements := out.Child(0)
	start := elements.Len()
	elements.Grow(n)
	out.Spans()[i] = vec.Span{Off: int32(start), Len: int32(n)}
	return elements.Float64s()[start:]
}

// A blend makes a percentile of the values on either side of its place in the order.
type blend func(place, before, after float64) float64

func interpolate(place, before, after float64) float64 {
	if before == after {
		return before
	}
	return (math.Ceil(place)-place)*before + (place-math.Floor(place))*after
}

// takeNext is Hive's choice, which can be one place later than the SQL standard's.
func takeNext(_, _, after float64) float64 { return after }

func bindExact(blend blend) binder {
	return func(call fn.Call) (*fn.Aggregate, error) {
		shares, result, err := sharesOf(call)
		if err != nil {
			return nil, err
		}
		descending, err := call.ConstantOr(2, types.BoolValue(false))
		if err != nil {
			return nil, err
		}
		newSummary := func() summary { return &exactPercentile{shares: shares, blend: blend, descending: descending.Bool()} }
		return ofBins(call, result, newSummary), nil
	}
}

// exactPercentile keeps every distinct value, and selects those that it needs without sorting the others.
type exactPercentile struct {
	duplicates
	shares     []float64
	blend      blend
	descending bool
	ranks      []float64 // that the shares need, ascending
	values     []float64 // at those ranks
}

func (e *exactPercentile) finish(bins []bin, out *vec.Vector, i int) int {
	last := totalCount(bins) - 1
	e.ranks = e.ranks[:0]
	for _, share := range e.shares {
		before, after := e.ranksAround(share*last, last)
		e.ranks = append(e.ranks, before, after)
	}
	slices.Sort(e.ranks)
	e.values = vec.Resize(e.values, len(e.ranks))
	selectRanks(bins, e.ranks, e.values)

	results := resultsAt(out, i, len(e.shares))
	for n, share := range e.shares {
		place := share * last
		before, after := e.ranksAround(place, last)
		results[n] = e.blend(place, e.valueAt(before), e.valueAt(after))
	}
	return len(bins)
}

// ranksAround gives the ascending ranks of the values on either side of a place in the order that the call asks for.
func (e *exactPercentile) ranksAround(place, last float64) (before, after float64) {
	if e.descending {
		return last - math.Floor(place), last - math.Ceil(place)
	}
	return math.Floor(place), math.Ceil(place)
}

func (e *exactPercentile) valueAt(rank float64) float64 {
	at, _ := slices.BinarySearch(e.ranks, rank)
	return e.values[at]
}
