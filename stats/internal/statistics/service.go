// Package statistics gathers, keeps and serves the statistics of tables.
//
// Each data file has a summary of its own, tied to its fingerprint, and a table's statistics are the merge of the summaries
// that still match. docs/statistics.md describes the figures and how they are stored.
package statistics

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// Service implements access.Statistics. It opens each table's statistics once.
type Service struct {
	env    *access.Env
	stores map[*meta.Table]*Store

	mutex     sync.Mutex
	gatherers []*gatherer
}

// NewService serves one statement.
func NewService(env *access.Env) *Service {
	return &Service{env: env, stores: map[*meta.Table]*Store{}}
}

// view returns what is known of the partitions of table that pass filter.
func (s *Service) view(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) (*View, meta.Listing, error) {
	listing, err := s.env.Snapshot.Files(ctx, table, filter)
	if err != nil {
		return nil, listing, err
	}
	store, err := s.store(ctx, table)
	if err != nil {
		return nil, listing, err
	}
	return store.View(listing.Files), listing, nil
}

func (s *Service) store(ctx context.Context, table *meta.Table) (*Store, error) {
	if s.stores[table] == nil {
		place, err := s.env.Snapshot.StatsPlace(ctx, table, false)
		if err != nil {
			return nil, err
		}
		s.stores[table] = Open(table, place)
	}
	return s.stores[table], nil
}

// Describe implements access.Statistics.
func (s *Service) Describe(ctx context.Context, table *meta.Table, filter meta.PartitionFilter, columns []int) (access.Description, error) {
	view, listing, err := s.view(ctx, table, filter)
	if err != nil {
		return access.Description{}, err
	}
	return access.Description{Statistics: view.Statistics(columns), Partitions: len(listing.Partitions)}, nil
}

// Exact implements access.Statistics.
func (s *Service) Exact(ctx context.Context, table *meta.Table, filter meta.PartitionFilter, columns []int) (*meta.Statistics, error) {
	view, _, err := s.view(ctx, table, filter)
	if err != nil || !view.Exact() {
		return nil, err
	}
	return new(view.Statistics(columns)), nil
}

// Analyze implements access.Statistics.
func (s *Service) Analyze(ctx context.Context, analysis meta.Analysis) (int, error) {
	store, scanned, err := (&Task{Analysis: analysis}).run(ctx, s.env)
	if err == nil {
		s.stores[analysis.Table] = store
	}
	return scanned, err
}

// Update implements access.Statistics.
func (s *Service) Update(ctx context.Context, published *access.Published) {
	gone := func(path string) bool {
		if len(published.Cleared) == 0 {
			return false
		}
		for folder := range vfs.Upward(path) {
			if published.Cleared[folder] {
				return true
			}
		}
		return false
	}
	for _, update := range published.Tables {
		if err := s.updateTable(ctx, update, gone); err != nil && ctx.Err() == nil {
			s.env.Warn(diag.Warning{Text: fmt.Sprintf("the statistics of %s are not up to date: %v", update.Table.FullName(), err)})
		}
	}
}

func (s *Service) updateTable(ctx context.Context, update access.TableUpdate, gone func(string) bool) error {
	table := update.Table
	place, err := s.env.Snapshot.StatsPlace(ctx, table, false)
	if err != nil {
		return err
	}
	var gathered []*Update
	for _, g := range s.gatherers {
		if g.table.FullName() == table.FullName() {
			gathered = append(gathered, g.Update)
		}
	}
	store := Open(table, place)
	if err := store.Apply(ctx, Combine(table, gathered), gone); err != nil {
		return err
	}
	scansLoaded := update.Loaded && conf.AutoGather.Get(s.env.Settings)
	if !scansLoaded && place.Catalog == nil {
		return nil
	}
	listing, err := s.changedFiles(ctx, update)
	if err == nil && scansLoaded {
		_ = gatherLoaded(ctx, s.env, store, listing.Files) // faults in the files are for the query that reads them to report
	}
	return errors.Join(err, store.Publish(ctx, listing))
}

// changedFiles lists the folders of a table that the statement has written or emptied.
func (s *Service) changedFiles(ctx context.Context, update access.TableUpdate) (meta.Listing, error) {
	table := update.Table
	if len(table.PartitionKeys) == 0 {
		return s.env.Snapshot.Files(ctx, table, meta.PartitionFilter{})
	}
	var values [][]types.Value
	for name := range update.Partitions {
		parsed, err := meta.ParsePartition(table.PartitionKeys, name)
		if err != nil {
			return meta.Listing{}, err
		}
		values = append(values, parsed)
	}
	if len(values) == 0 {
		return meta.Listing{}, nil
	}
	listing, err := s.env.Snapshot.Files(ctx, table, meta.Among(table.PartitionKeys, values))
	listing.Partitions = slices.DeleteFunc(listing.Partitions, func(p *meta.Partition) bool { return !update.Partitions[p.Name] })
	listing.Files = slices.DeleteFunc(listing.Files, func(file meta.File) bool { return !update.Partitions[file.Partition.Name] })
	return listing, err
}
