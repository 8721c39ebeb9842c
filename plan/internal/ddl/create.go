package ddl

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

func (c *command) createTable(ctx context.Context) (ir.Action, error) {
	table, _, err := NewTable(ctx, c.env, c.node, nil)
	if table == nil {
		return nil, err
	}
	if err := c.env.Snapshot.Lock(ctx, nil, []*meta.Table{table}); err != nil {
		return nil, err
	}
	// Another process may have been quicker.
	if taken, err := nameTaken(ctx, c.env, c.node, table); taken {
		return nil, err
	}
	return edit(meta.Change{Kind: meta.CreateTable, Table: table}), nil
}

// NewTable describes the table of a CREATE TABLE, or returns nil if it exists and IF NOT EXISTS was given.
// For CREATE TABLE AS, query is the result's columns, and column i of the table's AllColumns takes column order[i] of it.
func NewTable(ctx context.Context, env *access.Env, node *ast.Node, query []types.Field) (table *meta.Table, order []int, err error) {
	table, err = namedTable(ctx, env, node.Child(0))
	if err != nil {
		return nil, nil, err
	}
	switch {
	case node.Has(ast.Temporary):
		table.Kind = meta.Temporary
	case node.Has(ast.External):
		table.Kind = meta.External
	}
	if taken, err := nameTaken(ctx, env, node, table); taken {
		return nil, nil, err
	}
	table.Comment = node.Find(ast.Comment).Value()
	table.Storage = defaultStorage(env, node)
	table.Properties = defaultProperties(env)
	if query != nil {
		order, err = takeColumns(table, node, query)
	} else {
		err = defineColumns(ctx, env, table, node)
	}
	if err != nil {
		return nil, nil, err
	}
	if err := defineFiles(ctx, env, table, node); err != nil {
		return nil, nil, err
	}
	if err := takeDeclaredColumns(env, table, node, query != nil); err != nil {
		return nil, nil, err
	}
	if err := checkColumns(table, node); err != nil {
		return nil, nil, err
	}
	return table, order, nil
}

// namedTable starts a definition with a valid name in a database that exists.
func namedTable(ctx context.Context, env *access.Env, name *ast.Node) (*meta.Table, error) {
	table := &meta.Table{}
	table.Database, table.Name = splitName(env, name)
	if err := checkName(name, table.Name); err != nil {
		return nil, err
	}
	_, err := findDatabase(ctx, env, name, table.Database)
	return table, err
}

// nameTaken reports whether table cannot be created. That is an error, unless node has IF NOT EXISTS.
func nameTaken(ctx context.Context, env *access.Env, node *ast.Node, table *meta.Table) (bool, error) {
	other, err := env.Snapshot.Catalog().Table(ctx, table.Database, table.Name)
	switch {
	case errors.Is(err, meta.ErrNotFound):
		return false, nil
	case err != nil || node.Has(ast.IfNotExists):
		return true, err
	case table.Kind == meta.Temporary && other.Kind != meta.Temporary:
		return false, nil // it hides the other for the session
	}
	return true, diag.At(node.Child(0).Pos, "table %s %w", table.FullName(), meta.ErrExists).Hint("drop it first, or use another name")
}

// defineColumns reads the list of columns, or copies what follows LIKE.
func defineColumns(ctx context.Context, env *access.Env, table *meta.Table, node *ast.Node) error {
	keys, err := readColumns(node.Find(ast.PartitionedBy))
	if err != nil {
		return err
	}
	model, err := likedTable(ctx, env, node)
	if err != nil {
		return err
	}
	if model == nil {
		table.PartitionKeys = keys
		table.Columns, err = readColumns(node.Find(ast.TabColList))
		return err
	}
	copyDefinition(env, table, model)
	if len(keys) > 0 {
		table.PartitionKeys = keys
	}
	if model.Kind == meta.Path {
		table.Columns = slices.DeleteFunc(table.Columns, func(c meta.Column) bool { return slices.Contains(columnNames(keys), c.Name) })
	}
	return nil
}

// likedTable returns the table or the files that follow LIKE, or nil if there is no such clause.
func likedTable(ctx context.Context, env *access.Env, node *ast.Node) (*meta.Table, error) {
	if like := node.Find(ast.LikeTable); like != nil {
		return FindTable(ctx, env, like.Child(0))
	}
	like := node.Find(ast.LikeFile)
	if like == nil {
		return nil, nil
	}
	word := like.Child(0)
	format := meta.FormatOfPrefix(word.Name())
	if format == "" {
		return nil, diag.At(word.Pos, "LIKE FILE cannot take the columns from %s files", strings.ToUpper(word.Text)).Hint("list the columns")
	}
	return pathTable(ctx, env, format, like.Child(1))
}

func copyDefinition(env *access.Env, table, model *meta.Table) {
	table.Columns = slices.Clone(model.Columns)
	table.PartitionKeys = model.PartitionKeys
	table.Buckets = model.Buckets
	if version, isStated := model.Properties[meta.BucketVersionKey]; isStated && model.Buckets.Count > 0 {
		table.Properties[meta.BucketVersionKey] = version
	}
	if model.Kind != meta.View {
		table.Storage = model.Storage
	}
	for _, key := range conf.LikeProperties.Get(env.Settings) {
		if value, set := model.Properties[key]; set {
			table.Properties[key] = value
		}
	}
}

// takeColumns gives table the columns of a query, of which PARTITIONED BY may name some.
func takeColumns(table *meta.Table, node *ast.Node, query []types.Field) ([]int, error) {
	if list := cmp.Or(node.Find(ast.TabColList), node.Find(ast.PartitionedBy).Find(ast.TabCol)); list != nil {
		return nil, diag.At(list.Pos, "CREATE TABLE AS takes its columns and their types from the query").
			Hint("name them there, and list partition keys without types")
	}
	all := storedColumns(query)
	var order, keys []int
	for _, name := range node.Find(ast.PartitionedBy).List() {
		i, err := findColumn(&meta.Table{Database: table.Database, Name: table.Name}, all, name)
		if err != nil {
			return nil, err
		}
		keys = append(keys, i)
		table.PartitionKeys = append(table.PartitionKeys, all[i])
	}
	for i, column := range all {
		if !slices.Contains(keys, i) {
			order = append(order, i)
			table.Columns = append(table.Columns, column)
		}
	}
	return append(order, keys...), nil
}

// defineFiles reads the clauses that say where and how the rows are stored.
func defineFiles(ctx context.Context, env *access.Env, table *meta.Table, node *ast.Node) (err error) {
	table.Properties = properties(table.Properties, node.Find(ast.Properties))
	warnOfProperties(env, table, node.Find(ast.Properties))
	applyProperties(env, table, node)
	if table.Kind == meta.Temporary && node.Has(ast.External) && node.Has(ast.Location) {
		table.Properties["EXTERNAL"] = "TRUE"
	}
	if buckets := node.Find(ast.Buckets); buckets != nil {
		table.Buckets, err = readBuckets(table, buckets)
		if err != nil {
			return err
		}
	}
	if err := readStorage(&table.Storage, node); err != nil {
		return err
	}
	if !node.Has(ast.LikeTable) {
		chooseColumnarSerDe(env, &table.Storage)
	}
	if location := node.Find(ast.Location); location != nil {
		table.Location, err = locate(env, location)
	} else {
		table.Location, err = env.Snapshot.DefaultLocation(ctx, table)
	}
	if err != nil {
		return err
	}
	if table.Traits().Snapshots {
		return admitTableFormat(env, table, node)
	}
	if table.Format == meta.ORC && table.OwnsFiles() && conf.SubstituteFormat.Get(env.Settings) {
		table.Storage = meta.Storage{Location: table.Location, Format: meta.Parquet}
	}
	if err := admitTable(ctx, env, node, table); err != nil {
		return err
	}
	fitColumns(env, table, node)
	return nil
}
