package ddl

import (
	"cmp"
	"context"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

func (c *command) createView(ctx context.Context) (ir.Action, error) {
	view, err := namedTable(ctx, c.env, c.node.Child(0))
	if err != nil {
		return nil, err
	}
	view.Kind = meta.View
	view.Comment = c.node.Find(ast.Comment).Value()
	view.Properties = properties(nil, c.node.Find(ast.Properties))
	if err := c.env.Snapshot.Lock(ctx, nil, []*meta.Table{view}); err != nil {
		return nil, err
	}
	change := meta.Change{Kind: meta.CreateTable, Table: view}
	if old, err := c.catalog().Table(ctx, view.Database, view.Name); err == nil && c.node.Has(ast.OrReplace) {
		if old.Kind != meta.View {
			return nil, notView(c.node.Child(0), old)
		}
		change = meta.Change{Kind: meta.AlterTable, Table: old, Altered: view}
	} else if taken, err := nameTaken(ctx, c.env, c.node, view); taken {
		return nil, err
	}
	if err := c.defineView(view, c.node.Find(ast.As).Child(0), c.node.Find(ast.TabColList)); err != nil {
		return nil, err
	}
	return edit(change), nil
}

// defineView gives view its query, and the columns of that under any names that the list gives.
func (c *command) defineView(view *meta.Table, query, list *ast.Node) error {
	fields, sources, err := c.View(view, query)
	if err != nil {
		return err
	}
	if list != nil && len(list.Children) != len(fields) {
		return diag.At(list.Pos, "the view names %d columns, but its query has %d", len(list.Children), len(fields))
	}
	view.Columns = make([]meta.Column, len(fields))
	for i, field := range fields {
		name := cmp.Or(list.Child(i).Child(0).Name(), strings.ToLower(field.Name))
		view.Columns[i] = meta.Column{Name: name, Type: field.Type, Comment: list.Child(i).Find(ast.Comment).Value()}
	}
	view.ViewText = query.Source
	view.ViewDatabase = c.env.Database
	view.ViewSources = sources
	view.ViewExpandedText, err = c.ExpandView(view, fields)
	if err != nil {
		return err
	}
	return checkColumns(view, query)
}
