package write

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
)

// route is the way of one worker's rows into one partition: to a file of the worker's own, or else to wait for the end.
type route struct {
	folder    access.Folder
	file      access.FileWriter
	size      int  // of file, in memory
	staysOpen bool // its rows may not go on in a second file
	wasIdle   bool // it has lost a file of the worker's own to another route

	// The rows that wait are those of spilled, and then so many of the worker's sorted batch, from first on.
	spilled     []spilledRun
	first, rows int
}

// router finds the routes of rows by their dynamic keys.
type router struct {
	*job
	routes  []*route
	table   *keys.Table // numbers the routes; nil until the first row
	scratch keys.Scratch

	routeOf []int32  // for each pending row
	touched []*route // the routes that have rows
	next    []int32  // by route, where its next row goes in order
	order   []int32
}

// add notes the route of each row of batch.
func (r *router) add(batch *vec.Batch) error {
	dynamic := &vec.Batch{Cols: batch.Cols[len(r.columns):], Len: batch.Len}
	if r.table == nil {
		r.table = keys.NewTable(dynamic.Types())
	}
	start := len(r.routeOf)
	r.routeOf = slices.Grow(r.routeOf, batch.Len)[:start+batch.Len]
	r.table.Insert(&r.scratch, dynamic, r.routeOf[start:])
	for len(r.routes) < r.table.Keys.Len {
		if err := r.addRoute(); err != nil {
			return err
		}
	}
	return nil
}

func (r *router) addRoute() error {
	values := slices.Clone(r.Static)
	for _, key := range r.table.Keys.Cols {
		values = append(values, key.Value(len(r.routes)))
	}
	folder, err := r.destination.Folder(r.rt.Context, values)
	if err != nil {
		return err
	}
	r.routes = append(r.routes, &route{folder: folder})
	r.next = append(r.next, 0)
	return nil
}

// sort returns the pending rows by route, each route's in their order. It tells the routes which are theirs, and forgets them.
func (r *router) sort() []int32 {
	next := r.next
	clear(next)
	for _, id := range r.routeOf {
		next[id]++
	}
	r.touched = r.touched[:0]
	first := 0
	for id, route := range r.routes {
		route.first = first
		route.rows = int(next[id])
		next[id] = int32(first)
		first += route.rows
		if route.rows > 0 {
			r.touched = append(r.touched, route)
		}
	}
	r.order = vec.Resize(r.order, len(r.routeOf))
	order := r.order
	for row, id := range r.routeOf {
		order[next[id]] = int32(row)
		next[id]++
	}
	r.routeOf = r.routeOf[:0]
	return order
}
