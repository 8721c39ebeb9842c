package serde

import (
	"bytes"
	"math"

	"github.com/minihive/minihive/internal/data/bytescan"
	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/vec"
)

// csvField is where a field lies, without its quotes.
type csvField struct {
	bytescan.Span
	// escapesFrom is the index of the first place inside the field, if it has escapes that are still to be taken out.
	escapesFrom int32
	quoted      bool
}

// csvSplitter finds the fields of lines. In a line that a program wrote, it steps from one special byte to the next.
// Any other line is cut a byte at a time, and overwritten by its fields.
type csvSplitter struct {
	Dialect
	report Reporter
	lines  delimited.Lines
	places []int32 // of separators, quotes and escapes
	fields []csvField
	firsts []int32 // the index of each line's first field, and then their number
	slow   cutLine
}

func (s *csvSplitter) split(lines delimited.Lines) {
	s.lines = lines
	s.places = bytescan.Find(s.places[:0], lines.Text, lines.Extent(), bytescan.Set{s.separator[0], s.quote, s.escape})
	s.places = append(s.places, math.MaxInt32)
	s.fields = s.fields[:0]
	s.firsts = append(s.firsts[:0], 0)
	next := 0
	for i, line := range lines.Spans {
		for s.places[next] < line.From {
			next++
		}
		if line.Len() > 0 {
			var isTidy bool
			next, isTidy = s.splitTidy(line, next)
			if !isTidy {
				s.splitSlowly(i)
			}
		}
		s.firsts = append(s.firsts, int32(len(s.fields)))
	}
}

// splitTidy adds the fields of a line whose places start at an index, and returns the index after them. It adds none unless
// each field is either wholly in quotes or free of special bytes.
func (s *csvSplitter) splitTidy(line bytescan.Span, first int) (next int, isTidy bool) {
	if len(s.separator) > 1 {
		return first, false
	}
	text, places := s.lines.Text[:line.To], s.places
	separator, quote := s.separator[0], s.quote
	fields, start, next := s.splitSimple(text, line.From, first)
	for ; ; next++ {
		field := csvField{Span: bytescan.Span{From: start}}
		if start < line.To && text[start] == quote {
			field.From++
			field.quoted = true
			next++
			if !s.closesField(text, places[next]) {
				next, field.escapesFrom = s.skipToClosingQuote(text, next)
			}
			if places[next] >= line.To {
				return first, false
			}
			field.To = places[next]
			next++
		} else {
			field.To = min(places[next], line.To)
		}
		fields = append(fields, field)
		if places[next] >= line.To {
			s.fields = fields
			return next, true
		}
		if text[places[next]] != separator {
			return first, false
		}
		start = places[next] + 1
	}
}

// splitSimple appends to s.fields those at the start of a line that hold no special byte, and have a separator after them.
// It returns where the next field starts, and the index of its first place.
func (s *csvSplitter) splitSimple(line []byte, start int32, first int) (fields []csvField, rest int32, next int) {
	fields, places := s.fields, s.places[first:]
	separator, quote := s.separator[0], s.quote
	for len(places) > 2 && uint(places[0]) < uint(len(line)) {
		at := places[0]
		if line[at] == separator {
			fields = append(fields, csvField{Span: bytescan.Span{From: start, To: at}})
			start = at + 1
			places = places[1:]
			continue
		}
		closing := int(places[1])
		if at != start || uint(closing+1) >= uint(len(line)) || line[at] != quote || line[closing] != quote || line[closing+1] != separator {
			break
		}
		fields = append(fields, csvField{Span: bytescan.Span{From: at + 1, To: int32(closing)}, quoted: true})
		start = int32(closing) + 2
		places = places[3:]
	}
	return fields, start, len(s.places) - len(places)
}

// closesField reports whether a line has a quote at an offset, and then a separator or its end.
func (s *csvSplitter) closesField(line []byte, at int32) bool {
	return int(at) < len(line) && line[at] == s.quote && (int(at)+1 == len(line) || line[at+1] == s.separator[0])
}

// skipToClosingQuote returns the index of its place, or that of the last place if there is something untidy on the way.
func (s *csvSplitter) skipToClosingQuote(line []byte, first int) (closing int, escapesFrom int32) {
	for next := first; int(s.places[next]) < len(line); next++ {
		switch at := s.places[next]; {
		case line[at] == s.separator[0]:
		case s.escapesNext(line[at:]):
			escapesFrom = int32(first)
			next++
		case s.closesField(line, at):
			return next, escapesFrom
		default:
			return len(s.places) - 1, 0
		}
	}
	return len(s.places) - 1, 0
}

func (s *csvSplitter) splitSlowly(line int) {
	s.cut(&s.slow, s.lines.At(line))
	switch {
	case s.slow.openQuote && s.isStandard():
		s.report(Fault{Kind: Fatal, Line: line, Detail: "has a quote that is not closed"})
	case s.slow.openQuote:
		s.report(Fault{Kind: Fatal, Line: line, Detail: "has a quote that is not closed; as in Hive, a field cannot hold a line break, " +
			"though one that is read by csv.`path` can"})
	case s.slow.lostEscape:
		s.report(Fault{Kind: LostEscape, Line: line, Detail: "has a backslash or other escapeChar that escapes nothing, which is dropped " +
			`as in Hive; to keep it, name a character that the files lack, as in SERDEPROPERTIES ('escapeChar'='\001')`})
	}
	start := s.lines.Spans[line].From
	copy(s.lines.Text[start:], s.slow.text)
	for _, field := range s.slow.fields {
		field.From += start
		field.To += start
		s.fields = append(s.fields, field)
	}
}

// fieldsOf lends those of a line. An empty line has none.
func (s *csvSplitter) fieldsOf(line int32) []csvField {
	return s.fields[s.firsts[line]:s.firsts[line+1]]
}

// findCells returns, in the memory of cells, a field of each of some lines. The index may be -1, for no field.
func (s *csvSplitter) findCells(cells []bytescan.Span, index int, lines []int32) []bytescan.Span {
	cells = vec.Resize(cells, len(lines))
	emptyIsNull := s.isStandard()
	for i, line := range lines {
		fields := s.fieldsOf(line)
		if uint(index) >= uint(len(fields)) {
			cells[i] = delimited.Absent
			continue
		}
		field := &fields[index]
		if field.escapesFrom > 0 {
			s.unescape(field)
		}
		cells[i] = field.Span
		if s.IsSpaced && !field.quoted && bytes.HasPrefix(field.In(s.lines.Text), []byte(" ")) {
			cells[i].From++
		}
		if emptyIsNull && cells[i].Len() == 0 && !field.quoted {
			cells[i] = delimited.Absent
		}
	}
	return cells
}

// unescape closes up the text of a field over its escapes.
func (s *csvSplitter) unescape(field *csvField) {
	text := s.lines.Text
	read, written := field.From, field.From
	for next := field.escapesFrom; s.places[next] < field.To; next++ {
		at := s.places[next]
		if text[at] == s.separator[0] {
			continue
		}
		written += int32(copy(text[written:], text[read:at]))
		read = at + 1
		next++
	}
	field.To = written + int32(copy(text[written:], text[read:field.To]))
	field.escapesFrom = 0
}
