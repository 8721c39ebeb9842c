// Package generate makes up rows for the empty tables that a script reads, such that some get through the script.
//
// For each query and insert it builds witnesses: sets of input rows that together yield one output row. Their cells are
// variables, for which a solver finds values that pass the plan's filters and joins. Since witnesses can disturb one
// another, the script is then tried on the rows in a sandbox, and the best of a few attempts is kept.
package generate

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/minihive/minihive/cmd/minihive/internal/project"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
)

const maxAttempts = 6

// Generator fills the tables of one run of scripts.
type Generator struct {
	Session *engine.Session
	Scripts []engine.Script
	Rows    int // for each table
	Seed    uint64

	trees project.Trees
}

// Report says what was done.
type Report struct {
	Tables []Table `json:"tables"`
	// Warnings name the statements that no rows get through, or that fail.
	Warnings []*project.Note `json:"warnings"`
}

// Table is an input of the script.
type Table struct {
	Name string `json:"name"`
	Rows int    `json:"rows"` // how many were added
	// Skipped says why it was left alone.
	Skipped string `json:"skipped,omitempty"`
}

// Run fills the tables. It makes no other change to the warehouse, but for creating those of them that only the script does.
func (g *Generator) Run(ctx context.Context) (*Report, error) {
	s, err := g.readScript(ctx)
	if err != nil {
		return nil, err
	}
	report := &Report{Tables: []Table{}, Warnings: []*project.Note{}}
	var best *dataset
	bestScore := -1
	hasEmpty := slices.ContainsFunc(s.order, func(in *input) bool { return in.isEmpty })
	for attempt := uint64(0); hasEmpty && attempt < maxAttempts && (best == nil || len(report.Warnings) > 0); attempt++ {
		data := makeDataset(ctx, s, g.Rows, rand.New(rand.NewPCG(g.Seed, attempt)), attempt%2 == 1)
		trial := &trial{script: s, data: data, filled: map[*input]bool{}, warnings: []*project.Note{}}
		err := g.inSandbox(ctx, trial.execute)
		if failure, ok := errors.AsType[*project.Note](err); ok {
			trial.warnings = append(trial.warnings, failure)
		} else if err != nil {
			return nil, err
		}
		if trial.score > bestScore {
			best = data
			bestScore = trial.score
			report.Warnings = trial.warnings
		}
	}
	for _, source := range s.order {
		table, err := g.fill(ctx, source, best)
		if err != nil {
			return nil, fmt.Errorf("cannot fill %s: %w", table.Name, withoutPlace(err))
		}
		report.Tables = append(report.Tables, table)
	}
	return report, nil
}

// fill looks at the real table, since the script may have emptied or replaced it before reading it.
func (g *Generator) fill(ctx context.Context, source *input, data *dataset) (Table, error) {
	done := Table{Name: source.table.FullName(), Skipped: source.reason}
	if !source.isEmpty {
		return done, nil
	}
	table, err := source.create(ctx, g.Session)
	if err != nil {
		return done, err
	}
	done.Skipped = reasonToLeave(ctx, g.Session, table)
	if !slices.Equal(table.AllColumns(), source.table.AllColumns()) {
		done.Skipped = "the script gives it other columns"
	}
	if done.Skipped != "" {
		return done, nil
	}
	done.Rows = len(data.rows[source])
	return done, source.insert(ctx, g.Session, data.rows[source])
}

// trial is a run of the script on a dataset.
type trial struct {
	*script
	data     *dataset
	filled   map[*input]bool
	score    int // how many outputs had rows
	warnings []*project.Note
}

func (t *trial) execute(ctx context.Context, s *engine.Session, statement engine.Statement, tree *ast.Node) error {
	bound, err := s.Prepare(ctx, tree)
	if err != nil {
		return err
	}
	if bound.Graph == nil {
		return drain(bound.Run(ctx))
	}
	_ = bound.Close() // it only lets go of locks
	for _, read := range bound.Graph.Inputs {
		source := t.inputs[read.Table.FullName()]
		if source != nil && source.isEmpty && !t.filled[source] {
			t.filled[source] = true
			if err := source.insert(ctx, s, t.data.rows[source]); err != nil {
				return withoutPlace(err)
			}
		}
	}
	for i := range bound.Graph.Sinks {
		passes, err := hasData(ctx, s, tree, i)
		switch {
		case err != nil:
			return err
		case passes:
			t.score++
		case len(bound.Graph.Inputs) > 0:
			t.warnings = append(t.warnings, project.NoteOf(statement, diag.Errorf("no rows get through this statement")))
		}
	}
	if bound.Graph.Sinks[0].Desc.(*ir.FileSink).Target == nil {
		return nil
	}
	return drain(s.ExecuteTree(ctx, tree))
}

// hasData reports whether a sink gets a row that is not the NULLs and zeros of aggregates over nothing.
func hasData(ctx context.Context, s *engine.Session, tree *ast.Node, sink int) (found bool, err error) {
	bound, err := s.Prepare(ctx, tree)
	if err != nil {
		return false, err
	}
	bound.Graph.Sinks = bound.Graph.Sinks[sink : sink+1]
	bound.Graph.Sinks[0].Desc.(*ir.FileSink).Target = nil
	result, err := bound.Run(ctx)
	if err != nil {
		return false, err
	}
	err = result.Drain(func(batch *vec.Batch) error {
		for row := range batch.Len {
			found = found || slices.ContainsFunc(batch.Cols, func(cells *vec.Vector) bool {
				return !cells.IsNull(row) && (!cells.Type.IsNumeric() || toNumber(cells.Value(row), cells.Type) != 0)
			})
		}
		return nil
	})
	return found, err
}
