package ddl

import (
	"context"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
)

var comparisons = map[string]expr.Op{
	"": expr.OpNullSafeEq, "=": expr.OpNullSafeEq, "==": expr.OpNullSafeEq, "<=>": expr.OpNullSafeEq,
	"<>": expr.OpNe, "!=": expr.OpNe, "<": expr.OpLt, "<=": expr.OpLe, ">": expr.OpGt, ">=": expr.OpGe,
}

// PartitionSpec reads the PARTITION clause of a write, and returns the values of the first keys, which are static.
// The other keys are dynamic, whether the clause lists them or not.
func PartitionSpec(table *meta.Table, spec *ast.Node, binder Binder) ([]types.Value, error) {
	items := make([]*ast.Node, len(table.PartitionKeys))
	for _, item := range spec.List() {
		i, err := findKey(table, item)
		if err != nil {
			return nil, err
		}
		if items[i] != nil {
			return nil, diag.At(item.Pos, "the partition key %s is named twice", table.PartitionKeys[i].Name)
		}
		items[i] = item
	}
	var static []types.Value
	for i, item := range items {
		if item.Child(1) == nil {
			continue
		}
		if len(static) < i {
			return nil, diag.At(item.Pos, "the partition key %s has a value, so %s before it needs one too",
				table.PartitionKeys[i].Name, table.PartitionKeys[len(static)].Name)
		}
		value, err := keyValue(table.PartitionKeys[i], item.Child(1), binder)
		if err != nil {
			return nil, err
		}
		static = append(static, value)
	}
	return static, nil
}

// specFilter reads a PARTITION clause that picks existing partitions. It may leave out any key, or its value.
func specFilter(table *meta.Table, spec *ast.Node, binder Binder) (meta.PartitionFilter, error) {
	filter := meta.Pin(table.PartitionKeys, nil)
	for _, item := range spec.List() {
		i, err := findKey(table, item)
		if err != nil {
			return filter, err
		}
		if item.Child(1) == nil {
			continue
		}
		value, err := keyValue(table.PartitionKeys[i], item.Child(1), binder)
		if err != nil {
			return filter, err
		}
		op, known := comparisons[item.Text]
		if !known {
			return filter, diag.At(item.Pos, "partitions cannot be picked with %s", item.Text)
		}
		filter.Require(table.PartitionKeys, i, op, value)
		if op == expr.OpNe && !value.Valid {
			last := len(filter.Conjuncts) - 1
			filter.Conjuncts[last] = expr.IsNotNull(filter.Conjuncts[last].Args[0])
		}
	}
	return filter, nil
}

func findKey(table *meta.Table, item *ast.Node) (int, error) {
	name := item.Child(0).Name()
	keys := columnNames(table.PartitionKeys)
	if len(keys) == 0 {
		return 0, notPartitioned(item, table)
	}
	i := slices.Index(keys, name)
	if i < 0 {
		return 0, diag.At(item.Pos, "%s is not a partition key of %s", name, table.FullName()).
			Hint("its keys are %s", strings.Join(keys, ", "))
	}
	return i, nil
}

func notPartitioned(node *ast.Node, table *meta.Table) error {
	return diag.At(node.Pos, "%s is not partitioned", table.FullName())
}

func noSuchPartition(spec *ast.Node, table *meta.Table) error {
	return diag.At(spec.Pos, "%s has %w", table.FullName(), meta.ErrNoPartition).Hint("see SHOW PARTITIONS %s", table.FullName())
}

// keyValue converts by way of text, as the name of a folder would.
func keyValue(key meta.Column, node *ast.Node, binder Binder) (types.Value, error) {
	literal, err := binder.Constant(node)
	if err != nil {
		return types.Null, err
	}
	value, err := meta.PartitionValue(key, meta.PartitionText(literal.Type, literal.Value))
	return value, diag.Locate(err, node.Pos)
}

// fullSpec reads a PARTITION clause that must give a value for every key.
func (c *command) fullSpec(table *meta.Table, spec *ast.Node) ([]types.Value, error) {
	values, err := PartitionSpec(table, spec, c.Binder)
	if err == nil && len(values) < len(table.PartitionKeys) {
		return nil, diag.At(spec.Pos, "the partition key %s needs a value", table.PartitionKeys[len(values)].Name)
	}
	return values, err
}

func (c *command) matchingPartitions(ctx context.Context, table *meta.Table, spec *ast.Node) ([]*meta.Partition, error) {
	filter, err := specFilter(table, spec, c.Binder)
	if err != nil || len(table.PartitionKeys) == 0 {
		return nil, err
	}
	partitions, _, err := c.catalog().Partitions(ctx, table, filter)
	return partitions, err
}

// namedPartitions is matchingPartitions for a clause that, if it is there, must match some.
func (c *command) namedPartitions(ctx context.Context, table *meta.Table, spec *ast.Node) ([]*meta.Partition, error) {
	partitions, err := c.matchingPartitions(ctx, table, spec)
	if err == nil && spec != nil && len(partitions) == 0 {
		return nil, noSuchPartition(spec, table)
	}
	return partitions, err
}

// onePartition finds the partition that a full PARTITION clause names.
func (c *command) onePartition(ctx context.Context, table *meta.Table, spec *ast.Node) (*meta.Partition, error) {
	if _, err := c.fullSpec(table, spec); err != nil {
		return nil, err
	}
	partitions, err := c.namedPartitions(ctx, table, spec)
	if err != nil {
		return nil, err
	}
	return partitions[0], nil
}
