package window

import (
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// group is the state of one aggregate, as the latest group of an accumulator.
type group struct {
	rt          *pipeline.Runtime
	function    *fn.Aggregate
	accumulator fn.Accumulator
	id          int32
	ids         []int32
}

// An accumulator serves for many groups, which spreads the cost of making it. These bound the memory of those that are done.
const (
	groupsPerAccumulator = 256
	maxReusedBytes       = 1 << 20
)

// renew empties the state.
func (g *group) renew() {
	g.id++
	if g.accumulator == nil || g.id == groupsPerAccumulator || g.accumulator.Size() > maxReusedBytes {
		g.accumulator = g.function.NewAccumulator()
		g.id = 0
	}
	g.accumulator.Grow(int(g.id) + 1)
}

// times lends the group's id n times.
func (g *group) times(n int) []int32 {
	g.ids = vec.Resize(g.ids, n)
	for i := range g.ids {
		g.ids[i] = g.id
	}
	return g.ids
}

func (g *group) add(args *vec.Batch) error {
	if err := g.accumulator.Add(g.times(args.Len), args.Cols); err != nil {
		return err
	}
	return g.check()
}

func (g *group) merge(states *vec.Vector) error {
	if err := g.accumulator.Merge(g.times(states.Len()), states); err != nil {
		return err
	}
	return g.check()
}

func (g *group) check() error {
	if err := g.rt.CheckFits("the aggregate of one window frame", g.size()); err != nil {
		return err
	}
	return g.rt.Yield()
}

// save makes out one row that holds the state.
func (g *group) save(out *vec.Vector) {
	out.Reset(1)
	g.accumulator.Save(g.times(1), out)
}

func (g *group) finish(out *vec.Vector) error { return g.accumulator.Finish(g.times(1), out) }

func (g *group) size() int {
	if g.accumulator == nil {
		return 0
	}
	return g.accumulator.Size()
}
