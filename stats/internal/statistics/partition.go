package statistics

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats/internal/sketch"
)

// partitionKey describes a partition key, given the rows of each file.
func partitionKey(column meta.Column, key int, files []meta.File, rowsOf func(meta.File) int64) *meta.ColStatistics {
	var points []sketch.Point
	var last *meta.Partition
	for _, file := range files {
		if file.Partition != last {
			points = append(points, sketch.Point{Value: file.Partition.Values[key]})
			last = file.Partition
		}
		points[len(points)-1].Weight += float64(rowsOf(file))
	}
	summary, distinct := sketch.OfCounts(column.Type, points)
	stats := describe(column, summary)
	stats.CountDistinct = int64(distinct)
	return stats
}

// fileName describes the virtual column INPUT__FILE__NAME.
func fileName(files []meta.File) *meta.ColStatistics {
	return &meta.ColStatistics{ColType: types.String, CountDistinct: int64(len(files))}
}

// byPartition divides a listing's files among its partitions. A table without keys has one list.
func byPartition(table *meta.Table, listing meta.Listing) [][]meta.File {
	if len(table.PartitionKeys) == 0 {
		return [][]meta.File{listing.Files}
	}
	files := map[string][]meta.File{}
	for _, file := range listing.Files {
		files[file.Partition.Name] = append(files[file.Partition.Name], file)
	}
	lists := make([][]meta.File, len(listing.Partitions))
	for i, partition := range listing.Partitions {
		lists[i] = files[partition.Name]
	}
	return lists
}
