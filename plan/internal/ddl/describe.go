package ddl

import (
	"context"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

func (c *command) describeTable(ctx context.Context) (ir.Action, error) {
	table, err := FindTable(ctx, c.env, c.node.Child(0))
	if err != nil {
		return nil, err
	}
	var partition *meta.Partition
	if spec := c.node.Find(ast.PartSpec); spec != nil {
		partition, err = c.onePartition(ctx, table, spec)
		if err != nil {
			return nil, err
		}
	}
	formatted := c.node.Has(ast.Formatted)
	path := c.node.Find(ast.TabColName)
	switch {
	case path == nil:
		return &ir.DescribeTable{Table: table, Partition: partition, Formatted: formatted, Extended: c.node.Has(ast.Extended)}, nil
	case formatted && len(path.Children) == 1 && table.Kind != meta.View:
		column, err := findColumn(table, table.AllColumns(), path.Child(0))
		return &ir.DescribeStatistics{Table: table, Partition: partition, Column: column}, err
	default:
		return describeColumn(table, path)
	}
}

// describeColumn shows a column or a part of it, or the members of that if it is a struct.
func describeColumn(table *meta.Table, path *ast.Node) (ir.Action, error) {
	columns := table.AllColumns()
	var found meta.Column
	for _, name := range path.Children {
		i, err := findColumn(table, columns, name)
		if err != nil {
			return nil, err
		}
		found = columns[i]
		columns = parts(found.Type)
	}
	if found.Type.Kind != types.KindStruct {
		columns = []meta.Column{found}
	}
	return &ir.DescribeColumns{Columns: columns}, nil
}

// parts lists what a nested type holds, under the names that DESCRIBE takes.
func parts(t types.Type) []meta.Column {
	switch t.Kind {
	case types.KindUnion:
		return nil
	case types.KindArray:
		return []meta.Column{{Name: "$elem$", Type: t.Element()}}
	case types.KindMap:
		return []meta.Column{{Name: "$key$", Type: t.Key()}, {Name: "$value$", Type: t.Element()}}
	default:
		return storedColumns(t.Fields())
	}
}

func (c *command) describeDatabase(ctx context.Context) (ir.Action, error) {
	database, err := c.database(ctx)
	return &ir.DescribeDatabase{Database: database, Extended: c.node.Has(ast.Extended)}, err
}
