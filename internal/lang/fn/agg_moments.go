package fn

import (
	"math"
	"unsafe"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func momentAggregates() []*Function {
	return []*Function{{
		Name:      "var_pop",
		ID:        VarPop,
		Aliases:   []string{"variance"},
		Doc:       "var_pop(x) is the variance of a population.",
		Aggregate: ofMoments(1, func(m *moments) (float64, bool) { return m.yy / m.n, m.n > 0 }),
	}, {
		Name:      "var_samp",
		ID:        VarSamp,
		Doc:       "var_samp(x) is the variance of a sample, or NULL for fewer than two values.",
		Aggregate: ofMoments(1, func(m *moments) (float64, bool) { return m.yy / (m.n - 1), m.n > 1 }),
	}, {
		Name:      "stddev_pop",
		ID:        StddevPop,
		Aliases:   []string{"stddev", "std"},
		Doc:       "stddev_pop(x) is the standard deviation of a population.",
		Aggregate: ofMoments(1, func(m *moments) (float64, bool) { return math.Sqrt(m.yy / m.n), m.n > 0 }),
	}, {
		Name:      "stddev_samp",
		ID:        StddevSamp,
		Doc:       "stddev_samp(x) is the standard deviation of a sample, or NULL for fewer than two values.",
		Aggregate: ofMoments(1, func(m *moments) (float64, bool) { return math.Sqrt(m.yy / (m.n - 1)), m.n > 1 }),
	}, {
		Name:      "covar_pop",
		Doc:       "covar_pop(y, x) is the covariance of a population, over the pairs without a NULL.",
		Aggregate: ofMoments(2, func(m *moments) (float64, bool) { return m.xy / m.n, m.n > 0 }),
	}, {
		Name:      "covar_samp",
		Doc:       "covar_samp(y, x) is the covariance of a sample, or NULL for fewer than two pairs.",
		Aggregate: ofMoments(2, func(m *moments) (float64, bool) { return m.xy / (m.n - 1), m.n > 1 }),
	}, {
		Name: "corr",
		Doc:  "corr(y, x) is Pearson's correlation coefficient, or NULL if either side never varies.",
		Aggregate: ofMoments(2, func(m *moments) (float64, bool) {
			return m.xy / math.Sqrt(m.xx) / math.Sqrt(m.yy), m.xx != 0 && m.yy != 0
		}),
	}, {
		Name:      "regr_slope",
		Doc:       "regr_slope(y, x) is the slope of the least-squares line, or NULL if x never varies.",
		Aggregate: ofMoments(2, func(m *moments) (float64, bool) { return m.xy / m.xx, m.xx != 0 }),
	}, {
		Name:      "regr_intercept",
		Doc:       "regr_intercept(y, x) is where the least-squares line meets the y axis, or NULL if x never varies.",
		Aggregate: ofMoments(2, func(m *moments) (float64, bool) { return m.y - m.x*m.xy/m.xx, m.xx != 0 }),
	}, {
		Name: "regr_r2",
		Doc:  "regr_r2(y, x) is the share of the variance of y that the least-squares line explains.",
		Aggregate: ofMoments(2, func(m *moments) (float64, bool) {
			if m.yy == 0 {
				return 1, m.xx != 0
			}
			return m.xy * m.xy / m.yy / m.xx, m.xx != 0
		}),
	}, {
		Name:      "regr_sxx",
		Doc:       "regr_sxx(y, x) sums the squared distances of x from its mean.",
		Aggregate: ofMoments(2, func(m *moments) (float64, bool) { return m.xx, m.n > 0 }),
	}, {
		Name:      "regr_syy",
		Doc:       "regr_syy(y, x) sums the squared distances of y from its mean.",
		Aggregate: ofMoments(2, func(m *moments) (float64, bool) { return m.yy, m.n > 0 }),
	}, {
		Name:      "regr_sxy",
		Doc:       "regr_sxy(y, x) sums the products of the distances of x and y from their means.",
		Aggregate: ofMoments(2, func(m *moments) (float64, bool) { return m.xy, m.n > 0 }),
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
		Aggregate: momentsAs(types.BigInt, 2, func(m *moments) (float64, bool) { return m.n, true }),
	}}
}

// meanOfPairs is avg of one of two arguments, so that a decimal stays one.
func meanOfPairs(arg int) func(Call) (*Aggregate, error) {
	return checked(takes(aSummand, aSummand), func(call Call) (*Aggregate, error) {
		mean, err := bindTotal(true)(Call{Name: call.Name, Args: call.Args[arg : arg+1]})
		if err != nil {
			return nil, err
		}
		return &Aggregate{Signature{call.types(), mean.Result}, mean.State, func() Accumulator {
			return &wholePairs{mean.NewAccumulator(), arg, vec.New(call.Args[arg].Type)}
		}}, nil
	})
}

// wholePairs passes on one argument of two, as NULL wherever either is.
type wholePairs struct {
	Accumulator
	arg    int
	values *vec.Vector
}

func (a *wholePairs) Add(groups []int32, args []*vec.Vector) error {
	a.values.Slice(args[a.arg], 0, len(groups))
	a.values.AddNulls(args[1-a.arg])
	return a.Accumulator.Add(groups, []*vec.Vector{a.values})
}

// moments are a count, the means of two variables, and the sums of the products of their distances from those means.
// Updating the means as values come avoids the cancellation that sums of squares suffer.
type moments struct{ n, y, x, yy, xx, xy float64 }

func (m *moments) slots() [6]*float64 { return [...]*float64{&m.n, &m.y, &m.x, &m.yy, &m.xx, &m.xy} }

func (m *moments) add(y, x float64) {
	m.n++
	dy, dx := y-m.y, x-m.x
	m.y, m.x = m.y+dy/m.n, m.x+dx/m.n
	m.yy, m.xx, m.xy = m.yy+dy*(y-m.y), m.xx+dx*(x-m.x), m.xy+dx*(y-m.y)
}

func (m *moments) merge(other *moments) {
	if other.n == 0 {
		return
	}
	share := other.n / (m.n + other.n)
	dy, dx, weight := other.y-m.y, other.x-m.x, m.n*share
	*m = moments{
		n: m.n + other.n, y: m.y + dy*share, x: m.x + dx*share,
		yy: m.yy + other.yy + weight*dy*dy, xx: m.xx + other.xx + weight*dx*dx, xy: m.xy + other.xy + weight*dx*dy,
	}
}

// A statistic is what an aggregate makes of the moments, unless that is NULL.
type statistic func(m *moments) (float64, bool)

var aMeasure = param{wants: aSummand.wants, accepts: aSummand.accepts, to: types.Double}

func ofMoments(variables int, result statistic) func(Call) (*Aggregate, error) {
	return momentsAs(types.Double, variables, result)
}

func momentsAs(t types.Type, variables int, result statistic) func(Call) (*Aggregate, error) {
	return func(call Call) (*Aggregate, error) {
		call, err := takes([]param{aMeasure, aMeasure}[:variables]...).check(call)
		var state []types.Field
		for _, name := range [...]string{"n", "y", "x", "yy", "xx", "xy"} {
			state = append(state, types.Field{Name: name, Type: types.Double})
		}
		return &Aggregate{
			Signature:      Signature{call.types(), t},
			State:          types.Struct(state...),
			NewAccumulator: func() Accumulator { return &momentGroups{result: result} },
		}, err
	}
}

type momentGroups struct {
	groups []moments
	result statistic
}

func (a *momentGroups) Grow(n int) { a.groups = extend(a.groups, n) }
func (a *momentGroups) Size() int  { return cap(a.groups) * int(unsafe.Sizeof(moments{})) }

func (a *momentGroups) Add(groups []int32, args []*vec.Vector) error {
	first, last := args[0], args[len(args)-1]
	y, x := first.Float64s(), last.Float64s()
	for i, group := range groups {
		if !first.IsNull(i) && !last.IsNull(i) {
			a.groups[group].add(y[i], x[i])
		}
	}
	return nil
}

func (a *momentGroups) Save(groups []int32, out *vec.Vector) {
	for k := range out.Type.Fields() {
		values := out.Child(k).Float64s()
		for i, group := range groups {
			values[i] = *a.groups[group].slots()[k]
		}
	}
}

func (a *momentGroups) Merge(groups []int32, state *vec.Vector) error {
	var saved moments
	var members [6][]float64
	for k := range members {
		members[k] = state.Child(k).Float64s()
	}
	for i, group := range groups {
		for k, slot := range saved.slots() {
			*slot = members[k][i]
		}
		a.groups[group].merge(&saved)
	}
	return nil
}

func (a *momentGroups) Finish(groups []int32, out *vec.Vector) error {
	results := columnOf(out)
	for i, group := range groups {
		if value, ok := a.result(&a.groups[group]); !ok {
			out.SetNull(i)
		} else if results.floats != nil {
			results.floats[i] = value
		} else {
			results.ints[i] = int64(value)
		}
	}
	return nil
}
