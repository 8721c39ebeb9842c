package types

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Text is AppendText as a string.
func Text(t Type, v Value) string { return string(AppendText(nil, t, v)) }

// AppendText writes v as Hive prints it: NULL, decimals and CHARs padded, and nested values as JSON.
func AppendText(dst []byte, t Type, v Value) []byte {
	switch {
	case !v.Valid:
		return append(dst, "NULL"...)
	case t.IsNested():
		return AppendJSON(dst, t, v)
	}
	switch t.Kind {
	case KindBoolean:
		return strconv.AppendBool(dst, v.Bool())
	case KindDecimal:
		return AppendDecimal(dst, v.Num, int(t.Scale))
	case KindFloat, KindDouble:
		return AppendFloat(dst, t, v.Float)
	case KindString, KindVarchar, KindBinary:
		return append(dst, v.Str...)
	case KindChar:
		dst = append(dst, v.Str...)
		for range int(t.Length) - utf8.RuneCountInString(v.Str) {
			dst = append(dst, ' ')
		}
		return dst
	case KindDate:
		return AppendDate(dst, v.Int())
	case KindTimestamp:
		return AppendTimestamp(dst, v.Num)
	case KindInstant:
		return appendInstant(dst, v.Num, t.Zone())
	case KindYearMonth:
		return appendYearMonth(dst, v.Int())
	case KindDayTime:
		return appendDayTime(dst, v.Num)
	default:
		return strconv.AppendInt(dst, v.Int(), 10)
	}
}

// AppendJSON writes v as Hive does inside a nested value. That is JSON, except that a map's keys and BINARY get no quotes.
func AppendJSON(dst []byte, t Type, v Value) []byte {
	switch {
	case !v.Valid:
		return append(dst, "null"...)
	case t.Kind == KindDecimal:
		return AppendShortDecimal(dst, v.Num, int(t.Scale))
	case t.Kind == KindBoolean || t.Kind == KindBinary || t.IsNumeric():
		return AppendText(dst, t, v)
	case !t.IsNested():
		return AppendQuoted(dst, Text(t, v))
	case t.Kind == KindArray:
		dst = appendItems(append(dst, '['), t, v.Items)
		return append(dst, ']')
	case t.Kind == KindUnion:
		tag := v.Items[0].Int()
		dst = fmt.Appendf(dst, "{%d:", tag)
		dst = AppendJSON(dst, t.Alternatives()[tag].Type, v.Items[1+tag])
		return append(dst, '}')
	default:
		dst = appendItems(append(dst, '{'), t, v.Items)
		return append(dst, '}')
	}
}

func appendItems(dst []byte, t Type, items []Value) []byte {
	for i, item := range items {
		field := t.Fields()[i%len(t.Fields())]
		if t.Kind == KindMap && i%2 == 1 {
			dst = append(dst, ':')
		} else if i > 0 {
			dst = append(dst, ',')
		}
		if t.Kind == KindStruct {
			dst = append(AppendQuoted(dst, field.Name), ':')
		}
		dst = AppendJSON(dst, field.Type, item)
	}
	return dst
}

// AppendQuoted writes s as a JSON string.
func AppendQuoted(dst []byte, s string) []byte {
	const (
		special = "\"\\\b\f\n\r\t"
		escapes = `"\bfnrt` // the letter of each special character
	)
	dst = append(dst, '"')
	for _, c := range []byte(s) {
		if c >= ' ' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else if at := strings.IndexByte(special, c); at >= 0 {
			dst = append(dst, '\\', escapes[at])
		} else {
			dst = fmt.Appendf(dst, `\u%04x`, c)
		}
	}
	return append(dst, '"')
}

// ParseText reads a value of a type that is not nested. It is NULL if the text is no such value.
func ParseText(t Type, text []byte) (Value, bool) {
	value, ok := parseText(t, text)
	if !ok {
		return Null, false
	}
	return value, true
}

func parseText(t Type, text []byte) (Value, bool) {
	switch t.Kind {
	case KindBoolean:
		return BoolValue(ParseBool(text)), true
	case KindString, KindVarchar, KindChar, KindBinary:
		return StringValue(string(t.Clip(text))), true
	case KindFloat, KindDouble:
		f, ok := ParseFloat(t, text)
		return FloatValue(f), ok
	case KindDecimal:
		return wideResult(ParseDecimal(t, text))
	case KindTimestamp:
		return wideResult(ParseTimestamp(text))
	case KindInstant:
		return wideResult(parseInstant(text, t.Zone()))
	case KindDayTime:
		return wideResult(ParseDayTime(text))
	case KindTinyInt, KindSmallInt, KindInt, KindBigInt:
		return intResult(ParseInt(t, text))
	case KindDate:
		return intResult(ParseDate(text))
	case KindYearMonth:
		return intResult(ParseYearMonth(text))
	default:
		return Null, false
	}
}

func intResult(n int64, ok bool) (Value, bool)   { return IntValue(n), ok }
func wideResult(x Int128, ok bool) (Value, bool) { return WideValue(x), ok }

// ParseBool is CAST(text AS BOOLEAN), which is TRUE for all but a few words.
func ParseBool(text []byte) bool {
	for _, word := range [...]string{"", "false", "0", "off", "no"} {
		if bytes.EqualFold(text, []byte(word)) {
			return false
		}
	}
	return true
}

// Clip returns the part of text that a value of type t keeps: VARCHAR and CHAR have a length, and CHAR drops its padding.
func (t Type) Clip(text []byte) []byte {
	if t.Length > 0 && len(text) > int(t.Length) {
		end := 0
		for range t.Length {
			_, size := utf8.DecodeRune(text[end:])
			end += size
		}
		text = text[:end]
	}
	for t.Kind == KindChar && len(text) > 0 && text[len(text)-1] == ' ' {
		text = text[:len(text)-1]
	}
	return text
}
