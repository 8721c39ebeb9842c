package render

import (
	"bufio"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/minihive/minihive/internal/data/cell"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// BeelineFormats are the values of beeline's --outputformat.
var BeelineFormats = []string{"table", "vertical", "csv2", "tsv2", "dsv", "csv", "tsv", "xmlattr", "xmlelements"}

// Beeline holds the options with which beeline prints a result.
type Beeline struct {
	Format                                  string
	ShowHeader, NullEmptyString, EscapeCRLF bool
	HeaderInterval, MaxColumnWidth          int
	Delimiter                               string // of dsv
	// Guard puts an apostrophe before text that a spreadsheet would run.
	Guard bool
}

// layout prints rows that are text already. The buffered output keeps its first error for the caller's Flush.
type layout interface {
	begin()
	row(cells []string)
	end()
}

// New starts a result.
func (o Beeline) New(out *bufio.Writer, columns []types.Field) Writer {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return &beelineWriter{Beeline: o, out: out, layout: o.layout(out, names)}
}

func (o Beeline) layout(out *bufio.Writer, names []string) layout {
	switch o.Format {
	case "vertical":
		return vertical{out, names}
	case "csv2":
		return separated{out, names, o.ShowHeader, ",", ""}
	case "tsv2":
		return separated{out, names, o.ShowHeader, "\t", ""}
	case "dsv":
		return separated{out, names, o.ShowHeader, o.Delimiter, ""}
	case "csv":
		return separated{out, names, o.ShowHeader, ",", "'"}
	case "tsv":
		return separated{out, names, o.ShowHeader, "\t", "'"}
	case "xmlattr", "xmlelements":
		return xmlRows{out, names, o.Format == "xmlattr"}
	default:
		return &beelineTable{Beeline: o, out: out, names: names}
	}
}

type beelineWriter struct {
	Beeline
	out     *bufio.Writer
	layout  layout
	started bool
	cell    []byte
}

func (w *beelineWriter) start() {
	if !w.started {
		w.started = true
		w.layout.begin()
	}
}

func (w *beelineWriter) Write(batch *vec.Batch) error {
	w.start()
	writers := cellWriters(batch)
	for row := range batch.Len {
		cells := make([]string, len(writers))
		for i, v := range batch.Cols {
			cells[i] = w.text(v, row, writers[i])
		}
		w.layout.row(cells)
	}
	_, err := w.out.Write(nil)
	return err
}

func (w *beelineWriter) Finish() error {
	w.start()
	w.layout.end()
	return nil
}

var lineEndEscaper = strings.NewReplacer("\r", `\r`, "\n", `\n`)

func (w *beelineWriter) text(v *vec.Vector, row int, write cell.Writer) string {
	switch {
	case v.IsNull(row) && w.NullEmptyString:
		return ""
	case v.IsNull(row):
		return "NULL"
	}
	w.cell = write(w.cell[:0], row)
	text := string(w.cell)
	if v.Type.Kind == types.KindTimestamp && !bytes.ContainsRune(w.cell, '.') {
		text += ".0" // as java.sql.Timestamp prints
	}
	if w.Guard && v.Layout() == types.Views && looksLikeFormula(w.cell) {
		text = "'" + text
	}
	if w.EscapeCRLF {
		text = lineEndEscaper.Replace(text)
	}
	return text
}

// separated escapes nothing, as beeline does by default.
type separated struct {
	out              *bufio.Writer
	names            []string
	header           bool
	separator, quote string
}

func (s separated) begin() {
	if s.header {
		s.row(s.names)
	}
}

func (s separated) row(cells []string) {
	fmt.Fprintln(s.out, s.quote+strings.Join(cells, s.quote+s.separator+s.quote)+s.quote)
}

func (separated) end() {}

type vertical struct {
	out   *bufio.Writer
	names []string
}

func (vertical) begin() {}
func (vertical) end()   {}

func (v vertical) row(cells []string) {
	const gap = 2
	longest := slices.MaxFunc(v.names, func(a, b string) int { return javaLength(a) - javaLength(b) })
	for i, cell := range cells {
		fmt.Fprintln(v.out, padded(v.names[i], javaLength(longest)+gap)+cell)
	}
	fmt.Fprintln(v.out)
}

type xmlRows struct {
	out        *bufio.Writer
	names      []string
	attributes bool
}

// xmlEscaper also escapes &, which beeline leaves to break the document.
var xmlEscaper = strings.NewReplacer(`"`, "&quot;", "<", "&lt;", "&", "&amp;")

func (x xmlRows) begin() { fmt.Fprintln(x.out, "<resultset>") }
func (x xmlRows) end()   { fmt.Fprintln(x.out, "</resultset>") }

func (x xmlRows) row(cells []string) {
	opening := "  <result>\n"
	field := "    <%[1]s>%[2]s</%[1]s>\n"
	closing := "  </result>\n"
	if x.attributes {
		opening = "  <result"
		field = ` %s="%s"`
		closing = "/>\n"
	}
	fmt.Fprint(x.out, opening)
	for i, cell := range cells {
		fmt.Fprintf(x.out, field, x.names[i], xmlEscaper.Replace(cell))
	}
	fmt.Fprint(x.out, closing)
}

// javaLength counts UTF-16 units, by which beeline aligns its columns.
func javaLength(text string) int {
	length := 0
	for _, r := range text {
		length += utf16.RuneLen(r)
	}
	return length
}

func padded(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-javaLength(text)))
}
