package text

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format/text/serde"
)

// The inspections look at the first and last lines of a file, for the mistakes that no cell would show if the columns are all text.

// openingLines is how many of a file's first rows are inspected.
const openingLines = 20

// opening is what the inspection of a file's first rows has seen so far.
type opening struct {
	rows   int
	titles int // how many of those, from the first, fill at most one field
	isOver bool
	noted  [faultKinds]bool
}

// noteFile takes the index of a line of the window. It counts each kind once for a file.
func (c *cursor) noteFile(kind faultKind, line int, detail string) {
	if !c.opening.noted[kind] && c.found.add(kind, c.window.placeOf(line)) {
		c.found.describe(kind, detail)
	}
	c.opening.noted[kind] = true
}

// fieldsOf returns none unless the table has a separator, and takes its fields by position.
func (c *cursor) fieldsOf(line []byte) [][]byte {
	if c.separator() == "" {
		return nil
	}
	return c.file.serde.(serde.Separated).Fields(line)
}

// separator is empty unless the table declares one.
func (c *cursor) separator() string {
	if separated, ok := c.layout.serde.(serde.Separated); ok && c.layout.ofFile == nil {
		return separated.Separator()
	}
	return ""
}

// inspectHeader compares the names in the last line that is skipped with those of the columns.
func (c *cursor) inspectHeader() {
	line := c.window.lines.At(0)
	columns := c.layout.table.Columns
	fields := c.fieldsOf(line)
	if other := c.otherSeparator(line); len(columns) > 1 && len(fields) == 1 && other != "" {
		c.noteFile(wrongSeparator, 0, c.separatorAdvice(other))
	}
	for i, field := range fields[:min(len(fields), len(columns))] {
		at := slices.IndexFunc(columns, func(column meta.Column) bool { return spellsName(field, column.Name) })
		if at >= 0 && at != i {
			c.noteFile(wrongHeader, 0, fmt.Sprintf("its header has %s as field %d, but that is column %d; fields go to columns by position",
				columns[at].Name, i+1, at+1))
			return
		}
	}
}

// inspectOpening looks at those lines of the window that are among the file's first.
func (c *cursor) inspectOpening() {
	for i := 0; i < len(c.window.lines.Spans) && !c.opening.isOver; i++ {
		line := c.window.lines.At(i)
		if c.opening.rows == 0 {
			c.inspectDelimiter(line)
			c.inspectSpacing(line)
		}
		c.inspectEncoding(i, line)
		c.inspectForHeader(i, c.fieldsOf(line))
		c.opening.rows++
		c.opening.isOver = c.opening.rows == openingLines
	}
}

func (c *cursor) inspectDelimiter(line []byte) {
	delimiter := c.file.ends.delimiter
	hasNone := c.window.reader.done && len(line) == len(c.window.lines.Text)
	if delimiter != "" && hasNone && bytes.Contains(bytes.TrimSpace(line), []byte("\n")) {
		c.noteFile(wrongDelimiter, 0, fmt.Sprintf("it has line breaks but no %q, which %s names, and so is one row",
			delimiter, conf.RecordDelimiter.Key))
	}
}

func (c *cursor) inspectSpacing(line []byte) {
	const fewestFields = 3 // one space may be chance
	if fields := c.fieldsOf(line); len(fields) >= fewestFields && isSpaced(fields) && !bytes.Contains(line, []byte(` "`)) {
		c.noteFile(wrongSpacing, 0, "a space follows each separator, and is part of the value as in Hive; remove it with trim")
	}
}

// isSpaced reports whether each field but the first, and there is one, starts with a space.
func isSpaced(fields [][]byte) bool {
	lacksSpace := func(field []byte) bool { return !bytes.HasPrefix(field, []byte(" ")) }
	return len(fields) > 1 && lacksSpace(fields[0]) && !slices.ContainsFunc(fields[1:], lacksSpace)
}

// inspectEnding looks for what spreadsheets leave under the rows, if the window has the file's last line.
func (c *cursor) inspectEnding() {
	const longestTotal = 4 << 10
	separated, isSeparated := c.file.serde.(serde.Separated)
	last := len(c.window.lines.Spans) - 1
	if !isSeparated || !c.window.reader.isExhausted() || c.file.footer > 0 || c.window.lines.Spans[last].Len() > longestTotal {
		return
	}
	fields := separated.Fields(c.window.lines.At(last))
	label := strings.ToLower(string(bytes.Trim(fields[0], `": `)))
	hasBlank := slices.ContainsFunc(fields, func(field []byte) bool { return len(bytes.Trim(field, `" `)) == 0 })
	if hasBlank && slices.Contains([]string{"total", "totals", "grand total", "sum", "合计", "总计"}, label) {
		c.noteFile(wrongFooter, last, "it looks like a total, and counts as a row; "+
			"if so, filter it out, or declare the table with TBLPROPERTIES ('skip.footer.line.count'='1')")
	}
}

func (c *cursor) inspectEncoding(i int, line []byte) {
	if !c.layout.charset.isUTF8() || utf8.Valid(line) && bytes.Count(line, []byte{0})*3 <= len(line) {
		return
	}
	isBinary := func(column meta.Column) bool { return column.Type == types.Binary }
	if !isText([]byte(c.separator()+" ")) || slices.ContainsFunc(c.layout.table.Columns, isBinary) {
		return
	}
	advice := "name its encoding, as in TBLPROPERTIES ('serialization.encoding'='GBK') or 'windows-1252' or 'UTF-16LE'"
	if c.layout.isInferred() {
		advice = "convert it, or declare a table and " + advice
	}
	c.noteFile(wrongEncoding, i, "it is not UTF-8; "+advice)
}

// inspectForHeader looks for a row that holds the columns' names, and for titles above the first full row.
func (c *cursor) inspectForHeader(i int, fields [][]byte) {
	columns := c.layout.table.Columns
	named, filled := 0, 0
	for at, field := range fields[:min(len(fields), len(columns))] {
		if spellsName(field, columns[at].Name) {
			named++
		}
		if len(bytes.TrimSpace(field)) > 0 {
			filled++
		}
	}
	above := c.opening.rows
	skip := c.file.header + above + 1
	switch {
	case len(fields) == 0:
	case above == 0 && 2*named > len(columns):
		c.noteFile(wrongHeader, i, "it holds the columns' names; "+headerAdvice(skip))
	case 2*named > len(columns) && (len(columns) > 1 || len(columns[0].Name) > 1):
		c.noteFile(wrongHeader, i, "it is the header, under title rows, and all those count as rows; "+skipAdvice(skip))
	case above == c.opening.titles && filled <= 1:
		c.opening.titles++
	case above == c.opening.titles && above > 0 && filled == len(columns) && !slices.ContainsFunc(fields, startsWithDigit):
		c.noteFile(wrongHeader, i, "it may be a header under title rows, which all count as rows; if so, "+skipAdvice(skip))
	}
}

func startsWithDigit(field []byte) bool { return len(field) > 0 && field[0] >= '0' && field[0] <= '9' }

func spellsName(field []byte, name string) bool {
	const quotesAndSpaces = 16
	if len(field) > len(name)+quotesAndSpaces {
		return false
	}
	return strings.EqualFold(strings.ReplaceAll(strings.Trim(string(field), `" `), " ", "_"), name)
}

func headerAdvice(lines int) string {
	return "if the files start with a header row, " + skipAdvice(lines)
}

func skipAdvice(lines int) string {
	return fmt.Sprintf("set TBLPROPERTIES ('skip.header.line.count'='%d')", lines)
}
