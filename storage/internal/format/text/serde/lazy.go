package serde

import (
	"bytes"
	"context"
	"unicode"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/bytescan"
	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

// lazySimple is LazySimpleSerDe, which ROW FORMAT DELIMITED stands for, and MultiDelimitSerDe.
type lazySimple struct {
	format  *delimited.Format
	columns int
}

func newLazySimple(options Options) (SerDe, error) {
	format := delimited.New(options.Properties)
	format.HoldsLineBreaks = options.HoldsLineBreaks
	separator := options.Properties["field.delim"]
	first, size := utf8.DecodeRuneInString(separator)
	switch {
	case separator != "" && options.classHas("multidelimitserde"):
		format.Separator = []byte(separator)
	case first > unicode.MaxLatin1 && size > 1: // Hive cannot split at such a character, where we take all its bytes
		format.Separator = []byte(separator[:size])
	}
	var err error
	format.Timestamps, err = timestampFormats(options.Properties)
	return lazySimple{format, len(options.Table.Columns)}, err
}

func (s lazySimple) Separator() string { return string(s.format.Separator) }

func (s lazySimple) Fields(line []byte) [][]byte {
	const most = 1 << 16
	return bytes.SplitN(line, s.format.Separator, most)
}

func (s lazySimple) MemoryFor(text []byte) int {
	return memoryForFields(text, s.format.OuterSeparators()...)
}

func (s lazySimple) NewEncoder() (Encoder, error) { return s.format.NewWriter(), nil }

func (s lazySimple) NewDecoder(_ []int, report Reporter) Decoder {
	d := &lazyDecoder{lazySimple: s, reader: s.format.NewReader(s.columns), report: report, quoteChecks: quoteChecks}
	d.reader.Bad = d.reportBad
	return d
}

// A worker searches its first lines for a quoted separator, and after those only some that have extra fields.
const (
	firstLinesChecked = 200
	quoteChecks       = 1000
)

type lazyDecoder struct {
	lazySimple
	reader      *delimited.Reader
	report      Reporter
	lines       delimited.Lines
	rows        []int32
	column      int // that is being read
	quoteChecks int // that are left
}

func (d *lazyDecoder) Split(_ context.Context, lines delimited.Lines) []int32 {
	d.lines = lines
	d.reader.Split(lines)
	for line := range lines.Spans {
		switch fields := d.reader.Fields(line); {
		case fields == 1 && d.columns > 1:
			d.report(Fault{Kind: OneField, Line: line, Text: lines.At(line)})
		case d.quoteChecks > 0 && (fields > d.columns || d.quoteChecks > quoteChecks-firstLinesChecked):
			d.checkQuotes(line)
		}
	}
	d.rows = vec.Sequence(d.rows, 0, len(lines.Spans))
	return d.rows
}

// checkQuotes looks for a field that opens a quote, which a later field closes.
func (d *lazyDecoder) checkQuotes(line int) {
	d.quoteChecks--
	if bytes.IndexByte(d.lines.At(line), '"') < 0 {
		return
	}
	fields := d.Fields(d.lines.At(line))
	if len(fields) != d.reader.Fields(line) { // an escape protects the separator, or the last column takes it
		return
	}
	opened := -1
	for i, field := range fields {
		field = bytes.TrimSpace(field)
		isOdd := bytes.Count(field, []byte(`"`))%2 == 1
		switch {
		case !isOdd:
		case opened >= 0 && field[len(field)-1] == '"':
			d.reportQuoted(line, bytes.Join(fields[opened:i+1], d.format.Separator))
			return
		case field[0] == '"' && i < d.columns:
			opened = i
		}
	}
}

func (d *lazyDecoder) reportQuoted(line int, field []byte) {
	separator := "separator"
	if d.Separator() == "," {
		separator = "comma"
	}
	d.report(Fault{Kind: QuotedSeparator, Line: line, Detail: "has a " + separator + " inside the quoted field " +
		Excerpt(bytes.Trim(field, `" `)) + ", and is split there as in Hive; " + QuotesAdvice})
}

// QuotesAdvice is for a table that does not know of quotes.
const QuotesAdvice = "quotes mean nothing to ROW FORMAT DELIMITED, so use ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"

func (d *lazyDecoder) Column(v *vec.Vector, column int, _ *meta.Parts, lines []int32) {
	d.column = column
	d.reader.Column(v, column, lines)
}

func (d *lazyDecoder) reportBad(cell bytescan.Span, t types.Type) {
	d.report(Fault{Kind: BadCell, Line: lineAt(d.lines.Spans, cell.From), Column: d.column, Type: t, Text: cell.In(d.lines.Text)})
}
