package aggregate

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func statistics() []*fn.Function {
	one := fn.Takes(measure)
	pair := fn.Takes(measure, measure)
	return []*fn.Function{{
		Name:      "var_pop",
		Aliases:   []string{"variance"},
		Doc:       "var_pop(x) is the variance of a population.",
		ID:        fn.VarPop,
		Aggregate: ofMoments(one, func(m *moments) (float64, bool) { return m.yy / m.n, m.n > 0 }),
	}, {
		Name:      "var_samp",
		Doc:       "var_samp(x) is the variance of a sample, or NULL for fewer than two values.",
		ID:        fn.VarSamp,
		Aggregate: ofMoments(one, func(m *moments) (float64, bool) { return m.yy / (m.n - 1), m.n > 1 }),
	}, {
		Name:      "stddev_pop",
		Aliases:   []string{"stddev", "std"},
		Doc:       "stddev_pop(x) is the standard deviation of a population.",
		ID:        fn.StddevPop,
		Aggregate: ofMoments(one, func(m *moments) (float64, bool) { return math.Sqrt(m.yy / m.n), m.n > 0 }),
	}, {
		Name:      "stddev_samp",
		Doc:       "stddev_samp(x) is the standard deviation of a sample, or NULL for fewer than two values.",
		ID:        fn.StddevSamp,
		Aggregate: ofMoments(one, func(m *moments) (float64, bool) { return math.Sqrt(m.yy / (m.n - 1)), m.n > 1 }),
	}, {
		Name:      "covar_pop",
		Doc:       "covar_pop(y, x) is the covariance of a population, over the pairs without a NULL.",
		Aggregate: ofMoments(pair, func(m *moments) (float64, bool) { return m.xy / m.n, m.n > 0 }),
	}, {
		Name:      "covar_samp",
		Doc:       "covar_samp(y, x) is the covariance of a sample, or NULL for fewer than two pairs.",
		Aggregate: ofMoments(pair, func(m *moments) (float64, bool) { return m.xy / (m.n - 1), m.n > 1 }),
	}, {
		Name: "corr",
		Doc:  "corr(y, x) is Pearson's correlation coefficient, or NULL if either side never varies.",
		Aggregate: ofMoments(pair, func(m *moments) (float64, bool) {
			return m.xy / math.Sqrt(m.xx) / math.Sqrt(m.yy), m.xx != 0 && m.yy != 0
		}),
	}, {
		Name:      "regr_slope",
		Doc:       "regr_slope(y, x) is the slope of the least-squares line, or NULL if x never varies.",
		Aggregate: ofMoments(pair, func(m *moments) (float64, bool) { return m.xy / m.xx, m.xx != 0 }),
	}, {
		Name:      "regr_intercept",
		Doc:       "regr_intercept(y, x) is where the least-squares line meets the y axis, or NULL if x never varies.",
		Aggregate: ofMoments(pair, func(m *moments) (float64, bool) { return m.y - m.x*m.xy/m.xx, m.xx != 0 }),
	}, {
		Name: "regr_r2",
		Doc:  "regr_r2(y, x) is the share of the variance of y that the least-squares line explains.",
		Aggregate: ofMoments(pair, func(m *moments) (float64, bool) {
			if m.yy == 0 {
				return 1, m.xx != 0
			}
			return m.xy * m.xy / m.yy / m.xx, m.xx != 0
		}),
	}, {
		Name:      "regr_sxx",
		Doc:       "regr_sxx(y, x) sums the squared distances of x from its mean.",
		Aggregate: ofMoments(pair, func(m *moments) (float64, bool) { return m.xx, m.n > 0 }),
	}, {
		Name:      "regr_syy",
		Doc:       "regr_syy(y, x) sums the squared distances of y from its mean.",
		Aggregate: ofMoments(pair, func(m *moments) (float64, bool) { return m.yy, m.n > 0 }),
	}, {
		Name:      "regr_sxy",
		Doc:       "regr_sxy(y, x) sums the products of the distances of x and y from their means.",
		Aggregate: ofMoments(pair, func(m *moments) (float64, bool) { return m.xy, m.n > 0 }),
	}, {
		Name:      "regr_avgx",
		Doc:       "regr_avgx(y, x) is the mean of x, over the pairs without a NULL.",
		Aggregate: meanOfPairs(1),
	}, {
		Name:      "regr_avgy",
		Doc:       "regr_avgy(y, x) is the mean of y, over the pairs without a NULL.",
		Aggregate: meanOfPairs(0),
	}, {
		Name:      "regr_count",
		Doc:       "regr_count(y, x) counts the pairs without a NULL.",
		Aggregate: fn.Checked(pair, bindCount),
	}}
}

// measure makes a DOUBLE of a number, text or a timestamp.
var measure = param.Param{Wants: "a number", Accepts: isMeasurable, To: types.Double}

// meanOfPairs is avg of one of two arguments, so that a decimal stays one.
func meanOfPairs(arg int) binder {
	return fn.Checked(fn.Takes(summand, summand), func(call fn.Call) (*fn.Aggregate, error) {
		mean, err := bindAvg(fn.Call{Name: call.Name, Args: call.Args[arg : arg+1]})
		if err != nil {
			return nil, err
		}
		newAccumulator := func() fn.Accumulator {
			return &wholePairs{Accumulator: mean.NewAccumulator(), arg: arg, values: vec.New(call.Args[arg].Type)}
		}
		return &fn.Aggregate{Signature: call.Signature(mean.Result), State: mean.State, NewAccumulator: newAccumulator}, nil
	})
}

// wholePairs passes on one argument of two, as NULL wherever either is.
type wholePairs struct {
	fn.Accumulator
	arg    int
	values *vec.Vector
}

func (a *wholePairs) Add(groups []int32, args []*vec.Vector) error {
	a.values.Slice(args[a.arg], 0, len(groups))
	a.values.AddNulls(args[1-a.arg])
	return a.Accumulator.Add(groups, []*vec.Vector{a.values})
}
