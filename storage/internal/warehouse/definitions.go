package warehouse

import (
	"context"

	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// definitionChanges implements access.Changes for a warehouse in memory. It changes the catalog, and drops all rows.
type definitionChanges struct {
	*statement
	definitions []meta.Change
}

func (d *definitionChanges) Stage(ctx context.Context, edits ...meta.Edit) error {
	for _, edit := range edits {
		switch edit := edit.(type) {
		case meta.Change:
			d.definitions = append(d.definitions, edit)
		case meta.MovePartition:
			d.definitions = append(d.definitions, partitionMoveChanges(edit)...)
		case meta.Load:
			if err := d.checkTarget(ctx, edit.Target); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *definitionChanges) Write(ctx context.Context, target meta.Target) (access.Destination, error) {
	if target.Create {
		d.definitions = append(d.definitions, meta.Change{Kind: meta.CreateTable, Table: target.Table})
	}
	return nil, d.checkTarget(ctx, target)
}

func (d *definitionChanges) Commit(ctx context.Context) (*access.Published, error) {
	return &access.Published{}, d.catalog.apply(ctx, d.definitions)
}

func (*definitionChanges) Close() {}
