package hms

import (
	"context"
	"encoding/json"
	"slices"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/model/meta"
)

// detachColumnStatistics deletes the column statistics of a table's partitions before it is renamed. Unless they move
// the folder themselves, Hive 2 and 3 leave these under the old name, and can then never drop the partitions.
//
// It returns those that were accurate, for the table's new name. Storing the others again would mark them as accurate.
func (m *client) detachColumnStatistics(ctx context.Context, old, renamed *meta.Table) ([]*api.ColumnStatistics, error) {
	names, err := m.GetPartitionNames(ctx, old.Database, old.Name, noLimit)
	if err != nil {
		return nil, err
	}
	var detached []*api.ColumnStatistics
	for batch := range slices.Chunk(names, batchSize) {
		raws, err := m.partitions(ctx, old, batch)
		if err != nil {
			return nil, err
		}
		objects, err := m.partitionColumnStatistics(ctx, old, batch, old.Columns)
		if err != nil {
			return nil, err
		}
		for i, name := range batch {
			if raws[i] == nil || len(objects[name]) == 0 {
				continue
			}
			const allColumns = ""
			if _, err := m.DeletePartitionColumnStatistics(ctx, old.Database, old.Name, name, allColumns, statisticsEngine); err != nil {
				return nil, err
			}
			statistics := newColumnStatistics(renamed, &name)
			statistics.StatsObj = onlyAccurate(objects[name], raws[i].Parameters)
			detached = append(detached, statistics)
		}
	}
	return detached, nil
}

func onlyAccurate(objects []*api.ColumnStatisticsObj, parameters map[string]string) []*api.ColumnStatisticsObj {
	var vouched accuracy
	_ = json.Unmarshal([]byte(parameters[accurateKey]), &vouched) // without it, none is
	return slices.DeleteFunc(objects, func(object *api.ColumnStatisticsObj) bool { return !isTrue(vouched.Columns[object.ColName]) })
}
