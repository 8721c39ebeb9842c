package ddl

import (
	"context"
	"errors"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// drop serves DROP TABLE and DROP VIEW. As in Hive, dropping what does not exist is no error by default.
func (c *command) drop(ctx context.Context) (ir.Action, error) {
	name := c.node.Child(0)
	table, err := c.lockTable(ctx, name)
	switch {
	case errors.Is(err, meta.ErrNotFound) && conf.DropIgnoresMissing.Get(c.env.Settings):
		return nil, nil
	case err != nil:
		return nil, c.unlessMissing(err)
	case (table.Kind == meta.View) == c.node.Is(ast.DropView):
		c.warnOfKeptFiles(table)
		return edit(meta.Change{Kind: meta.DropTable, Table: table}), nil
	case c.node.Has(ast.IfExists):
		return nil, nil
	case table.Kind == meta.View:
		return nil, isView(name, table).Hint("use DROP VIEW")
	default:
		return nil, notView(name, table).Hint("use DROP TABLE")
	}
}

func (c *command) truncate(ctx context.Context) (ir.Action, error) {
	table, err := c.lockData(ctx, c.node.Child(0))
	if err != nil {
		return nil, err
	}
	if !table.OwnsFiles() && !c.node.Has(ast.Force) && !strings.EqualFold(table.Properties[purgeProperty], "true") {
		return nil, diag.Errorf("%s is an external table, whose files TRUNCATE leaves alone", table.FullName()).
			Hint("add FORCE to delete them")
	}
	partitions, err := c.namedPartitions(ctx, table, c.node.Find(ast.PartSpec))
	return edit(meta.Truncate{Table: table, Partitions: partitions}), err
}
