package warehouse

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
)

// prune returns, in a new slice, the partitions that pass filter.
func prune(ctx context.Context, table *meta.Table, partitions []*meta.Partition, filter meta.PartitionFilter) ([]*meta.Partition, error) {
	if len(filter.Conjuncts) == 0 || len(partitions) == 0 {
		return slices.Clone(partitions), nil
	}
	batch := &vec.Batch{Len: len(partitions)}
	var layout []expr.ColID
	for i, id := range filter.Keys {
		if id == 0 {
			continue
		}
		values := vec.New(table.PartitionKeys[i].Type)
		values.Reset(len(partitions))
		for row, partition := range partitions {
			values.SetValue(row, partition.Values[i])
		}
		batch.Cols = append(batch.Cols, values)
		layout = append(layout, id)
	}
	test := eval.NewFilter(filter.Conjuncts, layout)
	defer test.Close()
	rows, err := test.Select(ctx, batch)
	passed := make([]*meta.Partition, len(rows))
	vec.Take(passed, partitions, rows)
	return passed, err
}
