// Package cbo is the cost-based optimizer. It estimates the rows and the cost of operators, and searches a memo of
// equivalent plans for the cheapest. docs/optimizer.md gives the formulas.
package cbo

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/ir"
)

// Optimize replaces the statement's operators by the cheapest equivalent ones that it finds. Filters must have been sunk
// and columns pruned; normalize does both again, to whatever the statement's graph then holds.
func Optimize(ctx context.Context, statement *ir.Statement, evidence *Evidence, normalize func() error) error {
	graph := statement.Graph
	if !hasChoices(graph) {
		return nil
	}
	best, err := search(ctx, statement, evidence)
	if err == nil && evidence.allowPages(best.cost) {
		best, err = search(ctx, statement, evidence)
	}
	if err != nil {
		return err
	}
	tried := map[int]bool{}
	for range maxInliningTrials {
		before := graph.Sinks
		if !inlineOneShared(graph, tried) {
			break
		}
		if err := normalize(); err != nil {
			return err
		}
		trial, err := search(ctx, statement, evidence)
		if err != nil {
			return err
		}
		if trial.cost < best.cost {
			best = trial
		} else {
			graph.Sinks = before
		}
	}
	graph.Sinks = best.sinks
	for _, op := range graph.Ops() {
		if join, ok := op.Desc.(*ir.Join); ok {
			join.Build = best.builds[op]
			join.Settled = true
		}
	}
	return nil
}

func hasChoices(graph *ir.Graph) bool {
	consumers := graph.Consumers()
	return slices.ContainsFunc(graph.Ops(), func(op *ir.Op) bool { return op.Kind() == ir.JOIN || consumers.Shared(op) })
}

// maxInliningTrials bounds how often the whole search is repeated with another shared operator inlined.
const maxInliningTrials = 6

// Estimate gives every operator its estimate, and every join its build side and its kind of exchange.
func Estimate(ctx context.Context, statement *ir.Statement, evidence *Evidence) error {
	e := newEstimator(ctx, statement, evidence)
	for op := range statement.Graph.BottomUp() {
		p := e.profile(op)
		op.Est = ir.Estimate{Rows: p.rows, Cost: p.cost, Basis: p.basis, Missing: p.missing, Signature: p.signature, Scanned: p.scanned}
		if join, ok := op.Desc.(*ir.Join); ok {
			join.Build = e.builds[op]
			join.Broadcast = conf.BroadcastJoins.Get(e.env.Settings) && e.broadcasts(op, join)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	e.keepFindings()
	if sinks := statement.Graph.Sinks; len(sinks) == 1 {
		sinks[0].Est.Cost = e.total(sinks)
	}
	return e.err
}

// broadcasts reports whether sending the build side to every worker moves fewer bytes than partitioning both sides.
// A build side whose unmatched rows count needs its workers to agree on them, so it is partitioned if it has keys.
func (e *estimator) broadcasts(op *ir.Op, join *ir.Join) bool {
	if keys, _ := op.JoinKeys(); len(keys) == 0 {
		return true
	}
	build := e.profile(op.Inputs[join.Build])
	probe := e.profile(op.Inputs[1-join.Build])
	buildBytes := build.rows * build.width()
	probeBytes := probe.rows * probe.width()
	waitsForAll := preserves(join.Type, join.Build) || join.Type == ir.SemiJoin && join.Build == 0
	movesLess := buildBytes*broadcastCopies <= buildBytes+probeBytes
	return !waitsForAll && (buildBytes <= cacheBytes || buildBytes <= maxBroadcastBytes && movesLess)
}

const (
	maxBroadcastBytes = 64 << 20
	broadcastCopies   = 4 // fixed, so that plans do not depend on the machine
)
