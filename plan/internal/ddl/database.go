package ddl

import (
	"context"
	"errors"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/model/state"
)

func (c *command) use(ctx context.Context) error {
	database, err := c.database(ctx)
	if err == nil {
		c.session.Database = database.Name
	}
	return err
}

// database finds the one that the statement names first.
func (c *command) database(ctx context.Context) (*meta.Database, error) {
	return findDatabase(ctx, c.env, c.node.Child(0), c.node.Child(0).Name())
}

func (c *command) createDatabase(ctx context.Context) error {
	name := c.node.Child(0)
	if err := checkName(name, name.Name()); err != nil {
		return err
	}
	if err := c.env.Txn.Lock(ctx, nil, []*meta.Table{{Database: name.Name()}}); err != nil {
		return err
	}
	switch _, err := c.catalog().Database(ctx, name.Name()); {
	case err == nil && !c.node.Has(ast.IfNotExists):
		return diag.At(name.Pos, "database %s %w", name.Name(), meta.ErrExists).Hint("add IF NOT EXISTS")
	case !errors.Is(err, meta.ErrNotFound):
		return err
	}
	return c.putDatabase(ctx, meta.CreateDatabase, meta.Database{Name: name.Name(), Comment: c.node.Find(ast.Comment).Value()})
}

func (c *command) alterDatabase(ctx context.Context) error {
	if err := c.env.Txn.Lock(ctx, nil, []*meta.Table{{Database: c.node.Child(0).Name()}}); err != nil {
		return err
	}
	database, err := c.database(ctx)
	if err != nil {
		return err
	}
	return c.putDatabase(ctx, meta.AlterDatabase, *database)
}

func (c *command) putDatabase(ctx context.Context, kind meta.ChangeKind, database meta.Database) (err error) {
	database.Properties = properties(database.Properties, c.node.Find(ast.Properties))
	if location := c.node.Find(ast.Location); location != nil {
		if database.Location, err = locate(c.env, location); err != nil {
			return err
		}
	}
	return c.env.Txn.Change(ctx, meta.Change{Kind: kind, Database: &database})
}

func (c *command) dropDatabase(ctx context.Context) error {
	database, err := c.database(ctx)
	if err != nil {
		return c.unlessMissing(err)
	}
	if database.Name == state.DefaultDatabase {
		return errors.New("the default database cannot be dropped")
	}
	tables, err := c.tablesIn(ctx, database.Name)
	if err != nil {
		return err
	}
	if len(tables) > 0 && !c.node.Has(ast.Cascade) {
		return diag.Errorf("database %s is not empty: it has %s", database.Name, tables[0].Name).Hint("add CASCADE to drop its tables too")
	}
	if err := c.env.Txn.Lock(ctx, nil, append(tables, &meta.Table{Database: database.Name})); err != nil {
		return err
	}
	var changes []meta.Change
	for _, table := range tables {
		changes = append(changes, meta.Change{Kind: meta.DropTable, Table: table})
	}
	return c.env.Txn.Change(ctx, append(changes, meta.Change{Kind: meta.DropDatabase, Database: database})...)
}

func (c *command) tablesIn(ctx context.Context, database string) ([]*meta.Table, error) {
	names, err := c.catalog().Tables(ctx, database)
	if err != nil {
		return nil, err
	}
	tables := make([]*meta.Table, len(names))
	for i, name := range names {
		if tables[i], err = c.catalog().Table(ctx, database, name); err != nil {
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
