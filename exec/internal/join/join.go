// Package join runs joins of every type, with either input as the build side. That side is indexed by the hash of its
// keys, by ranges within a key, or both, and once for each branch of an OR.
package join

import (
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// Spec describes a join. Its output is the Output of the probe side, that of the build side, and then any mark.
type Spec struct {
	Type         ir.JoinType
	BuildIsLeft  bool
	Probe, Build Side
	// Lookups each find some of the pairs. If the join yields pairs, no two lookups may find the same.
	Lookups []Lookup
	// CommonKeys is how many keys all lookups start with.
	CommonKeys int
	// Summaries are told of the build side's keys before the probe side starts, unless the join spills.
	Summaries []Summary
	Bounds    []Bound // likewise
}

// Lookup is an [ir.JoinLookup]. Each side says where its operands are.
type Lookup struct {
	NullSafe []bool    // for each key
	RangeOps []expr.Op // for each range, with the left side first
	// Residual is tested on each pair that is found. It includes the ranges, as their index is only built if it pays.
	Residual []*expr.Expr
}

// Side is an input.
type Side struct {
	Stream   pipeline.Stream
	Layout   []expr.ColID
	Types    []types.Type
	Operands []Operands // for each lookup
	Output   []int
	// Expected is the number of rows that the optimizer estimated, or 0.
	Expected float64
}

// Operands are the columns of one side that a lookup reads.
type Operands struct {
	Keys, Ranges []int
	// Gate, if there is one, is a BOOLEAN column. Only the rows for which it is TRUE take part.
	Gate []int
}

// fate is what becomes of one side's rows once it is known which of them matched.
type fate uint8

const (
	dropped       fate = iota // nothing more: they appear only in pairs
	paddedIfAlone             // the preserved side of an outer join
	keptIfMatched
	keptIfAlone
	marked
)

func fates(joinType ir.JoinType) (left, right fate) {
	switch joinType {
	case ir.LeftJoin, ir.SingleJoin:
		return paddedIfAlone, dropped
	case ir.RightJoin:
		return dropped, paddedIfAlone
	case ir.FullJoin:
		return paddedIfAlone, paddedIfAlone
	case ir.SemiJoin:
		return keptIfMatched, dropped
	case ir.AntiJoin:
		return keptIfAlone, dropped
	case ir.MarkJoin:
		return marked, dropped
	default:
		return dropped, dropped
	}
}

type join struct {
	Spec
	rt                   *pipeline.Runtime
	emit                 pipeline.Emit
	probeFate, buildFate fate
	yieldsPairs          bool
}

func newJoin(rt *pipeline.Runtime, spec Spec, emit pipeline.Emit) *join {
	left, right := fates(spec.Type)
	j := &join{Spec: spec, rt: rt, emit: emit, yieldsPairs: left == dropped || left == paddedIfAlone}
	if spec.BuildIsLeft {
		j.buildFate, j.probeFate = left, right
	} else {
		j.buildFate, j.probeFate = right, left
	}
	return j
}

// Run reads all of the build side, and then streams the probe side past it.
func Run(rt *pipeline.Runtime, spec Spec, emit pipeline.Emit) error {
	j := newJoin(rt, spec, emit)
	collected := newCollector(j)
	defer collected.release()
	if err := spec.Build.Stream(pipeline.Cut(rt, collected.add)); err != nil {
		return err
	}
	if collected.overflowed.Load() {
		return j.runSpilled(collected)
	}
	chunks := collected.take()
	rows, _ := spill.Measure(chunks)
	if rows == 0 && (j.probeFate == dropped || j.probeFate == keptIfMatched) {
		return nil
	}
	if j.misjudged(chunks) {
		return j.runSwapped(chunks)
	}
	t, err := j.newTable(chunks)
	if err != nil {
		return err
	}
	defer t.release()
	collected.release()
	return j.probeAll(t)
}

func (j *join) probeAll(t *table) error {
	t.deliverFilters()
	probers := j.newProbers(t)
	defer probers.Close()
	err := j.Probe.Stream(func(worker int, batch *vec.Batch) error { return probers.Get(worker).probe(worker, batch) })
	if err != nil {
		return err
	}
	return j.finishBuild(t, probers)
}
