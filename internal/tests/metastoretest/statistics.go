package metastoretest

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"

	api "github.com/beltran/gohive/hive_metastore"
)

const accurateKey = "COLUMN_STATS_ACCURATE"

// Accuracy says which figures Hive would answer a query from.
type Accuracy struct {
	Basic   string            `json:"BASIC_STATS,omitempty"`
	Columns map[string]string `json:"COLUMN_STATS,omitempty"`
}

// AccuracyOf reads it from the parameters of a table or a partition.
func AccuracyOf(parameters map[string]string) Accuracy {
	accuracy := Accuracy{Columns: map[string]string{}}
	_ = json.Unmarshal([]byte(parameters[accurateKey]), &accuracy) // Hive too takes bad text for "nothing"
	return accuracy
}

func (a Accuracy) store(parameters map[string]string) {
	text, _ := json.Marshal(a) // strings always marshal
	parameters[accurateKey] = string(text)
}

// recountFiles is how a metastore refreshes the figures that a listing gives. It then vouches for none.
func recountFiles(parameters map[string]string, location string) {
	entries, _ := os.ReadDir(localPath(location)) // a missing folder has no files
	var size int64
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	parameters["numFiles"] = fmt.Sprint(len(entries))
	parameters["totalSize"] = fmt.Sprint(size)
	delete(parameters, accurateKey)
}

// columnStatistics goes by the column's name.
type columnStatistics map[string]*api.ColumnStatisticsObj

func (c columnStatistics) named(names []string) []*api.ColumnStatisticsObj {
	var found []*api.ColumnStatisticsObj
	for _, name := range names {
		if c[name] != nil {
			found = append(found, c[name])
		}
	}
	return found
}

// with adds figures, and marks their columns as accurate, as the metastore does unasked.
func (c columnStatistics) with(objects []*api.ColumnStatisticsObj, parameters map[string]string) columnStatistics {
	merged := columnStatistics{}
	maps.Copy(merged, c)
	accuracy := AccuracyOf(parameters)
	for _, object := range objects {
		merged[object.ColName] = object
		accuracy.Columns[object.ColName] = "true"
	}
	accuracy.store(parameters)
	return merged
}

// dropChanged forgets the columns that are gone or have another type.
func (c columnStatistics) dropChanged(columns []*api.FieldSchema, parameters map[string]string) {
	for name, object := range c {
		if hasColumn(columns, object) {
			continue
		}
		delete(c, name)
		if accuracy := AccuracyOf(parameters); accuracy.Columns[name] != "" {
			delete(accuracy.Columns, name)
			accuracy.store(parameters)
		}
	}
}

func hasColumn(columns []*api.FieldSchema, object *api.ColumnStatisticsObj) bool {
	return slices.ContainsFunc(columns, func(c *api.FieldSchema) bool { return c.Name == object.ColName && c.Type == object.ColType })
}

func (s *store) getTableStatisticsReq(
	a *api.ThriftHiveMetastoreGetTableStatisticsReqArgs, r *api.ThriftHiveMetastoreGetTableStatisticsReqResult,
) error {
	table, err := s.table(a.Request.DbName, a.Request.TblName)
	if err != nil {
		return err
	}
	r.Success = &api.TableStatsResult_{TableStats: table.columnStatistics.named(a.Request.ColNames)}
	return nil
}

func (s *store) getPartitionsStatisticsReq(
	a *api.ThriftHiveMetastoreGetPartitionsStatisticsReqArgs, r *api.ThriftHiveMetastoreGetPartitionsStatisticsReqResult,
) error {
	table, err := s.table(a.Request.DbName, a.Request.TblName)
	if err != nil {
		return err
	}
	r.Success = &api.PartitionsStatsResult_{PartStats: map[string][]*api.ColumnStatisticsObj{}}
	for _, name := range a.Request.PartNames {
		if p := table.partitions[name]; p != nil {
			r.Success.PartStats[name] = p.columnStatistics.named(a.Request.ColNames)
		}
	}
	return nil
}

func (s *store) deletePartitionColumnStatistics(
	a *api.ThriftHiveMetastoreDeletePartitionColumnStatisticsArgs, r *api.ThriftHiveMetastoreDeletePartitionColumnStatisticsResult,
) error {
	table, err := s.table(a.DbName, a.TblName)
	if err != nil {
		return err
	}
	p := table.partitions[a.PartName]
	if p == nil {
		return &api.NoSuchObjectException{Message: "Partition " + a.PartName + " for which stats deletion is requested doesn't exist"}
	}
	maps.DeleteFunc(p.columnStatistics, func(name string, _ *api.ColumnStatisticsObj) bool { return a.ColName == "" || name == a.ColName })
	r.Success = new(true)
	return nil
}

// setAggrStatsFor stores each partition's figures in a transaction of its own.
func (s *store) setAggrStatsFor(a *api.ThriftHiveMetastoreSetAggrStatsForArgs, r *api.ThriftHiveMetastoreSetAggrStatsForResult) error {
	for _, statistics := range a.Request.ColStats {
		if err := s.putColumnStatistics(statistics.StatsDesc, statistics.StatsObj); err != nil {
			return err
		}
	}
	r.Success = new(true)
	return nil
}

func (s *store) putColumnStatistics(about *api.ColumnStatisticsDesc, objects []*api.ColumnStatisticsObj) error {
	table, err := s.table(about.DbName, about.TableName)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(objects, hasInfiniteBound) {
		return &api.MetaException{Message: "The resulting value is outside the range for the data type DOUBLE."}
	}
	if about.IsTblLevel {
		table.columnStatistics = table.columnStatistics.with(objects, table.Parameters)
		return nil
	}
	p := table.partitions[about.GetPartName()]
	if p == nil {
		return &api.NoSuchObjectException{Message: "Partition for which stats is gathered doesn't exist."}
	}
	p.columnStatistics = p.columnStatistics.with(objects, p.Parameters)
	return nil
}

// hasInfiniteBound is true of NaN too. A metastore's database holds neither.
func hasInfiniteBound(object *api.ColumnStatisticsObj) bool {
	figures := object.StatsData.DoubleStats
	fits := func(bound float64) bool { return math.Abs(bound) <= math.MaxFloat64 }
	return figures != nil && (!fits(figures.GetLowValue()) || !fits(figures.GetHighValue()))
}
