// Package spark runs an optimized plan on a Spark Thrift Server, as Spark SQL.
//
// Only what is known to give Hive's answer there is translated. All else is refused by name.
package spark

import (
	"context"
	"fmt"
	"strings"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/task"
	"github.com/minihive/minihive/exec/internal/write"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
)

// settings make Spark compute as the translation assumes, whatever the cluster's defaults.
var settings = []string{
	"spark.sql.ansi.enabled=false",
	"spark.sql.session.timeZone=UTC",
	"spark.sql.caseSensitive=false",
	"spark.sql.variable.substitute=false",
	"spark.sql.parser.escapedStringLiterals=false",
	"spark.sql.decimalOperations.allowPrecisionLoss=true",
	"spark.sql.optimizer.excludedRules=org.apache.spark.sql.catalyst.optimizer.DecimalAggregates", // averages in doubles
	"spark.sql.parquet.inferTimestampNTZ.enabled=false",
	"spark.sql.sources.partitionOverwriteMode=dynamic",
	"hive.exec.dynamic.partition.mode=nonstrict",
	"spark.sql.thriftServer.incrementalCollect=true",
}

// Engine is the Spark Thrift Server at an address of the form host:port.
type Engine struct{ Address string }

// script is what is sent for one statement.
type script struct {
	env   *access.Env
	views []string // declare the tables that Spark does not know
	parts []part
}

// part is the Spark statement for one sink.
type part struct {
	sink *ir.FileSink
	sql  string
	// inserts is set if Spark writes the rows. Otherwise they come back, for the user or to be written here.
	inserts bool
}

// Compile translates the statement, and makes a stage of each Spark statement.
func (e Engine) Compile(ctx context.Context, stmt *ir.Statement) (task.Job, error) {
	r := &renderer{ctx: ctx, graph: stmt.Graph, script: script{env: stmt.Env}}
	if stmt.Explain != nil && stmt.Explain.Analyze {
		r.refuse("EXPLAIN ANALYZE")
	}
	for _, sink := range stmt.Graph.Sinks {
		r.parts = append(r.parts, r.part(sink))
	}
	if r.err != nil {
		return nil, r.err
	}
	setup := append(each(settings, func(setting string) string { return "SET " + setting }), r.views...)
	stmt.Stages = []*ir.Stage{{Name: "Stage-1", Work: "Spark session at " + e.Address, Detail: strings.Join(setup, ";\n") + ";"}}
	for i, p := range r.parts {
		stage := &ir.Stage{
			Name: fmt.Sprint("Stage-", i+2), Work: "Spark", DependsOn: stmt.Stages[:1:1],
			Ops: ir.Below(stmt.Graph.Sinks[i]), Detail: p.sql + ";",
		}
		if !p.inserts {
			stage.Writes = p.sink.Target
		}
		stmt.Stages = append(stmt.Stages, stage)
	}
	return func(ctx context.Context, emit func(context.Context, *vec.Batch) error) error {
		return resource.Wait(ctx, func(ctx context.Context) error {
			return r.run(ctx, e.Address, func(batch *vec.Batch) error { return emit(ctx, batch) })
		})
	}, nil
}

func (sc *script) run(ctx context.Context, address string, emit func(*vec.Batch) error) error {
	return withSession(ctx, address, func(s *session) error {
		for _, statement := range sc.views {
			if err := s.execute(statement); err != nil {
				return err
			}
		}
		for _, p := range sc.parts {
			err := s.execute(p.sql)
			switch {
			case err != nil, p.inserts:
			case p.sink.Target == nil:
				err = s.stream(p.sink, emit)
			default:
				err = sc.writeHere(ctx, s, p.sink)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (sc *script) writeHere(ctx context.Context, s *session, sink *ir.FileSink) error {
	rt := pipeline.NewRuntime(ctx, sc.env).Alone()
	defer rt.Disk.Close()
	return write.Rows(rt, sc.env, *sink.Target, func(emit pipeline.Emit) error {
		return s.stream(sink, func(batch *vec.Batch) error { return emit(0, batch) })
	})
}
