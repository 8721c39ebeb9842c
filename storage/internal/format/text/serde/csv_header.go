package serde

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sort"

	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/jsonscan"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format/text/infer"
)

// headedCSV is the layout of one CSV file, whose header says which column each field belongs to.
type headedCSV struct {
	Dialect
	names []string // in the header
	table *meta.Table
}

// NewHeadedCSV reads and writes a standard CSV file with those names in its header.
func NewHeadedCSV(table *meta.Table, dialect Dialect, names []string) SerDe {
	return &headedCSV{dialect, names, table}
}

func (s *headedCSV) NewEncoder() (Encoder, error) {
	return &csvEncoder{Dialect: s.Dialect, holdsLineBreaks: true}, nil
}

func (s *headedCSV) NewDecoder(_ []int, report Reporter) Decoder {
	d := &headedDecoder{csvSplitter: csvSplitter{Dialect: s.Dialect, report: report}, file: s, indexes: map[string]int{}}
	for i, name := range s.names {
		d.indexes[name] = i
	}
	return d
}

type headedDecoder struct {
	csvSplitter
	cellParser
	file    *headedCSV
	indexes map[string]int // of the names in the header
	rows    []int32
}

// Split passes over blank lines, unless the file has one column, of which they are the NULLs.
func (d *headedDecoder) Split(_ context.Context, lines delimited.Lines) []int32 {
	d.split(lines)
	d.rows = d.rows[:0]
	width := len(d.file.names)
	for line := range int32(len(lines.Spans)) {
		fields := d.fieldsOf(line)
		switch isBlank := len(fields) <= 1 && d.areBlank(fields); {
		case isBlank && width > 1:
			continue
		case !isBlank && (len(fields) != width || fields[0].Len() == 0):
			d.inspect(int(line), fields)
		}
		d.rows = append(d.rows, line)
	}
	return d.rows
}

func (d *headedDecoder) areBlank(fields []csvField) bool {
	return !slices.ContainsFunc(fields, func(f csvField) bool { return f.quoted || len(bytes.TrimSpace(f.In(d.lines.Text))) > 0 })
}

// inspect reports a line that does not look like a row.
func (d *headedDecoder) inspect(line int, fields []csvField) {
	width := len(d.file.names)
	counts := func() string { return fmt.Sprintf("has %d fields, where the header has %d", len(fields), width) }
	switch {
	case len(fields) > width && !d.areBlank(fields[width:]):
		d.report(Fault{Kind: Fatal, Line: line, Detail: counts() + fmt.Sprintf("; put quotes around a value that holds %q", d.separator)})
	case d.areBlank(fields):
		d.report(Fault{Kind: NullRow, Line: line, Detail: "has nothing but separators"})
	case len(fields) < width:
		d.report(Fault{Kind: FewFields, Line: line, Detail: counts() + ", so the others are NULL; it may be a note, or be cut short"})
	}
}

func (d *headedDecoder) Column(v *vec.Vector, column int, _ *meta.Parts, lines []int32) {
	index, found := d.indexes[d.file.table.Columns[column].Name]
	if !found {
		index = -1
	}
	d.cells = d.findCells(d.cells, index, lines)
	bad := func(row int) {
		d.report(Fault{Kind: BadCell, Line: int(lines[row]), Column: column, Type: v.Type, Text: d.cells[row].In(d.lines.Text)})
	}
	if v.Type.IsNested() {
		d.parseNested(v, bad)
		return
	}
	d.parse(v, d.lines.Text, func(row int, cell []byte) {
		switch {
		case v.Type == types.Binary:
			cell = delimited.DecodeBinary(cell)
		case !v.Type.IsText():
			cell = infer.Trim(cell)
		}
		if !delimited.ParseScalar(v, row, cell, nil) {
			bad(row)
		}
	})
	if d.file.table.Kind == meta.Path && v.Type != types.String {
		d.checkInferred(v, bad)
	}
}

// checkInferred finds the cells that parsed, but lost something. The type was chosen by the start of the file.
func (d *headedDecoder) checkInferred(v *vec.Vector, bad func(row int)) {
	for row, cell := range d.cells {
		if !v.IsNull(row) && !infer.Holds(v.Type, cell.In(d.lines.Text)) {
			bad(row)
		}
	}
}

// parseNested reads cells that hold JSON.
func (d *headedDecoder) parseNested(v *vec.Vector, bad func(row int)) {
	var tape jsonscan.Tape
	tape.Reset(d.lines.Text)
	roots := make([]jsonscan.Node, len(d.cells))
	var present []int // the rows that have one
	for row, cell := range d.cells {
		if cell.Len() == 0 {
			continue
		}
		roots[row], _ = tape.Parse(cell, jsonscan.Standard)
		if roots[row] == jsonscan.None {
			bad(row)
		} else {
			present = append(present, row)
		}
	}
	reader := jsonReader{jsonRules: &jsonRules{flavour: plainJSON}, tape: &tape}
	reader.fault = func(_ Fault, n jsonscan.Node) {
		after := sort.Search(len(present), func(i int) bool { return roots[present[i]] > n })
		bad(present[after-1])
	}
	reader.newValues(v.Type).read(v, roots, nil)
}

// NewCSVSampler makes a function that adds the values of lines to what has been seen of the header's columns.
func NewCSVSampler(columns []*infer.Column, dialect Dialect) func(delimited.Lines) {
	splitter := csvSplitter{Dialect: dialect, report: func(Fault) {}} // a scan will report them
	return func(lines delimited.Lines) {
		splitter.split(lines)
		for line := range int32(len(lines.Spans)) {
			fields := splitter.fieldsOf(line)
			for i, field := range fields[:min(len(fields), len(columns))] {
				columns[i].AddCell(field.In(lines.Text))
			}
		}
	}
}
