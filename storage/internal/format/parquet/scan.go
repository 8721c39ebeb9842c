package parquet

import (
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// tableScan implements format.Scan.
type tableScan struct {
	format  *Format
	request *format.Request
	options *readOptions

	mutex   sync.Mutex
	footers *resource.Reservation
}

// NewScan starts a scan whose cursors are format.Indexed.
func (f *Format) NewScan(request *format.Request) (format.Scan, error) {
	return &tableScan{format: f, request: request, options: f.readOptionsOf(request.Table), footers: request.Budget.Reserve()}, nil
}

// Close leaves the footers counted, since the statement keeps them.
func (*tableScan) Close() {}

// boundColumn is one of a request's columns in one file. It has no root if it can only be NULL.
type boundColumn struct {
	root   *node
	leaves []*node
}

// bindFile matches a file with the request. Its errors name the file.
func (s *tableScan) bindFile(listed *format.File) (tableFile, []boundColumn, error) {
	parsed, err := s.format.footer(listed)
	if err != nil {
		return tableFile{}, nil, err
	}
	file := tableFile{parsed, s.options}
	if err := meta.CheckFindable(s.request.Table.Identity, file.columns, (*field).label); err != nil {
		return file, nil, inFile(listed.Path, err)
	}
	columns := make([]boundColumn, len(s.request.Columns))
	for i := range columns {
		columns[i], err = s.bindColumn(file, i)
		if err != nil {
			return file, nil, inFile(listed.Path, err)
		}
	}
	return file, columns, nil
}

func (s *tableScan) bindColumn(file tableFile, i int) (boundColumn, error) {
	selection := s.request.Selection(i)
	stored, err := file.column(s.request.Columns[i], selection.Path)
	if stored == nil {
		return boundColumn{}, err
	}
	root, leaves, err := file.bind(stored, s.request.Type(i), selection.Parts, s.request.Identity(i))
	return boundColumn{root, leaves}, err
}

// Split makes a split of each row group.
func (s *tableScan) Split(listed *format.File) ([]format.Split, error) {
	file, columns, err := s.bindFile(listed)
	if err != nil {
		return nil, err
	}
	s.countFooter(file.file)
	splits := make([]format.Split, len(file.groups))
	for g := range splits {
		splits[g] = newSplit(&file.groups[g], columns)
		splits[g].Group = g
		if listed.IsRemote() {
			splits[g].Extents = s.extentsOf(&file.groups[g], columns)
		}
	}
	for _, column := range columns[:s.request.Filtered] {
		zones, err := file.zones(column.root)
		if err != nil {
			return nil, inFile(listed.Path, err)
		}
		for g, zone := range zones {
			splits[g].Index.Zones = append(splits[g].Index.Zones, zone)
		}
	}
	splits = slices.DeleteFunc(splits, func(split format.Split) bool { return split.To == 0 })
	if len(splits) > 0 && len(columns) > 0 {
		file.warnIfNoNameMatches()
	}
	return splits, nil
}

// countFooter counts a footer's bytes as read and its memory as held, for the first scan that uses it.
func (s *tableScan) countFooter(f *file) {
	if f.isCounted.Swap(true) {
		return
	}
	s.request.Counts.Bytes.Read.Add(f.Size - f.dataEnd)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.footers.Resize(s.footers.Size() + f.memory())
}

func newSplit(group *rowGroup, columns []boundColumn) format.Split {
	split := format.Split{To: group.rows, Index: &format.Index{Divisible: true}}
	for _, column := range columns {
		if column.root != nil && column.root.to.IsNested() {
			split.Index.Divisible = false
		}
		for _, leaf := range column.leaves {
			c := group.chunkOf(leaf.field)
			split.Index.Bytes += c.size
			split.Index.Pages += max(c.pages, 1)
			split.Memory += c.leastMemory()
		}
	}
	return split
}

// leastMemory guesses what reading the chunk takes: its dictionary, and a page or a piece of a large one.
func (c *chunk) leastMemory() int64 {
	dictionary := int64(float64(c.rawSize) * float64(c.dictionarySize()) / float64(max(c.size, 1)))
	page := (c.rawSize - dictionary) / max(c.pages, 1)
	if isStreamable(c.codec) {
		page = min(page, minLargePage)
	}
	return dictionary + page
}
