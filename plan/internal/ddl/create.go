package ddl

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
)

func (c *command) createTable(ctx context.Context) error {
	table, _, err := NewTable(ctx, c.env, c.node, nil)
	if table == nil {
		return err
	}
	if err := c.env.Txn.Lock(ctx, nil, []*meta.Table{table}); err != nil {
		return err
	}
	// Another process may have been quicker.
	if taken, err := nameTaken(ctx, c.env, c.node, table); taken {
		return err
	}
	return c.env.Txn.Change(ctx, meta.Change{Kind: meta.CreateTable, Table: table})
}

// NewTable describes the table of a CREATE TABLE, or returns nil if it exists and IF NOT EXISTS was given.
// For CREATE TABLE AS, query is the result's columns, and column i of the table's AllColumns takes column order[i] of it.
func NewTable(ctx context.Context, env *meta.Env, node *ast.Node, query []types.Field) (table *meta.Table, order []int, err error) {
	if table, err = namedTable(ctx, env, node.Child(0)); err != nil {
		return nil, nil, err
	}
	table.Comment = node.Find(ast.Comment).Value()
	setFormat(&table.Storage, conf.DefaultFormat.Get(env.Settings))
	if node.Has(ast.External) {
		table.Kind = meta.External
	}
	if node.Has(ast.Temporary) {
		table.Kind = meta.Temporary
	}
	if taken, err := nameTaken(ctx, env, node, table); taken {
		return nil, nil, err
	}
	if query != nil {
		order, err = takeColumns(table, node, query)
	} else {
		err = defineColumns(ctx, env, table, node)
	}
	if err == nil {
		err = defineFiles(ctx, env, table, node)
	}
	if err == nil {
		err = checkColumns(table, node)
	}
	if err != nil {
		return nil, nil, err
	}
	return table, order, nil
}

// namedTable starts a definition with a valid name in a database that exists.
func namedTable(ctx context.Context, env *meta.Env, name *ast.Node) (*meta.Table, error) {
	table := &meta.Table{}
	table.Database, table.Name = splitName(env, name)
	if err := checkName(name, table.Name); err != nil {
		return nil, err
	}
	_, err := findDatabase(ctx, env, name, table.Database)
	return table, err
}

// nameTaken reports whether table cannot be created. That is an error, unless node has IF NOT EXISTS.
func nameTaken(ctx context.Context, env *meta.Env, node *ast.Node, table *meta.Table) (bool, error) {
	other, err := env.Txn.Catalog().Table(ctx, table.Database, table.Name)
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
func defineColumns(ctx context.Context, env *meta.Env, table *meta.Table, node *ast.Node) (err error) {
	keys, err := readColumns(node.Find(ast.PartitionedBy))
	if err != nil {
		return err
	}
	var model *meta.Table
	if like := node.Find(ast.LikeTable); like != nil {
		model, err = FindTable(ctx, env, like.Child(0))
	} else if like := node.Find(ast.LikeFile); like != nil {
		model, err = likeFile(ctx, env, like)
	} else {
		model = &meta.Table{Kind: meta.View}
		model.Columns, err = readColumns(node.Find(ast.TabColList))
	}
	if err != nil {
		return err
	}
	table.Columns, table.PartitionKeys, table.Buckets = slices.Clone(model.Columns), model.PartitionKeys, model.Buckets
	if model.Kind != meta.View {
		table.Storage = model.Storage
	}
	if len(keys) > 0 {
		table.PartitionKeys = keys
	}
	if model.Kind == meta.Path {
		table.Columns = slices.DeleteFunc(table.Columns, func(c meta.Column) bool { return slices.Contains(columnNames(keys), c.Name) })
	}
	return nil
}

func likeFile(ctx context.Context, env *meta.Env, like *ast.Node) (*meta.Table, error) {
	if format := like.Child(0); format.Name() != "parquet" {
		return nil, diag.At(format.Pos, "LIKE FILE reads only PARQUET, not %s", strings.ToUpper(format.Text))
	}
	return pathTable(ctx, env, like.Child(1))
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
		keys, table.PartitionKeys = append(keys, i), append(table.PartitionKeys, all[i])
	}
	for i, column := range all {
		if !slices.Contains(keys, i) {
			order, table.Columns = append(order, i), append(table.Columns, column)
		}
	}
	return append(order, keys...), nil
}

// defineFiles reads the clauses that say where and how the rows are stored.
func defineFiles(ctx context.Context, env *meta.Env, table *meta.Table, node *ast.Node) (err error) {
	table.Properties = properties(nil, node.Find(ast.Properties))
	if err := applyProperties(table, node); err != nil {
		return err
	}
	if table.Kind == meta.Temporary && node.Has(ast.External) && node.Has(ast.Location) {
		table.Properties["EXTERNAL"] = "TRUE"
	}
	if buckets := node.Find(ast.Buckets); buckets != nil {
		if table.Buckets, err = readBuckets(table, buckets); err != nil {
			return err
		}
	}
	if err := readStorage(&table.Storage, node); err != nil {
		return err
	}
	if location := node.Find(ast.Location); location != nil {
		table.Location, err = locate(env, location)
	} else {
		table.Location, err = env.Txn.DefaultLocation(ctx, table)
	}
	if err != nil {
		return err
	}
	if err := admitFormat(env, node, &table.Storage, table.OwnsFiles()); err != nil {
		return err
	}
	fitColumns(env, table, node)
	return nil
}

// applyProperties acts on the properties that Hive gives a meaning, and that a Table keeps elsewhere or not at all.
func applyProperties(table *meta.Table, node *ast.Node) error {
	if comment, set := table.Properties["comment"]; set {
		table.Comment = comment
		delete(table.Properties, "comment")
	}
	if external, set := table.Properties["EXTERNAL"]; set && (table.Kind == meta.Managed || table.Kind == meta.External) {
		if table.Kind = meta.Managed; strings.EqualFold(external, "true") {
			table.Kind = meta.External
		}
		delete(table.Properties, "EXTERNAL")
	}
	if strings.EqualFold(table.Properties["transactional"], "true") {
		if table.Kind == meta.External {
			return diag.At(node.Pos, "minihive cannot read the files of a transactional (ACID) table")
		}
		// The files will be plain ones, and must not be declared otherwise to an engine that shares the catalog.
		delete(table.Properties, "transactional")
		delete(table.Properties, "transactional_properties")
	}
	return nil
}

// fitColumns gives the columns of a text table the types that its SerDe has in Hive: members of structs in lower case,
// and nothing but STRING for OpenCSVSerde.
func fitColumns(env *meta.Env, table *meta.Table, node *ast.Node) {
	if table.Format != meta.TextFile {
		return
	}
	var changed []string
	table.Columns = slices.Clone(table.Columns)
	for i, column := range table.Columns {
		table.Columns[i].Type = rebuild(column.Type, strings.ToLower, types.String)
		if table.RowFormat() == meta.CSVRows && column.Type != types.String {
			table.Columns[i].Type, changed = types.String, append(changed, column.Name)
		}
	}
	if changed != nil {
		warn(env, node, "OpenCSVSerde makes every column a STRING, as in Hive; CAST %s when reading", strings.Join(changed, ", "))
	}
}

func readBuckets(table *meta.Table, node *ast.Node) (meta.Buckets, error) {
	buckets := meta.Buckets{Columns: node.Child(0).Names()}
	names := slices.Clone(node.Child(0).Children)
	for _, key := range node.Find(ast.OrderBy).List() {
		names, buckets.SortedBy = append(names, key.Child(0)), append(buckets.SortedBy, key.Child(0).Name())
	}
	for _, name := range names {
		if _, err := findColumn(table, table.Columns, name); err != nil {
			return buckets, err
		}
	}
	count, err := strconv.ParseInt(node.Child(1).Value(), 10, 32)
	if buckets.Count = int(count); err != nil || count < 1 {
		return buckets, diag.At(node.Pos, "%s is not a number of buckets", node.Child(1).Value())
	}
	return buckets, nil
}

func checkColumns(table *meta.Table, node *ast.Node) error {
	if len(table.Columns) == 0 {
		return diag.At(node.Pos, "%s needs at least one column that is not a partition key", table.FullName())
	}
	for _, key := range table.PartitionKeys {
		if key.Type.IsNested() {
			return diag.At(node.Pos, "the partition key %s cannot be of type %s", key.Name, key.Type)
		}
		if strings.HasPrefix(key.Name, ".") {
			return diag.At(node.Pos, "the name of the partition key %s would hide its folders", key.Name)
		}
		if slices.Contains(columnNames(table.Columns), key.Name) {
			return diag.At(node.Pos, "%s is both a column and a partition key", key.Name).Hint("leave it out of the list of columns")
		}
	}
	for _, column := range table.AllColumns() {
		if stored, err := types.Parse(column.Type.String()); err != nil || stored != column.Type {
			return diag.At(node.Pos, "the type %s of column %s cannot be kept in a catalog", column.Type, column.Name).
				Hint("give its members plain names")
		}
	}
	return checkDistinct(node, table.AllColumns())
}
