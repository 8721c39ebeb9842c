package diff

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/cmd/minihive/internal/project"
	"github.com/minihive/minihive/cmd/minihive/internal/rowset"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// shareOfMemory is the part of the memory limit that one set of rows may take.
const shareOfMemory = 8

// version is one of the two scripts, and the sandbox in which it has run.
type version struct {
	session *engine.Session
	results []result
	writes  []write
	skipped []*project.Note
}

// result is the rows of a query.
type result struct {
	project.Place
	*rowset.Set
}

// write is a change to a table or a directory.
type write struct {
	project.Place
	table  *meta.Table
	static []types.Value // the first keys of the only partitions that may have changed
}

// runVersion returns a version that must be closed, even with an error.
func runVersion(ctx context.Context, s *engine.Session, script engine.Script) (*version, error) {
	session, err := s.Sandbox(ctx, access.CopyOnWrite)
	if err != nil {
		return &version{}, err
	}
	v := &version{session: session}
	runner := project.Runner{Session: session, Trees: &project.Trees{}, Handle: v.execute}
	err = runner.Run(ctx, script)
	v.skipped = runner.Skipped
	if errors.Is(err, engine.ErrQuit) {
		return v, nil
	}
	return v, err
}

func (v *version) close() {
	if v.session != nil {
		_ = v.session.Close() // what is left is swept up by a later session
	}
}

func (v *version) collect(rows *engine.Result) (*rowset.Set, error) {
	return rowset.Collect(rows, conf.MemoryLimit.Get(v.session.Settings)/shareOfMemory)
}

func (v *version) execute(ctx context.Context, statement engine.Statement, tree *ast.Node) error {
	started, err := v.session.ExecuteTree(ctx, tree)
	if err != nil {
		return err
	}
	if tree.Is(ast.Explain) && !started.Plan.Explain.Analyze {
		return started.Close()
	}
	place := project.PlaceIn(statement, diag.Pos{})
	for _, w := range writesOf(started.Plan) {
		if w.table.Kind != meta.Temporary {
			v.writes = append(v.writes, write{place, w.table, w.static})
		}
	}
	rows, err := v.collect(started)
	if tree.IsQuery() && len(rows.Columns) > 0 {
		v.results = append(v.results, result{place, rows})
	}
	return err
}

func writesOf(plan *ir.Statement) (writes []write) {
	if plan.Graph != nil {
		for _, sink := range plan.Graph.Sinks {
			if target := sink.Desc.(*ir.FileSink).Target; target != nil {
				writes = append(writes, write{table: target.Table, static: target.Static})
			}
		}
		return writes
	}
	switch action := plan.Command.Action.(type) {
	case *ir.Repair:
		return []write{{table: action.Table}}
	case *ir.LoadRows:
		return []write{{table: action.Target.Table}}
	case *ir.Edit:
		for _, edit := range action.Edits {
			writes = append(writes, writesOfEdit(edit)...)
		}
	}
	return slices.DeleteFunc(writes, func(w write) bool { return w.table == nil })
}

func writesOfEdit(edit meta.Edit) (writes []write) {
	switch edit := edit.(type) {
	case meta.Change:
		for _, partition := range edit.Partitions {
			writes = append(writes, write{table: edit.Table, static: partition.Values})
		}
		if len(writes) == 0 {
			writes = []write{{table: edit.Table}, {table: edit.Altered}}
		}
	case meta.MovePartition:
		writes = []write{{table: edit.From}, {table: edit.To}}
	case meta.Truncate:
		writes = []write{{table: edit.Table}}
	case meta.Load:
		writes = []write{{table: edit.Target.Table, static: edit.Target.Static}}
	}
	return writes
}

// read returns the rows that writes, all to one table, may have changed. It returns nil if there is no such table.
func (v *version) read(ctx context.Context, writes []write) (*rowset.Set, error) {
	table, err := v.findTable(ctx, writes[0].table)
	if table == nil {
		return nil, err
	}
	query := fmt.Sprintf("SELECT * FROM %s.%s WHERE %s", engine.QuoteName(table.Database), engine.QuoteName(table.Name), condition(table, writes))
	for _, key := range []string{conf.MapredMode.Key, conf.StrictPartitionFilter.Key, conf.QuotedIdentifiers.Key, conf.QualifiedHeaders.Key} {
		v.session.Settings.Reset(key)
	}
	rows, err := v.session.Execute(ctx, engine.Text(query))
	if err != nil {
		_, message := diag.Split(err)
		return nil, diag.Errorf("cannot read %s: %s", writes[0].table.FullName(), message)
	}
	return v.collect(rows)
}

// findTable declares a table over a directory that the version has written.
func (v *version) findTable(ctx context.Context, named *meta.Table) (*meta.Table, error) {
	if named.Kind != meta.Path {
		table, err := v.session.FindTable(ctx, named.Database, named.Name)
		if errors.Is(err, meta.ErrNotFound) {
			return nil, nil
		}
		return table, err
	}
	for i, w := range slices.Backward(v.writes) {
		if w.table.Kind == meta.Path && w.table.Location == named.Location {
			table := *w.table
			table.Kind = meta.External
			table.Database = "default"
			table.Name = fmt.Sprintf("directory$%d", i)
			return &table, v.session.Change(ctx, meta.Change{Kind: meta.CreateTable, Table: &table})
		}
	}
	return nil, nil
}

// condition picks the partitions that were written, so that one day of a large table is quick to compare.
func condition(table *meta.Table, writes []write) string {
	var alternatives []string
	for _, w := range writes {
		if len(w.static) == 0 || !slices.Equal(w.table.PartitionKeys, table.PartitionKeys) {
			return "TRUE"
		}
		var tests []string
		for i, value := range w.static {
			key := table.PartitionKeys[i]
			literal := types.AppendQuoted(nil, types.Text(key.Type, value))
			if !value.Valid {
				literal = []byte("NULL")
			}
			tests = append(tests, fmt.Sprintf("%s <=> CAST(%s AS %s)", engine.QuoteName(key.Name), literal, key.Type))
		}
		alternatives = append(alternatives, strings.Join(tests, " AND "))
	}
	return strings.Join(slices.Compact(alternatives), " OR ")
}
