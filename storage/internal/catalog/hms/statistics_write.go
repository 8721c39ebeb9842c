package hms

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/model/meta"
)

// accurateKey is the parameter that lets Hive answer count, min and max from statistics, without reading a file.
// Only PutStatistics sets it, and every other change drops it.
const accurateKey = "COLUMN_STATS_ACCURATE"

// accuracy is the value of that parameter.
type accuracy struct {
	Basic   string            `json:"BASIC_STATS"`
	Columns map[string]string `json:"COLUMN_STATS,omitempty"`
}

// InvalidateStatistics stops Hive from answering from the figures. They stay, as estimates.
func (c *Catalog) InvalidateStatistics(ctx context.Context, table *meta.Table, partitions []*meta.Partition) error {
	m := c.newClient()
	defer m.close()
	if partitions == nil {
		return m.editTableParameters(ctx, table, func(parameters map[string]string) { delete(parameters, accurateKey) })
	}
	return m.invalidatePartitions(ctx, table, serverNames(table, partitions))
}

func (m *client) invalidateAllPartitions(ctx context.Context, table *meta.Table) error {
	names, err := m.GetPartitionNames(ctx, table.Database, table.Name, noLimit)
	if err != nil {
		return err
	}
	return m.invalidatePartitions(ctx, table, names)
}

func (m *client) invalidatePartitions(ctx context.Context, table *meta.Table, names []string) error {
	raws, err := m.existingPartitions(ctx, table, names)
	if err != nil {
		return err
	}
	var accurate []*api.Partition
	for _, raw := range raws {
		if take(raw.Parameters, accurateKey) != "" {
			accurate = append(accurate, raw)
		}
	}
	return m.callAlterPartitions(ctx, table, accurate)
}

// changesRows reports whether the same files may give other rows after an ALTER TABLE, apart from columns at the end.
func changesRows(old, altered *meta.Table) bool {
	kept := altered.Columns[:min(len(old.Columns), len(altered.Columns))]
	sameColumn := func(a, b meta.Column) bool { return a.Name == b.Name && a.Type == b.Type }
	return !slices.EqualFunc(old.Columns, kept, sameColumn) ||
		!maps.Equal(old.SerDeProperties, altered.SerDeProperties) ||
		!maps.Equal(readerProperties(old), readerProperties(altered))
}

// readerProperties keeps the properties that SerDes and file readers look at.
func readerProperties(table *meta.Table) map[string]string {
	properties := copyParameters(table.Properties)
	maps.DeleteFunc(properties, func(key, _ string) bool {
		namespace, _, _ := strings.Cut(key, ".")
		return !slices.Contains([]string{"avro", "escape", "field", "orc", "parquet", "serialization", "skip", "timestamp"}, namespace)
	})
	return properties
}

// editTableParameters changes a table's parameters. It makes no call for an edit that changes nothing.
func (m *client) editTableParameters(ctx context.Context, table *meta.Table, edit func(map[string]string)) error {
	before, err := m.table(ctx, table.Database, table.Name)
	if err != nil {
		return err
	}
	after := copyTable(before)
	edit(after.Parameters)
	if sameTable(before, after) {
		return nil
	}
	return m.callAlterTable(ctx, before, after)
}

// PutStatistics stores figures where Hive and Spark each look for them.
func (c *Catalog) PutStatistics(
	ctx context.Context, table *meta.Table, partitions []*meta.Partition, statistics []meta.Statistics,
) error {
	if tableFormat(table.Properties) != "" { // its own engine keeps them, in step with its versions
		return nil
	}
	m := c.newClient()
	defer m.close()
	switch {
	case partitions != nil:
		return m.putPartitionStatistics(ctx, table, partitions, statistics)
	case len(table.PartitionKeys) > 0: // Hive reads only the partitions' figures, and Spark only the table's
		return m.editTableParameters(ctx, table, func(parameters map[string]string) { putSparkStatistics(parameters, statistics[0]) })
	default:
		return m.putTableStatistics(ctx, table, statistics[0])
	}
}

func (m *client) putTableStatistics(ctx context.Context, table *meta.Table, s meta.Statistics) error {
	columns := encodeColumnStatistics(table, nil, s)
	if err := m.putColumns(ctx, []*api.ColumnStatistics{columns}); err != nil {
		return err
	}
	return m.editTableParameters(ctx, table, func(parameters map[string]string) {
		putBasics(parameters, s, columns)
		putSparkStatistics(parameters, s)
	})
}

func (m *client) putPartitionStatistics(
	ctx context.Context, table *meta.Table, partitions []*meta.Partition, statistics []meta.Statistics,
) error {
	names := serverNames(table, partitions)
	raws, err := m.partitions(ctx, table, names)
	if err != nil {
		return err
	}
	var existing []*api.Partition
	var allColumns []*api.ColumnStatistics
	for i, raw := range raws {
		if raw == nil {
			continue
		}
		columns := encodeColumnStatistics(table, &names[i], statistics[i])
		raw.Parameters = copyParameters(raw.Parameters)
		putBasics(raw.Parameters, statistics[i], columns)
		existing = append(existing, raw)
		allColumns = append(allColumns, columns)
	}
	if err := m.putColumns(ctx, allColumns); err != nil {
		return err
	}
	if err := m.callAlterPartitions(ctx, table, existing); err != nil {
		return err
	}
	if table.Properties[sparkTotalSizeKey] == "" {
		return nil
	}
	// Spark's totals for the whole table are out of date.
	return m.editTableParameters(ctx, table, func(parameters map[string]string) { deleteByPrefix(parameters, sparkStatisticsKey) })
}

func (m *client) putColumns(ctx context.Context, all []*api.ColumnStatistics) error {
	all = slices.DeleteFunc(all, func(s *api.ColumnStatistics) bool { return len(s.StatsObj) == 0 })
	for batch := range slices.Chunk(all, batchSize) {
		request := api.NewSetPartitionsStatsRequest()
		request.ColStats = batch
		request.Engine = statisticsEngine
		if _, err := m.SetAggrStatsFor(ctx, request); err != nil {
			return err
		}
	}
	return nil
}

// encodeColumnStatistics has only the columns that Hive may answer from, since the metastore marks all that it is sent
// as accurate. partition is nil for a table.
func encodeColumnStatistics(table *meta.Table, partition *string, s meta.Statistics) *api.ColumnStatistics {
	encoded := newColumnStatistics(table, partition)
	for _, column := range table.Columns {
		figures := s.ColumnStats[column.Name]
		if s.BasicStatsState == meta.StatsComplete && figures != nil && isStorable(figures, s.NumRows) {
			object := &api.ColumnStatisticsObj{ColName: column.Name, ColType: column.Type.String(), StatsData: encodeColumn(figures)}
			encoded.StatsObj = append(encoded.StatsObj, object)
		}
	}
	return encoded
}

func newColumnStatistics(table *meta.Table, partition *string) *api.ColumnStatistics {
	return &api.ColumnStatistics{
		Engine: new(statisticsEngine),
		StatsDesc: &api.ColumnStatisticsDesc{
			IsTblLevel: partition == nil, DbName: table.Database, TableName: table.Name, PartName: partition,
			LastAnalyzed: new(time.Now().Unix()),
		},
	}
}

// putBasics vouches for the row count if it covers every file, and for the columns that were stored with it.
func putBasics(parameters map[string]string, s meta.Statistics, columns *api.ColumnStatistics) {
	parameters[numFilesKey] = strconv.FormatInt(s.NumFiles, 10)
	parameters[totalSizeKey] = strconv.FormatInt(s.TotalFileSize, 10)
	if s.BasicStatsState != meta.StatsComplete {
		delete(parameters, accurateKey)
		delete(parameters, numRowsKey)
		delete(parameters, rawDataSizeKey)
		return
	}
	parameters[numRowsKey] = strconv.FormatInt(s.NumRows, 10)
	parameters[rawDataSizeKey] = strconv.FormatInt(s.DataSize, 10)

	accurate := accuracy{Basic: "true", Columns: map[string]string{}}
	for _, object := range columns.StatsObj {
		accurate.Columns[object.ColName] = "true"
	}
	text, _ := json.Marshal(accurate) // strings always marshal
	parameters[accurateKey] = string(text)
}
