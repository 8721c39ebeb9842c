package metastoretest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	api "github.com/beltran/gohive/hive_metastore"
)

// The methods here reach the records directly, as another engine's calls would. A table goes by its full name, and must exist.

// Table returns a copy of a table's record.
func (s *Server) Table(name string) *api.Table {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return clone(s.store.tables[name].Table)
}

// EditTable changes a table's record, apart from its name.
func (s *Server) EditTable(name string, edit func(*api.Table)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	table := s.store.tables[name]
	table.Table = clone(table.Table)
	edit(table.Table)
	s.store.put(table)
}

// SetParameters adds parameters to a table.
func (s *Server) SetParameters(name string, parameters map[string]string) {
	s.EditTable(name, func(table *api.Table) { maps.Copy(table.Parameters, parameters) })
}

// Partition returns a copy of a partition's record.
func (s *Server) Partition(table, name string) *api.Partition {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return clone(s.store.tables[table].partitions[name].Partition)
}

// EditPartition changes a partition's record, apart from its values.
func (s *Server) EditPartition(table, name string, edit func(*api.Partition)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	partition := s.store.tables[table].partitions[name]
	partition.Partition = clone(partition.Partition)
	edit(partition.Partition)
}

// ColumnStatistics returns the figures of a column, or nil if there are none. partition is empty for the table's own.
func (s *Server) ColumnStatistics(table, partition, column string) *api.ColumnStatisticsData {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	statistics := s.store.tables[table].columnStatistics
	if partition != "" {
		statistics = s.store.tables[table].partitions[partition].columnStatistics
	}
	object := statistics[column]
	if object == nil {
		return nil
	}
	return clone(object.StatsData)
}

// Root is the folder in which the metastore puts tables that name no location.
func (s *Server) Root() string { return localPath(s.store.externalRoot) }

// Definitions prints every database, table and partition, one to a line, without statistics and times.
func (s *Server) Definitions() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var lines []string
	for _, d := range s.store.databases {
		lines = append(lines, fmt.Sprintf("database %s at %s %q %v", d.Name, d.LocationUri, d.Description, d.Parameters))
	}
	for name, t := range s.store.tables {
		lines = append(lines, fmt.Sprintf("%s %s %s keys %s %v %s", t.TableType, name, describe(t.Sd),
			describeColumns(t.PartitionKeys), definingParameters(t.Parameters), t.ViewExpandedText))
		for partitionName, p := range t.partitions {
			lines = append(lines, fmt.Sprintf("partition %s/%s %s %v", name, partitionName, describe(p.Sd), definingParameters(p.Parameters)))
		}
	}
	slices.Sort(lines)
	return lines
}

func describe(sd *api.StorageDescriptor) string {
	return fmt.Sprintf("%s at %s as %s %s %v buckets %d", describeColumns(sd.Cols), sd.Location,
		sd.InputFormat, sd.SerdeInfo.SerializationLib, sd.SerdeInfo.Parameters, sd.NumBuckets)
}

func describeColumns(columns []*api.FieldSchema) string {
	texts := make([]string, len(columns))
	for i, column := range columns {
		texts[i] = strings.TrimSpace(column.Name + " " + column.Type + " " + column.Comment)
	}
	return "(" + strings.Join(texts, ", ") + ")"
}

func definingParameters(parameters map[string]string) map[string]string {
	figures := []string{accurateKey, "numFiles", "numRows", "rawDataSize", "totalSize", "transient_lastDdlTime"}
	kept := maps.Clone(parameters)
	maps.DeleteFunc(kept, func(key, _ string) bool {
		return slices.Contains(figures, key) || strings.HasPrefix(key, "spark.sql.statistics.")
	})
	return kept
}
