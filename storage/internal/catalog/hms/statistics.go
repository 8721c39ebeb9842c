package hms

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/model/meta"
)

// accurateKey is the parameter that lets Hive answer queries from statistics. Only PutStatistics sets it, and every other
// change drops it.
const accurateKey = "COLUMN_STATS_ACCURATE"

// statisticsEngine is whose column statistics are meant. A metastore before version 4 keeps only one set.
const statisticsEngine = "hive"

// Statistics reads Hive's figures, and Spark's where Hive has none.
func (c *Catalog) Statistics(
	ctx context.Context, table *meta.Table, partitions []*meta.Partition, columns []string,
) ([]meta.Statistics, error) {
	columns = slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return columnNamed(table, name) == nil })
	return read(ctx, c, func(m client) ([]meta.Statistics, error) {
		if partitions == nil {
			return m.tableStatistics(table, columns)
		}
		return m.partitionStatistics(table, partitions, columns)
	})
}

func (m client) tableStatistics(table *meta.Table, columns []string) ([]meta.Statistics, error) {
	result := &api.TableStatsResult_{}
	if len(columns) > 0 {
		request := api.NewTableStatsRequest()
		request.DbName, request.TblName, request.ColNames, request.Engine = table.Database, table.Name, columns, statisticsEngine
		var err error
		if result, err = m.GetTableStatisticsReq(m.ctx, request); err != nil {
			return nil, about("table", table.FullName(), err)
		}
	}
	return []meta.Statistics{decodeStatistics(table, table.Properties, columns, result.TableStats)}, nil
}

func (m client) partitionStatistics(table *meta.Table, partitions []*meta.Partition, columns []string) ([]meta.Statistics, error) {
	var all []meta.Statistics
	for batch := range slices.Chunk(partitions, batchSize) {
		names, result := serverNames(table, batch), &api.PartitionsStatsResult_{}
		if len(columns) > 0 {
			var err error
			result, err = m.GetPartitionsStatisticsReq(m.ctx, &api.PartitionsStatsRequest{
				DbName: table.Database, TblName: table.Name, ColNames: columns, PartNames: names, Engine: statisticsEngine,
			})
			if err != nil {
				return nil, about("table", table.FullName(), err)
			}
		}
		for i, partition := range batch {
			all = append(all, decodeStatistics(table, partition.Properties, columns, result.PartStats[names[i]]))
		}
	}
	return all, nil
}

func decodeStatistics(
	table *meta.Table, parameters map[string]string, columns []string, objects []*api.ColumnStatisticsObj,
) meta.Statistics {
	number := func(keys ...string) (int64, bool) {
		for _, key := range keys {
			if n, err := strconv.ParseInt(parameters[key], 10, 64); err == nil && n >= 0 { // Hive writes -1 for "unknown"
				return n, true
			}
		}
		return 0, false
	}
	s := meta.Statistics{ColumnStats: map[string]*meta.ColStatistics{}}
	s.DataSize, _ = number("rawDataSize")
	s.NumFiles, _ = number("numFiles")
	s.TotalFileSize, _ = number("totalSize", sparkTotalSizeKey)
	// No rows in files that have bytes is what a count looks like that was never brought up to date.
	if rows, known := number("numRows", sparkNumRowsKey); known && (rows > 0 || s.TotalFileSize == 0) {
		s.NumRows, s.BasicStatsState = rows, meta.StatsComplete
	}
	for _, name := range columns {
		column := *columnNamed(table, name)
		if at := slices.IndexFunc(objects, func(o *api.ColumnStatisticsObj) bool { return o.ColName == name }); at >= 0 {
			s.ColumnStats[name] = decodeColumn(column, objects[at].StatsData)
		} else if stats := decodeSparkColumn(column, parameters); stats != nil {
			s.ColumnStats[name] = stats
		}
	}
	if len(s.ColumnStats) == len(columns) {
		s.ColumnStatsState = meta.StatsComplete
	} else if len(s.ColumnStats) > 0 {
		s.ColumnStatsState = meta.StatsPartial
	}
	return s
}

func columnNamed(table *meta.Table, name string) *meta.Column {
	if at := slices.IndexFunc(table.Columns, func(column meta.Column) bool { return column.Name == name }); at >= 0 {
		return &table.Columns[at]
	}
	return nil
}

// InvalidateStatistics stores figures that vouch for nothing.
func (c *Catalog) InvalidateStatistics(ctx context.Context, table *meta.Table, partitions []*meta.Partition) error {
	return c.PutStatistics(ctx, table, partitions, make([]meta.Statistics, max(len(partitions), 1)))
}

// PutStatistics stores figures where Hive and Spark each look for them.
func (c *Catalog) PutStatistics(
	ctx context.Context, table *meta.Table, partitions []*meta.Partition, statistics []meta.Statistics,
) error {
	return c.write(ctx, func(m client) error {
		if partitions == nil {
			return m.putTableStatistics(table, statistics[0])
		}
		return m.putPartitionStatistics(table, partitions, statistics)
	})
}

func (m client) putTableStatistics(table *meta.Table, s meta.Statistics) error {
	partitioned := len(table.PartitionKeys) > 0 // Hive then reads only the partitions' figures, and Spark only the table's
	if !partitioned {
		if err := m.putColumns(encodeColumnsOf(table, nil, s)); err != nil {
			return err
		}
	}
	raw, err := m.table(table)
	if err != nil {
		return err
	}
	if !partitioned {
		putBasics(raw.Parameters, s)
	}
	putSparkStatistics(raw.Parameters, s)
	return m.AlterTableWithEnvironmentContext(m.ctx, table.Database, table.Name, raw, leaveStatistics())
}

func (m client) putPartitionStatistics(table *meta.Table, partitions []*meta.Partition, statistics []meta.Statistics) error {
	raws, err := m.partitions(table, partitions)
	if err != nil {
		return err
	}
	var columns []*api.ColumnStatistics
	for i, raw := range raws {
		if raw != nil {
			putBasics(raw.Parameters, statistics[i])
			columns = append(columns, encodeColumnsOf(table, new(serverName(table, raw.Values)), statistics[i]))
		}
	}
	if err := m.putColumns(columns...); err != nil {
		return err
	}
	if err := m.alterPartitions(table, slices.DeleteFunc(raws, func(raw *api.Partition) bool { return raw == nil })); err != nil {
		return err
	}
	if table.Properties[sparkTotalSizeKey] == "" {
		return nil
	}
	return m.putTableStatistics(table, meta.Statistics{}) // the totals are out of date
}

func (m client) putColumns(all ...*api.ColumnStatistics) error {
	all = slices.DeleteFunc(all, func(s *api.ColumnStatistics) bool { return len(s.StatsObj) == 0 })
	for batch := range slices.Chunk(all, batchSize) {
		request := api.NewSetPartitionsStatsRequest()
		request.ColStats, request.Engine = batch, statisticsEngine
		if _, err := m.SetAggrStatsFor(m.ctx, request); err != nil {
			return err
		}
	}
	return nil
}

func encodeColumnsOf(table *meta.Table, partition *string, s meta.Statistics) *api.ColumnStatistics {
	all := &api.ColumnStatistics{Engine: new(statisticsEngine), StatsDesc: &api.ColumnStatisticsDesc{
		IsTblLevel: partition == nil, DbName: table.Database, TableName: table.Name, PartName: partition,
		LastAnalyzed: new(time.Now().Unix()),
	}}
	for _, column := range table.Columns {
		if stats := s.ColumnStats[column.Name]; stats != nil && !column.Type.IsNested() {
			all.StatsObj = append(all.StatsObj,
				&api.ColumnStatisticsObj{ColName: column.Name, ColType: column.Type.String(), StatsData: encodeColumn(stats)})
		}
	}
	return all
}

// putBasics vouches only for the figures that it is given, and only if they cover every file.
func putBasics(parameters map[string]string, s meta.Statistics) {
	parameters["numFiles"], parameters["totalSize"] = strconv.FormatInt(s.NumFiles, 10), strconv.FormatInt(s.TotalFileSize, 10)
	delete(parameters, accurateKey)
	if s.BasicStatsState != meta.StatsComplete {
		delete(parameters, "numRows")
		delete(parameters, "rawDataSize")
		return
	}
	parameters["numRows"], parameters["rawDataSize"] = strconv.FormatInt(s.NumRows, 10), strconv.FormatInt(s.DataSize, 10)
	accurate := struct {
		Basic   string            `json:"BASIC_STATS"`
		Columns map[string]string `json:"COLUMN_STATS,omitempty"`
	}{"true", map[string]string{}}
	for name := range s.ColumnStats {
		accurate.Columns[name] = "true"
	}
	text, _ := json.Marshal(accurate) // strings always marshal
	parameters[accurateKey] = string(text)
}
