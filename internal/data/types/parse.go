package types

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The longest CHAR and VARCHAR.
const (
	MaxCharLength    = 255
	MaxVarcharLength = 65535
)

// Parse is the inverse of Type.String.
func Parse(text string) (Type, error) {
	p := typeParser{rest: text}
	t := p.parseType()
	if p.failed || strings.TrimSpace(p.rest) != "" {
		return Void, fmt.Errorf("%q is not a type that minihive has", text)
	}
	return t, nil
}

// MarshalText spells t as String does.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (t *Type) UnmarshalText(text []byte) (err error) {
	*t, err = Parse(string(text))
	return err
}

type typeParser struct {
	rest   string
	failed bool
}

func (p *typeParser) require(ok bool) { p.failed = p.failed || !ok }

func (p *typeParser) skip(mark string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), mark)
	return found
}

// until takes the text up to the first of marks.
func (p *typeParser) until(marks string) string {
	end := strings.IndexAny(p.rest, marks)
	if end < 0 {
		end = len(p.rest)
	}
	word := strings.TrimSpace(p.rest[:end])
	p.rest = p.rest[end:]
	return word
}

func (p *typeParser) number(least, most int) int {
	n, err := strconv.Atoi(p.until(",)"))
	p.require(err == nil && n >= least && n <= most)
	return n
}

func (p *typeParser) parseType() Type {
	index := slices.Index(kindNames[:], strings.ToLower(p.until("<>(),")))
	if index < 0 {
		p.failed = true
		return Void
	}
	kind := Kind(index)
	switch kind {
	case KindDecimal:
		return p.parseDecimal()
	case KindChar:
		return Char(p.parseLength(MaxCharLength))
	case KindVarchar:
		return Varchar(p.parseLength(MaxVarcharLength))
	case KindArray, KindMap, KindStruct, KindUnion:
		return p.parseNested(kind)
	default:
		return Type{Kind: kind}
	}
}

func (p *typeParser) parseDecimal() Type {
	const defaultPrecision = 10
	if !p.skip("(") {
		return Decimal(defaultPrecision, 0)
	}
	precision := p.number(1, MaxPrecision)
	scale := 0
	if p.skip(",") {
		scale = p.number(0, precision)
	}
	p.require(p.skip(")"))
	return Decimal(precision, scale)
}

func (p *typeParser) parseLength(most int) int {
	p.require(p.skip("("))
	length := p.number(1, most)
	p.require(p.skip(")"))
	return length
}

func (p *typeParser) parseNested(kind Kind) Type {
	var fields []Field
	p.require(p.skip("<"))
	for !p.failed && !p.skip(">") {
		p.require(len(fields) == 0 || p.skip(","))
		var name string
		if kind == KindStruct {
			name = p.until(":")
			p.require(p.skip(":"))
		}
		fields = append(fields, Field{name, p.parseType()})
	}
	switch {
	case kind == KindArray && len(fields) == 1:
		return Array(fields[0].Type)
	case kind == KindMap && len(fields) == 2:
		return Map(fields[0].Type, fields[1].Type)
	case kind == KindUnion && len(fields) > 0 && len(fields) <= MaxAlternatives:
		alternatives := make([]Type, len(fields))
		for i, field := range fields {
			alternatives[i] = field.Type
		}
		return Union(alternatives...)
	}
	p.require(kind == KindStruct)
	return Struct(fields...)
}
