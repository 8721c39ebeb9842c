package render

import (
	"bufio"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// pageRows is how many rows are held back to size the columns. Later pages can only widen them.
const pageRows = 10_000

// table draws a box, with numbers to the right.
type table struct {
	out     *bufio.Writer
	columns []types.Field
	names   []string
	widths  []int
	page    [][]string
	started bool
}

func newTable(out *bufio.Writer, columns []types.Field) *table {
	t := &table{out: out, columns: columns, widths: make([]int, len(columns))}
	for i, column := range columns {
		t.names = append(t.names, t.fit(i, column.Name))
	}
	return t
}

// Grid writes rows of text as a table. The columns' types say only how to align them.
func Grid(out *bufio.Writer, columns []types.Field, rows [][]string) error {
	t := newTable(out, columns)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, text := range row {
			cells[i] = t.fit(i, text)
		}
		t.page = append(t.page, cells)
	}
	return t.Finish()
}

// fit makes a cell of text, and widens its column to hold it.
func (t *table) fit(column int, text string) string {
	text = Printable(text)
	t.widths[column] = max(t.widths[column], uniseg.StringWidth(text))
	return text
}

func (t *table) Write(batch *vec.Batch) error {
	writers := cellWriters(batch)
	for row := range batch.Len {
		cells := make([]string, len(writers))
		for i, v := range batch.Cols {
			if v.IsNull(row) {
				cells[i] = t.fit(i, "NULL")
			} else {
				cells[i] = t.fit(i, string(writers[i](nil, row)))
			}
		}
		t.page = append(t.page, cells)
	}
	if len(t.page) < pageRows {
		return nil
	}
	return t.writePage("")
}

func (t *table) Finish() error { return t.writePage(t.rule("└", "┴", "┘")) }

func (t *table) writePage(end string) error {
	var text strings.Builder
	if !t.started {
		t.started = true
		text.WriteString(t.rule("┌", "┬", "┐"))
		t.writeRow(&text, t.names)
		text.WriteString(t.rule("├", "┼", "┤"))
	}
	for _, cells := range t.page {
		t.writeRow(&text, cells)
	}
	t.page = t.page[:0]
	_, err := t.out.WriteString(text.String() + end)
	return err
}

func (t *table) rule(left, middle, right string) string {
	parts := make([]string, len(t.widths))
	for i, width := range t.widths {
		parts[i] = strings.Repeat("─", width+2)
	}
	return left + strings.Join(parts, middle) + right + "\n"
}

func (t *table) writeRow(text *strings.Builder, cells []string) {
	for i, cell := range cells {
		padding := strings.Repeat(" ", t.widths[i]-uniseg.StringWidth(cell))
		if t.columns[i].Type.IsNumeric() {
			text.WriteString("│ " + padding + cell + " ")
		} else {
			text.WriteString("│ " + cell + padding + " ")
		}
	}
	text.WriteString("│\n")
}

// Printable spells out control characters and stray bytes, with which data could break a table or drive the terminal.
func Printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		piece := text[:size]
		if unicode.IsControl(r) || !utf8.ValidString(piece) {
			out.WriteString(strings.Trim(strconv.Quote(piece), `"`))
		} else {
			out.WriteString(piece)
		}
		text = text[size:]
	}
	return out.String()
}
