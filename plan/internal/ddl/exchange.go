package ddl

import (
	"context"
	"slices"
	"time"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// exchangePartitions moves partitions, with their folders, from the table after WITH TABLE to the one that is altered.
func (c *command) exchangePartitions(ctx context.Context, change *ast.Node) (ir.Action, error) {
	spec := change.Find(ast.PartSpec)
	sourceName := change.Find(ast.TabName)
	source, err := FindTable(ctx, c.env, sourceName)
	if err != nil {
		return nil, err
	}
	if source.Kind == meta.Path {
		return nil, readOnlyPath(sourceName, source)
	}
	target, err := c.lockTable(ctx, c.node.Child(0), func(*meta.Table) *meta.Table { return source })
	if err != nil {
		return nil, err
	}
	if err := checkExchangeable(change, source, target); err != nil {
		return nil, err
	}
	static, err := PartitionSpec(source, spec, c.Binder) // which allows only the first keys to have values
	if err != nil {
		return nil, err
	}
	moving, err := c.namedPartitions(ctx, source, spec)
	if err != nil {
		return nil, err
	}
	taken, _, err := c.catalog().Partitions(ctx, target, meta.Pin(target.PartitionKeys, static))
	if len(taken) > 0 {
		return nil, diag.At(spec.Pos, "partition %s of %s %w", taken[0].Name, target.FullName(), meta.ErrExists).Hint("drop it first")
	}
	var edits []meta.Edit
	for _, old := range moving {
		moved := withStorage(old, target, source.As(old).Storage)
		moved.Location = target.Location + "/" + old.Name
		edits = append(edits, meta.MovePartition{From: source, To: target, Old: old, New: moved})
	}
	if target.HasKnownBuckets() && (!source.HasKnownBuckets() || source.Properties[meta.BucketsSinceKey] != "") {
		edits = append(edits, meta.Change{Kind: meta.AlterTable, Table: target, Altered: target.WithBucketsSince(time.Now())})
	}
	return edit(edits...), err
}

func checkExchangeable(change *ast.Node, source, target *meta.Table) error {
	alike := func(a, b meta.Column) bool { return a.Name == b.Name && a.Type == b.Type }
	switch {
	case !slices.EqualFunc(source.Columns, target.Columns, alike) || !slices.EqualFunc(source.PartitionKeys, target.PartitionKeys, alike):
		return diag.At(change.Pos, "%s and %s must have the same columns and partition keys", source.FullName(), target.FullName())
	case source.Buckets.Count != target.Buckets.Count || !slices.Equal(source.Buckets.Columns, target.Buckets.Columns),
		source.Buckets.Count > 0 && source.BucketVersion() != target.BucketVersion():
		return diag.At(change.Pos, "%s and %s must have the same buckets", source.FullName(), target.FullName())
	case (source.Kind == meta.Temporary) != (target.Kind == meta.Temporary):
		return diag.At(change.Pos, "a partition cannot move between a temporary table and a lasting one").Hint("use INSERT")
	default:
		return nil
	}
}
