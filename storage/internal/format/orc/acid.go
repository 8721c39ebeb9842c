package orc

import (
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
)

// The files of Hive's transactional tables hold events. Each inserts, updates or deletes the row that three numbers identify.
// A file from before the table was transactional, or one that was loaded, holds plain rows that are numbered by their places.
const (
	operationField = iota
	originalWriteField
	bucketField
	rowIDField
	currentWriteField
	rowField // a struct of the table's columns
)

var eventNames = [...]string{"operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row"}

// The operations, apart from the update that lies between them.
const (
	insertOperation = 0
	deleteOperation = 2
)

func isEventName(name string) bool {
	return slices.ContainsFunc(eventNames[:], func(known string) bool { return strings.EqualFold(known, name) })
}

func isEventStruct(root *node) bool {
	for i, child := range root.children {
		if i > rowField || !strings.EqualFold(child.name, eventNames[i]) || i < rowField && !child.natural.IsInteger() {
			return false
		}
	}
	return len(root.children) == len(eventNames) && root.children[rowField].Kind == message.Struct
}

// holdsEvents reports whether the file is to be read as events.
func (f *file) holdsEvents() bool { return f.ACID != nil && isEventStruct(f.root) }

// rowStruct is the struct of the table's columns.
func (f *file) rowStruct() *node {
	if f.holdsEvents() {
		return f.root.children[rowField]
	}
	return f.root
}

// onlyInserts reports whether the statistics of a file of events prove that it changes no other row.
func (f *file) onlyInserts() bool {
	highest := f.statistics(f.root.children[operationField]).Integers.Max
	return f.Rows == 0 || highest.IsSet && highest.Value == insertOperation && f.writerVersion >= soundBoundsVersion
}

// event is one without its row.
type event struct {
	writer rowWriter
	rowID  int64
	rank
}

// rowWriter is the write and the bucket within which rows are numbered.
type rowWriter struct{ write, bucket int64 }

// packBucket spells a bucket as Hive 3 and later do: with a version, and the statement that wrote it. Hive 2 has the plain number.
func packBucket(bucket, statement int64) int64 {
	const versionShift, bucketShift = 29, 16
	if bucket>>versionShift != 0 {
		return bucket
	}
	return 1<<versionShift | bucket<<bucketShift | statement
}

// events is the first columns of a window of them.
type events [rowField][]int64

func (e *events) at(row int, statement int64) event {
	return event{
		writer: rowWriter{e[originalWriteField][row], packBucket(e[bucketField][row], 0)},
		rowID:  e[rowIDField][row],
		rank:   rank{e[currentWriteField][row], statement, e[operationField][row]},
	}
}

// acidFilter picks the rows of a file that count.
type acidFilter struct {
	file    *meta.ACIDFile
	changes changeFinder
	// first is the event that the first row of a file of plain rows stands for. It is nil if the file has events.
	first *event

	live, picked []int32
}

// prepareACID finds out whether all rows of a file count, and binds the columns that tell which do.
func (c *cursor) prepareACID(file *file, data *format.File) error {
	c.acid = nil
	c.out = c.out[:len(c.request.Columns)]
	if file.ACID == nil {
		return nil
	}
	changes, err := c.changesOf(data)
	if err != nil {
		return err
	}
	filter := &acidFilter{file: file.ACID, changes: changeFinder{set: changes}}
	switch {
	case file.holdsEvents():
		c.acid = filter
		c.bindEvents(file)
	case len(changes.byWriter) > 0:
		c.acid = filter
		filter.first, err = c.firstPlainRow(data)
	}
	return err
}

func (c *cursor) bindEvents(file *file) {
	for _, stored := range file.root.children[:rowField] {
		c.bindings = append(c.bindings, &binding{stored: stored, to: types.BigInt})
		c.out = append(c.out, vec.New(types.BigInt))
	}
}

// firstPlainRow numbers the rows of a file on from those of the earlier files of its write and bucket.
func (s *tableScan) firstPlainRow(data *format.File) (*event, error) {
	first := &event{writer: plainWriter(data.File), rank: rank{write: data.ACID.WriteID}}
	for _, listed := range data.ACID.Folder.Files {
		if listed.Path == data.Path {
			break
		}
		if listed.ACID.Kind != data.ACID.Kind || plainWriter(listed) != first.writer {
			continue
		}
		sibling := data.Sibling(listed)
		earlier, err := s.format.open(sibling)
		sibling.Close()
		if err != nil {
			return nil, err
		}
		first.rowID += earlier.Rows
	}
	return first, nil
}

// plainWriter takes the bucket from a name such as 000003_0_copy_1. A file that is named otherwise is in bucket 0.
func plainWriter(file meta.File) rowWriter {
	digits, _, _ := strings.Cut(strings.TrimPrefix(vfs.Base(file.Path), "bucket_"), "_")
	bucket, _ := strconv.ParseInt(digits, 10, 64)
	return rowWriter{file.ACID.WriteID, packBucket(bucket, file.ACID.Statement)}
}

// readEvents reads those of the window.
func (c *cursor) readEvents() (window events, err error) {
	for field := range window {
		place := len(c.request.Columns) + field
		if err := c.read(place, nil); err != nil {
			return window, err
		}
		window[field] = c.out[place].Int64s()
	}
	return window, nil
}

// keepLiveRows finds the rows that count among the n of the window, and says how many they are.
func (c *cursor) keepLiveRows(n int) (int, error) {
	f := c.acid
	f.live = f.live[:0]
	if f.first != nil {
		row := *f.first
		row.rowID += c.firstRow + c.start
		for i := range n {
			if !f.changes.supersede(row) {
				f.live = append(f.live, int32(i))
			}
			row.rowID++
		}
		return len(f.live), nil
	}
	window, err := c.readEvents()
	if err != nil {
		return 0, err
	}
	for i := range n {
		row := window.at(i, f.file.Statement)
		if row.operation != deleteOperation && isVisible(f.file, row.write) && !f.changes.supersede(row) {
			f.live = append(f.live, int32(i))
		}
	}
	return len(f.live), nil
}

// isVisible reports whether a file's events of some write count. A delta may hold writes that are open, aborted or in the base.
func isVisible(file *meta.ACIDFile, write int64) bool {
	folder := file.Folder
	return file.Kind == meta.BaseFile || (write > folder.Base || folder.Base == 0) && folder.WriteIDs.Committed(write)
}

// storedRows turns places among the live rows into places in the window.
func (f *acidFilter) storedRows(rows []int32) []int32 {
	if rows == nil {
		return f.live
	}
	f.picked = vec.Resize(f.picked, len(rows))
	vec.Take(f.picked, f.live, rows)
	return f.picked
}
