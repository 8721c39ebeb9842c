package compare

import (
	"context"
	"time"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
)

// Cost is what one plan of a query took.
type Cost struct {
	Rows, BytesRead, RowsJoined int64
	// RowsHandled sums the rows out of all operators, but for those that only pass their input's rows on.
	RowsHandled int64
	Time        time.Duration
	// Difference says how the rows differ from those of the first run. It is empty if they do not.
	Difference string

	plan   *ir.Statement // with its actual rows
	answer *answer
}

func ignoreWarning(diag.Warning) {}

// measure runs a query twice. Counting slows it, so that has a run of its own, which also warms the caches for the timed one.
func measure(ctx context.Context, s *engine.Session, query *ast.Node) (Cost, error) {
	var cost Cost
	quiet := s.Fork()
	quiet.Warn = ignoreWarning
	if err := cost.count(ctx, quiet, query); err != nil {
		return Cost{}, err
	}
	err := cost.time(ctx, s, query)
	return cost, err
}

// compareWith sets Difference.
func (c *Cost) compareWith(first Cost) {
	c.Difference = first.answer.difference(c.answer)
	if c.answer != first.answer {
		c.answer = nil // it may be large
	}
}

// explained returns a query's plan, as EXPLAIN with an option leaves it.
func explained(ctx context.Context, s *engine.Session, query *ast.Node, option string) (*ir.Statement, error) {
	result, err := s.ExecuteTree(ctx, Explain(query, option))
	if err != nil {
		return nil, err
	}
	return result.Plan, result.Drain(nil)
}

func (c *Cost) count(ctx context.Context, s *engine.Session, query *ast.Node) (err error) {
	c.plan, err = explained(ctx, s, query, "analyze")
	if err != nil {
		return err
	}
	for _, op := range c.plan.Graph.Ops() {
		if op.Actual != nil {
			c.add(op)
		}
	}
	return nil
}

func (c *Cost) add(op *ir.Op) {
	switch op.Kind() {
	case ir.SEL, ir.RS, ir.LVF, ir.LVJ, ir.UNION, ir.FS:
		return
	case ir.JOIN:
		c.RowsJoined += op.Actual.Rows.Load()
	}
	c.RowsHandled += op.Actual.Rows.Load()
	if op.Actual.Scan != nil {
		c.BytesRead += op.Actual.Scan.Bytes.Read.Load()
	}
}

// time runs the query for its time and its rows. The time leaves out what it takes to record them.
func (c *Cost) time(ctx context.Context, s *engine.Session, query *ast.Node) error {
	start := time.Now()
	result, err := s.ExecuteTree(ctx, query)
	if err != nil {
		return err
	}
	c.answer = &answer{}
	var recording time.Duration
	err = result.Drain(func(batch *vec.Batch) error {
		from := time.Now()
		c.answer.add(batch)
		recording += time.Since(from)
		return nil
	})
	c.Time = time.Since(start) - recording
	c.Rows = c.answer.count
	return err
}
