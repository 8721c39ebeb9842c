// Package parquet reads and writes Parquet files, a column at a time and straight from and to vectors.
//
// Reading goes down from Format, which parses footers, through a cursor over one row group and a column for each of the
// table's, to a scalar, which decodes the pages of one leaf.
package parquet

import (
	"strings"
	"sync"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/scan"
)

// Format reads Parquet for one statement, and parses each footer once. The zero value is ready to use.
type Format struct {
	// Warn, if set, hears of values that a table's type changes. It may be called concurrently, and with the same text again.
	Warn func(text string)

	mutex   sync.Mutex
	footers map[string]func() (*file, error)
}

func (f *Format) footer(listed meta.File) (*file, error) {
	f.mutex.Lock()
	if f.footers == nil {
		f.footers = map[string]func() (*file, error){}
	}
	read := f.footers[listed.Path]
	if read == nil {
		read = sync.OnceValues(func() (*file, error) { return readFooter(listed) })
		f.footers[listed.Path] = read
	}
	f.mutex.Unlock()
	return read()
}

// column finds the field for one of table.Columns, or returns nil if it can only be NULL.
func (f *file) column(table *meta.Table, place int) *field {
	found := find(f.columns, table.Columns[place].Name)
	if strings.EqualFold(table.Properties["parquet.column.index.access"], "true") {
		if found = nil; place < len(f.columns) {
			found = f.columns[place]
		}
	}
	if found != nil && found.natural == types.Void {
		return nil
	}
	return found
}

// eachLeaf calls visit with the index of each chunk of f, which may be nil.
func (f *field) eachLeaf(visit func(chunk int)) {
	if f == nil {
		return
	}
	if f.leaf != nil {
		visit(f.leaf.index)
	}
	for _, child := range f.children {
		child.eachLeaf(visit)
	}
}

// zones describes a column in each row group.
func (f *file) zones(stored *field, to types.Type, each func(group int, zone scan.Zone)) error {
	var scalar *bounder
	if stored != nil && !to.IsNested() {
		var err error
		if scalar, err = newBounder(stored, to); err != nil {
			return err
		}
	}
	for i, group := range f.groups {
		zone := scan.Zone{OnlyNulls: stored == nil}
		if scalar != nil {
			zone = scalar.chunkZone(&group.chunks[stored.leaf.index], group.rows)
		}
		each(i, zone)
	}
	return nil
}

// Split makes a split of each row group.
func (f *Format) Split(request *scan.Request, listed meta.File) ([]scan.Split, error) {
	file, err := f.footer(listed)
	if err != nil {
		return nil, blame(listed.Path, err)
	}
	request.Counts.Bytes.Read.Add(file.untallied.Swap(0))
	indexes := make([]scan.Index, len(file.groups))
	divisible := true
	for i, place := range request.Columns {
		stored, to := file.column(request.Table, place), request.Table.Columns[place].Type
		divisible = divisible && !to.IsNested()
		stored.eachLeaf(func(leaf int) {
			for g, group := range file.groups {
				indexes[g].Bytes += group.chunks[leaf].size
				indexes[g].Pages += max(group.chunks[leaf].pages, 1)
			}
		})
		if i < request.Filtered {
			err = file.zones(stored, to, func(g int, zone scan.Zone) { indexes[g].Zones = append(indexes[g].Zones, zone) })
			if err != nil {
				return nil, blame(listed.Path, err)
			}
		}
	}
	splits := make([]scan.Split, 0, len(file.groups))
	for g, group := range file.groups {
		if indexes[g].Divisible = divisible; group.rows > 0 {
			splits = append(splits, scan.Split{File: listed, Group: g, To: group.rows, Index: &indexes[g]})
		}
	}
	return splits, nil
}

// NewCursor makes a scan.Indexed.
func (f *Format) NewCursor(request *scan.Request) scan.Cursor {
	return &cursor{
		format: f, request: request, memory: request.Budget.Reserve(),
		source: source{counts: request.Counts, warn: f.Warn}, blooms: map[int]bloomFilter{},
	}
}
