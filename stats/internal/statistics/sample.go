package statistics

import (
	"context"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

// leastCovered is the share of a scan's bytes that a sample must have been drawn from, to stand for all of them.
const leastCovered = 0.8

// Sample implements access.Statistics.
func (s *Service) Sample(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) meta.Sample {
	view, _, err := s.view(ctx, table, filter)
	if err != nil || len(view.entries) == 0 {
		return nil
	}
	store := view.store
	if store.sample == nil {
		store.sample = store.openRows(sampleFile)
	}
	if store.sample == nil {
		return nil
	}
	rows := &rowView{record: store.sample, files: store.matchFiles(store.sample, view.files)}
	var covered []meta.File
	for _, file := range rows.files {
		if file != nil {
			covered = append(covered, *file)
		}
	}
	share := float64(totalSize(covered)) / float64(max(totalSize(view.files), 1))
	if share < leastCovered || len(covered) < len(rows.files) && !rows.dropUnlisted() {
		return nil
	}
	rows.rate = store.sample.rate * share
	rows.version = vec.Mix(store.generation, uint64(2*len(view.files)+vec.Bit(store.allowsLookups())))
	for _, file := range covered {
		rows.version += store.fingerprint(file)
	}
	return rows
}

// matchFiles finds each of a record's files among those listed. It leaves nil for one that is not.
func (s *Store) matchFiles(record *rowRecord, listed []meta.File) []*meta.File {
	byFingerprint := make(map[uint64]*meta.File, len(listed))
	for i := range listed {
		byFingerprint[s.fingerprint(listed[i])] = &listed[i]
	}
	files := make([]*meta.File, len(record.files))
	for i, fingerprint := range record.files {
		files[i] = byFingerprint[fingerprint]
	}
	return files
}

// rowView is some rows of a record, as a meta.Sample.
type rowView struct {
	record  *rowRecord
	files   []*meta.File // for each of the record's
	rows    []int32      // nil for all
	rate    float64
	version uint64
}

// dropUnlisted leaves the rows of the files that were matched. It reports false if the record is damaged.
func (v *rowView) dropUnlisted() bool {
	rowFiles, ok := v.record.rowFiles()
	v.rows = []int32{}
	for row, file := range rowFiles {
		if v.files[file] != nil {
			v.rows = append(v.rows, int32(row))
		}
	}
	return ok
}

func (v *rowView) Len() int {
	if v.rows == nil {
		return v.record.length
	}
	return len(v.rows)
}

func (v *rowView) Rate() float64 { return v.rate }

func (v *rowView) Version() uint64 { return v.version }

func (v *rowView) Has(index int) bool {
	return index >= len(v.record.keys) || index >= 0 && v.record.blocks[v.record.keys[index]].length > 0
}

func (v *rowView) Column(index int) *vec.Vector {
	if index == meta.FileNameColumn {
		return nil
	}
	if key := index - len(v.record.table.Columns); key >= 0 {
		return v.partitionKey(key)
	}
	column := v.record.column(index)
	if column == nil || v.Len() == column.Len() {
		return column
	}
	picked := vec.New(column.Type)
	picked.Gather(column, v.rows)
	return picked
}

func (v *rowView) partitionKey(key int) *vec.Vector {
	rowFiles, ok := v.record.rowFiles()
	if !ok {
		return nil
	}
	rows := v.rows
	if rows == nil {
		rows = vec.Sequence(nil, 0, v.record.length)
	}
	column := vec.New(v.record.table.PartitionKeys[key].Type)
	for _, row := range rows {
		column.AppendValue(v.files[rowFiles[row]].Partition.Values[key])
	}
	return column
}
