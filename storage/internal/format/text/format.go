// Package text reads and writes the files of text tables: delimited, CSV, JSON lines, and lines that a regular
// expression takes apart.
package text

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// splitBytes is how much of a plain file one worker reads at a time.
const splitBytes = 4 << 20

// Format implements format.Scan, and the writing of one table.
type Format struct {
	table          *meta.Table
	layout         layout
	header, footer int // how many lines to skip in each file
	charset        encoding.Encoding
	splitBytes     int64
	faults         faults
	request        *format.Request
	warn           func(string)
}

// layout is a way to put a row on a line. It is safe for concurrent use.
type layout interface {
	// split finds the first cells of a line, nil for those that it lacks. It may return errNoRow.
	split(cells [][]byte, line []byte) error
	// parse sets a row of v from a cell, and reports false if a value became NULL because it did not parse.
	parse(v *vec.Vector, row int, cell []byte) bool
	// appendRow writes a row without its line break. It returns the first column that cannot be read back, or else -1.
	appendRow(dst []byte, columns []*vec.Vector, row int) ([]byte, int)
}

// errNoRow is for a line that is to be passed over.
var errNoRow = errors.New("the line holds no row")

// New reads a table's properties. As in Hive, those of the table override those of its SerDe.
func New(table *meta.Table) (*Format, error) {
	properties := map[string]string{}
	maps.Copy(properties, table.SerDeProperties)
	maps.Copy(properties, table.Properties)
	f := &Format{table: table, splitBytes: splitBytes}
	var errs [4]error
	f.layout, errs[0] = newLayout(table, properties)
	f.header, errs[1] = lineCount(properties, "skip.header.line.count")
	f.footer, errs[2] = lineCount(properties, "skip.footer.line.count")
	f.charset, errs[3] = charsetNamed(properties["serialization.encoding"])
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, fmt.Errorf("%s: %w", table.FullName(), err)
	}
	return f, nil
}

func newLayout(table *meta.Table, properties map[string]string) (layout, error) {
	switch table.RowFormat() {
	case meta.CSVRows:
		return newCSV(properties), nil
	case meta.JSONRows:
		return newJSON(table.Columns, properties), nil
	case meta.RegexRows:
		return newRegex(len(table.Columns), properties)
	}
	rows := delimited.New(properties)
	// Hive cannot split at a character that takes several bytes, where we take all of them.
	separator := properties["field.delim"]
	first, size := utf8.DecodeRuneInString(separator)
	if separator != "" && strings.HasSuffix(strings.ToLower(table.SerDe), "multidelimitserde") {
		rows = rows.WithSeparator(separator)
	} else if first > unicode.MaxLatin1 && size > 1 {
		rows = rows.WithSeparator(separator[:size])
	}
	return delimitedLayout{rows, len(table.Columns)}, nil
}

func lineCount(properties map[string]string, key string) (int, error) {
	count, err := strconv.Atoi(strings.TrimSpace(cmp.Or(properties[key], "0")))
	if err != nil || count < 0 || count > 1<<20 {
		return 0, fmt.Errorf("%q is not a number of lines for %s", properties[key], key)
	}
	return count, nil
}

type delimitedLayout struct {
	*delimited.Format
	columns int
}

func (d delimitedLayout) split(cells [][]byte, line []byte) error {
	d.Split(cells, line, d.columns)
	return nil
}

func (d delimitedLayout) parse(v *vec.Vector, row int, cell []byte) bool {
	return d.Parse(v, row, cell)
}

func (d delimitedLayout) appendRow(dst []byte, columns []*vec.Vector, row int) ([]byte, int) {
	return d.AppendChecked(dst, columns, row)
}

// Split cuts a plain file into ranges of bytes. Each takes the lines that start in it.
func (f *Format) Split(file *format.File) ([]format.Split, error) {
	whole := []format.Split{{To: math.MaxInt64}}
	if file.Size <= f.splitBytes || f.header > 1 || f.footer > 0 {
		return whole, nil
	}
	in, err := openSource(file, 0, f.charset, &meta.Counter{})
	if err != nil {
		return nil, err
	}
	if !in.plain {
		return whole, nil
	}
	var splits []format.Split
	for from := int64(0); from < file.Size; from += f.splitBytes {
		splits = append(splits, format.Split{From: from, To: from + f.splitBytes})
	}
	return splits, nil
}

// summarize guesses the number of rows from the file's start.
func (f *Format) summarize(file *format.File) (meta.Footer, error) {
	const sampleBytes, usualCompression = 32 << 10, 4
	in, err := openSource(file, 0, f.charset, &meta.Counter{})
	if err != nil {
		return meta.Footer{}, err
	}
	sample, err := io.ReadAll(io.LimitReader(in, sampleBytes))
	if err != nil {
		return meta.Footer{}, diag.InFile(file.Path, "cannot be read: %w", err)
	}
	size := int64(len(sample))
	if size == sampleBytes {
		size = file.Size * int64(1+(usualCompression-1)*vec.Bit(!in.plain))
	}
	lines := float64(bytes.Count(bytes.TrimSuffix(sample, []byte{'\n'}), []byte{'\n'}) + 1)
	footer := meta.Footer{RawSize: size, Columns: make([]meta.FooterColumn, len(f.table.Columns))}
	footer.Rows = max(int64(lines*float64(size)/float64(max(len(sample), 1)))-int64(f.header+f.footer), 0)
	for i := range footer.Columns {
		footer.Columns[i] = meta.FooterColumn{Nulls: -1, RawSize: size / int64(len(f.table.Columns))}
	}
	return footer, nil
}
