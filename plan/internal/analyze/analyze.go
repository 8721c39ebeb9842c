// Package analyze runs the statements about statistics: ANALYZE TABLE and ALTER TABLE … UPDATE STATISTICS.
package analyze

import (
	"context"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/statistics"
	"github.com/minihive/minihive/plan/internal/ddl"
)

// Handles reports whether a statement is for this package.
func Handles(node *ast.Node) bool {
	return node.Is(ast.Analyze) || node.Is(ast.AlterTable) && node.Child(1).Is(ast.UpdateStatistics)
}

// Bind makes the command for a statement.
func Bind(node *ast.Node, binder ddl.Binder) ir.Command { return &command{node, binder} }

// command looks its table up when it runs, and holds its lock.
type command struct {
	node   *ast.Node
	binder ddl.Binder
}

func (c *command) String() string { return strings.Join(strings.Fields(c.node.Source), " ") }

func (c *command) Run(ctx context.Context, env *meta.Env) (meta.Rows, error) {
	run := c.update
	if c.node.Is(ast.Analyze) {
		run = c.analyze
	}
	if err := run(ctx, env); err != nil {
		return nil, diag.Locate(err, c.node.Pos)
	}
	return meta.NoRows(), diag.Locate(env.Txn.Commit(ctx), c.node.Pos)
}

// target is a table, and the partitions that a statement names.
type target struct {
	table      *meta.Table
	filter     meta.PartitionFilter
	partitions []*meta.Partition
}

func (c *command) findTarget(ctx context.Context, env *meta.Env, name, spec *ast.Node) (t target, err error) {
	if t.table, err = ddl.FindTable(ctx, env, name); err != nil {
		return t, err
	}
	if t.table.Kind == meta.View {
		return t, diag.At(name.Pos, "%s is a view, and has no statistics", t.table.FullName()).Hint("analyze the tables that it reads")
	}
	if t.table.Kind != meta.Path {
		if err := env.Txn.Lock(ctx, nil, []*meta.Table{t.table}); err != nil {
			return t, err
		}
		if t.table, err = ddl.FindTable(ctx, env, name); err != nil {
			return t, err
		}
	}
	if t.filter, err = ddl.SpecFilter(t.table, spec, c.binder); err != nil {
		return t, err
	}
	t.partitions, _, err = env.Txn.Catalog().Partitions(ctx, t.table, t.filter)
	if err == nil && len(t.partitions) == 0 && len(t.filter.Conjuncts) > 0 {
		err = diag.At(spec.Pos, "%s has no such partition", t.table.FullName()).Hint("see SHOW PARTITIONS %s", t.table.FullName())
	}
	return t, err
}

func (c *command) analyze(ctx context.Context, env *meta.Env) error {
	tab := c.node.Child(0)
	t, err := c.findTarget(ctx, env, tab.Child(0), tab.Find(ast.PartSpec))
	if err != nil {
		return err
	}
	task := statistics.Task{Table: t.table, Partitions: t.filter}
	task.NoScan, task.CacheFooters = c.node.Has(ast.NoScan), c.node.Has(ast.CacheMetadata)
	if list := c.node.Find(ast.ForColumns); list != nil {
		if task.Columns, err = columnIndexes(t.table, list.Children); err != nil {
			return err
		}
		if task.NoScan { // footers are all that can be had of columns without reading them
			task.Columns, task.CacheFooters = nil, true
		}
	}
	if _, err := task.Run(ctx, env); err != nil {
		return err
	}
	changes := t.partitionChanges(statistics.WithoutOverrides)
	if len(t.filter.Conjuncts) == 0 {
		changes = append(changes, t.tableChanges(statistics.WithoutOverrides)...)
	}
	return stage(ctx, env, changes)
}

// columnIndexes resolves names, of which none means all. Partition keys need no scan.
func columnIndexes(table *meta.Table, names []*ast.Node) ([]int, error) {
	var indexes []int
	for _, name := range names {
		index, err := findColumn(table, name)
		if err != nil {
			return nil, err
		}
		if index < len(table.Columns) && !slices.Contains(indexes, index) {
			indexes = append(indexes, index)
		}
	}
	if len(names) == 0 {
		return statistics.AllColumns(table), nil
	}
	return indexes, nil
}

func findColumn(table *meta.Table, name *ast.Node) (int, error) {
	var names []string
	for _, column := range table.AllColumns() {
		names = append(names, column.Name)
	}
	if index := slices.Index(names, name.Name()); index >= 0 {
		return index, nil
	}
	return 0, diag.At(name.Pos, "%s has no column %s", table.FullName(), name.Name()).Suggest(name.Name(), names)
}
