package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/fanout"
	"github.com/minihive/minihive/internal/model/ir"
)

// FanOuts finds the joins of a query or an insert that repeat rows under a sum or a count, by running queries of its
// own. It writes nothing. What it cannot find out it leaves out: the statement's own run reports any error.
func (s *Session) FanOuts(ctx context.Context, tree *ast.Node) (found []diag.Warning) {
	createsFromQuery := tree.Is(ast.CreateTable) && tree.Has(ast.As)
	if !tree.IsQuery() && !createsFromQuery {
		return nil
	}
	quiet := s.Fork()
	quiet.Warn = func(diag.Warning) {}
	bound, err := quiet.Prepare(ctx, tree)
	if err != nil {
		return nil
	}
	_ = bound.Close()
	for i, suspect := range fanout.Suspects(bound.Graph) {
		if slices.ContainsFunc(found, func(w diag.Warning) bool { return w.Pos == suspect.Pos }) {
			continue
		}
		probe := func(build func(fanout.Suspect, int) error, side int) []string {
			return quiet.firstRow(ctx, tree, func(g *ir.Graph) error { return build(fanout.Suspects(g)[i], side) })
		}
		if row := confirm(suspect, probe); row != nil {
			text := fmt.Sprintf("this join repeats rows under %s: a row with %s matches %s rows",
				suspect.Aggregate, strings.Join(row[1:], " and "), row[0])
			found = append(found, diag.Warning{Pos: suspect.Pos, Text: text})
		}
	}
	return found
}

// fanOutsToExplain looks for them only under EXPLAIN ANALYZE, and before an insert changes what it reads.
func (s *Session) fanOutsToExplain(ctx context.Context, tree *ast.Node) []diag.Warning {
	isAnalyze := func(option *ast.Node) bool { return option.Text == "analyze" }
	if !slices.ContainsFunc(tree.FindAll(ast.ExplainOption), isAnalyze) {
		return nil
	}
	return s.FanOuts(ctx, tree.Child(0))
}

// confirm runs the cheap probes first, and returns the row of the last one if all have one.
func confirm(suspect fanout.Suspect, probe func(func(fanout.Suspect, int) error, int) []string) (row []string) {
	for _, build := range []func(fanout.Suspect, int) error{fanout.Suspect.ProbeKeys, fanout.Suspect.ProbeRows} {
		for _, side := range suspect.Sides {
			row = probe(build, side)
			if row == nil {
				return nil
			}
		}
	}
	return row
}

// firstRow runs what change makes of a statement's graph. It spells the first cell alone, and the others as name = value.
func (s *Session) firstRow(ctx context.Context, tree *ast.Node, change func(*ir.Graph) error) (row []string) {
	bound, err := s.Prepare(ctx, tree)
	if err != nil {
		return nil
	}
	defer bound.Close()
	if change(bound.Graph) != nil {
		return nil
	}
	result, err := bound.Run(ctx)
	if err != nil {
		return nil
	}
	_ = result.Drain(func(batch *vec.Batch) error {
		if batch.Len == 0 {
			return nil
		}
		for i, column := range batch.Cols {
			cell := string(types.AppendJSON(nil, column.Type, column.Value(0)))
			if i > 0 {
				cell = result.Columns()[i].Name + " = " + cell
			}
			row = append(row, cell)
		}
		return nil
	})
	return row
}
