package text

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"sync"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/text/serde"
)

// place is a cell of a file. A worker knows only where its range began, so the line's number is worked out when needed.
type place struct {
	file   *format.File
	ends   lineEnds
	offset int64 // of a line's start
	lines  int   // how many lines after that one
	column int
}

func (p place) before(q place) bool {
	return cmp.Or(cmp.Compare(p.file.Path, q.file.Path), cmp.Compare(p.offset, q.offset), p.lines-q.lines, p.column-q.column) < 0
}

// line counts from 1.
func (p place) line() int {
	file := p.file.Another()
	defer file.Close()
	var reader lineReader
	reader.reset(&source{Reader: io.NewSectionReader(file, 0, p.offset)}, lineEnds{delimiter: p.ends.delimiter}, endOfFile)
	earlier, _ := reader.skip(math.MaxInt) // a failure leaves only the number too small
	return earlier + p.lines + 1
}

// fail takes a text that completes "line 1 …".
func (p place) fail(problem string) error {
	return diag.InFile(p.file.Path, "line %d %s", p.line(), problem)
}

// faultKind is a serde.FaultKind that is not fatal, or one of those of a whole file.
type faultKind uint8

const (
	wrongHeader faultKind = faultKind(serde.Fatal) + iota
	wrongSeparator
	wrongEncoding
	wrongDelimiter
	wrongSpacing
	wrongFooter
	faultKinds
)

// wording returns what a warning says of one fault of the kind, and of several. Each has %s for the table.
func (k faultKind) wording() (one, several string) {
	switch serde.FaultKind(k) {
	case serde.QuotedSeparator, serde.LostEscape, serde.TrailingText, serde.FewFields:
		return "line of %s looks misread", "lines of %s look misread"
	case serde.OneField:
		return "line of %s has only one field", "lines of %s have only one field"
	case serde.BadCell:
		return "cell of %s did not parse and is NULL", "cells of %s did not parse and are NULL"
	case serde.Coerced:
		return "cell of %s is not of its column's type", "cells of %s are not of their columns' types"
	case serde.NullRow:
		return "line of %s became a row of NULLs", "lines of %s became rows of NULLs"
	default:
		return "file of %s looks misread", "files of %s look misread"
	}
}

// faultCounter counts faults of one kind, and describes the first.
type faultCounter struct {
	count  int
	first  place
	detail string
}

// faultCounts is the faults that one worker has found.
type faultCounts struct {
	byKind [faultKinds]faultCounter
	any    bool
}

// add reports whether the fault is the first of its kind, which must then be described.
func (f *faultCounts) add(kind faultKind, where place) (isFirst bool) {
	counter := &f.byKind[kind]
	isFirst = counter.count == 0 || where.before(counter.first)
	if isFirst {
		counter.first = where
	}
	counter.count++
	f.any = true
	return isFirst
}

func (f *faultCounts) describe(kind faultKind, detail string) { f.byKind[kind].detail = detail }

// faultLog is all that a scan has put up with.
type faultLog struct {
	mutex  sync.Mutex
	byKind [faultKinds]faultCounter
}

// take moves a worker's faults to the log.
func (l *faultLog) take(found *faultCounts) {
	if !found.any {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for kind, added := range found.byKind {
		all := &l.byKind[kind]
		if added.count > 0 && (all.count == 0 || added.first.before(all.first)) {
			all.first = added.first
			all.detail = added.detail
		}
		all.count += added.count
	}
	*found = faultCounts{}
}

// warnings starts with the faults of whole files, which often explain the others.
func (l *faultLog) warnings(table *meta.Table) (warnings []string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for i := range faultKinds {
		kind := (wrongHeader + i) % faultKinds
		counter := l.byKind[kind]
		if counter.count == 0 {
			continue
		}
		wording, several := kind.wording()
		lead := ":"
		if counter.count > 1 {
			wording = several
			lead = "; the first:"
		}
		warnings = append(warnings, fmt.Sprintf("%d %s%s %s line %d: %s", counter.count,
			fmt.Sprintf(wording, table.FullName()), lead, counter.first.file.Path, counter.first.line(), counter.detail))
	}
	return warnings
}
