package text

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"sync"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format"
)

// place is a cell of a file. A worker knows only where its range began, so the line's number is worked out when needed.
type place struct {
	file   *format.File
	offset int64 // of a line's start
	lines  int   // how many lines after that one
	column int
}

func (p place) after(lines int) place { return place{file: p.file, offset: p.offset, lines: lines} }

func (p place) before(q place) bool {
	return cmp.Or(cmp.Compare(p.file.Path, q.file.Path), cmp.Compare(p.offset, q.offset), p.lines-q.lines, p.column-q.column) < 0
}

// line counts from 1.
func (p place) line() int {
	number := p.lines + 1
	file := p.file.Another()
	defer file.Close()
	var reader lineReader
	reader.reset(io.NewSectionReader(file, 0, p.offset), 0, math.MaxInt64)
	for lines := [][]byte{nil}; len(lines) > 0; number += len(lines) {
		lines, _ = reader.read(lines, vec.BatchRows) // this part of the file has been read before
	}
	return number
}

// tally counts faults of one kind, and describes the first.
type tally struct {
	count  int
	first  place
	detail string
}

// faults is what a scan has put up with.
type faults struct {
	mutex                      sync.Mutex
	cells, short, lines, files tally
}

func (f *faults) note(kind *tally, count int, where place, describe func() string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if kind.count == 0 || where.before(kind.first) {
		kind.first, kind.detail = where, describe()
	}
	kind.count += count
}

// Close warns of what was wrong with the text that has been read.
func (f *Format) Close() {
	for _, warning := range f.Warnings() {
		f.warn(warning)
	}
}

// Warnings describes what was wrong with the text that has been read.
func (f *Format) Warnings() (warnings []string) {
	f.faults.mutex.Lock()
	defer f.faults.mutex.Unlock()
	for _, kind := range []struct {
		tally
		one, many string
	}{
		{f.faults.files, "file of %s looks misread", "files of %s look misread"},
		{f.faults.short, "line of %s has only one field", "lines of %s have only one field"},
		{f.faults.cells, "cell of %s did not parse and is NULL", "cells of %s did not parse and are NULL"},
		{f.faults.lines, "line of %s became a row of NULLs", "lines of %s became rows of NULLs"},
	} {
		what, first := kind.one, ":"
		if kind.count > 1 {
			what, first = kind.many, "; the first:"
		}
		if kind.count > 0 {
			warnings = append(warnings, fmt.Sprintf("%d %s%s %s line %d: %s",
				kind.count, fmt.Sprintf(what, f.table.FullName()), first, kind.first.file.Path, kind.first.line(), kind.detail))
		}
	}
	return warnings
}

func excerpt(text []byte) string {
	const longest = 60
	if utf8.RuneCount(text) > longest {
		return fmt.Sprintf("%.*q…", longest, text)
	}
	return fmt.Sprintf("%q", text)
}
