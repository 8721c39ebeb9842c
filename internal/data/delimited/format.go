// Package delimited converts between vectors and the lines of Hive's delimited text, as LazySimpleSerDe does.
// The other kinds of text table use its reading and printing of single values.
package delimited

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/types"
)

// nestedSeparators are Hive's separators for each level of nesting. A table may choose the first three.
const nestedSeparators = "\x01\x02\x03\x04\x05\x06\x07\x08\x0b\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1c\x1d\x1e\x1f"

// TimestampParser reads a TIMESTAMP in other forms than the usual one.
type TimestampParser func(text []byte) (types.Int128, bool)

// Format is a row format. Once its exported fields are set, it is safe for concurrent use.
type Format struct {
	// Separator lies between fields. It is one byte, unless it is changed.
	Separator []byte
	// Timestamps may be nil.
	Timestamps TimestampParser
	// HoldsLineBreaks is set if something other than a line break ends a row.
	HoldsLineBreaks bool

	separators       []byte // by level, where 0 is that of fields
	null             string
	escape           byte
	hasEscape        bool
	restInLast       bool
	extendedBooleans bool // t, f, 1 and 0 are BOOLEANs too
	rawBinary        bool
}

// New reads SerDe properties such as field.delim. Those that are absent have Hive's defaults.
func New(properties map[string]string) *Format {
	f := &Format{
		separators:       []byte(nestedSeparators),
		null:             `\N`,
		restInLast:       strings.EqualFold(properties["serialization.last.column.takes.rest"], "true"),
		extendedBooleans: strings.EqualFold(properties["hive.lazysimple.extended_boolean_literal"], "true"),
		rawBinary:        strings.EqualFold(properties["hive.serialization.decode.binary.as.base64"], "false"),
	}
	for level, text := range []string{
		cmp.Or(properties["field.delim"], properties["serialization.format"]),
		cmp.Or(properties["collection.delim"], properties["colelction.delim"]), // Hive's key before version 3
		properties["mapkey.delim"],
	} {
		if text != "" {
			f.separators[level] = oneByte(text)
		}
	}
	f.Separator = f.separators[:1]
	if null, set := properties["serialization.null.format"]; set {
		f.null = null
	}
	if escape, set := properties["escape.delim"]; set {
		f.escape = oneByte(cmp.Or(escape, `\`))
		f.hasEscape = true
	}
	return f
}

// oneByte reads a separator as Hive does: a number is a byte's code, and of anything else the first character counts.
func oneByte(text string) byte {
	if code, err := strconv.ParseInt(text, 10, 8); err == nil {
		return byte(code)
	}
	if first, _ := utf8.DecodeRuneInString(text); first != utf8.RuneError {
		return byte(first)
	}
	return text[0]
}

// separator returns that of a level. Hive goes on with bytes from 128 once the control characters are used up.
func (f *Format) separator(level int) byte {
	if level < len(f.separators) {
		return f.separators[level]
	}
	return byte(128 + level - len(f.separators))
}

// OuterSeparators lists a byte of each separator that a table can choose.
func (f *Format) OuterSeparators() []byte {
	return []byte{f.Separator[0], f.separators[1], f.separators[2]}
}

// escapesFields reports whether an escape protects the separator of fields. One of several bytes cannot be escaped.
func (f *Format) escapesFields() bool { return f.hasEscape && len(f.Separator) == 1 }
