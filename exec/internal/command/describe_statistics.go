package command

import (
	"context"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// statisticsOf describes a table or a partition, with the figures that were set by hand.
func (r runner) statisticsOf(ctx context.Context, table *meta.Table, partition *meta.Partition, columns []int) (access.Description, error) {
	var filter meta.PartitionFilter
	properties := table.Properties
	if partition != nil {
		filter = meta.Pin(table.PartitionKeys, partition.Values)
		properties = partition.Properties
	}
	described, err := r.Statistics.Describe(ctx, table, filter, columns)
	if err == nil {
		meta.Override(&described.Statistics, table, properties)
	}
	return described, err
}

// statisticsParameters is the figures that DESCRIBE FORMATTED adds to the parameters of a table or partition. One whose
// files cannot be listed has none, and is described all the same.
func (r runner) statisticsParameters(ctx context.Context, table *meta.Table, partition *meta.Partition) map[string]string {
	stats, err := r.statisticsOf(ctx, table, partition, table.ColumnIndexes())
	if err != nil {
		return nil
	}
	parameters := map[string]string{
		"numFiles": strconv.FormatInt(stats.NumFiles, 10), "totalSize": strconv.FormatInt(stats.TotalFileSize, 10),
		"basicStatsState": stats.BasicStatsState.String(), "columnStatsState": stats.ColumnStatsState.String(),
	}
	if stats.BasicStatsState != meta.StatsNone {
		parameters["numRows"] = strconv.FormatInt(stats.NumRows, 10)
		parameters["rawDataSize"] = strconv.FormatInt(stats.DataSize, 10)
	}
	if partition == nil && len(table.PartitionKeys) > 0 {
		parameters["numPartitions"] = strconv.Itoa(stats.Partitions)
	}
	if stats.BasicStatsState == meta.StatsComplete {
		parameters["COLUMN_STATS_ACCURATE"] = accurate(table, stats.Statistics)
	}
	return parameters
}

// accurate says what is up to date, in Hive's form.
func accurate(table *meta.Table, stats meta.Statistics) string {
	var columns []string
	for _, column := range table.Columns {
		if stats.ColumnStats[column.Name] != nil {
			columns = append(columns, fmt.Sprintf(`%q:"true"`, column.Name))
		}
	}
	if len(columns) == 0 {
		return `{"BASIC_STATS":"true"}`
	}
	return `{"BASIC_STATS":"true","COLUMN_STATS":{` + strings.Join(columns, ",") + "}}"
}

// withStatistics lays figures over properties. A metastore's row count stays if we have none of our own.
func withStatistics(properties, figures map[string]string) map[string]string {
	shown := map[string]string{}
	maps.Copy(shown, meta.WithoutOverrides(properties))
	maps.Copy(shown, figures)
	return shown
}

// describeStatistics shows a column as Hive 4's DESCRIBE FORMATTED does, a figure a row, and then its distribution.
func (r runner) describeStatistics(ctx context.Context, describe *ir.DescribeStatistics) (meta.Rows, error) {
	column := describe.Table.AllColumns()[describe.Column]
	stats, err := r.statisticsOf(ctx, describe.Table, describe.Partition, []int{describe.Column})
	if err != nil {
		return nil, err
	}
	figures := columnFigures(stats.ColumnStats[column.Name])
	d := description{{"col_name", column.Name}, {"data_type", column.Type.String()}}
	for _, name := range []string{"min", "max", "num_nulls", "distinct_count", "avg_col_len", "max_col_len", "num_trues", "num_falses"} {
		d.add(name, figures[name])
	}
	d.add("comment", visible(column.Comment))
	d.add("histogram", figures["histogram"])
	d.add("frequent_values", figures["frequent_values"])
	d.add("column_stats_state", stats.ColumnStatsState.String())
	return textTable([]string{"column_property", "value"}, d), nil
}

func columnFigures(stats *meta.ColStatistics) map[string]string {
	if stats == nil {
		return nil
	}
	t := stats.ColType
	count := func(n int64) string { return strconv.FormatInt(n, 10) }
	text := func(value types.Value) string { return visible(types.Text(t, value)) }
	figures := map[string]string{"num_nulls": count(stats.NumNulls), "distinct_count": count(stats.CountDistinct)}
	if stats.Min.Valid {
		figures["min"] = text(stats.Min)
	}
	if stats.Max.Valid {
		figures["max"] = text(stats.Max)
	}
	if t.Layout() == types.Views {
		figures["avg_col_len"] = types.Text(types.Double, types.FloatValue(stats.AvgColLen))
		figures["max_col_len"] = count(stats.MaxColLen)
	} else if t == types.Boolean {
		figures["num_trues"] = count(stats.NumTrues)
		figures["num_falses"] = count(stats.NumFalses)
	}
	const shown = 10
	var deciles, frequent []string
	for i := 0; i <= shown && len(stats.Histogram) > 0; i++ {
		deciles = append(deciles, text(stats.Histogram[i*(len(stats.Histogram)-1)/shown]))
	}
	for _, value := range stats.Frequent[:min(len(stats.Frequent), shown)] {
		frequent = append(frequent, fmt.Sprintf("%s (%.1f%%)", text(value.Value), 100*value.Share))
	}
	figures["histogram"] = strings.Join(deciles, ", ")
	figures["frequent_values"] = strings.Join(frequent, ", ")
	return figures
}
