package ddl

import (
	"context"
	"errors"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
)

// drop serves DROP TABLE and DROP VIEW. As in Hive, dropping what does not exist is no error by default.
func (c *command) drop(ctx context.Context) error {
	name := c.node.Child(0)
	table, err := c.lockTable(ctx, name)
	switch {
	case errors.Is(err, meta.ErrNotFound) && conf.DropIgnoresMissing.Get(c.env.Settings):
		return nil
	case err != nil:
		return c.unlessMissing(err)
	case (table.Kind == meta.View) == c.node.Is(ast.DropView):
		return c.env.Txn.Change(ctx, meta.Change{Kind: meta.DropTable, Table: table})
	case c.node.Has(ast.IfExists):
		return nil
	case table.Kind == meta.View:
		return isView(name, table).Hint("use DROP VIEW")
	default:
		return notView(name, table).Hint("use DROP TABLE")
	}
}

func (c *command) truncate(ctx context.Context) error {
	table, err := c.lockData(ctx, c.node.Child(0))
	if err != nil {
		return err
	}
	if !table.OwnsFiles() && !c.node.Has(ast.Force) && !strings.EqualFold(table.Properties["external.table.purge"], "true") {
		return diag.Errorf("%s is an external table, whose files TRUNCATE leaves alone", table.FullName()).
			Hint("add FORCE to delete them")
	}
	partitions, err := c.namedPartitions(ctx, table, c.node.Find(ast.PartSpec))
	if err != nil {
		return err
	}
	return c.env.Txn.Truncate(ctx, table, partitions)
}
