// Package statistics gathers, keeps and serves the statistics of tables.
//
// Each data file has a summary of its own, tied to its fingerprint, and a table's statistics are the merge of the summaries
// that still match. docs/statistics.md describes the figures and how they are stored.
package statistics

import (
	"context"
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/meta"
)

// Loader serves the statistics of one statement, and opens each table's once.
type Loader struct {
	env    *meta.Env
	stores map[*meta.Table]*Store
}

// NewLoader makes a loader, which reads nothing until asked.
func NewLoader(env *meta.Env) *Loader { return &Loader{env, map[*meta.Table]*Store{}} }

// View returns what is known of the partitions of table that pass filter.
func (l *Loader) View(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) (*View, meta.Listing, error) {
	listing, err := l.env.Txn.Files(ctx, table, filter)
	if err != nil {
		return nil, listing, err
	}
	if l.stores[table] == nil {
		place, err := l.env.Txn.StatsPlace(table, false)
		if err != nil {
			return nil, listing, err
		}
		l.stores[table] = Open(table, place)
	}
	return l.stores[table].View(listing.Files), listing, nil
}

// Estimate is the best that is known of the rows that a scan reads.
type Estimate struct {
	Rows    int64
	Basis   string                // where Rows came from
	Columns []*meta.ColStatistics // one for each that was asked for
	Missing []string              // those of them that have not been analyzed
}

// estimation draws on each source of figures in turn: those set by hand, summaries, a metastore's, footers and guesses.
type estimation struct {
	Estimate
	ctx     context.Context
	env     *meta.Env
	table   *meta.Table
	view    *View
	listing meta.Listing
	shared  meta.Statistics // a metastore's
	footers *footerSample   // of all files, once needed
}

// Estimate describes the partitions of table that pass filter, and the columns with the given indexes.
func (l *Loader) Estimate(ctx context.Context, table *meta.Table, filter meta.PartitionFilter, indexes []int) (*Estimate, error) {
	view, listing, err := l.View(ctx, table, filter)
	if err != nil {
		return nil, err
	}
	e := &estimation{ctx: ctx, env: l.env, table: table, view: view, listing: listing}
	stored := slices.DeleteFunc(slices.Clone(indexes), func(index int) bool { return index < 0 || index >= len(table.Columns) })
	analyzed := make([]covered, len(stored))
	if len(view.entries) > 0 && conf.FetchColumnStats.Get(l.env.Settings) {
		analyzed = view.columns(stored, false)
	}
	if len(view.unknown) > 0 || slices.ContainsFunc(analyzed, func(c covered) bool { return c.stats == nil }) {
		if e.shared, err = fromCatalog(ctx, view.store, listing, stored); err != nil {
			return nil, err
		}
	}
	e.countRows()
	for _, index := range indexes {
		switch key := index - len(table.Columns); {
		case index == meta.FileNameColumn:
			e.Columns = append(e.Columns, fileName(listing.Files))
		case key >= 0:
			e.Columns = append(e.Columns, partitionKey(table.PartitionKeys[key], key, listing.Files, e.rowsBySize()))
		default:
			e.Columns, analyzed = append(e.Columns, e.column(index, analyzed[0])), analyzed[1:]
		}
	}
	return &e.Estimate, nil
}

func (e *estimation) allFooters() *footerSample {
	if e.footers == nil {
		e.footers = sampleFooters(e.ctx, e.env.Txn, e.view.store, e.view.files)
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
		rest := sampleFooters(e.ctx, e.env.Txn, v.store, v.unknown)
		e.Rows = v.rows + rest.rows
		e.Basis = fmt.Sprintf("partial statistics (%d of %d files) and %s", len(v.entries), len(v.files), rest.basis())
	default:
		e.Rows, e.Basis = e.allFooters().rows, e.allFooters().basis()
	}
	e.overrideRows()
}

const byHand = "UPDATE STATISTICS"

func (e *estimation) overrideRows() {
	const key = OverridePrefix + "numRows"
	if rows, set := parseCount(e.table.Properties[key]); set && e.listing.Pruned == 0 {
		e.Rows, e.Basis = rows, byHand
		return
	}
	if !slices.ContainsFunc(e.listing.Partitions, func(p *meta.Partition) bool { return p.Properties[key] != "" }) {
		return
	}
	rowsOf := e.rowsBySize()
	for i, files := range byPartition(e.table, e.listing) {
		if rows, set := parseCount(e.listing.Partitions[i].Properties[key]); set {
			for _, file := range files {
				rows -= rowsOf(file)
			}
			e.Rows, e.Basis = max(e.Rows+rows, 0), byHand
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
	column, useColumns := e.table.Columns[index], conf.FetchColumnStats.Get(e.env.Settings)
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
		stats, missing = guess(column, e.Rows, e.env.Settings), true
	default:
		stats, missing = e.allFooters().column(column, index, e.env.Settings), true
		rescale(stats, e.allFooters().rows, e.Rows)
	}
	properties := e.table.Properties
	if len(e.listing.Partitions) == 1 && len(e.table.PartitionKeys) > 0 {
		overrideColumn(stats, properties)
		properties = e.listing.Partitions[0].Properties
	}
	if !overrideColumn(stats, properties) && missing {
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
	if stats.CountDistinct = min(stats.CountDistinct, to); stats.IsPrimaryKey {
		stats.CountDistinct = to
	}
}
