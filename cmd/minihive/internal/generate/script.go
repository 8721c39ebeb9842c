package generate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/minihive/minihive/cmd/minihive/internal/project"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// script is what the statements read and put out.
type script struct {
	inputs  map[string]*input // by full name
	order   []*input          // as they are first read
	outputs []*output
}

// statement is a bound query or insert.
type statement struct {
	graph *ir.Graph
	// writers holds, by a table's full name, the outputs of earlier statements that have gone into it.
	writers map[string][]*output
	inputs  map[string]*input
}

// output is an FS of a statement.
type output struct {
	*statement
	op *ir.Op
}

// handler is what a Runner does with SQL.
type handler = func(context.Context, *engine.Session, engine.Statement, *ast.Node) error

// inSandbox goes through scripts on a copy of the warehouse.
func (g *Generator) inSandbox(ctx context.Context, handle handler) error {
	sandbox, err := g.Session.Sandbox(ctx, access.CopyOnWrite)
	if err != nil {
		return err
	}
	defer sandbox.Close()
	sandbox.Warn = func(diag.Warning) {}
	runner := project.Runner{Session: sandbox, Trees: &g.trees}
	runner.Handle = func(ctx context.Context, statement engine.Statement, tree *ast.Node) error {
		if tree.Is(ast.Explain) {
			return nil
		}
		return handle(ctx, sandbox, statement, tree)
	}
	for _, text := range g.Scripts {
		if err := runner.Run(ctx, text); errors.Is(err, engine.ErrQuit) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// readScript carries out the DDL, and only binds the rest.
func (g *Generator) readScript(ctx context.Context) (*script, error) {
	s := &script{inputs: map[string]*input{}}
	writers := map[string][]*output{}
	return s, g.inSandbox(ctx, func(ctx context.Context, sandbox *engine.Session, _ engine.Statement, tree *ast.Node) error {
		bound, err := sandbox.Prepare(ctx, tree)
		if err != nil {
			return err
		}
		if bound.Graph == nil {
			return drain(bound.Run(ctx))
		}
		_ = bound.Close() // it only lets go of locks
		current := &statement{graph: bound.Graph, writers: maps.Clone(writers), inputs: s.inputs}
		if err := s.addInputs(ctx, sandbox, current); err != nil {
			return err
		}
		for _, op := range bound.Graph.Sinks {
			o := &output{current, op}
			s.outputs = append(s.outputs, o)
			target := op.Desc.(*ir.FileSink).Target
			if target == nil || target.ReplacesFiles {
				continue
			}
			name := target.Table.FullName()
			if target.Overwrite && len(target.Table.PartitionKeys) == 0 {
				writers[name] = nil
			}
			writers[name] = append(slices.Clip(writers[name]), o)
			if target.Create {
				return sandbox.Change(ctx, meta.Change{Kind: meta.CreateTable, Table: target.Table})
			}
		}
		return nil
	})
}

func drain(result *engine.Result, err error) error {
	if err != nil {
		return err
	}
	return result.Drain(nil)
}

// addInputs notes the tables that a statement reads before the script has written them.
func (s *script) addInputs(ctx context.Context, sandbox *engine.Session, current *statement) error {
	for _, read := range current.graph.Inputs {
		name := read.Table.FullName()
		if read.Table.Kind == meta.View || s.inputs[name] != nil || len(current.writers[name]) > 0 {
			continue
		}
		source, err := newInput(ctx, sandbox, read.Table)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", name, err)
		}
		s.inputs[name] = source
		s.order = append(s.order, source)
	}
	return nil
}
