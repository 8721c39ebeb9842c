package orc

import (
	"math"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
)

// limiter ends a window before its strings and lists take too much memory.
//
// Statistics usually prove that they cannot. Where they do not, a second set of readers goes ahead of the window and
// measures each row, which takes only the streams of lengths.
type limiter struct {
	stripe   *stripe
	maxBytes int64
	maxRows  int
	columns  []*binding // those that vary in size
	// groupBytes bounds what the columns take in each row group. It is nil until it is needed.
	groupBytes []int64

	trees []*tree
	sizes []int64 // of the rows from first on
	first int64
}

// unknownBytes stands for a size that statistics do not give. Adding up a few cannot overflow.
const unknownBytes = math.MaxInt32

func newLimiter(s *stripe, columns []*binding, maxBytes int) *limiter {
	l := &limiter{stripe: s, maxBytes: int64(maxBytes)}
	rowBytes := int64(1)
	fileBytes := int64(0)
	for _, column := range columns {
		rowBytes += slotSize(column.to)
		if variesInSize(column) {
			l.columns = append(l.columns, column)
			fileBytes += extraBytes(column, s.file.statistics)
		}
	}
	l.maxRows = int(max(l.maxBytes/rowBytes, 1))
	if fileBytes <= l.maxBytes {
		l.columns = nil
	}
	return l
}

func variesInSize(column *binding) (varies bool) {
	column.walk(func(n *node) {
		varies = varies || n.holdsBytes() || n.Kind == message.List || n.Kind == message.Map
	})
	return varies
}

// extraBytes bounds what a column takes besides its slots, by the statistics of its parts.
func extraBytes(column *binding, statisticsOf func(*node) message.Statistics) (bytes int64) {
	if column.stored == nil {
		return 0
	}
	if column.stored.holdsBytes() {
		statistics := statisticsOf(column.stored)
		if !statistics.TextBytes.IsSet && (statistics.Values.Value > 0 || !statistics.HasNull.Value) {
			return unknownBytes
		}
		return int64(min(uint64(statistics.TextBytes.Value), unknownBytes))
	}
	isList := column.stored.Kind == message.List || column.stored.Kind == message.Map
	elements := int64(0)
	for _, child := range column.children {
		bytes += extraBytes(child, statisticsOf)
		if isList && child.stored != nil {
			elements = max(elements, min(statisticsOf(child.stored).Values.Value, unknownBytes))
		}
	}
	return min(bytes+elements*childrenSize(column.to), unknownBytes)
}

// fit returns how many of the n rows from start on a window should have. The range of rows ends at rangeEnd.
func (l *limiter) fit(start int64, n int, rangeEnd int64) (int, error) {
	n = min(n, l.maxRows)
	if n == 0 || len(l.columns) == 0 {
		return n, nil
	}
	if isSmall, err := l.isSurelySmall(start, n); isSmall || err != nil {
		return n, err
	}
	if err := l.measure(start, n, rangeEnd); err != nil {
		return 0, err
	}
	bytes := int64(0)
	for row, size := range l.sizes[:n] {
		bytes += size
		if bytes > l.maxBytes {
			return max(row, 1), nil
		}
	}
	return n, nil
}

// isSurelySmall reports whether all the row groups that some rows touch would fit a window.
func (l *limiter) isSurelySmall(start int64, n int) (bool, error) {
	file := l.stripe.file
	if file.RowGroupSize == 0 || l.stripe.IndexSize == 0 {
		return false, nil
	}
	if l.groupBytes == nil {
		if err := l.boundGroups(); err != nil {
			return false, err
		}
	}
	bytes := int64(0)
	for group := start / file.RowGroupSize; group < file.groupCount(start+int64(n)); group++ {
		if group >= int64(len(l.groupBytes)) {
			return false, nil
		}
		bytes += l.groupBytes[group]
	}
	return bytes <= l.maxBytes, nil
}

// boundGroups leaves groupBytes empty if a column has no index.
func (l *limiter) boundGroups() error {
	l.groupBytes = []int64{}
	var nodes []*node
	for _, column := range l.columns {
		column.walk(func(n *node) { nodes = append(nodes, n) })
	}
	for _, n := range nodes {
		if index, err := l.stripe.rowIndex(n); index == nil {
			return err
		}
	}
	for group := range l.stripe.file.groupCount(l.stripe.Rows) {
		statisticsOf := func(n *node) message.Statistics {
			return message.DecodeStatistics(l.stripe.columns[n.id].index[group].Statistics)
		}
		bytes := int64(0)
		for _, column := range l.columns {
			bytes += extraBytes(column, statisticsOf)
		}
		l.groupBytes = append(l.groupBytes, bytes)
	}
	return nil
}

// measure makes l.sizes start at a row, and cover at least n.
func (l *limiter) measure(start int64, n int, rangeEnd int64) error {
	for _, column := range l.columns[len(l.trees):] {
		t, err := newTree(l.stripe, column)
		if err != nil {
			return err
		}
		l.trees = append(l.trees, t)
	}
	l.sizes = l.sizes[min(start-l.first, int64(len(l.sizes))):]
	l.first = start
	known := len(l.sizes)
	if known >= n {
		return nil
	}
	l.sizes = append(l.sizes, make([]int64, n-known)...)
	for _, t := range l.trees {
		skip := func(n int) error { return addSizes(t.root, make([]int64, n)) }
		if err := t.moveTo(start+int64(known), rangeEnd, skip); err != nil {
			return err
		}
		if err := addSizes(t.root, l.sizes[known:]); err != nil {
			return err
		}
		t.row += int64(n - known)
	}
	return nil
}

// addSizes moves a reader's lengths past a value for each of sizes, and adds to that what it takes besides its slot.
func addSizes(reader columnReader, sizes []int64) error {
	switch r := reader.(type) {
	case *nullableReader:
		present, count, err := r.present.Next(len(sizes))
		if err != nil {
			return err
		}
		return addSizesWhere(r.values, sizes, presence{present, len(sizes), count})
	case *convertingReader:
		return addSizes(r.values, sizes)
	case *textReader:
		lengths, _, err := nextLengths(r.lengths, len(sizes))
		for i, length := range lengths {
			sizes[i] += length
		}
		return err
	case *dictionaryReader:
		return r.addSizes(sizes)
	case *listReader:
		return r.addSizes(sizes)
	case *unionReader:
		return r.addSizes(sizes)
	case *structReader:
		return addSizesOfAll(r.members, sizes)
	default:
		return nil
	}
}

func addSizesOfAll(readers []columnReader, sizes []int64) error {
	for _, reader := range readers {
		if err := addSizes(reader, sizes); err != nil {
			return err
		}
	}
	return nil
}

func addSizesWhere(values columnReader, sizes []int64, present presence) error {
	ofValues := make([]int64, present.values)
	if err := addSizes(values, ofValues); err != nil {
		return err
	}
	for i := range sizes {
		if present.bits.Bit(i) != 0 {
			sizes[i] += ofValues[0]
			ofValues = ofValues[1:]
		}
	}
	return nil
}

func (r *dictionaryReader) addSizes(sizes []int64) error {
	if err := r.loadLengths(); err != nil {
		return err
	}
	codes, err := r.codes.Next(len(sizes))
	for i, code := range codes {
		if uint64(code) >= uint64(len(r.lengths)) {
			return errBadCode
		}
		sizes[i] += r.lengths[code]
	}
	return err
}

func (r *listReader) addSizes(sizes []int64) error {
	lengths, unmeasured, err := nextLengths(r.lengths, len(sizes))
	if err != nil {
		return err
	}
	var step, ofElements []int64
	for i, length := range lengths {
		if length > maxValueBytes/r.elementSize {
			return errTooLong
		}
		sizes[i] += length * r.elementSize
		for range length {
			if len(ofElements) == 0 {
				step = vec.Resize(step, int(min(unmeasured, skipStep)))
				clear(step)
				if err := addSizesOfAll(r.children, step); err != nil {
					return err
				}
				ofElements = step
				unmeasured -= int64(len(step))
			}
			sizes[i] += ofElements[0]
			ofElements = ofElements[1:]
		}
	}
	return nil
}
