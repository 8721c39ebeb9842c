package statistics

import (
	"slices"

	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats/internal/sketch"
	"github.com/minihive/minihive/stats/internal/wire"
)

// View is what a store knows of some files.
type View struct {
	store   *Store
	files   []meta.File
	entries []*entry    // of those that have a current one
	unknown []meta.File // the others
	rows    int64       // in the entries
}

// View matches files with their summaries.
func (s *Store) View(files []meta.File) *View {
	v := &View{store: s, files: files}
	for _, file := range files {
		if e := s.current(file); e != nil {
			v.entries = append(v.entries, e)
			v.rows += e.rows
		} else {
			v.unknown = append(v.unknown, file)
		}
	}
	return v
}

// Exact reports whether every file has an exact summary. Only then may a query be answered from Statistics.
func (v *View) Exact() bool {
	for _, e := range v.entries {
		if !e.exact {
			return false
		}
	}
	return len(v.unknown) == 0 && v.store.generation != 0
}

// Statistics describes the files that have summaries. It leaves out a column unless all of those have it.
// Indexes count the table's columns and then its partition keys.
func (v *View) Statistics(indexes []int) meta.Statistics {
	table := v.store.table
	stats := meta.Statistics{
		NumRows: v.rows, NumFiles: int64(len(v.files)), TotalFileSize: totalSize(v.files),
		BasicStatsState: stateOf(len(v.entries), len(v.files)), ColumnStats: map[string]*meta.ColStatistics{},
	}
	for _, e := range v.entries {
		stats.DataSize += e.rawSize
	}
	var stored []int
	for _, index := range indexes {
		if key := index - len(table.Columns); key >= 0 {
			stats.ColumnStats[table.PartitionKeys[key].Name] = v.partitionKey(key)
		} else {
			stored = append(stored, index)
		}
	}
	for _, column := range v.columns(stored, true) {
		if column.stats != nil && column.rows == v.rows && stats.BasicStatsState != meta.StatsNone {
			stats.ColumnStats[column.stats.ColName] = column.stats
		}
	}
	stats.ColumnStatsState = min(stats.BasicStatsState, stateOf(len(stats.ColumnStats), len(indexes)))
	return stats
}

func stateOf(known, all int) meta.StatsState {
	switch known {
	case all:
		return meta.StatsComplete
	case 0:
		return meta.StatsNone
	default:
		return meta.StatsPartial
	}
}

// covered is the statistics of a column, or nil, and the rows that they describe.
type covered struct {
	stats *meta.ColStatistics
	rows  int64
}

// totals returns the figures that the index holds for all its files.
func (s *Store) totals(indexes []int) []covered {
	columns := make([]covered, len(indexes))
	for i, index := range indexes {
		total, decoded := s.decoded[index]
		if !decoded {
			total = s.decodeTotal(index)
			s.decoded[index] = total
		}
		if total.stats != nil {
			columns[i] = covered{new(*total.stats), total.rows} // callers adjust their copies
		}
	}
	return columns
}

func (s *Store) decodeTotal(index int) covered {
	r := wire.NewReader(s.figures[s.keys[index]])
	rows := r.Int()
	stats, err := decodeStatistics(r.Bytes(), s.table.Columns[index])
	if err != nil {
		return covered{}
	}
	return covered{stats, rows}
}

// columns describes some columns. Unless precise is set, the figures of the whole table stand in for those of many files.
func (v *View) columns(indexes []int, precise bool) []covered {
	s := v.store
	whole := len(v.entries) == len(s.entries) && len(v.entries) > 0 && s.surplus == 0 && !v.repeatsFiles()
	if whole || !precise && len(v.entries) > fewFiles {
		totals := s.totals(indexes)
		if !precise || !slices.ContainsFunc(totals, func(c covered) bool { return c.stats == nil || c.rows != v.rows }) {
			return totals
		}
	}
	var columns []covered
	for group := range slices.Chunk(indexes, columnsAtOnce) {
		merged := s.mergeEntries(v.entries, group)
		for _, index := range group {
			columns = append(columns, v.describeMerged(s.table.Columns[index], merged[index]))
		}
	}
	return columns
}

func (v *View) describeMerged(column meta.Column, merged *sketch.Column) covered {
	switch {
	case merged != nil:
		return covered{describe(column, merged), merged.Rows}
	case len(v.files) == 0:
		return covered{stats: &meta.ColStatistics{ColName: column.Name, ColType: column.Type}}
	default:
		return covered{}
	}
}

// repeatsFiles reports whether some file is in the view twice, as when two partitions share it.
func (v *View) repeatsFiles() bool {
	distinct := make(map[*entry]bool, len(v.entries))
	for _, e := range v.entries {
		distinct[e] = true
	}
	return len(distinct) < len(v.entries)
}

func (v *View) partitionKey(key int) *meta.ColStatistics {
	return partitionKey(v.store.table.PartitionKeys[key], key, v.files, func(file meta.File) int64 {
		if e := v.store.current(file); e != nil {
			return e.rows
		}
		return 0
	})
}
