// Package join runs hash joins of every type, with either input as the build side.
package join

import (
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// Spec describes a join. Its output is the Output of the probe side, that of the build side, and then any mark.
type Spec struct {
	Type         ir.JoinType
	BuildIsLeft  bool
	Probe, Build Side
	NullSafe     []bool // for each key
	Residual     []*expr.Expr
	// Summaries are told of the build side's keys before the probe side starts, unless the join spills.
	Summaries []Summary
	Bounds    []Bound // likewise
}

// Side is an input.
type Side struct {
	Stream pipeline.Stream
	Layout []expr.ColID
	Types  []types.Type
	Keys   []int
	Output []int
	// Expected is the number of rows that the optimizer estimated, or 0.
	Expected float64
}

// Summary asks for the set of values of one key, for a scan of about so many Rows.
type Summary struct {
	Key     int
	Rows    float64
	Deliver func(meta.KeySet)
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

var fates = map[ir.JoinType][2]fate{
	ir.LeftJoin: {paddedIfAlone}, ir.SingleJoin: {paddedIfAlone}, ir.RightJoin: {1: paddedIfAlone},
	ir.FullJoin: {paddedIfAlone, paddedIfAlone}, ir.SemiJoin: {keptIfMatched}, ir.AntiJoin: {keptIfAlone}, ir.MarkJoin: {marked},
}

type join struct {
	Spec
	rt                   *pipeline.Runtime
	emit                 pipeline.Emit
	probeFate, buildFate fate
	yieldsPairs          bool
}

// Run reads all of the build side, and then streams the probe side past it.
func Run(rt *pipeline.Runtime, spec Spec, emit pipeline.Emit) error {
	build := vec.Bit(!spec.BuildIsLeft)
	j := &join{Spec: spec, rt: rt, emit: emit, probeFate: fates[spec.Type][1-build], buildFate: fates[spec.Type][build]}
	j.yieldsPairs = fates[spec.Type][0] <= paddedIfAlone

	rows := newCollector(j)
	defer rows.release()
	if err := spec.Build.Stream(rows.add); err != nil {
		return err
	}
	if rows.overflowed.Load() {
		return j.runSpilled(rows)
	}
	if j.misjudged(rows) {
		return j.runSwapped(rows.take())
	}
	t, err := j.newTable(rows.take())
	if err != nil {
		return err
	}
	defer t.memory.Release()
	if rows.release(); t.rows.Len == 0 && (j.probeFate == dropped || j.probeFate == keptIfMatched) {
		return nil
	}
	t.summarize(spec)
	t.deliverBounds(spec.Bounds)
	probers := j.newProbers(t)
	defer probers.Close()
	if err := spec.Probe.Stream(func(worker int, batch *vec.Batch) error { return probers.Get(worker).probe(worker, batch) }); err != nil {
		return err
	}
	return j.settleBuild(t, probers)
}
