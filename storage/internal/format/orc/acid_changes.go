package orc

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// rank orders the events of one row. The latest decides, and nothing follows a deletion.
type rank struct{ write, statement, operation int64 }

var deleted = rank{write: math.MaxInt64}

func (r rank) compare(other rank) int {
	return cmp.Or(cmp.Compare(r.write, other.write), cmp.Compare(r.statement, other.statement), cmp.Compare(r.operation, other.operation))
}

// change is an update or a deletion.
type change struct {
	rowID int64
	rank
}

const changeBytes = 32

// changeSet is those of an ACID folder. Each list is in the order of the rows, and has a row's latest change first.
type changeSet struct {
	byWriter map[rowWriter][]change
	count    int
	memory   *resource.Reservation
}

// changesOf returns the changes in a file's folder, which the scan reads once.
func (s *tableScan) changesOf(data *format.File) (*changeSet, error) {
	load, _ := s.changes.LoadOrStore(data.ACID.Folder, sync.OnceValues(func() (*changeSet, error) { return s.loadChanges(data) }))
	return load.(func() (*changeSet, error))()
}

func (s *tableScan) loadChanges(data *format.File) (*changeSet, error) {
	set := &changeSet{byWriter: map[rowWriter][]change{}, memory: s.request.Budget.Reserve()}
	// A scan of no columns reads just those of the events.
	request := &format.Request{
		Table: s.request.Table, BatchBytes: s.request.BatchBytes, WorkerBytes: s.request.WorkerBytes, Budget: s.request.Budget,
		Counts: s.request.Counts,
	}
	events := &tableScan{format: s.format, request: request, options: s.options}
	for _, listed := range data.ACID.Folder.Files {
		if kind := listed.ACID.Kind; kind != meta.DeltaFile && kind != meta.DeleteDeltaFile {
			continue
		}
		delta := data.Sibling(listed)
		err := delta.Verify(events.addChanges(set, delta))
		delta.Close()
		if err != nil {
			set.memory.Release()
			return nil, nameFile(listed.Path, err)
		}
	}
	for _, changes := range set.byWriter {
		slices.SortFunc(changes, func(a, b change) int { return cmp.Or(cmp.Compare(a.rowID, b.rowID), b.compare(a.rank)) })
	}
	return set, nil
}

func (s *tableScan) addChanges(set *changeSet, data *format.File) error {
	file, err := s.format.open(data)
	switch {
	case err != nil:
		return err
	case !file.holdsEvents() && data.ACID.Kind == meta.DeleteDeltaFile:
		return errors.New("it lies in a delete_delta folder, but does not say which rows to delete")
	case !file.holdsEvents() || file.onlyInserts():
		return nil
	}
	c := s.newCursor()
	defer c.Close()
	c.bindEvents(file)
	c.attach(file, data)
	for i, stripe := range file.Stripes {
		c.leaveSplit()
		if err := c.open(data, format.Split{Group: i, To: stripe.Rows}); err != nil {
			return err
		}
		if err := set.addStripe(c); err != nil {
			return err
		}
	}
	return nil
}

func (set *changeSet) addStripe(c *cursor) error {
	file := c.data.ACID
	for {
		n, err := c.advance(vec.BatchRows)
		if n == 0 || err != nil {
			return err
		}
		window, err := c.readEvents()
		if err != nil {
			return err
		}
		for i := range n {
			row := window.at(i, file.Statement)
			if row.operation == insertOperation || !isVisible(file, row.write) {
				continue
			}
			if row.operation == deleteOperation {
				row.rank = deleted
			}
			set.byWriter[row.writer] = append(set.byWriter[row.writer], change{row.rowID, row.rank})
			set.count++
		}
		set.memory.Resize(set.count * changeBytes)
	}
}

// changeFinder searches a changeSet. It is quickest for rows that come in order, as those of a file do.
type changeFinder struct {
	set    *changeSet
	writer rowWriter
	rowID  int64
	ahead  []change // those of writer from rowID on
}

// supersede reports whether a later event has replaced or deleted a row.
func (f *changeFinder) supersede(row event) bool {
	if row.writer != f.writer || row.rowID < f.rowID {
		f.writer = row.writer
		f.ahead = f.set.byWriter[row.writer]
	}
	f.rowID = row.rowID
	if len(f.ahead) > 0 && f.ahead[0].rowID < row.rowID {
		passed, _ := slices.BinarySearchFunc(f.ahead, row.rowID, func(c change, id int64) int { return cmp.Compare(c.rowID, id) })
		f.ahead = f.ahead[passed:]
	}
	return len(f.ahead) > 0 && f.ahead[0].rowID == row.rowID && f.ahead[0].compare(row.rank) > 0
}
