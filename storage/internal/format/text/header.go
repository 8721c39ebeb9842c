package text

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/text/infer"
	"github.com/minihive/minihive/storage/internal/format/text/serde"
)

// A CSV file's separator and header are found in its first lines.
const (
	sniffedBytes = 1 << 20
	sniffedLines = 100
)

// csvHeader is what the start of a CSV file says of its layout.
type csvHeader struct {
	separator byte
	names     []string
	lines     int    // up to and including the header
	title     []byte // the first line above it that is not blank
	isData    bool   // the header looks like a row
	isSpaced  bool   // a space follows each of its separators
	hasMore   bool   // the next line looks like more of the header
}

// headerCache remembers the headers that one statement has read, by path.
type headerCache struct{ known sync.Map }

func (c *headerCache) describe(table *meta.Table, env format.Env) (*tableLayout, error) {
	layout, err := describeFiles(table, serde.PropertiesOf(table, nil))
	if err != nil {
		return nil, err
	}
	written := csvHeader{separator: ',', lines: 1}
	for _, column := range table.Columns {
		written.names = append(written.names, column.Name)
	}
	layout.fileLayout = written.layout(table)
	layout.ofFile = func(file *format.File) (fileLayout, error) {
		header, err := c.header(file, layout.charset, env.Warn)
		if err != nil {
			return fileLayout{}, err
		}
		isColumn := func(name string) bool { return slices.Contains(written.names, name) }
		if len(header.names) > 0 && !slices.ContainsFunc(header.names, isColumn) {
			env.Warn(fmt.Sprintf("%s names no column of %s in its header, so all its values are NULL", file.Path, table.FullName()))
		}
		return header.layout(table), nil
	}
	return layout, nil
}

func (h *csvHeader) layout(table *meta.Table) fileLayout {
	dialect := serde.StandardCSV(h.separator)
	dialect.IsSpaced = h.isSpaced
	return fileLayout{
		serde:  serde.NewHeadedCSV(table, dialect, h.names),
		ends:   lineEnds{quotedAfter: h.separator},
		header: h.lines,
	}
}

func (c *headerCache) header(file *format.File, charset characterSet, warn func(string)) (*csvHeader, error) {
	if known, found := c.known.Load(file.Path); found {
		return known.(*csvHeader), nil
	}
	header, err := readHeader(file, charset)
	if err != nil {
		return nil, inFile(file.Path, err)
	}
	if header.title != nil {
		warn(fmt.Sprintf("%s has its header in line %d; the title above it is skipped: %s", file.Path, header.lines, serde.Excerpt(header.title)))
	}
	if header.isData {
		warn(fmt.Sprintf("line %d of %s is taken for its header, but looks like a row; if the file has no header, declare a table",
			header.lines, file.Path))
	}
	if header.hasMore {
		warn(fmt.Sprintf("line %d of %s is taken for a row, but looks like units or more of the header; "+
			"if so, declare a table, and %s", header.lines+1, file.Path, skipAdvice(header.lines+1)))
	}
	c.known.Store(file.Path, header)
	return header, nil
}

// readHeader tries each of the usual separators, and keeps the one that gives most lines the same number of fields.
func readHeader(file *format.File, charset characterSet) (*csvHeader, error) {
	in, err := openSource(file, 0, charset, &meta.Counter{})
	if err != nil {
		return nil, err
	}
	head, err := readSniffed(in)
	if err != nil {
		return nil, err
	}
	best := trySeparator(head, in, ',')
	for _, separator := range []byte(strings.TrimSuffix(usualSeparators, ",")) {
		if bytes.IndexByte(head, separator) < 0 {
			continue
		}
		if trial := trySeparator(head, in, separator); trial.isBetterThan(best) {
			best = trial
		}
	}
	if best.width > infer.MaxColumns {
		return nil, fmt.Errorf("has %d columns, and the limit is %d", best.width, infer.MaxColumns)
	}
	return best.header(), nil
}

// readSniffed reads no more than the lines need.
func readSniffed(in io.Reader) ([]byte, error) {
	var head bytes.Buffer
	for head.Len() < sniffedBytes && bytes.Count(head.Bytes(), []byte("\n")) <= sniffedLines {
		n, err := head.ReadFrom(io.LimitReader(in, int64(max(head.Len(), firstBufferBytes))))
		if n == 0 || err != nil {
			return head.Bytes(), err
		}
	}
	return head.Bytes(), nil
}

// separatorTrial is the first lines of a file, as one separator cuts them.
type separatorTrial struct {
	separator byte
	lines     [][][]byte // the fields of each
	width     int        // the commonest number of fields
	agreeing  int        // the lines that have so many
}

func trySeparator(head []byte, in *source, separator byte) *separatorTrial {
	trial := &separatorTrial{separator: separator}
	var reader lineReader
	reader.reset(&source{Reader: bytes.NewReader(head), perLine: in.perLine}, lineEnds{quotedAfter: separator}, endOfFile)
	for len(trial.lines) < sniffedLines {
		lines, _ := reader.read(1) // a scan will meet the error again
		if len(lines.Spans) == 0 {
			break
		}
		trial.lines = append(trial.lines, serde.StandardCSV(separator).Fields(lines.At(0)))
	}
	trial.findWidth()
	return trial
}

// findWidth takes the commonest number of fields above one, if at least half of the lines have it once it has occurred.
func (t *separatorTrial) findWidth() {
	var widths []int // of the lines that are not blank
	counts := map[int]int{}
	for _, fields := range t.lines {
		if filled(fields) == 0 {
			continue
		}
		widths = append(widths, len(fields))
		counts[len(fields)]++
		if len(fields) > 1 && counts[len(fields)] > t.agreeing {
			t.width = len(fields)
			t.agreeing = counts[len(fields)]
		}
	}
	first := slices.Index(widths, t.width)
	isRare := 2*t.agreeing < len(widths)-first || t.agreeing == 1
	if first < 0 || first > 0 && isRare {
		t.width = 1
		t.agreeing = 0
	}
}

func (t *separatorTrial) isBetterThan(other *separatorTrial) bool {
	return t.agreeing > other.agreeing || t.agreeing == other.agreeing && t.width > other.width
}

// filled counts the fields up to the last that is not blank.
func filled(fields [][]byte) int {
	for len(fields) > 0 && len(bytes.TrimSpace(fields[len(fields)-1])) == 0 {
		fields = fields[:len(fields)-1]
	}
	return len(fields)
}

// header takes the first line that fills more than half as many fields as the rows do.
func (t *separatorTrial) header() *csvHeader {
	widest := 0
	for _, fields := range t.lines {
		if len(fields) == t.width {
			widest = max(widest, filled(fields))
		}
	}
	header := &csvHeader{separator: t.separator}
	for _, fields := range t.lines {
		header.lines++
		if 2*filled(fields) > widest {
			header.names = columnNames(fields)
			header.isData = looksLikeRow(fields)
			header.isSpaced = isSpaced(fields)
			header.hasMore = startsWithLabels(t.lines[header.lines:])
			break
		}
		isHint := len(fields) <= 2 && string(fields[0]) == "sep=" // which tells Excel the separator
		if header.title == nil && filled(fields) > 0 && !isHint {
			header.title = fields[0]
		}
	}
	return header
}

// columnNames makes up a name for a blank field, and numbers a name that comes again.
func columnNames(fields [][]byte) []string {
	names := make([]string, len(fields))
	uses := map[string]int{}
	for i, field := range fields {
		stem := infer.Name(bytes.TrimSpace(field))
		if stem == "" {
			stem = "_c" + strconv.Itoa(i)
		}
		names[i] = stem
		for uses[names[i]] > 0 {
			uses[stem]++
			names[i] = stem + "_" + strconv.Itoa(uses[stem])
		}
		uses[names[i]]++
	}
	return names
}

// looksLikeRow is true if the first field, or most of them, are numbers or dates.
func looksLikeRow(fields [][]byte) bool {
	var typed []int
	for i, field := range fields {
		if isTyped(field) {
			typed = append(typed, i)
		}
	}
	return len(typed) > 0 && (typed[0] == 0 || 2*len(typed) > len(fields))
}

// isTyped reports whether a field is something other than text, such as a number or a date.
func isTyped(field []byte) bool {
	var column infer.Column
	column.AddCell(field)
	return column.Type() != types.String
}

// startsWithLabels reports whether the first of some rows has only text, and that alone keeps a column from being typed.
func startsWithLabels(rows [][][]byte) bool {
	const fewestRows = 3
	if len(rows) < fewestRows || slices.ContainsFunc(rows[0], isTyped) {
		return false
	}
	for i, label := range rows[0] {
		var below infer.Column
		for _, fields := range rows[1:] {
			if i < len(fields) {
				below.AddCell(fields[i])
			}
		}
		if len(bytes.TrimSpace(label)) > 0 && below.Type() != types.String {
			return true
		}
	}
	return false
}
