package ddl

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
)

const maxNameLength = 128

// splitName reads a TabName. As in Hive, one quoted name may hold both parts.
func splitName(env *meta.Env, name *ast.Node) (database, table string) {
	if len(name.Children) == 2 {
		return name.Child(0).Name(), name.Child(1).Name()
	}
	if database, table, qualified := strings.Cut(name.Child(0).Name(), "."); qualified {
		return database, table
	}
	return env.Database, name.Child(0).Name()
}

// checkName admits the names of tables and databases, which become those of folders.
func checkName(node *ast.Node, name string) error {
	odd := func(r rune) bool {
		return r != '_' && r != '-' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	if name == "" || len(name) > maxNameLength || strings.ContainsFunc(name, odd) {
		return diag.At(node.Pos, "%q is not a valid name", name).Hint("use up to %d letters, digits and underscores", maxNameLength)
	}
	return nil
}

// FindTable looks up a table, a view or parquet.`path`. The error for an unknown one wraps meta.ErrNotFound.
func FindTable(ctx context.Context, env *meta.Env, name *ast.Node) (*meta.Table, error) {
	database, table := splitName(env, name)
	catalog := env.Txn.Catalog()
	if database == "parquet" && len(name.Children) == 2 && checkName(name, table) != nil {
		return pathTable(ctx, env, name.Child(1))
	}
	found, err := catalog.Table(ctx, database, table)
	switch {
	case !errors.Is(err, meta.ErrNotFound):
		return found, diag.Locate(err, name.Pos)
	case database == "parquet" && len(name.Children) == 2:
		return pathTable(ctx, env, name.Child(1))
	}
	if _, err := findDatabase(ctx, env, name, database); err != nil {
		return nil, err
	}
	known, _ := catalog.Tables(ctx, database) // without them there is only no suggestion
	return nil, diag.At(name.Pos, "table %s.%s %w", database, table, meta.ErrNotFound).Suggest(table, known)
}

func pathTable(ctx context.Context, env *meta.Env, path *ast.Node) (*meta.Table, error) {
	table, err := env.Txn.PathTable(ctx, path.Text)
	return table, diag.Locate(err, path.Pos)
}

func findDatabase(ctx context.Context, env *meta.Env, node *ast.Node, name string) (*meta.Database, error) {
	database, err := env.Txn.Catalog().Database(ctx, name)
	if !errors.Is(err, meta.ErrNotFound) {
		return database, diag.Locate(err, node.Pos)
	}
	known, _ := env.Txn.Catalog().Databases(ctx)
	return nil, diag.At(node.Pos, "database %s %w", name, meta.ErrNotFound).Suggest(name, known)
}

// lockTable finds a table that the command will change, and waits for its turn to write it and any others.
func (c *command) lockTable(ctx context.Context, name *ast.Node, others ...*meta.Table) (*meta.Table, error) {
	table, err := FindTable(ctx, c.env, name)
	if err != nil {
		return nil, err
	}
	if table.Kind == meta.Path {
		return nil, diag.At(name.Pos, "%s can only be read", table.FullName()).Hint("create an external table at that location")
	}
	if err := c.env.Txn.Lock(ctx, nil, append(others, table)); err != nil {
		return nil, err
	}
	return FindTable(ctx, c.env, name)
}

// lockData is lockTable for a command that has no meaning for a view.
func (c *command) lockData(ctx context.Context, name *ast.Node) (*meta.Table, error) {
	table, err := c.lockTable(ctx, name)
	if err == nil && table.Kind == meta.View {
		return nil, isView(name, table)
	}
	return table, err
}

func isView(node *ast.Node, view *meta.Table) *diag.Error {
	return diag.At(node.Pos, "%s is a view, not a table", view.FullName())
}

func notView(node *ast.Node, table *meta.Table) *diag.Error {
	return diag.At(node.Pos, "%s is a table, not a view", table.FullName())
}

func findColumn(table *meta.Table, columns []meta.Column, name *ast.Node) (int, error) {
	names := columnNames(columns)
	if i := slices.Index(names, name.Name()); i >= 0 {
		return i, nil
	}
	if slices.Contains(columnNames(table.PartitionKeys), name.Name()) {
		return 0, diag.At(name.Pos, "%s is a partition key of %s, which cannot be used here", name.Name(), table.FullName())
	}
	return 0, diag.At(name.Pos, "%s has no column %s", table.FullName(), name.Name()).Suggest(name.Name(), names)
}

func columnNames(columns []meta.Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}
