package parquet

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/scan"
)

// Summarize merges the statistics of a file's row groups.
func (f *Format) Summarize(table *meta.Table, listed meta.File) (meta.Footer, error) {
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
	all, nullsKnown := scan.Zone{OnlyNulls: true, NoNulls: true}, !to.IsNested()
	err := f.zones(stored, to, func(g int, zone scan.Zone) {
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

// Infer returns the columns of files: those of the first, then any that later ones add, in types wide enough for all.
// Files of zero bytes have none.
func (f *Format) Infer(files []meta.File) ([]meta.Column, error) {
	schemas, err := scan.EachFile(context.Background(), files, func(listed meta.File) (types.Type, error) {
		if listed.Size == 0 {
			return types.Void, nil
		}
		file, err := f.footer(listed)
		if err != nil {
			return types.Void, blame(listed.Path, err)
		}
		return structOf("", levels{}, file.columns).natural, nil
	})
	all := types.Void
	for i := 0; i < len(schemas) && err == nil; i++ {
		if all, err = merge(all, schemas[i], "the schema"); err != nil {
			err = diag.InFile(files[i].Path, "%w", err).Hint("move the file to a folder of its own, or declare a table's columns")
		}
	}
	var columns []meta.Column
	for _, field := range all.Fields() {
		columns = append(columns, meta.Column{Name: field.Name, Type: field.Type})
	}
	return columns, err
}

// merge returns a type that holds both what earlier files had and what another has under a name.
func merge(earlier, another types.Type, name string) (types.Type, error) {
	switch {
	case another == types.Void:
		return earlier, nil
	case another.Kind == types.KindStruct && (earlier == types.Void || earlier.Kind == types.KindStruct && earlier != another):
		return mergeMembers(earlier, another)
	case earlier == types.Void || earlier == another:
		return another, nil
	case earlier.Kind == types.KindArray && another.Kind == types.KindArray:
		element, err := merge(earlier.Element(), another.Element(), name)
		return types.Array(element), err
	case earlier.Kind == types.KindMap && another.Kind == types.KindMap:
		pair, err := mergeMembers(earlier, another)
		if err != nil {
			return earlier, err
		}
		return types.Map(pair.Key(), pair.Element()), nil
	case isBytes(earlier) && isBytes(another):
		return types.String, nil
	}
	if common, ok := types.Common(earlier, another); ok && !common.IsNested() {
		return common, nil
	}
	return earlier, diag.Errorf("%s is %s here, but %s in an earlier file", name, another, earlier)
}

func mergeMembers(earlier, another types.Type) (_ types.Type, err error) {
	members, places := slices.Clone(earlier.Fields()), map[string]int{}
	for i, member := range members {
		places[member.Name] = i
	}
	seen := map[string]bool{}
	for _, member := range another.Fields() {
		name := member.Name
		if seen[name] {
			return earlier, diag.Errorf("two columns are named %s, apart from letter case", name)
		}
		seen[name] = true
		if i, known := places[name]; !known {
			members = append(members, member)
		} else if members[i].Type, err = merge(members[i].Type, member.Type, name); err != nil {
			return earlier, err
		}
	}
	return types.Struct(members...), nil
}
