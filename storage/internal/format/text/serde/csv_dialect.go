package serde

import (
	"bytes"
	"unicode/utf8"
)

// Dialect is a way to separate and quote fields.
type Dialect struct {
	separator []byte // one character
	quote     byte
	// escape is the same as quote where there is no other. A doubled quote is always understood.
	escape byte
	// IsSpaced is set if a space follows each separator, and is no part of the field.
	IsSpaced bool
}

// StandardCSV is that of RFC 4180, with any separator.
func StandardCSV(separator byte) Dialect {
	return Dialect{separator: []byte{separator}, quote: '"', escape: '"'}
}

func (d Dialect) isStandard() bool { return d.escape == d.quote }

// Separator lies between fields.
func (d Dialect) Separator() string { return string(d.separator) }

// MemoryFor is as for a SerDe.
func (d Dialect) MemoryFor(text []byte) int {
	return len(text) + memoryForFields(text, d.separator[0], d.quote)
}

// Fields cuts up a single line, slowly. If it has a quote that is not closed, the last field is the rest of the line.
func (d Dialect) Fields(line []byte) [][]byte {
	var cut cutLine
	d.cut(&cut, line)
	fields := make([][]byte, len(cut.fields))
	for i, field := range cut.fields {
		fields[i] = field.In(cut.text)
	}
	return fields
}

// cutLine is the fields of one line, without their quotes and escapes.
type cutLine struct {
	text       []byte // no longer than the line
	fields     []csvField
	openQuote  bool
	lostEscape bool // an escape character that escaped nothing was dropped
}

func (c *cutLine) reset() { *c = cutLine{text: c.text[:0], fields: c.fields[:0]} }

// field is the text of the field that has not ended yet.
func (c *cutLine) field() []byte {
	if len(c.fields) == 0 {
		return c.text
	}
	return c.text[c.fields[len(c.fields)-1].To:]
}

func (c *cutLine) dropField() { c.text = c.text[:len(c.text)-len(c.field())] }

func (c *cutLine) endField(quoted bool) {
	field := csvField{quoted: quoted}
	field.From = int32(len(c.text) - len(c.field()))
	field.To = int32(len(c.text))
	c.fields = append(c.fields, field)
}

// cut reads any line, a byte at a time.
func (d Dialect) cut(c *cutLine, line []byte) {
	if !d.isStandard() {
		d.cutAsOpenCSV(c, line)
		if !c.openQuote {
			return
		}
	}
	// Hive fails on a line such as 5" pipe,3. Read plainly, it is whole.
	d.cutPlainly(c, line)
}

// cutPlainly lets a quote open only at the start of a field, or after spaces there.
func (d Dialect) cutPlainly(c *cutLine, line []byte) {
	c.reset()
	quoted := false // the field
	atStart := true // of the field, but for spaces
	for i := 0; i < len(line); i++ {
		switch b := line[i]; {
		case !c.openQuote && bytes.HasPrefix(line[i:], d.separator):
			c.endField(quoted)
			quoted = false
			atStart = true
			i += len(d.separator) - 1
		case b == d.quote && atStart:
			c.dropField()
			c.openQuote = true
			quoted = true
			atStart = false
		case (c.openQuote || b != d.quote) && d.escapesNext(line[i:]):
			i++
			c.text = append(c.text, line[i])
			atStart = false
		case b == d.quote && c.openQuote:
			c.openQuote = false
		default:
			c.text = append(c.text, b)
			atStart = atStart && b == ' '
		}
	}
	c.endField(quoted)
}

// escapesNext reports whether text starts with two bytes that stand for the second.
func (d Dialect) escapesNext(text []byte) bool {
	if len(text) < 2 {
		return false
	}
	return text[1] == d.quote && (text[0] == d.quote || text[0] == d.escape) || text[0] == d.escape && text[1] == d.escape
}

// cutAsOpenCSV follows the library that Hive uses. There any quote opens or closes, and an escape that escapes nothing is lost.
func (d Dialect) cutAsOpenCSV(c *cutLine, line []byte) {
	c.reset()
	inField := false
	for i := 0; i < len(line); i++ {
		switch b := line[i]; {
		case (c.openQuote || inField) && d.escapesNext(line[i:]):
			inField = inField != (b == d.quote)
			i++
			c.text = append(c.text, line[i])
		case b == d.escape:
			c.lostEscape = true
		case b == d.quote:
			if d.isAmidField(line, i) {
				c.keepQuoteAmidField(b)
			}
			c.openQuote = !c.openQuote
			inField = !inField
		case !c.openQuote && bytes.HasPrefix(line[i:], d.separator):
			c.endField(false)
			inField = false
			i += len(d.separator) - 1
		default:
			c.text = append(c.text, b)
			inField = true
		}
	}
	c.endField(false)
}

// isAmidField reports whether a quote has no separator beside it. The library never thinks so of a line's first three characters.
func (d Dialect) isAmidField(line []byte, at int) bool {
	const exempt = 3
	before, after := line[:at], line[at+1:]
	if len(after) == 0 || bytes.HasSuffix(before, d.separator) || bytes.HasPrefix(after, d.separator) {
		return false
	}
	return at >= exempt*utf8.UTFMax || utf8.RuneCount(before) >= exempt
}

// keepQuoteAmidField makes the quote a part of the field, unless it opens after white space, which is then dropped.
func (c *cutLine) keepQuoteAmidField(quote byte) {
	if len(c.field()) > 0 && len(bytes.TrimSpace(c.field())) == 0 {
		c.dropField()
	} else {
		c.text = append(c.text, quote)
	}
}
