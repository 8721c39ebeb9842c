package render

import (
	"bufio"
	"bytes"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// delimited writes the hive, csv and tsv formats.
type delimited struct {
	out       *bufio.Writer
	columns   []types.Field
	header    bool // is still to be written
	separator byte
	null      string
	escape    func(dst, text []byte) []byte // nil to write text as it is
	line      []byte
	cell      []byte
}

func (d *delimited) Write(batch *vec.Batch) error {
	if err := d.writeHeader(); err != nil {
		return err
	}
	cells := cellWriters(batch)
	for row := range batch.Len {
		line := d.line[:0]
		for i, v := range batch.Cols {
			switch {
			case v.IsNull(row):
				line = append(line, d.null...)
			case d.escape != nil && v.Layout() >= types.Views: // text, or a nested value
				d.cell = cells[i](d.cell[:0], row)
				line = d.escape(line, d.cell)
			default:
				line = cells[i](line, row)
			}
			line = append(line, d.separator)
		}
		if err := d.writeLine(line); err != nil {
			return err
		}
	}
	return nil
}

// writeLine puts a newline in place of the last separator.
func (d *delimited) writeLine(line []byte) error {
	line[len(line)-1] = '\n'
	d.line = line // to be reused
	_, err := d.out.Write(line)
	return err
}

func (d *delimited) writeHeader() error {
	if !d.header {
		return nil
	}
	d.header = false
	var line []byte
	for _, column := range d.columns {
		if d.escape == nil {
			line = append(line, column.Name...)
		} else {
			line = d.escape(line, []byte(column.Name))
		}
		line = append(line, d.separator)
	}
	return d.writeLine(line)
}

func (d *delimited) Finish() error { return d.writeHeader() }

// escapeCSV is quoteCSV with an apostrophe before text that a spreadsheet would run as a formula.
func escapeCSV(dst, text []byte) []byte {
	if looksLikeFormula(text) {
		text = append([]byte("'"), text...)
	}
	return quoteCSV(dst, text)
}

// quoteCSV quotes as RFC 4180 does. Semicolons and tabs are quoted too, because some locales split cells there.
func quoteCSV(dst, text []byte) []byte {
	quoted := len(text) == 0 || bytes.ContainsAny(text, "\",;\t\r\n")
	if !quoted {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	for _, c := range text {
		if c == '"' {
			dst = append(dst, c)
		}
		dst = append(dst, c)
	}
	return append(dst, '"')
}

func looksLikeFormula(text []byte) bool {
	if bytes.HasPrefix(text, []byte("\t")) || bytes.HasPrefix(text, []byte("\r")) {
		return true
	}
	visible := bytes.TrimLeft(text, " \t\r\n")
	return len(visible) > 0 && bytes.IndexByte([]byte("=+-@"), visible[0]) >= 0
}

var tsvEscapes = [256]byte{'\t': 't', '\n': 'n', '\r': 'r', '\\': '\\'}

func escapeTSV(dst, text []byte) []byte {
	for _, c := range text {
		if letter := tsvEscapes[c]; letter != 0 {
			dst = append(dst, '\\', letter)
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}
