// Package serde turns lines of text into columns and back, in the ways of Hive's SerDes. It knows nothing of files.
package serde

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/bytescan"
	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

// SerDe is a way to put a table's row on a line. It is safe for concurrent use.
type SerDe interface {
	// NewDecoder makes the state of one goroutine, which will ask only for the given places in the table's columns.
	NewDecoder(columns []int, report Reporter) Decoder
	// NewEncoder makes the state of one goroutine, or says why rows cannot be written.
	NewEncoder() (Encoder, error)
	// MemoryFor is about the most that a decoder takes for some lines, besides their text.
	MemoryFor(text []byte) int
}

// Separated is a SerDe that puts a separator between fields.
type Separated interface {
	SerDe
	Separator() string
	// Fields cuts up a single line, slowly. It leaves the line as it is.
	Fields(line []byte) [][]byte
}

// Decoder reads some lines at a time.
type Decoder interface {
	// Split takes at least one line, and may overwrite their text. It lends the indexes of those that are rows.
	Split(ctx context.Context, lines delimited.Lines) (rows []int32)
	// Column makes v the values of a column in some of those lines, whose text it may borrow. Only the given parts need be
	// right. Each column is asked for at most once after a Split.
	Column(v *vec.Vector, column int, parts *meta.Parts, lines []int32)
}

// Encoder writes rows.
type Encoder interface {
	// AppendRows puts a line feed after each. It adds to losses, which has an entry for each column.
	AppendRows(dst []byte, columns []*vec.Vector, rows []int32, losses []delimited.Loss) []byte
}

// Reporter is told of each fault. It must not keep the fault's Text.
type Reporter func(Fault)

// Fault is something wrong with a line.
type Fault struct {
	Kind FaultKind
	Line int // its index
	// Column and Type are set if the fault is in one value, which may be a part of the column's.
	Column int
	Type   types.Type
	Text   []byte // of the value or the line
	// Detail completes a sentence that starts with the line. For a Coerced value, it is what that became.
	Detail string
}

// FaultKind says what came of a fault.
type FaultKind uint8

// The kinds of fault.
const (
	QuotedSeparator FaultKind = iota // a field was split inside its quotes
	LostEscape                       // an escape character was dropped
	TrailingText                     // something follows the row, and is ignored
	FewFields                        // the line has fewer than its header
	OneField                         // the line has no separator
	BadCell                          // a value did not parse, and is NULL
	Coerced                          // a value did not parse, and is what Hive makes of it
	NullRow                          // the whole row is NULL
	Fatal                            // reading must stop
)

// Options is what a SerDe is made from.
type Options struct {
	Table      *meta.Table
	Properties Properties
	// HoldsLineBreaks is set if something other than a line break ends a row.
	HoldsLineBreaks bool
	Warn            func(text string)
}

// New makes the SerDe that a table names.
func New(options Options) (SerDe, error) {
	switch options.Table.RowFormat() {
	case meta.CSVRows:
		return newOpenCSV(options), nil
	case meta.JSONRows:
		return newJSON(options)
	case meta.RegexRows:
		return newRegex(options)
	default:
		return newLazySimple(options)
	}
}

// Settings are the keys of a session that count as properties of every table that lacks them.
var Settings = []string{conf.RecordDelimiter.Key, conf.ExtendedBooleans.Key}

// Properties are those of a table, by Hive's keys.
type Properties map[string]string

// PropertiesOf gathers them. As in Hive, those of the table override those of its SerDe, and both override the session's.
func PropertiesOf(table *meta.Table, settings conf.Settings) Properties {
	properties := Properties{}
	for _, key := range Settings {
		if value, set := settings[key]; set {
			properties[key] = value
		}
	}
	maps.Copy(properties, table.SerDeProperties)
	maps.Copy(properties, table.Properties)
	return properties
}

// flag reads a property as Java does: all but true is false.
func (p Properties) flag(key string, fallback bool) bool {
	value, set := p[key]
	if !set {
		return fallback
	}
	return strings.EqualFold(value, "true")
}

// classHas reports whether a word occurs in the class of the table's SerDe.
func (o Options) classHas(word string) bool {
	return strings.Contains(strings.ToLower(o.Table.SerDe), word)
}

// Excerpt quotes the start of a text.
func Excerpt(text []byte) string {
	const longest = 60
	if utf8.RuneCount(text[:min(len(text), (longest+1)*utf8.UTFMax)]) > longest {
		return fmt.Sprintf("%.*q…", longest, text)
	}
	return fmt.Sprintf("%q", text)
}

// memoryForFields is for a decoder that notes where each of some bytes is, and takes what lies between them for a value.
func memoryForFields(text []byte, marks ...byte) (size int) {
	const perMark = 32
	for i := range marks {
		size += perMark * bytes.Count(text, marks[i:i+1])
	}
	return size
}

// lineAt finds the line in which an offset of their text lies.
func lineAt(lines []bytescan.Span, offset int32) int {
	return sort.Search(len(lines), func(i int) bool { return lines[i].From > offset }) - 1
}

// cellParser fills a vector that is not nested from cells.
type cellParser struct {
	cells   []bytescan.Span
	unusual []int32
}

// parse leaves to parseOther the cells that are not spelt as usual.
func (p *cellParser) parse(v *vec.Vector, text []byte, parseOther func(row int, cell []byte)) {
	v.Reset(len(p.cells))
	p.unusual = delimited.ParseUsual(p.unusual[:0], v, text, p.cells)
	for _, row := range p.unusual {
		parseOther(int(row), p.cells[row].In(text))
	}
}
