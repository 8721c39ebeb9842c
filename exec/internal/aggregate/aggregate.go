// Package aggregate runs GROUP BY: hash aggregation, DISTINCT aggregates and grouping sets.
package aggregate

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
)

// Spec describes an aggregation of rows that start with its keys and go on with the arguments. The output is the keys,
// the grouping id if there are Sets, and then the calls.
type Spec struct {
	Columns []types.Type // of the input
	Keys    int
	Calls   []Call
	Sets    []uint64 // as in ir.GroupBy
	// ExpectedRows is how many rows the optimizer thinks the input has, or 0.
	ExpectedRows float64
}

// Call is an aggregate of some input columns.
type Call struct {
	Function *fn.Aggregate
	Args     []int
	Distinct bool
}

// Run aggregates input.
func Run(rt *pipeline.Runtime, spec Spec, input pipeline.Stream, emit pipeline.Emit) error {
	var consumers []pipeline.Emit
	var distincts []*distinct
	sets := planSets(rt, spec)
	for _, s := range sets {
		defer s.release()
		plain, own := s.splitCalls(rt, spec)
		for _, d := range own {
			defer d.seen.release()
			consumers = append(consumers, d.seen.adder(slices.Concat(s.keys, d.args), nil, spec.ExpectedRows))
		}
		distincts = append(distincts, own...)
		if len(plain) > 0 || len(own) == 0 {
			consumers = append(consumers, s.groups.adder(s.keys, plain, spec.ExpectedRows))
		}
	}
	if err := input(pipeline.Cut(rt, pipeline.Tee(consumers))); err != nil {
		return err
	}
	for _, d := range distincts {
		add := d.into.groups.adder(pipeline.Positions(len(d.into.keys)), d.feeds, 0)
		if err := d.seen.finish(withStates, pipeline.Cut(rt, add)); err != nil {
			return err
		}
	}
	for _, s := range sets {
		if err := s.finish(rt, spec, emit); err != nil {
			return err
		}
	}
	return nil
}

// distinct drops repeated arguments within each group of a set, for the calls that share them.
type distinct struct {
	args  []int
	seen  *aggregation // by the set's keys and args
	into  *set
	feeds []feed // of what comes out of seen
}

// splitCalls returns the calls that take every row, and those that take distinct ones.
func (s *set) splitCalls(rt *pipeline.Runtime, spec Spec) (plain []feed, distincts []*distinct) {
	for i, call := range spec.Calls {
		if !call.Distinct {
			plain = append(plain, feed{i, call.Args})
			continue
		}
		at := slices.IndexFunc(distincts, func(d *distinct) bool { return slices.Equal(d.args, call.Args) })
		if at < 0 {
			seen := newAggregation(rt, shape{keys: pipeline.At(spec.Columns, slices.Concat(s.keys, call.Args))}, 0)
			at = len(distincts)
			distincts = append(distincts, &distinct{args: call.Args, seen: seen, into: s})
		}
		d := distincts[at]
		afterKeys := pipeline.Positions(len(d.seen.keys))[len(s.keys):]
		d.feeds = append(d.feeds, feed{i, afterKeys})
	}
	return plain, distincts
}
