package aggregate

import (
	"math/bits"
	"slices"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/eval"
)

// set is a grouping set.
type set struct {
	id     uint64
	wanted bool  // false for the set of all keys, if that only serves the others
	keys   []int // among all keys
	groups *aggregation
	// coarser are the sets that are merged from this one's states, which are fewer than the rows.
	coarser []*set
}

func newSet(rt *pipeline.Runtime, spec Spec, id uint64) *set {
	s := &set{id: id, wanted: len(spec.Sets) == 0 || slices.Contains(spec.Sets, id)}
	for key := range spec.Keys {
		leftOut := id>>(spec.Keys-1-key)&1 != 0
		if !leftOut {
			s.keys = append(s.keys, key)
		}
	}
	rows := shape{keys: pipeline.At(spec.Columns, s.keys)}
	for _, call := range spec.Calls {
		rows.functions = append(rows.functions, call.Function)
	}
	s.groups = newAggregation(rt, rows, 0)
	if len(s.keys) == 0 { // it has a row even from no input
		s.groups.tables.Get(0).group(&vec.Batch{Len: 1})
	}
	return s
}

// planSets returns the sets that read the input. A DISTINCT call's states cannot be merged, so with one all sets do.
// A set that is named twice is answered once, as in Hive.
func planSets(rt *pipeline.Runtime, spec Spec) []*set {
	ids := slices.Compact(slices.Sorted(slices.Values(spec.Sets)))
	var sets []*set
	if len(ids) > 0 && slices.ContainsFunc(spec.Calls, func(call Call) bool { return call.Distinct }) {
		for _, id := range ids {
			sets = append(sets, newSet(rt, spec, id))
		}
		return sets
	}
	sets = append(sets, newSet(rt, spec, 0))
	for _, id := range ids {
		if id == 0 {
			continue
		}
		s := newSet(rt, spec, id)
		source := closestFiner(sets, id)
		source.coarser = append(source.coarser, s)
		sets = append(sets, s)
	}
	return sets[:1]
}

// closestFiner is the set with the fewest keys among those that have all keys of the given one. The first has all keys.
func closestFiner(sets []*set, id uint64) *set {
	closest := sets[0]
	for _, other := range sets {
		if other.id&^id == 0 && bits.OnesCount64(other.id) > bits.OnesCount64(closest.id) {
			closest = other
		}
	}
	return closest
}

func (s *set) release() {
	s.groups.release()
	for _, coarser := range s.coarser {
		coarser.release()
	}
}

// finish emits the rows of s and of the sets that are made from it.
func (s *set) finish(rt *pipeline.Runtime, spec Spec, emit pipeline.Emit) error {
	if len(spec.Sets) == 0 {
		return s.groups.finish(withResults, emit)
	}
	var with content
	var consumers []pipeline.Emit
	for _, coarser := range s.coarser {
		with |= withStates
		merge := pipeline.Cut(rt, coarser.groups.merge)
		consumers = append(consumers, pipeline.Picking(rt, s.columnsFor(coarser, len(spec.Calls)), merge))
	}
	if s.wanted {
		with |= withResults
		consumers = append(consumers, s.widen(rt, spec, emit))
	}
	if err := s.groups.finish(with, pipeline.Tee(consumers)); err != nil {
		return err
	}
	for _, coarser := range s.coarser {
		if err := coarser.finish(rt, spec, emit); err != nil {
			return err
		}
	}
	return nil
}

// columnsFor says where the keys and states of a coarser set are in the rows of s.
func (s *set) columnsFor(coarser *set, calls int) []int {
	var columns []int
	for _, key := range coarser.keys {
		columns = append(columns, slices.Index(s.keys, key))
	}
	for call := range calls {
		columns = append(columns, len(s.keys)+call)
	}
	return columns
}

// widen emits the set's results with NULL for each key that it leaves out, and its id after the keys.
func (s *set) widen(rt *pipeline.Runtime, spec Spec, emit pipeline.Emit) pipeline.Emit {
	type state struct {
		constants []eval.Repeater
		out       vec.Batch
	}
	states := pipeline.NewLocal(rt, func() *state { return &state{constants: make([]eval.Repeater, spec.Keys+1)} })
	return func(worker int, batch *vec.Batch) error {
		w := states.Get(worker)
		columns := w.out.Cols[:0]
		for key := range spec.Keys {
			if at := slices.Index(s.keys, key); at >= 0 {
				columns = append(columns, batch.Cols[at])
			} else {
				columns = append(columns, w.constants[key].Repeat(spec.Columns[key], types.Null, batch.Len))
			}
		}
		columns = append(columns, w.constants[spec.Keys].Repeat(types.BigInt, types.IntValue(int64(s.id)), batch.Len))
		w.out = vec.Batch{Cols: append(columns, batch.Cols[len(batch.Cols)-len(spec.Calls):]...), Len: batch.Len}
		return emit(worker, &w.out)
	}
}
