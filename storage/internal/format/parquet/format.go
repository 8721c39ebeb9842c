// Package parquet reads and writes Parquet files, a column at a time and straight from and to vectors.
//
// Reading goes down from Format, which parses footers, through a cursor over one row group and a column for each of the
// table's, to a scalar, which decodes the pages of one leaf.
package parquet

import (
	"cmp"
	"io"
	"strings"
	"sync"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

const classPrefix = "org.apache.hadoop.hive.ql.io.parquet."

// Definition declares the format.
var Definition = format.Definition{
	Traits: meta.Traits{
		Name:         meta.Parquet,
		Title:        "Parquet",
		Aliases:      []string{"PARQUETFILE"},
		SerDe:        classPrefix + "serde.ParquetHiveSerDe",
		InputFormat:  classPrefix + "MapredParquetInputFormat",
		OutputFormat: classPrefix + "MapredParquetOutputFormat",
		PathPrefix:   "parquet",
		Footers:      true,
		NamedColumns: true,
	},
	New: func(env format.Env) format.Format { return &Format{env: env} },
}

// Format implements format.Format, and parses each footer once.
type Format struct {
	env     format.Env
	mutex   sync.Mutex
	footers map[string]*file
}

func (f *Format) footer(data *format.File) (*file, error) {
	f.mutex.Lock()
	known := f.footers[data.Path]
	f.mutex.Unlock()
	if known != nil && known.Info() == data.Info() {
		return known, nil
	}
	parsed, err := readFooter(data)
	if err != nil {
		return nil, err
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.footers == nil {
		f.footers = map[string]*file{}
	}
	f.footers[data.Path] = parsed
	return parsed, nil
}

// NewEncoding takes the codec from parquet.compression.
func (f *Format) NewEncoding(table *meta.Table) (format.Encoding, error) {
	const codecKey = "parquet.compression"
	ofSession, _ := f.env.Settings.Lookup(codecKey)
	layout, err := NewLayout(table.Columns, cmp.Or(table.Properties[codecKey], table.SerDeProperties[codecKey], ofSession))
	if err != nil {
		return format.Encoding{}, err
	}
	newEncoder := func() format.Encoder {
		scratch := layout.NewEncoder()
		return func(out io.Writer) format.Writer { return scratch.NewWriter(out) }
	}
	return format.Encoding{Extension: ".parquet", NewEncoder: newEncoder}, nil
}

// tableScan implements format.Scan.
type tableScan struct {
	*Format
	request *format.Request
}

// NewScan starts a scan whose cursors are format.Indexed.
func (f *Format) NewScan(request *format.Request) (format.Scan, error) {
	return tableScan{f, request}, nil
}

func (tableScan) Close() {}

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
func (f *file) zones(stored *field, to types.Type, each func(group int, zone format.Zone)) error {
	var scalar *bounder
	if stored != nil && !to.IsNested() {
		var err error
		if scalar, err = newBounder(stored, to); err != nil {
			return err
		}
	}
	for i, group := range f.groups {
		zone := format.Zone{OnlyNulls: stored == nil}
		if scalar != nil {
			zone = scalar.chunkZone(&group.chunks[stored.leaf.index], group.rows)
		}
		each(i, zone)
	}
	return nil
}

// Split makes a split of each row group.
func (s tableScan) Split(listed *format.File) ([]format.Split, error) {
	request := s.request
	file, err := s.footer(listed)
	if err != nil {
		return nil, blame(listed.Path, err)
	}
	request.Counts.Bytes.Read.Add(file.untallied.Swap(0))
	indexes := make([]format.Index, len(file.groups))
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
			err = file.zones(stored, to, func(g int, zone format.Zone) { indexes[g].Zones = append(indexes[g].Zones, zone) })
			if err != nil {
				return nil, blame(listed.Path, err)
			}
		}
	}
	splits := make([]format.Split, 0, len(file.groups))
	for g, group := range file.groups {
		if indexes[g].Divisible = divisible; group.rows > 0 {
			splits = append(splits, format.Split{Group: g, To: group.rows, Index: &indexes[g]})
		}
	}
	return splits, nil
}

func (s tableScan) NewCursor() format.Cursor {
	return &cursor{
		format: s.Format, request: s.request, memory: s.request.Budget.Reserve(),
		source: source{counts: s.request.Counts, warn: s.env.Warn}, blooms: map[int]bloomFilter{},
	}
}
