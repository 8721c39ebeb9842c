package scan

import (
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// startScan starts a format's scan, and takes members out of their structs for one that cannot read them alone.
func startScan(fileFormat format.Format, request *format.Request) (format.Scan, error) {
	hasPath := func(selection meta.Selection) bool { return len(selection.Path) > 0 }
	if request.Table.Traits().Members || !slices.ContainsFunc(request.Selections, hasPath) {
		return fileFormat.NewScan(request)
	}
	whole, places := wholeColumns(request)
	started, err := fileFormat.NewScan(whole)
	if err != nil {
		return nil, err
	}
	return &memberScan{Scan: started, request: request, places: places}, nil
}

// wholeColumns makes a request that has each column once, and no paths. It says where each of the given one's columns went.
func wholeColumns(request *format.Request) (whole *format.Request, places []int) {
	whole = new(*request)
	whole.Columns = nil
	whole.Selections = nil
	whole.Filtered = 0
	for i, column := range request.Columns {
		place := slices.Index(whole.Columns, column)
		if place < 0 {
			place = len(whole.Columns)
			whole.Columns = append(whole.Columns, column)
			whole.Selections = append(whole.Selections, meta.Selection{Parts: meta.NoChildren()})
		}
		selection := &whole.Selections[place]
		selection.Parts = selection.Parts.Union(request.Selections[i].OfColumn())
		places = append(places, place)
	}
	return whole, places
}

// memberScan answers a request for members from a scan of whole columns.
type memberScan struct {
	format.Scan
	request *format.Request
	places  []int // of each of the request's columns in that scan
}

func (s *memberScan) NewCursor() format.Cursor {
	c := &memberCursor{Cursor: s.Scan.NewCursor(), scan: s, loaded: make([]*vec.Vector, len(s.places))}
	for i := range s.places {
		c.members = append(c.members, vec.New(s.request.Type(i)))
		c.picked = append(c.picked, vec.New(s.request.Type(i)))
	}
	return c
}

type memberCursor struct {
	format.Cursor
	scan            *memberScan
	loaded          []*vec.Vector // all rows of the window, by place; nil until they are needed
	members, picked []*vec.Vector
}

func (c *memberCursor) Next(limit int) (int, error) {
	clear(c.loaded)
	return c.Cursor.Next(limit)
}

func (c *memberCursor) Column(i int, rows []int32) (*vec.Vector, error) {
	column, err := c.load(c.scan.places[i])
	if err != nil {
		return nil, err
	}
	takeMember(c.members[i], column, c.scan.request.Selections[i].Path)
	if rows == nil {
		return c.members[i], nil
	}
	c.picked[i].Gather(c.members[i], rows)
	return c.picked[i], nil
}

func (c *memberCursor) load(place int) (*vec.Vector, error) {
	if c.loaded[place] != nil {
		return c.loaded[place], nil
	}
	column, err := c.Cursor.Column(place, nil)
	c.loaded[place] = column
	return column, err
}

// takeMember makes out the member of v that path leads to.
func takeMember(out, v *vec.Vector, path []int) {
	if len(path) == 0 {
		out.Slice(v, 0, v.Len())
		return
	}
	takeMember(out, v.Child(path[0]), path[1:])
	out.AddNulls(v)
}
