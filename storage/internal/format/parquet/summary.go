package parquet

import (
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// Summarize merges the statistics of a file's row groups.
func (f *Format) Summarize(table *meta.Table, listed *format.File) (meta.Footer, error) {
	parsed, err := f.footer(listed)
	if err != nil {
		return meta.Footer{}, err
	}
	file := tableFile{parsed, f.readOptionsOf(table)}
	footer := meta.Footer{Exact: true, Columns: make([]meta.FooterColumn, len(table.Columns))}
	for _, group := range file.groups {
		footer.Rows += group.rows
	}
	for place, column := range table.Columns {
		summary := &footer.Columns[place]
		stored := file.match(file.columns, place, column.Name, table.Identity.Child(place))
		if stored == nil {
			summary.Nulls = footer.Rows
			continue
		}
		file.addSizes(summary, stored)
		file.addBounds(summary, &node{field: stored, to: column.Type})
		footer.RawSize += summary.RawSize
	}
	return footer, nil
}

func (f *file) addSizes(summary *meta.FooterColumn, stored *field) {
	for leaf := range stored.leaves() {
		for _, group := range f.groups {
			c := group.chunkOf(leaf)
			summary.RawSize += max(c.rawSize, c.values*int64(leaf.leaf.size))
			summary.Distinct = max(summary.Distinct, c.stats.distinct)
		}
	}
}

func (t tableFile) addBounds(summary *meta.FooterColumn, column *node) {
	zones, err := t.zones(column)
	// A column of the wrong type is an error only for a statement that reads it.
	if err != nil || column.to.IsNested() {
		summary.Nulls = absent
		return
	}
	all := format.Zone{OnlyNulls: true, NoNulls: true}
	areNullsKnown := true
	for g, group := range t.groups {
		if group.rows == 0 {
			continue
		}
		all = all.Union(zones[g])
		if !zones[g].NoNulls {
			nulls := group.chunkOf(column.field).stats.nulls
			summary.Nulls += nulls
			areNullsKnown = areNullsKnown && nulls > 0 // with none stored, they come from a conversion
		}
	}
	summary.Min, summary.Max = all.Min, all.Max
	if !areNullsKnown {
		summary.Nulls = absent
	}
}

// Schema returns a file's columns in their natural types.
func (f *Format) Schema(listed *format.File) (types.Type, error) {
	file, err := f.footer(listed)
	if err != nil {
		return types.Void, err
	}
	root := structOf("", levels{}, file.columns)
	if conf.ParquetBinaryAs.Get(f.env.Settings) == "string" {
		return root.withBytesAsText(), nil
	}
	return root.natural, nil
}

// withBytesAsText is the natural type, with STRING for bytes of varying length.
func (f *field) withBytesAsText() types.Type {
	switch f.natural.Kind {
	case types.KindBinary:
		if f.leaf.size == 0 {
			return types.String
		}
	case types.KindArray:
		return types.Array(f.children[0].withBytesAsText())
	case types.KindMap:
		return types.Map(f.children[0].withBytesAsText(), f.children[1].withBytesAsText())
	case types.KindStruct:
		var members []types.Field
		for i, member := range f.natural.Fields() {
			members = append(members, types.Field{Name: member.Name, Type: f.children[i].withBytesAsText()})
		}
		return types.Struct(members...)
	}
	return f.natural
}
