package task

import (
	"context"
	"fmt"

	"github.com/minihive/minihive/exec/internal/command"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// Graph is the tasks of one statement, each after those that it depends on: the query or command, the commit, and
// the statistics. A query's task runs all the stages that have operators, as each asks for the rows of another.
type Graph struct {
	stmt      *ir.Statement
	tasks     []Job
	rows      meta.Rows
	published *access.Published
}

// Compile makes the tasks of a statement, and fills in the Stages under which EXPLAIN shows them.
func Compile(ctx context.Context, stmt *ir.Statement, engine Engine) (*Graph, error) {
	g := &Graph{stmt: stmt, rows: meta.NoRows()}
	if stmt.Command != nil {
		g.tasks = []Job{g.runCommand, g.commit, g.updateStatistics}
		return g, nil
	}
	query, err := engine.Compile(ctx, stmt)
	if err != nil {
		return nil, err
	}
	g.tasks = []Job{query}
	// EXPLAIN ANALYZE of an INSERT measures the writing, but publishes nothing.
	if g.addCommitStages() && stmt.Explain == nil {
		g.tasks = append(g.tasks, g.commit, g.updateStatistics)
	}
	if stmt.Env.Settings.KeepsRowCounts() {
		g.tasks = append(g.tasks, g.keepRowCounts)
	}
	return g, nil
}

// addCommitStages adds those that follow the stages that write files, and reports whether there are any.
func (g *Graph) addCommitStages() bool {
	var writers []*ir.Stage
	var targets []string
	for _, stage := range g.stmt.Stages {
		if stage.Writes == nil {
			continue
		}
		writers = append(writers, stage)
		if stage.Writes.Directory {
			targets = append(targets, stage.Writes.Table.Location)
		} else {
			targets = append(targets, stage.Writes.Table.FullName())
		}
	}
	if len(writers) == 0 {
		return false
	}
	move := g.addStage("Move", fmt.Sprintf("commit %v", targets), writers...)
	if conf.AutoGather.Get(g.stmt.Env.Settings) {
		g.addStage("Stats", "keep the statistics that the writers gathered", move)
	}
	return true
}

func (g *Graph) addStage(work, detail string, after ...*ir.Stage) *ir.Stage {
	stage := &ir.Stage{Name: fmt.Sprintf("Stage-%d", len(g.stmt.Stages)+1), Work: work, Detail: detail, DependsOn: after}
	g.stmt.Stages = append(g.stmt.Stages, stage)
	return stage
}

// Run waits for the statement's share of the machine, and runs the tasks. A query gives its rows to emit.
func (g *Graph) Run(ctx context.Context, emit Emit) error {
	err := g.stmt.Env.Share.Run(ctx, func(ctx context.Context) error {
		for _, task := range g.tasks {
			if err := task(ctx, emit); err != nil {
				return err
			}
		}
		return nil
	})
	if g.stmt.Command != nil {
		return diag.Locate(err, g.stmt.Command.Pos)
	}
	return err
}

// Rows is what a command printed. For any other statement it is empty.
func (g *Graph) Rows() meta.Rows { return g.rows }

func (g *Graph) runCommand(ctx context.Context, _ Emit) (err error) {
	g.rows, err = command.Run(ctx, g.stmt.Env, g.stmt.Command)
	return err
}

func (g *Graph) commit(ctx context.Context, _ Emit) (err error) {
	g.published, err = g.stmt.Env.Changes.Commit(ctx)
	return err
}

// updateStatistics runs even if none were gathered, to forget the files that are gone.
func (g *Graph) updateStatistics(ctx context.Context, _ Emit) error {
	g.stmt.Env.Statistics.Update(ctx, g.published)
	return nil
}
