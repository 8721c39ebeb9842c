package jvm

import (
	"strconv"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/lang/fn"
)

func (c loadedClass) bindAggregate(call fn.Call) (*fn.Aggregate, error) {
	if len(call.Args) == 0 {
		return nil, call.Errorf("needs an argument")
	}
	result, answer, err := c.resultOf(call)
	if err != nil {
		return nil, err
	}
	partial, err := readType(answer, call)
	if err != nil {
		return nil, err
	}
	combines := answer.readInt() != 0
	partials, err := tupleCollector(call, partial)
	if err != nil {
		return nil, err
	}
	rows, err := tupleCollector(call, call.Types()...)
	if err != nil {
		return nil, err
	}
	newAccumulator := func() fn.Accumulator {
		return &accumulator{instance: c.newInstance(call), combines: combines, partials: newTuples(partials), rows: newTuples(rows)}
	}
	state := types.Struct(types.Field{Name: "partials", Type: partials.Result}, types.Field{Name: "rows", Type: rows.Result})
	return &fn.Aggregate{Signature: call.Signature(result), State: state, NewAccumulator: newAccumulator}, nil
}

// tupleCollector binds collect_list for a STRUCT of the members, which keeps even their NULLs.
func tupleCollector(call fn.Call, members ...types.Type) (*fn.Aggregate, error) {
	fields := make([]types.Field, len(members))
	for k, t := range members {
		fields[k] = types.Field{Name: "c" + strconv.Itoa(k), Type: t}
	}
	call.Args = []fn.Arg{{Type: types.Struct(fields...)}}
	return builtin.ByID(fn.CollectList).Aggregate(call)
}

// tuples is a list of them for each group.
type tuples struct {
	fn.Accumulator
	collector *fn.Aggregate
}

func newTuples(collector *fn.Aggregate) tuples { return tuples{collector.NewAccumulator(), collector} }

func (t tuples) add(groups []int32, members []*vec.Vector) error {
	tuple := vec.New(t.collector.Params[0])
	tuple.Reset(len(groups))
	for k, member := range members {
		tuple.Child(k).Reset(0)
		tuple.Child(k).AppendRange(member, 0, len(groups))
	}
	return t.Add(groups, []*vec.Vector{tuple})
}

// writeTo writes where the tuples of each group end, and a column for each member. It returns those columns.
func (t tuples) writeTo(r *request, groups []int32) []*vec.Vector {
	lists := vec.New(t.collector.Result)
	lists.Reset(len(groups))
	t.Save(groups, lists)
	entries := r.writeSpans(lists, len(groups))
	members := make([]*vec.Vector, len(lists.Type.Element().Fields()))
	for k := range members {
		members[k] = gathered(lists.Child(0).Child(k), entries)
		r.writeColumn(members[k], len(entries))
	}
	return members
}

// accumulator keeps each group's state on our side, where it counts against the memory limit and can spill. The state is the
// function's partial results, and the rows that have come since. The JVM folds them into one whenever they have doubled.
type accumulator struct {
	*instance
	combines       bool // the function's partial results can be merged into another
	partials, rows tuples
	groups         int
	foldedSize     int
}

func (a *accumulator) Grow(n int) {
	a.groups = max(a.groups, n)
	a.partials.Grow(n)
	a.rows.Grow(n)
}

func (a *accumulator) Size() int { return a.partials.Size() + a.rows.Size() + cap(a.bytes) }

func (a *accumulator) Add(groups []int32, args []*vec.Vector) error {
	if err := a.rows.add(groups, args); err != nil {
		return err
	}
	return a.foldIfLarge()
}

func (a *accumulator) Save(groups []int32, out *vec.Vector) {
	a.partials.Save(groups, out.Child(0))
	a.rows.Save(groups, out.Child(1))
}

func (a *accumulator) Merge(groups []int32, state *vec.Vector) error {
	state.Flatten()
	if err := a.partials.Merge(groups, state.Child(0)); err != nil {
		return err
	}
	if err := a.rows.Merge(groups, state.Child(1)); err != nil {
		return err
	}
	return a.foldIfLarge()
}

func (a *accumulator) Finish(groups []int32, out *vec.Vector) error {
	const isFinal = true
	return a.fold(groups, isFinal, out)
}

func (a *accumulator) foldIfLarge() error {
	const slack, isFinal = 1 << 20, false
	if !a.combines || a.partials.Size()+a.rows.Size() < 2*a.foldedSize+slack {
		return nil
	}
	folded := newTuples(a.partials.collector)
	folded.Grow(a.groups)
	partial := vec.New(folded.collector.Params[0].Fields()[0].Type)
	var groups []int32
	for first := 0; first < a.groups; first += vec.BatchRows {
		groups = groups[:0]
		for group := first; group < min(first+vec.BatchRows, a.groups); group++ {
			groups = append(groups, int32(group))
		}
		if err := a.fold(groups, isFinal, partial); err != nil {
			return err
		}
		if err := folded.add(groups, []*vec.Vector{partial}); err != nil {
			return err
		}
	}
	a.partials = folded
	a.rows = newTuples(a.rows.collector)
	a.rows.Grow(a.groups)
	a.foldedSize = a.partials.Size() + a.rows.Size()
	return nil
}

// fold has the JVM make one partial or final result for each of the groups.
func (a *accumulator) fold(groups []int32, isFinal bool, out *vec.Vector) error {
	ctx := a.call.Context.Planning // an accumulator is given no other
	if err := a.beginCall(ctx); err != nil {
		return err
	}
	a.writeBool(isFinal)
	a.writeInt(len(groups))
	a.partials.writeTo(&a.request, groups)
	args := a.rows.writeTo(&a.request, groups)
	answer, err := a.finishCall(ctx, args)
	if err != nil {
		return err
	}
	answer.readColumn(out, len(groups))
	return nil
}
