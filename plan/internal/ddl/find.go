package ddl

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

const maxNameLength = 128

// splitName reads a TabName. As in Hive, one quoted name may hold both parts.
func splitName(env *access.Env, name *ast.Node) (database, table string) {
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
func FindTable(ctx context.Context, env *access.Env, name *ast.Node) (*meta.Table, error) {
	database, table := splitName(env, name)
	format := meta.FormatOfPrefix(database)
	mayBePath := format != "" && len(name.Children) == 2
	if mayBePath && checkName(name, table) != nil {
		return pathTable(ctx, env, format, name.Child(1))
	}
	catalog := env.Snapshot.Catalog()
	found, err := catalog.Table(ctx, database, table)
	if !errors.Is(err, meta.ErrNotFound) {
		return found, diag.Locate(err, name.Pos)
	}
	_, err = findDatabase(ctx, env, name, database)
	if mayBePath && (err != nil || format == meta.Parquet) { // a database may be named like one of the newer formats
		return pathTable(ctx, env, format, name.Child(1))
	}
	if err != nil {
		return nil, err
	}
	known, _ := catalog.Tables(ctx, database) // without them there is only no suggestion
	return nil, diag.At(name.Pos, "table %s.%s %w", database, table, meta.ErrNotFound).Suggest(table, known)
}

func pathTable(ctx context.Context, env *access.Env, format meta.Format, path *ast.Node) (*meta.Table, error) {
	table, err := env.Snapshot.PathTable(ctx, format, path.Text)
	return table, diag.Locate(err, path.Pos)
}

func findDatabase(ctx context.Context, env *access.Env, node *ast.Node, name string) (*meta.Database, error) {
	database, err := env.Snapshot.Catalog().Database(ctx, name)
	if !errors.Is(err, meta.ErrNotFound) {
		return database, diag.Locate(err, node.Pos)
	}
	known, _ := env.Snapshot.Catalog().Databases(ctx)
	return nil, diag.At(node.Pos, "database %s %w", name, meta.ErrNotFound).Suggest(name, known)
}

// companion returns another table that a command changes, given the one that it names first.
type companion func(table *meta.Table) *meta.Table

// lockTable finds a table that the command will change, and takes its writer lock and those of any companions.
func (c *command) lockTable(ctx context.Context, name *ast.Node, companions ...companion) (*meta.Table, error) {
	table, err := FindTable(ctx, c.env, name)
	if err != nil {
		return nil, err
	}
	if table.Kind == meta.Path {
		return nil, readOnlyPath(name, table)
	}
	written := []*meta.Table{table}
	for _, other := range companions {
		written = append(written, other(table))
	}
	if err := c.env.Snapshot.Lock(ctx, nil, written); err != nil {
		return nil, err
	}
	return FindTable(ctx, c.env, name) // only what is read under the lock can be trusted
}

func readOnlyPath(name *ast.Node, table *meta.Table) error {
	return diag.At(name.Pos, "%s can only be read", table.FullName()).Hint("create an external table at that location")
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
