package spark

import (
	"context"
	"strings"

	"github.com/minihive/minihive/internal/model/meta"
)

// sparkMayWrite is true of a plain INSERT into a table in the metastore whose files describe themselves.
// All else needs our own writer and commit.
func (r *renderer) sparkMayWrite(target *meta.Target) bool {
	if target == nil || len(r.graph.Sinks) > 1 || target.Create || target.Directory || target.IfNotExists {
		return false
	}
	table := target.Table
	return r.shared(table) && dataSource(table) != "" && table.Buckets.Count == 0 &&
		r.whyMisread(table, meta.Pin(table.PartitionKeys, target.Static)) == ""
}

func insertClause(target *meta.Target) string {
	verb := "INSERT INTO"
	if target.Overwrite {
		verb = "INSERT OVERWRITE"
	}
	sql := verb + " TABLE " + tableName(target.Table)
	keys := each(target.Table.PartitionKeys, func(key meta.Column) string { return identifier(key.Name) })
	for i, value := range target.Static {
		keys[i] += " = " + quote(meta.PartitionText(target.Table.PartitionKeys[i].Type, value))
	}
	if len(keys) == 0 {
		return sql
	}
	return sql + " PARTITION (" + strings.Join(keys, ", ") + ")"
}

// prepareInsert does what Spark would not before it writes. It has the target checked as for a write of our own, which is
// never committed. And it stops Hive from answering from the statistics of the partitions that Spark may change.
func (sc *script) prepareInsert(ctx context.Context, target meta.Target) error {
	if _, err := sc.env.Changes.Write(ctx, target); err != nil {
		return err
	}
	table := target.Table
	const create = false
	place, err := sc.env.Snapshot.StatsPlace(ctx, table, create)
	if err != nil {
		return err
	}
	partitions, _, err := sc.env.Snapshot.Catalog().Partitions(ctx, table, meta.Pin(table.PartitionKeys, target.Static))
	if err != nil {
		return err
	}
	if len(partitions) == 0 {
		return place.Catalog.InvalidateStatistics(ctx, table, nil)
	}
	return place.Catalog.InvalidateStatistics(ctx, table, partitions)
}
