package parquet

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// Summarize merges the statistics of a file's row groups.
func (f *Format) Summarize(table *meta.Table, listed *format.File) (meta.Footer, error) {
	file, err := f.footer(listed)
	if err != nil {
		return meta.Footer{}, blame(listed.Path, err)
	}
	footer := meta.Footer{Exact: true, Columns: make([]meta.FooterColumn, len(table.Columns))}
	for _, group := range file.groups {
		footer.Rows += group.rows
	}
	for place, column := range table.Columns {
		footer.Columns[place] = file.summarize(file.column(table, place), column.Type)
		footer.RawSize += footer.Columns[place].RawSize
	}
	return footer, nil
}

func (f *file) summarize(stored *field, to types.Type) (summary meta.FooterColumn) {
	stored.eachLeaf(func(leaf int) {
		for _, group := range f.groups {
			c := &group.chunks[leaf]
			summary.RawSize += max(c.rawSize, c.values*int64(stored.firstLeaf().leaf.size))
			summary.Distinct = max(summary.Distinct, c.stats.distinct)
		}
	})
	all, nullsKnown := format.Zone{OnlyNulls: true, NoNulls: true}, !to.IsNested()
	err := f.zones(stored, to, func(g int, zone format.Zone) {
		switch group := f.groups[g]; {
		case group.rows == 0:
			return
		case zone.OnlyNulls:
			summary.Nulls += group.rows
		case !zone.NoNulls && nullsKnown:
			nulls := group.chunks[stored.leaf.index].stats.nulls
			summary.Nulls, nullsKnown = summary.Nulls+nulls, nulls != absent
		}
		all = all.Union(zone)
	})
	// A column of the wrong type is an error only for a statement that reads it.
	if summary.Min, summary.Max = all.Min, all.Max; err != nil || !nullsKnown {
		summary.Nulls = -1
	}
	return summary
}

// Schema returns a file's columns in their natural types.
func (f *Format) Schema(listed *format.File) (types.Type, error) {
	file, err := f.footer(listed)
	if err != nil {
		return types.Void, blame(listed.Path, err)
	}
	return structOf("", levels{}, file.columns).natural, nil
}
