package serde

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/data/bytescan"
	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/javaregex"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/meta"
)

// regex is RegexSerDe: each column is a group of an expression that must match the whole line.
// The one in Hive's contrib package lets the numbers of groups and columns differ, and can write.
type regex struct {
	Options
	pattern *javaregex.Regexp
}

func newRegex(options Options) (SerDe, error) {
	source, set := options.Properties["input.regex"]
	if !set {
		return nil, errors.New("RegexSerDe needs the property input.regex")
	}
	flags := "(?s)"
	if options.Properties.flag("input.regex.case.insensitive", false) {
		flags = "(?si)"
	}
	if _, err := javaregex.Compile(source); err != nil { // for a message that quotes what the user wrote
		return nil, fmt.Errorf("input.regex cannot be used: %w", err)
	}
	pattern, err := javaregex.Compile(flags + `\A(?:` + source + `)\z`)
	if err != nil {
		return nil, fmt.Errorf("input.regex cannot be used: %w", err)
	}
	columns := len(options.Table.Columns)
	if pattern.Groups() != columns && !options.classHas("contrib") {
		return nil, fmt.Errorf("input.regex has %d groups for %d columns", pattern.Groups(), columns)
	}
	return &regex{options, pattern}, nil
}

// matchLine lends the match, or returns nil for a line that does not match.
func matchLine(ctx context.Context, matcher *javaregex.Matcher, line []byte) (javaregex.Match, error) {
	matcher.Reset(ctx, fn.AsText(line))
	if !matcher.Find() {
		return nil, matcher.Err()
	}
	return matcher.Match(), nil
}

// group finds a column's text in a line that starts at an offset.
func group(match javaregex.Match, column int, offset int32) bytescan.Span {
	at := 2 * (column + 1)
	if at >= len(match) || match[at] < 0 {
		return delimited.Absent
	}
	return bytescan.Span{From: offset + int32(match[at]), To: offset + int32(match[at+1])}
}

func (*regex) MemoryFor([]byte) int { return 0 }

func (s *regex) NewDecoder(columns []int, report Reporter) Decoder {
	return &regexDecoder{regex: s, matcher: s.pattern.NewMatcher(), report: report, columns: columns}
}

type regexDecoder struct {
	*regex
	cellParser
	matcher *javaregex.Matcher
	report  Reporter
	columns []int
	text    []byte
	groups  []bytescan.Span // for each line, those of the columns
	matched []bool
	rows    []int32
}

func (d *regexDecoder) Split(ctx context.Context, lines delimited.Lines) []int32 {
	d.text = lines.Text
	d.groups = d.groups[:0]
	d.matched = d.matched[:0]
	for line, span := range lines.Spans {
		match, err := matchLine(ctx, d.matcher, lines.At(line))
		if err != nil {
			d.report(Fault{Kind: Fatal, Line: line, Detail: "cannot be matched: " + err.Error()})
			return nil
		}
		if match == nil {
			d.report(Fault{Kind: NullRow, Line: line, Detail: "does not match input.regex"})
		}
		d.matched = append(d.matched, match != nil)
		for _, column := range d.columns {
			d.groups = append(d.groups, group(match, column, span.From))
		}
	}
	d.rows = vec.Sequence(d.rows, 0, len(lines.Spans))
	return d.rows
}

func (d *regexDecoder) Column(v *vec.Vector, column int, _ *meta.Parts, lines []int32) {
	place := slices.Index(d.columns, column)
	d.cells = d.cells[:0]
	for _, line := range lines {
		cell := d.groups[int(line)*len(d.columns)+place]
		if cell == delimited.Absent && v.Type == types.Boolean && d.matched[line] { // Java makes false of no text at all
			cell = bytescan.Span{}
		}
		d.cells = append(d.cells, cell)
	}
	d.parse(v, d.text, func(row int, cell []byte) {
		if kind, isFault := parseGroup(v, row, cell); isFault && len(cell) > 0 {
			d.report(Fault{Kind: kind, Line: int(lines[row]), Column: column, Type: v.Type, Text: cell, Detail: "false"})
		}
	})
}

// parseGroup follows Java's valueOf methods, by which an integer has no fraction, and any text is a BOOLEAN.
func parseGroup(v *vec.Vector, row int, cell []byte) (kind FaultKind, isFault bool) {
	switch {
	case v.Type == types.Boolean:
		value, isFaithful := javaBoolean(cell)
		v.Bools()[row] = value
		return Coerced, !isFaithful
	case v.Type.IsInteger() && !isJavaInteger(cell):
		v.SetNull(row)
		return BadCell, true
	default:
		return BadCell, !delimited.ParseScalar(v, row, cell, nil)
	}
}

func (s *regex) NewEncoder() (Encoder, error) {
	source, set := s.Properties["output.format.string"]
	switch {
	case !s.classHas("contrib"):
		return nil, errors.New("has RegexSerDe, which can only be read; use LOAD DATA")
	case !set:
		return nil, errors.New("cannot be written without the SerDe property output.format.string")
	case slices.ContainsFunc(s.Table.Columns, func(column meta.Column) bool { return column.Type.IsNested() }):
		return nil, errors.New("has RegexSerDe, which cannot hold a nested column")
	}
	template, err := parseTemplate(source, len(s.Table.Columns))
	if err != nil {
		return nil, fmt.Errorf("cannot be written: output.format.string %w", err)
	}
	return &regexEncoder{regex: s, matcher: s.pattern.NewMatcher(), template: template}, nil
}

type regexEncoder struct {
	*regex
	matcher  *javaregex.Matcher
	template []templatePart
	values   delimited.Lines // those of one row
}

func (e *regexEncoder) AppendRows(dst []byte, columns []*vec.Vector, rows []int32, losses []delimited.Loss) []byte {
	printers := delimited.NewPrinters(columns, delimited.Style{RawBinary: true})
	var text []byte
	for _, row := range rows {
		e.values.Reset()
		for i := range printers {
			text = append(text[:0], "null"...) // as Java prints it
			if !printers[i].IsNull(int(row)) {
				var loss delimited.Loss
				text, loss = printers[i].Append(text[:0], int(row))
				losses[i] |= loss
			}
			e.values.Add(text)
		}
		start := len(dst)
		for _, part := range e.template {
			dst = part.append(dst, e.values)
		}
		e.checkLine(dst[start:], columns, int(row), losses)
		dst = append(dst, '\n')
	}
	return dst
}

// checkLine reads a line back, since nothing else can tell whether the two properties agree.
func (e *regexEncoder) checkLine(line []byte, columns []*vec.Vector, row int, losses []delimited.Loss) {
	match, _ := matchLine(context.Background(), e.matcher, line) // an error counts as no match
	isBroken := !e.HoldsLineBreaks && bytes.ContainsAny(line, "\r\n")
	for i, column := range columns {
		switch cell := group(match, i, 0); {
		case isBroken:
			losses[i] |= delimited.HoldsSeparator
		case cell == delimited.Absent && column.IsNull(row):
		case cell == delimited.Absent || column.IsNull(row) || !bytes.Equal(cell.In(line), e.values.At(i)):
			losses[i] |= delimited.Altered
		}
	}
}
