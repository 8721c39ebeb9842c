package aggregate

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// moments are a count, the means of two variables, and the sums of the products of their distances from those means.
// Updating the means as values come avoids the cancellation that sums of squares suffer.
type moments struct{ n, y, x, yy, xx, xy float64 }

// momentNames are the members of the saved state, in the order of moments.members.
var momentNames = [...]string{"n", "y", "x", "yy", "xx", "xy"}

func (m *moments) members() [len(momentNames)]*float64 {
	return [...]*float64{&m.n, &m.y, &m.x, &m.yy, &m.xx, &m.xy}
}

func (m *moments) add(y, x float64) {
	m.n++
	dy, dx := y-m.y, x-m.x
	m.y += dy / m.n
	m.x += dx / m.n
	m.yy += dy * (y - m.y)
	m.xx += dx * (x - m.x)
	m.xy += dx * (y - m.y)
}

func (m *moments) merge(other *moments) {
	if other.n == 0 {
		return
	}
	share := other.n / (m.n + other.n)
	weight := m.n * share
	dy, dx := other.y-m.y, other.x-m.x
	*m = moments{
		n:  m.n + other.n,
		y:  m.y + dy*share,
		x:  m.x + dx*share,
		yy: m.yy + other.yy + weight*dy*dy,
		xx: m.xx + other.xx + weight*dx*dx,
		xy: m.xy + other.xy + weight*dx*dy,
	}
}

// A statistic is what an aggregate makes of the moments, unless that is NULL.
type statistic func(m *moments) (float64, bool)

// ofMoments binds a statistic of y and x. A single argument is both.
func ofMoments(params fn.Params, result statistic) binder {
	return fn.Checked(params, func(call fn.Call) (*fn.Aggregate, error) {
		state := make([]types.Field, len(momentNames))
		for k, name := range momentNames {
			state[k] = types.Field{Name: name, Type: types.Double}
		}
		return &fn.Aggregate{
			Signature:      call.Signature(types.Double),
			State:          types.Struct(state...),
			NewAccumulator: func() fn.Accumulator { return &momentGroups{result: result} },
		}, nil
	})
}

type momentGroups struct {
	groups []moments
	result statistic
}

func (a *momentGroups) Grow(n int) { a.groups = extend(a.groups, n) }
func (a *momentGroups) Size() int  { return sizeOf(a.groups) }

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
	for k := range momentNames {
		values := out.Child(k).Float64s()
		for i, group := range groups {
			values[i] = *a.groups[group].members()[k]
		}
	}
}

func (a *momentGroups) Merge(groups []int32, state *vec.Vector) error {
	var columns [len(momentNames)][]float64
	for k := range columns {
		columns[k] = state.Child(k).Float64s()
	}
	var saved moments
	for i, group := range groups {
		for k, member := range saved.members() {
			*member = columns[k][i]
		}
		a.groups[group].merge(&saved)
	}
	return nil
}

func (a *momentGroups) Finish(groups []int32, out *vec.Vector) error {
	results := out.Float64s()
	for i, group := range groups {
		value, ok := a.result(&a.groups[group])
		results[i] = value
		if !ok {
			out.SetNull(i)
		}
	}
	return nil
}
