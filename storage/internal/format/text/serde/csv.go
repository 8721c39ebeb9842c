package serde

import (
	"bytes"
	"cmp"
	"context"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

// openCSV is OpenCSVSerde: fields may be quoted, and none is NULL unless the line lacks it.
type openCSV struct {
	Dialect
	columns         int
	holdsLineBreaks bool
}

func newOpenCSV(options Options) openCSV {
	separator := cmp.Or(options.Properties["separatorChar"], ",")
	_, size := utf8.DecodeRuneInString(separator)
	dialect := Dialect{
		separator: []byte(separator[:size]),
		quote:     cmp.Or(options.Properties["quoteChar"], `"`)[0],
		escape:    cmp.Or(options.Properties["escapeChar"], `"`)[0],
	}
	if dialect.escape == '"' || dialect.escape == dialect.quote { // Hive then leaves the library its own default
		dialect.escape = '\\'
	}
	return openCSV{dialect, len(options.Table.Columns), options.HoldsLineBreaks}
}

func (s openCSV) NewDecoder(_ []int, report Reporter) Decoder {
	return &openCSVDecoder{csvSplitter: csvSplitter{Dialect: s.Dialect, report: report}, columns: s.columns}
}

type openCSVDecoder struct {
	csvSplitter
	cellParser
	columns int
	rows    []int32
}

// Split reads whole lines even if few columns are wanted, so that whether one is an error does not depend on the query.
func (d *openCSVDecoder) Split(_ context.Context, lines delimited.Lines) []int32 {
	d.split(lines)
	d.rows = vec.Sequence(d.rows, 0, len(lines.Spans))
	for _, line := range d.rows {
		if len(d.fieldsOf(line)) <= 1 && d.columns > 1 {
			d.report(Fault{Kind: OneField, Line: int(line), Text: d.onlyField(line)})
		}
	}
	return d.rows
}

func (d *openCSVDecoder) onlyField(line int32) []byte {
	if fields := d.fieldsOf(line); len(fields) > 0 {
		return fields[0].In(d.lines.Text)
	}
	return nil
}

// Column may meet other types than STRING in a table that a metastore describes.
func (d *openCSVDecoder) Column(v *vec.Vector, column int, _ *meta.Parts, lines []int32) {
	d.cells = d.findCells(d.cells, column, lines)
	d.parse(v, d.lines.Text, func(row int, cell []byte) {
		if !delimited.ParseScalar(v, row, cell, nil) {
			d.report(Fault{Kind: BadCell, Line: int(lines[row]), Column: column, Type: v.Type, Text: cell})
		}
	})
}

func (s openCSV) NewEncoder() (Encoder, error) {
	return &csvEncoder{Dialect: s.Dialect, holdsLineBreaks: s.holdsLineBreaks}, nil
}

// csvEncoder quotes every value but NULL, which is an empty field. A nested value is written as JSON.
type csvEncoder struct {
	Dialect
	holdsLineBreaks bool
	json            jsonEncoder
	original        []byte
}

func (e *csvEncoder) AppendRows(dst []byte, columns []*vec.Vector, rows []int32, losses []delimited.Loss) []byte {
	printers := delimited.NewPrinters(columns, delimited.Style{})
	special := e.specialBytes()
	for _, row := range rows {
		for i := range printers {
			if i > 0 {
				dst = append(dst, e.separator...)
			}
			var loss delimited.Loss
			dst, loss = e.appendField(dst, &printers[i], int(row), special)
			losses[i] |= loss
		}
		dst = append(dst, '\n')
	}
	return dst
}

func (e *csvEncoder) specialBytes() *[256]bool {
	var special [256]bool
	special[e.quote] = true
	special[e.escape] = true
	special['\n'] = !e.holdsLineBreaks
	special['\r'] = !e.holdsLineBreaks
	return &special
}

func (e *csvEncoder) appendField(dst []byte, p *delimited.Printer, row int, special *[256]bool) ([]byte, delimited.Loss) {
	if p.IsNull(row) {
		if e.isStandard() {
			return dst, 0
		}
		return dst, delimited.NullIsEmpty
	}
	dst = append(dst, e.quote)
	start := len(dst)
	var loss delimited.Loss
	if p.Type.IsNested() {
		dst, loss = e.json.appendValue(dst, p, row)
	} else {
		dst, loss = p.Append(dst, row)
	}
	for at, c := range dst[start:] {
		if special[c] {
			e.original = append(e.original[:0], dst[start+at:]...)
			dst = e.appendEscaped(dst[:start+at], e.original)
			if !e.holdsLineBreaks && bytes.ContainsAny(e.original, "\r\n") {
				loss |= delimited.HoldsSeparator
			}
			break
		}
	}
	return append(dst, e.quote), loss
}

func (e *csvEncoder) appendEscaped(dst, text []byte) []byte {
	for _, c := range text {
		if c == e.quote || c == e.escape {
			dst = append(dst, c)
		}
		dst = append(dst, c)
	}
	return dst
}
