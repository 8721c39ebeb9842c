package hms

import (
	"context"
	"slices"
	"strconv"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/model/meta"
)

// Hive's basic statistics, among the parameters of a table or a partition.
const (
	numRowsKey     = "numRows"
	numFilesKey    = "numFiles"
	rawDataSizeKey = "rawDataSize"
	totalSizeKey   = "totalSize"
)

// statisticsEngine is whose column statistics are meant. A metastore before version 4 keeps only one set.
const statisticsEngine = "hive"

// Statistics reads Hive's figures, and Spark's where Hive has none.
func (c *Catalog) Statistics(
	ctx context.Context, table *meta.Table, partitions []*meta.Partition, names []string,
) ([]meta.Statistics, error) {
	m := c.newClient()
	defer m.close()
	columns := slices.DeleteFunc(slices.Clone(table.Columns), func(column meta.Column) bool {
		return !slices.Contains(names, column.Name)
	})
	if partitions == nil {
		objects, err := m.tableColumnStatistics(ctx, table, columns)
		return []meta.Statistics{decodeStatistics(table.Properties, columns, objects)}, err
	}
	var all []meta.Statistics
	for batch := range slices.Chunk(partitions, batchSize) {
		partitionNames := serverNames(table, batch)
		objects, err := m.partitionColumnStatistics(ctx, table, partitionNames, columns)
		if err != nil {
			return nil, err
		}
		for i, partition := range batch {
			all = append(all, decodeStatistics(partition.Properties, columns, objects[partitionNames[i]]))
		}
	}
	return all, nil
}

func columnNames(columns []meta.Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}

func (m *client) tableColumnStatistics(
	ctx context.Context, table *meta.Table, columns []meta.Column,
) ([]*api.ColumnStatisticsObj, error) {
	if len(columns) == 0 {
		return nil, nil
	}
	request := api.NewTableStatsRequest()
	request.DbName = table.Database
	request.TblName = table.Name
	request.ColNames = columnNames(columns)
	request.Engine = statisticsEngine
	result, err := m.GetTableStatisticsReq(ctx, request)
	if err != nil {
		return nil, about("table", table.FullName(), err)
	}
	return result.TableStats, nil
}

func (m *client) partitionColumnStatistics(
	ctx context.Context, table *meta.Table, partitions []string, columns []meta.Column,
) (map[string][]*api.ColumnStatisticsObj, error) {
	if len(columns) == 0 {
		return nil, nil
	}
	result, err := m.GetPartitionsStatisticsReq(ctx, &api.PartitionsStatsRequest{
		DbName: table.Database, TblName: table.Name, ColNames: columnNames(columns), PartNames: partitions, Engine: statisticsEngine,
	})
	if err != nil {
		return nil, about("table", table.FullName(), err)
	}
	return result.PartStats, nil
}

// firstCount returns the first of the parameters that holds a count. Hive writes -1 for "unknown".
func firstCount(parameters map[string]string, keys ...string) (count int64, known bool) {
	for _, key := range keys {
		count, err := strconv.ParseInt(parameters[key], 10, 64)
		if err == nil && count >= 0 {
			return count, true
		}
	}
	return 0, false
}

func decodeStatistics(parameters map[string]string, columns []meta.Column, objects []*api.ColumnStatisticsObj) meta.Statistics {
	s := meta.Statistics{ColumnStats: map[string]*meta.ColStatistics{}}
	s.DataSize, _ = firstCount(parameters, rawDataSizeKey)
	s.NumFiles, _ = firstCount(parameters, numFilesKey)
	s.TotalFileSize, _ = firstCount(parameters, totalSizeKey, sparkTotalSizeKey)
	rows, known := firstCount(parameters, numRowsKey, sparkNumRowsKey)
	// No rows in files that have bytes is what a count looks like that was never brought up to date.
	if known && (rows > 0 || s.TotalFileSize == 0) {
		s.NumRows = rows
		s.BasicStatsState = meta.StatsComplete
	}
	for _, column := range columns {
		at := slices.IndexFunc(objects, func(object *api.ColumnStatisticsObj) bool { return object.ColName == column.Name })
		if at >= 0 {
			s.ColumnStats[column.Name] = decodeColumn(column, objects[at].StatsData)
		} else if hasSparkColumn(column, parameters) {
			s.ColumnStats[column.Name] = decodeSparkColumn(column, parameters)
		}
	}
	if len(s.ColumnStats) == len(columns) {
		s.ColumnStatsState = meta.StatsComplete
	} else if len(s.ColumnStats) > 0 {
		s.ColumnStatsState = meta.StatsPartial
	}
	return s
}
