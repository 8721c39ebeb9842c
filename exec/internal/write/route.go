package write

import (
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
)

// route is the way of one worker's rows into one partition: to a file of the worker's own, or else to wait for the end.
type route struct {
	folder access.Folder
	index  int
	next   *route // another with the same hash

	file access.FileWriter
	size int // of file, in memory
	// The rows that wait are those of spilled, and then those of the worker's pending batch that rows lists.
	spilled []spilledRun
	rows    []int32
}

// router finds the routes of rows by their dynamic keys.
type router struct {
	routes  []*route
	byHash  map[uint64]*route
	keys    *vec.Batch // those of each route
	hashes  []uint64
	touched []*route // the routes that have rows
}

// split gives each row of batch to its route, by the number that it will have after those that are pending.
func (w *writer) split(batch *vec.Batch) (err error) {
	keys := batch.Cols[len(w.Table.Columns):]
	w.hashes = vec.Hash(w.hashes, keys, batch.Len)
	var r *route
	for row, hash := range w.hashes {
		if row == 0 || hash != w.hashes[row-1] || !w.leadsTo(r, keys, row) {
			r, err = w.find(hash, keys, row)
			if err != nil {
				return err
			}
		}
		if len(r.rows) == 0 {
			w.touched = append(w.touched, r)
		}
		r.rows = append(r.rows, int32(w.pending.Len+row))
	}
	return nil
}

func (w *writer) leadsTo(r *route, keys []*vec.Vector, row int) bool {
	for i, key := range keys {
		if vec.Compare(key, row, w.keys.Cols[i], r.index) != 0 {
			return false
		}
	}
	return true
}

func (w *writer) find(hash uint64, keys []*vec.Vector, row int) (r *route, err error) {
	for r = w.byHash[hash]; r != nil; r = r.next {
		if w.leadsTo(r, keys, row) {
			return r, nil
		}
	}
	source := &vec.Batch{Cols: keys}
	if w.keys == nil {
		w.keys = vec.NewBatch(source.Types())
	}
	w.keys.AppendRange(source, row, row+1)
	values := slices.Clone(w.Static)
	for _, key := range keys {
		values = append(values, key.Value(row))
	}
	r = &route{index: len(w.routes), next: w.byHash[hash]}
	w.routes = append(w.routes, r)
	w.byHash[hash] = r
	r.folder, err = w.destination.Folder(w.rt.Context, values)
	return r, err
}
