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
	"spark.sql.legacy.timeParserPolicy=CORRECTED",
	"spark.sql.timestampType=TIMESTAMP_LTZ",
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
	stmt.Stages = r.stages(stmt.Graph, e.Address)
	spark := newServer(e.Address, stmt.Env.Settings)
	return func(ctx context.Context, emit func(context.Context, *vec.Batch) error) error {
		if first := r.parts[0]; first.inserts { // and so is the only one
			if err := r.prepareInsert(ctx, *first.sink.Target); err != nil {
				return err
			}
		}
		return resource.Wait(ctx, func(ctx context.Context) error {
			return withSession(ctx, spark, func(s *session) error { return r.run(ctx, s, emit) })
		})
	}, nil
}

// stages has one for the session, and one for each part.
func (sc *script) stages(graph *ir.Graph, address string) []*ir.Stage {
	setup := append(each(settings, func(setting string) string { return "SET " + setting }), sc.views...)
	first := &ir.Stage{Name: "Stage-1", Work: "Spark session at " + address, Detail: strings.Join(setup, ";\n") + ";"}
	stages := []*ir.Stage{first}
	for i, p := range sc.parts {
		stage := &ir.Stage{
			Name: fmt.Sprint("Stage-", len(stages)+1), Work: "Spark", DependsOn: []*ir.Stage{first},
			Ops: ir.Below(graph.Sinks[i]), Detail: p.sql + ";",
		}
		if !p.inserts {
			stage.Writes = p.sink.Target
		}
		stages = append(stages, stage)
	}
	return stages
}

func (sc *script) run(ctx context.Context, s *session, emit func(context.Context, *vec.Batch) error) error {
	for _, statement := range sc.views {
		if err := s.execute(statement); err != nil {
			return err
		}
	}
	for _, p := range sc.parts {
		if err := sc.runPart(ctx, s, p, emit); err != nil {
			return err
		}
	}
	return nil
}

func (sc *script) runPart(ctx context.Context, s *session, p part, emit func(context.Context, *vec.Batch) error) error {
	if err := s.execute(p.sql); err != nil {
		return err
	}
	switch {
	case p.inserts:
		return nil
	case p.sink.Target != nil:
		return sc.writeHere(ctx, s, p.sink)
	default:
		return s.stream(p.sink, func(batch *vec.Batch) error { return emit(ctx, batch) })
	}
}

func (sc *script) writeHere(ctx context.Context, s *session, sink *ir.FileSink) error {
	rt := pipeline.NewRuntime(ctx, sc.env).Alone()
	defer rt.Disk.Close()
	return write.Rows(rt, sc.env, *sink.Target, func(emit pipeline.Emit) error {
		return s.stream(sink, func(batch *vec.Batch) error { return emit(0, batch) })
	})
}
