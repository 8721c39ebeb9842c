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
		if id>>(spec.Keys-1-key)&1 == 0 {
			s.keys = append(s.keys, key)
		}
	}
	rows := shape{keys: pipeline.At(spec.Columns, s.keys)}
	for _, call := range spec.Calls {
		rows.functions = append(rows.functions, call.Function)
	}
	if s.groups = newAggregation(rt, rows, 0); len(s.keys) == 0 { // it has a row even from no input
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
	for _, id := range slices.DeleteFunc(ids, func(id uint64) bool { return id == 0 }) {
		finer := sets[0]
		for _, other := range sets {
			if other.id&^id == 0 && bits.OnesCount64(other.id) > bits.OnesCount64(finer.id) {
				finer = other
			}
		}
		s := newSet(rt, spec, id)
		sets, finer.coarser = append(sets, s), append(finer.coarser, s)
	}
	return sets[:1]
}

// finish emits the rows of s and of the sets that are made from it.
func (s *set) finish(rt *pipeline.Runtime, spec Spec, emit pipeline.Emit) error {
	if len(spec.Sets) == 0 {
		return s.groups.finish(results, emit)
	}
	var of stage
	var consumers []pipeline.Emit
	for _, coarser := range s.coarser {
		var columns []int
		for _, key := range coarser.keys {
			columns = append(columns, slices.Index(s.keys, key))
		}
		columns = append(columns, pipeline.Positions(len(s.keys) + len(spec.Calls))[len(s.keys):]...)
		of, consumers = states, append(consumers, pipeline.Picking(rt, columns, coarser.groups.merge))
	}
	if s.wanted {
		of, consumers = of|results, append(consumers, s.widen(rt, spec, emit))
	}
	err := s.groups.finish(of, pipeline.Tee(consumers))
	for _, coarser := range s.coarser {
		if err == nil {
			err = coarser.finish(rt, spec, emit)
		}
	}
	return err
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
