package ddl

import (
	"context"
	"errors"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/model/state"
)

func (c *command) use(ctx context.Context) (ir.Action, error) {
	database, err := c.database(ctx)
	return &ir.ChangeSession{Apply: func() { c.session.Database = database.Name }}, err
}

// database finds the one that the statement names first.
func (c *command) database(ctx context.Context) (*meta.Database, error) {
	return findDatabase(ctx, c.env, c.node.Child(0), c.node.Child(0).Name())
}

// lockDatabase takes the writer locks of the database that the statement names first, and of some tables.
func (c *command) lockDatabase(ctx context.Context, tables ...*meta.Table) error {
	return c.env.Snapshot.Lock(ctx, nil, append(tables, &meta.Table{Database: c.node.Child(0).Name()}))
}

func (c *command) createDatabase(ctx context.Context) (ir.Action, error) {
	name := c.node.Child(0)
	if err := checkName(name, name.Name()); err != nil {
		return nil, err
	}
	if err := c.lockDatabase(ctx); err != nil {
		return nil, err
	}
	_, err := c.catalog().Database(ctx, name.Name())
	if err == nil && !c.node.Has(ast.IfNotExists) {
		return nil, diag.At(name.Pos, "database %s %w", name.Name(), meta.ErrExists).Hint("add IF NOT EXISTS")
	}
	if !errors.Is(err, meta.ErrNotFound) {
		return nil, err
	}
	return c.putDatabase(meta.CreateDatabase, meta.Database{Name: name.Name(), Comment: c.node.Find(ast.Comment).Value()})
}

func (c *command) alterDatabase(ctx context.Context) (ir.Action, error) {
	if err := c.lockDatabase(ctx); err != nil {
		return nil, err
	}
	database, err := c.database(ctx)
	if err != nil {
		return nil, err
	}
	return c.putDatabase(meta.AlterDatabase, *database)
}

func (c *command) putDatabase(kind meta.ChangeKind, database meta.Database) (_ ir.Action, err error) {
	database.Properties = properties(database.Properties, c.node.Find(ast.Properties))
	if location := c.node.Find(ast.Location); location != nil {
		database.Location, err = locate(c.env, location)
	}
	return edit(meta.Change{Kind: kind, Database: &database}), err
}

func (c *command) dropDatabase(ctx context.Context) (ir.Action, error) {
	database, err := c.database(ctx)
	if err != nil {
		return nil, c.unlessMissing(err)
	}
	if database.Name == state.DefaultDatabase {
		return nil, errors.New("the default database cannot be dropped")
	}
	tables, err := c.tablesIn(ctx, database.Name)
	if err != nil {
		return nil, err
	}
	if len(tables) > 0 && !c.node.Has(ast.Cascade) {
		return nil, diag.Errorf("database %s is not empty: it has %s", database.Name, tables[0].Name).Hint("add CASCADE to drop its tables too")
	}
	var edits []meta.Edit
	for _, table := range tables {
		c.warnOfKeptFiles(table)
		edits = append(edits, meta.Change{Kind: meta.DropTable, Table: table})
	}
	edits = append(edits, meta.Change{Kind: meta.DropDatabase, Database: database})
	return edit(edits...), c.lockDatabase(ctx, tables...)
}

func (c *command) tablesIn(ctx context.Context, database string) ([]*meta.Table, error) {
	names, err := c.catalog().Tables(ctx, database)
	if err != nil {
		return nil, err
	}
	tables := make([]*meta.Table, len(names))
	for i, name := range names {
		tables[i], err = c.catalog().Table(ctx, database, name)
		if err != nil {
			return nil, err
		}
	}
	return tables, nil
}

// unlessMissing drops the error for something that does not exist, if the statement has IF EXISTS.
func (c *command) unlessMissing(err error) error {
	if errors.Is(err, meta.ErrNotFound) && c.node.Has(ast.IfExists) {
		return nil
	}
	return err
}
