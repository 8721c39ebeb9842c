package warehouse

import (
	"context"
	"errors"
	"slices"

	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// updatedTables lists the tables whose files the statement changes.
func (c *changes) updatedTables() []access.TableUpdate {
	var updates []access.TableUpdate
	updateOf := func(table *meta.Table) *access.TableUpdate {
		i := slices.IndexFunc(updates, func(u access.TableUpdate) bool { return lockName(u.Table) == lockName(table) })
		if i < 0 {
			i = len(updates)
			updates = append(updates, access.TableUpdate{Table: table, Partitions: map[string]bool{}})
		}
		return &updates[i]
	}
	for _, f := range c.folders {
		update := updateOf(f.place.Table)
		update.Partitions[f.place.Partition] = true
		update.Loaded = update.Loaded || f.loaded
	}
	for _, place := range c.cleared() {
		if place.Partition != "" {
			updateOf(place.Table)
		}
	}
	return updates
}

// invalidateStatistics keeps other engines from trusting figures of the files that are about to change.
func (c *changes) invalidateStatistics(ctx context.Context) error {
	for _, update := range c.updatedTables() {
		shared, err := c.catalog.statsCatalog(update.Table)
		if err != nil {
			return err
		}
		if shared == nil {
			continue
		}
		var partitions []*meta.Partition
		for name := range update.Partitions {
			if name != "" {
				partitions = append(partitions, &meta.Partition{Name: name})
			}
		}
		err = shared.InvalidateStatistics(ctx, update.Table, partitions)
		if err != nil && !errors.Is(err, meta.ErrNotFound) {
			return err
		}
	}
	return nil
}

// moveStatistics has the statistics of whole tables follow their folders. Those that fail to are merely absent, or unused.
func (c *changes) moveStatistics(ctx context.Context) {
	for _, move := range c.moved {
		if move.Partition == "" {
			metadata := c.warehouse.metadataOf(move.Table)
			_ = c.files.Rename(ctx, metadata.statsDir(move.Path), metadata.statsDir(move.to))
		}
	}
	for _, place := range c.dropped {
		if place.Partition == "" {
			_ = c.files.RemoveAll(ctx, c.warehouse.metadataOf(place.Table).statsDir(place.Path))
		}
	}
}

func (c *changes) published() *access.Published {
	published := &access.Published{Cleared: map[string]bool{}}
	for _, place := range c.cleared() {
		published.Cleared[place.Path] = true
	}
	for _, path := range c.removedFiles {
		published.Cleared[path] = true
	}
	published.Tables = slices.DeleteFunc(c.updatedTables(), func(update access.TableUpdate) bool {
		return slices.ContainsFunc(c.definitions, func(change meta.Change) bool {
			return change.Kind == meta.DropTable && lockName(change.Table) == lockName(update.Table)
		})
	})
	return published
}
