package statistics

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

// fromCatalog adds up what a metastore says of the listed partitions. Distinct counts cannot be added, so a column has the
// largest, unless its values look unique in every partition.
func fromCatalog(ctx context.Context, store *Store, listing meta.Listing, indexes []int) (meta.Statistics, error) {
	table := store.table
	if store.place.Catalog == nil || len(table.PartitionKeys) > 0 && len(listing.Partitions) == 0 {
		return meta.Statistics{}, nil
	}
	names := make([]string, len(indexes))
	for i, index := range indexes {
		names[i] = table.Columns[index].Name
	}
	parts, err := store.place.Catalog.Statistics(ctx, table, partitionsOf(table, listing), names)
	sum := meta.Statistics{BasicStatsState: meta.StatsComplete, ColumnStats: map[string]*meta.ColStatistics{}}
	for _, part := range parts {
		if part.BasicStatsState == meta.StatsNone {
			sum.BasicStatsState = meta.StatsNone
		} else {
			sum.NumRows, sum.TotalFileSize = sum.NumRows+part.NumRows, sum.TotalFileSize+part.TotalFileSize
		}
		for name, column := range part.ColumnStats {
			unique := part.NumRows > 0 && column.CountDistinct >= part.NumRows*9/10
			if total := sum.ColumnStats[name]; total != nil {
				addPartition(total, column, unique)
			} else {
				sum.ColumnStats[name] = new(*column)
				sum.ColumnStats[name].IsPrimaryKey = unique
			}
		}
	}
	return sum, err
}

func addPartition(total, column *meta.ColStatistics, unique bool) {
	total.NumNulls += column.NumNulls
	total.IsPrimaryKey = total.IsPrimaryKey && unique
	if total.IsPrimaryKey {
		total.CountDistinct += column.CountDistinct
	} else {
		total.CountDistinct = max(total.CountDistinct, column.CountDistinct)
	}
	if column.Min.Valid && column.Max.Valid {
		widen(total, column.Min, column.Max)
	}
}

// widenHistogram stretches the bounds, and with them the first and last step.
func widenHistogram(stats *meta.ColStatistics, low, high types.Value) {
	widen(stats, low, high)
	if len(stats.Histogram) > 0 {
		stats.Histogram = slices.Clone(stats.Histogram)
		stats.Histogram[0], stats.Histogram[len(stats.Histogram)-1] = stats.Min, stats.Max
	}
}
