package statistics

import (
	"context"
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// estimation draws on each source of figures in turn: those set by hand, summaries, a metastore's, footers and guesses.
type estimation struct {
	meta.Estimate
	ctx     context.Context
	env     *access.Env
	table   *meta.Table
	view    *View
	listing meta.Listing
	shared  meta.Statistics // a metastore's
	footers *footerSample   // of all files, once needed
}

// Estimate implements access.Statistics.
func (s *Service) Estimate(ctx context.Context, table *meta.Table, filter meta.PartitionFilter, indexes []int) (*meta.Estimate, error) {
	view, listing, err := s.view(ctx, table, filter)
	if err != nil {
		return nil, err
	}
	e := &estimation{ctx: ctx, env: s.env, table: table, view: view, listing: listing}
	stored := slices.DeleteFunc(slices.Clone(indexes), func(index int) bool { return index < 0 || index >= len(table.Columns) })
	analyzed := make([]covered, len(stored))
	if len(view.entries) > 0 && conf.FetchColumnStats.Get(s.env.Settings) {
		analyzed = view.columns(stored, false)
	}
	if len(view.unknown) > 0 || slices.ContainsFunc(analyzed, func(c covered) bool { return c.stats == nil }) {
		e.shared, err = fromCatalog(ctx, view.store, listing, stored)
		if err != nil {
			return nil, err
		}
	}
	e.countRows()
	e.SetByHand = e.Basis == byHand
	for _, index := range indexes {
		switch key := index - len(table.Columns); {
		case index == meta.FileNameColumn:
			e.Columns = append(e.Columns, fileName(listing.Files))
		case key >= 0:
			e.Columns = append(e.Columns, partitionKey(table.PartitionKeys[key], key, listing.Files, e.rowsBySize()))
		default:
			e.Columns = append(e.Columns, e.column(index, analyzed[0]))
			analyzed = analyzed[1:]
		}
	}
	return &e.Estimate, nil
}

func (e *estimation) allFooters() *footerSample {
	if e.footers == nil {
		e.footers = sampleFooters(e.ctx, e.env.Snapshot, e.view.store, e.view.files)
	}
	return e.footers
}

func (e *estimation) countRows() {
	switch v, size := e.view, e.shared.TotalFileSize; {
	case len(v.files) > 0 && len(v.unknown) == 0:
		e.Rows, e.Basis = v.rows, "statistics"
	case e.shared.BasicStatsState == meta.StatsComplete && (size <= 0 || size == totalSize(v.files)):
		e.Rows, e.Basis = e.shared.NumRows, "the metastore"
	case len(v.files) > 0 && len(v.store.entries) > 0:
		rest := sampleFooters(e.ctx, e.env.Snapshot, v.store, v.unknown)
		e.Rows = v.rows + rest.rows
		e.Basis = fmt.Sprintf("partial statistics (%d of %d files) and %s", len(v.entries), len(v.files), rest.basis())
	default:
		e.Rows = e.allFooters().rows
		e.Basis = e.allFooters().basis()
	}
	e.overrideRows()
}

const byHand = "UPDATE STATISTICS"

func (e *estimation) overrideRows() {
	if rows, set := meta.OverriddenRows(e.table.Properties); set && e.listing.Pruned == 0 {
		e.Rows, e.Basis = rows, byHand
		return
	}
	if !slices.ContainsFunc(e.listing.Partitions, func(p *meta.Partition) bool {
		_, set := meta.OverriddenRows(p.Properties)
		return set
	}) {
		return
	}
	rowsOf := e.rowsBySize()
	for i, files := range byPartition(e.table, e.listing) {
		if rows, set := meta.OverriddenRows(e.listing.Partitions[i].Properties); set {
			for _, file := range files {
				rows -= rowsOf(file)
			}
			e.Rows = max(e.Rows+rows, 0)
			e.Basis = byHand
		}
	}
}

// rowsBySize shares the rows out among the files that have no summary.
func (e *estimation) rowsBySize() func(meta.File) int64 {
	perByte := float64(max(e.Rows-e.view.rows, 0)) / float64(max(totalSize(e.view.unknown), 1))
	return func(file meta.File) int64 {
		if known := e.view.store.current(file); known != nil {
			return known.rows
		}
		return max(int64(perByte*float64(file.Size)+0.5), 1)
	}
}

func (e *estimation) column(index int, analyzed covered) *meta.ColStatistics {
	column := e.table.Columns[index]
	useColumns := conf.FetchColumnStats.Get(e.env.Settings)
	stats, missing := analyzed.stats, false
	switch {
	case !useColumns:
		return guess(column, e.Rows, e.env.Settings)
	case stats != nil && (2*analyzed.rows >= e.Rows || len(e.view.unknown) == 0 && analyzed.rows >= e.view.rows):
		rescale(stats, analyzed.rows, e.Rows)
		if len(e.view.unknown) > 0 { // new files often hold newer values
			if recent := e.allFooters().column(column, index, e.env.Settings); recent.Min.Valid && stats.Min.Valid {
				widenHistogram(stats, recent.Min, recent.Max)
			}
		}
	case e.shared.ColumnStats[column.Name] != nil:
		stats = e.shared.ColumnStats[column.Name]
		rescale(stats, e.shared.NumRows, e.Rows)
	case e.allFooters().rows == 0:
		stats = guess(column, e.Rows, e.env.Settings)
		missing = true
	default:
		stats = e.allFooters().column(column, index, e.env.Settings)
		missing = true
		rescale(stats, e.allFooters().rows, e.Rows)
	}
	properties := e.table.Properties
	if len(e.listing.Partitions) == 1 && len(e.table.PartitionKeys) > 0 {
		e.SetByHand = meta.OverrideColumn(stats, properties) || e.SetByHand
		properties = e.listing.Partitions[0].Properties
	}
	if meta.OverrideColumn(stats, properties) {
		e.SetByHand = true
	} else if missing {
		e.Missing = append(e.Missing, column.Name)
	}
	return stats
}

// rescale makes the statistics of some rows serve for another number of them.
func rescale(stats *meta.ColStatistics, from, to int64) {
	if from <= 0 || from == to {
		return
	}
	stats.NumNulls = int64(float64(stats.NumNulls) * float64(to) / float64(from))
	stats.CountDistinct = min(stats.CountDistinct, to)
	if stats.IsPrimaryKey {
		stats.CountDistinct = to
	}
}
