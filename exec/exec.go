// Package exec compiles an optimized plan into tasks, and runs them.
package exec

import (
	"context"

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

// Run runs a plan. A query goes on as its rows are read; any other statement is done, and committed, when Run returns.
func Run(ctx context.Context, p *plan.Plan) (*Result, error) {
	stmt := seal.Open(p)
	rows, err := start(ctx, stmt)
	if _, running := rows.(*stream); !running {
		stmt.Env.Close()
	}
	if err != nil {
		return nil, err
	}
	return seal.Wrap[Result](meta.NewRecords(rows)), nil
}

func start(ctx context.Context, stmt *ir.Statement) (_ meta.Rows, err error) {
	defer diag.Recover(&err)
	graph, err := task.Compile(stmt.Env.Share.Attach(ctx), stmt, engine(stmt))
	if err != nil {
		return nil, err
	}
	if stmt.Explain != nil {
		return explained(ctx, stmt, graph)
	}
	if sink := userSink(stmt); sink != nil {
		return newStream(ctx, graph, sink, stmt.Env), nil
	}
	if err := graph.Run(ctx, discard); err != nil {
		return nil, err
	}
	return graph.Rows(), nil
}

// userSink returns the sink of a query whose rows are for the user, or else nil.
func userSink(stmt *ir.Statement) *ir.FileSink {
	if stmt.Graph == nil {
		return nil
	}
	sink := stmt.Graph.Sinks[0].Desc.(*ir.FileSink)
	if sink.Target != nil {
		return nil
	}
	return sink
}

func explained(ctx context.Context, stmt *ir.Statement, graph *task.Graph) (meta.Rows, error) {
	if stmt.Explain.Analyze && stmt.Graph != nil {
		if err := graph.Run(ctx, discard); err != nil {
			return nil, err
		}
	}
	lines, err := explain.Render(ctx, stmt)
	return meta.TextRows("Explain", lines), err
}

func discard(context.Context, *vec.Batch) error { return nil }

// engine picks the engine that hive.execution.engine names.
func engine(stmt *ir.Statement) task.Engine {
	settings := stmt.Env.Settings
	if address := conf.SparkURL.Get(settings); address != "" && conf.Engine.Get(settings) == "spark" {
		return spark.Engine{Address: address}
	}
	return task.Local{}
}
