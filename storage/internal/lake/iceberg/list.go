package iceberg

import (
	"cmp"
	"context"
	"slices"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/storage/internal/lake"
)

// list reads the snapshot's manifests, and gives each data file the deletes that apply to it.
func (t *table) list(ctx context.Context) (*lake.Listing, error) {
	if t.snapshot == nil {
		return &lake.Listing{}, nil
	}
	manifests, err := t.manifests(ctx)
	if err != nil {
		return nil, err
	}
	lists, err := resource.Map(ctx, resource.IO, manifests, t.readManifest)
	if err != nil {
		return nil, err
	}
	entries := slices.Concat(lists...)
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.sequence, b.sequence) })
	deletes, err := t.indexDeletes(entries)
	if err != nil {
		return nil, err
	}
	listing := &lake.Listing{Keys: deletes.keys}
	byPlace := slices.Concat(t.columns, deletes.keyFields)
	for _, e := range entries {
		if e.content != dataContent {
			continue
		}
		file := &lake.DataFile{Path: e.path, Size: e.size, Format: e.format, Rows: e.rows, Sequence: e.sequence, Metrics: metrics{e, t.columns}}
		file.Constants, err = e.constants(byPlace)
		if err != nil {
			return nil, err
		}
		deletes.attach(file, e)
		listing.Files = append(listing.Files, file)
	}
	return listing, nil
}

// constants returns the values of the fields that the file is partitioned by as they are.
func (e *entry) constants(byPlace []*field) (constants map[int]types.Value, err error) {
	for i, partitionField := range e.spec.Fields {
		if partitionField.Transform != identity {
			continue
		}
		for place, f := range byPlace {
			if f.id() != partitionField.SourceID {
				continue
			}
			if constants == nil {
				constants = map[int]types.Value{}
			}
			constants[place], err = e.identityValue(f, i)
			if err != nil {
				return nil, err
			}
		}
	}
	return constants, nil
}
