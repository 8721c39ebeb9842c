// Package command carries out the statements that need no operators.
package command

import (
	"context"
	"fmt"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

type runner struct {
	*access.Env
	pos diag.Pos
}

// Run stages what a command changes, for the caller to commit, and returns the rows that it prints.
func Run(ctx context.Context, env *access.Env, command *ir.Command) (meta.Rows, error) {
	r := runner{env, command.Pos}
	switch action := command.Action.(type) {
	case nil:
		return meta.NoRows(), nil
	case *ir.ChangeSession:
		action.Apply()
		return meta.NoRows(), nil
	case *ir.Edit:
		return meta.NoRows(), env.Changes.Stage(ctx, action.Edits...)
	case *ir.Repair:
		return meta.NoRows(), r.repair(ctx, action)
	case *ir.Concatenate:
		return meta.NoRows(), r.concatenate(ctx, action)
	case *ir.LoadRows:
		return meta.NoRows(), r.loadRows(ctx, action)
	case *ir.Analyze:
		return meta.NoRows(), r.analyze(ctx, action)
	default:
		return r.report(ctx, action)
	}
}

// report runs the commands that change nothing.
func (r runner) report(ctx context.Context, action ir.Action) (meta.Rows, error) {
	switch action := action.(type) {
	case *ir.ShowNames:
		return meta.TextRows(action.Heading, action.Names), nil
	case *ir.ShowProperties:
		return showProperties(action), nil
	case *ir.ShowCreateTable:
		return showCreateTable(action), nil
	case *ir.ShowCreateDatabase:
		return showCreateDatabase(action.Database), nil
	case *ir.DescribeDatabase:
		return describeDatabase(action), nil
	case *ir.DescribeTable:
		return r.describeTable(ctx, action), nil
	case *ir.DescribeColumns:
		return describeColumns(action.Columns), nil
	case *ir.DescribeStatistics:
		return r.describeStatistics(ctx, action)
	default:
		return nil, fmt.Errorf("internal error: nothing runs a %T", action)
	}
}

func (r runner) analyze(ctx context.Context, analyze *ir.Analyze) error {
	if _, err := r.Statistics.Analyze(ctx, analyze.Analysis); err != nil {
		return err
	}
	return r.Changes.Stage(ctx, analyze.Edits...)
}
