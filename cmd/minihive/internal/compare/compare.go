// Package compare runs a query under the four ppd/CBO settings, measures each run, and holds their rows to be equal.
package compare

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
)

// Switches are the two settings that are compared.
type Switches struct{ PPD, CBO bool }

// All lists the four combinations, the unoptimized one first.
var All = []Switches{{false, false}, {true, false}, {false, true}, {true, true}}

// Apply returns a fork of s with the switches set.
func (w Switches) Apply(s *engine.Session) *engine.Session {
	fork := s.Fork()
	fork.Settings[conf.PPD.Key] = strconv.FormatBool(w.PPD)
	fork.Settings[conf.CBO.Key] = strconv.FormatBool(w.CBO)
	return fork
}

// Run is what a query cost under one combination.
type Run struct {
	Switches
	Rows, BytesRead, RowsJoined int64
	Time                        time.Duration
	// Difference says how the rows differ from those of the first run. It is empty if they do not.
	Difference string
}

// Query runs a query that only reads, under every combination.
func Query(ctx context.Context, s *engine.Session, query *ast.Node) ([]Run, error) {
	var runs []Run
	var first *answer
	for _, switches := range All {
		run := Run{Switches: switches}
		fork := switches.Apply(s)
		fork.Warn = func(diag.Warning) {}
		// Counting slows a query, so it has a run of its own. That also warms the caches for the timed one.
		if err := run.count(ctx, fork, query); err != nil {
			return nil, err
		}
		if first == nil {
			fork.Warn = s.Warn // once is enough
		}
		rows, err := run.time(ctx, fork, query)
		if err != nil {
			return nil, err
		}
		if first == nil {
			first = rows
		}
		run.Rows = rows.count
		run.Difference = first.difference(rows)
		runs = append(runs, run)
	}
	return runs, nil
}

// Explain wraps a query in EXPLAIN with one option.
func Explain(query *ast.Node, option string) *ast.Node {
	return &ast.Node{Kind: ast.Explain, Pos: query.Pos, Children: []*ast.Node{query, {Kind: ast.ExplainOption, Text: option}}}
}

func (r *Run) count(ctx context.Context, s *engine.Session, query *ast.Node) error {
	result, err := s.ExecuteTree(ctx, Explain(query, "analyze"))
	if err != nil {
		return err
	}
	if err := result.Drain(nil); err != nil {
		return err
	}
	for _, op := range result.Plan.Graph.Ops() {
		switch {
		case op.Actual == nil:
		case op.Kind() == ir.JOIN:
			r.RowsJoined += op.Actual.Rows.Load()
		case op.Actual.Scan != nil:
			r.BytesRead += op.Actual.Scan.Bytes.Read.Load()
		}
	}
	return nil
}

// time runs the query for its time and its rows. The time leaves out what it takes to record them.
func (r *Run) time(ctx context.Context, s *engine.Session, query *ast.Node) (*answer, error) {
	start := time.Now()
	result, err := s.ExecuteTree(ctx, query)
	if err != nil {
		return nil, err
	}
	rows := &answer{}
	var recording time.Duration
	err = result.Drain(func(batch *vec.Batch) error {
		from := time.Now()
		rows.add(batch)
		recording += time.Since(from)
		return nil
	})
	r.Time = time.Since(start) - recording
	return rows, err
}

// Queries returns what a statement reads: itself, the SELECT of an INSERT or CTAS, or each branch of a multi-insert.
func Queries(statement *ast.Node) []*ast.Node {
	switch {
	case statement.Is(ast.Explain):
		return Queries(statement.Child(0))
	case statement.Is(ast.CreateTable):
		return Queries(statement.Find(ast.As).Child(0))
	case statement.IsSetOperation():
		return []*ast.Node{statement}
	case !statement.Is(ast.Query):
		return nil
	}
	shared := slices.DeleteFunc(slices.Clone(statement.Children), func(n *ast.Node) bool { return n.Is(ast.Insert) })
	var queries []*ast.Node
	for _, insert := range statement.FindAll(ast.Insert) {
		children := append(slices.Clone(shared), toClient(insert))
		queries = append(queries, &ast.Node{Kind: ast.Query, Pos: insert.Pos, Children: children})
	}
	return queries
}

// toClient replaces a branch's destination, its first child, by that of a plain SELECT.
func toClient(insert *ast.Node) *ast.Node {
	temporary := &ast.Node{Kind: ast.Dir, Children: []*ast.Node{{Kind: ast.TmpFile}}}
	children := slices.Clone(insert.Children)
	children[0] = &ast.Node{Kind: ast.Destination, Children: []*ast.Node{temporary}}
	return &ast.Node{Kind: ast.Insert, Pos: insert.Pos, Children: children}
}
