package cbo

import (
	"context"
	"fmt"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// estimator profiles operators, each once. An operator must not change after that.
type estimator struct {
	ctx            context.Context
	env            *access.Env
	graph          *ir.Graph
	loader         access.Statistics
	runtimeFilters bool
	useSamples     bool
	evidence       *Evidence
	counted        map[uint64]meta.RowCount // by signature, if the settings say to use earlier runs

	shared   map[*ir.Op]bool
	carried  expr.ColSet // the columns that something other than a join or a filter reads
	tested   expr.ColSet // those that a join or a filter reads
	counting expr.ColSet // those whose distinct values may decide the rows of an operator
	joinKeys expr.ColSet // those that a join reads
	profiles map[*ir.Op]*profile
	builds   map[*ir.Op]int
	err      error
}

func newEstimator(ctx context.Context, statement *ir.Statement, evidence *Evidence) *estimator {
	settings := statement.Env.Settings
	e := &estimator{
		ctx: ctx, env: statement.Env, graph: statement.Graph, loader: statement.Env.Statistics,
		runtimeFilters: conf.PPD.Get(settings) && conf.RuntimeFilters.Get(settings),
		shared:         map[*ir.Op]bool{}, profiles: map[*ir.Op]*profile{}, builds: map[*ir.Op]int{},
	}
	e.evidence = evidence
	// Without a choice to make, estimates are only for show.
	e.useSamples = conf.Sampling.Get(settings) && conf.FetchColumnStats.Get(settings) && (statement.Explain != nil || hasChoices(e.graph))
	e.openEvidence()
	if settings.KeepsRowCounts() {
		e.loadRowCounts()
	}
	readers := map[*ir.Op]int{}
	for _, op := range e.graph.Ops() {
		for _, input := range op.Inputs {
			readers[input]++
			if readers[input] > 1 && input.Kind() != ir.LVF {
				e.shared[input] = true
			}
		}
		e.noteColumns(op)
	}
	e.noteCounting()
	return e
}

func (e *estimator) noteColumns(op *ir.Op) {
	switch desc := op.Desc.(type) {
	case *ir.Join:
		columns := expr.Columns(op.Exprs()...).List()
		e.joinKeys.Add(columns...)
		e.tested.Add(columns...)
	case *ir.Filter:
		e.tested.Add(expr.Columns(op.Exprs()...).List()...)
	case *ir.Select:
		for _, output := range desc.Outputs {
			if output.Expr.Col != output.ID {
				e.carried.Add(expr.Columns(output.Expr).List()...)
			}
		}
	default:
		e.carried.Add(expr.Columns(op.Exprs()...).List()...)
	}
}

func (e *estimator) profile(op *ir.Op) *profile {
	p := e.profiles[op]
	if p == nil {
		p = e.estimate(op)
		e.profiles[op] = p
	}
	return p
}

// input is the profile of op as a consumer sees it. One that is shared costs each consumer only the reading of its spool.
func (e *estimator) input(op *ir.Op) *profile {
	p := e.profile(op)
	if e.shared[op] {
		p = p.next(p.basis)
		p.block()
		p.cost = p.rows * computeCost * float64(len(p.columns))
	}
	return p
}

// total is the cost of a whole plan.
func (e *estimator) total(sinks []*ir.Op) float64 {
	cost := 0.0
	for _, op := range ir.Below(sinks...) {
		p := e.profile(op)
		if e.shared[op] {
			cost += p.cost + p.rows*p.width()*copyByteCost*2
		} else if op.Kind() == ir.FS {
			cost += p.cost
		}
	}
	return cost
}

func (e *estimator) estimate(op *ir.Op) *profile {
	switch desc := op.Desc.(type) {
	case *ir.TableScan:
		return e.scan(desc)
	case *ir.Values:
		return e.signNewRows(op, e.values(desc), nil, int64(len(desc.Rows)))
	case *ir.Join:
		return e.join(op, desc)
	case *ir.Union:
		return e.signNewRows(op, e.union(op, desc), nil)
	case *ir.LateralJoin:
		return e.signNewRows(op, lateralJoin(e.input(op.Inputs[0]), e.input(op.Inputs[1])), nil)
	}
	in := e.input(op.Inputs[0])
	switch desc := op.Desc.(type) {
	case *ir.Filter:
		return e.filter(op.Inputs[0], in, desc)
	case *ir.Select:
		return project(in, desc.Outputs)
	case *ir.GroupBy:
		return e.groupBy(op, in, desc)
	case *ir.Window:
		return e.window(in, desc)
	case *ir.ReduceSink:
		if desc.TopN > 0 {
			return e.signNewRows(op, exchange(in, desc), op.Exprs(), desc.TopN)
		}
		return exchange(in, desc)
	case *ir.Limit:
		return e.signNewRows(op, limit(in, desc), nil, desc.Offset, desc.Count)
	case *ir.TableFunction:
		return e.signNewRows(op, e.generate(in, desc.Columns, generatedRows), op.Exprs())
	case *ir.Script:
		return e.signNewRows(op, e.generate(in, desc.Columns, 1), op.Exprs())
	case *ir.LateralForward, *ir.FileSink:
		return in.sameRows()
	}
	panic(fmt.Sprintf("cbo: no estimate for %s", op))
}

// sameRows is the profile of an operator that changes nothing.
func (p *profile) sameRows() *profile {
	return &profile{rows: p.rows, cost: p.cost, columns: p.columns, lineage: p.lineage}
}

// work is the cost of computing expressions for one row.
func work(exprs ...*expr.Expr) float64 {
	cost := 0.0
	for _, e := range exprs {
		if len(e.Args) > 0 {
			cost += computeCost + work(e.Args...)
		}
	}
	return cost
}
