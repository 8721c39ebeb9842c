// Package exec compiles an optimized plan into tasks, and runs them.
package exec

import (
	"context"
	"errors"

	"github.com/minihive/minihive/exec/internal/spark"
	"github.com/minihive/minihive/exec/internal/task"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/explain"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/plan"
)

// Result is the rows of a statement. Until it is closed, it holds the statement's locks.
type Result seal.Box[meta.Rows]

// Run runs a plan. A query goes on as its rows are read; any other statement is done, and committed, when Run returns.
func Run(ctx context.Context, p *plan.Plan) (*Result, error) {
	stmt := seal.Open(p)
	rows, err := start(ctx, stmt)
	if _, running := rows.(*stream); !running {
		if closing := stmt.Env.Txn.Close(); closing != nil {
			err = errors.Join(err, closing)
		}
	}
	if err != nil {
		return nil, err
	}
	return seal.Wrap[Result](rows), nil
}

// Close stops the statement, if it still runs, and releases all that it holds.
func (r *Result) Close() error { return seal.Open(r).Close() }

func start(ctx context.Context, stmt *ir.Statement) (rows meta.Rows, err error) {
	defer diag.Recover(&err)
	if stmt.Graph == nil && stmt.Explain == nil {
		err := stmt.Env.Share.Run(ctx, func(ctx context.Context) error {
			rows, err = stmt.Command.Run(ctx, stmt.Env)
			return err
		})
		return rows, err
	}
	if stmt.Graph == nil {
		return render(stmt)
	}
	job, err := engine(stmt).Compile(stmt.Env.Share.Attach(ctx), stmt)
	if err != nil {
		return nil, err
	}
	sink := stmt.Graph.Sinks[0].Desc.(*ir.FileSink)
	if stmt.Explain == nil && sink.Target == nil {
		return newStream(ctx, job, sink, stmt.Env), nil
	}
	if stmt.Explain == nil || stmt.Explain.Analyze {
		discard := func(context.Context, *vec.Batch) error { return nil }
		if err := stmt.Env.Share.Run(ctx, func(ctx context.Context) error { return job(ctx, discard) }); err != nil {
			return nil, err
		}
	}
	if stmt.Explain == nil {
		return meta.NoRows(), nil
	}
	return render(stmt)
}

func render(stmt *ir.Statement) (meta.Rows, error) {
	lines, err := explain.Render(stmt)
	return meta.TextRows("Explain", lines), err
}

// engine picks the engine that hive.execution.engine names.
func engine(stmt *ir.Statement) task.Engine {
	settings := stmt.Env.Settings
	if address := conf.SparkURL.Get(settings); address != "" && conf.Engine.Get(settings) == "spark" {
		return spark.Engine{Address: address}
	}
	return task.Local{}
}
