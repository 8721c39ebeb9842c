package types

import (
	"bytes"
	"fmt"
	"strconv"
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
		return append(appendItems(append(dst, '['), t, v.Items), ']')
	default:
		return append(appendItems(append(dst, '{'), t, v.Items), '}')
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
	const special, escapes = "\"\\\b\f\n\r\t", `"\bfnrt`
	dst = append(dst, '"')
	for _, c := range []byte(s) {
		if c >= ' ' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else if at := bytes.IndexByte([]byte(special), c); at >= 0 {
			dst = append(dst, '\\', escapes[at])
		} else {
			dst = fmt.Appendf(dst, `\u%04x`, c)
		}
	}
	return append(dst, '"')
}

// ParseText is CAST(text AS t) for a type that is not nested.
func ParseText(t Type, text []byte) (Value, bool) {
	value, ok := Value{Valid: true}, true
	var n int64
	switch t.Kind {
	case KindBoolean:
		return BoolValue(ParseBool(text)), true
	case KindString, KindVarchar, KindChar, KindBinary:
		value.Str = string(t.Clip(text))
	case KindFloat, KindDouble:
		value.Float, ok = ParseFloat(t, text)
	case KindDecimal:
		value.Num, ok = ParseDecimal(t, text)
	case KindTimestamp:
		value.Num, ok = ParseTimestamp(text)
	case KindDayTime:
		value.Num, ok = ParseDayTime(text)
	case KindTinyInt, KindSmallInt, KindInt, KindBigInt:
		n, ok = ParseInt(t, text)
		value = IntValue(n)
	case KindDate:
		n, ok = ParseDate(text)
		value = IntValue(n)
	case KindYearMonth:
		n, ok = ParseYearMonth(text)
		value = IntValue(n)
	default:
		ok = false
	}
	if !ok {
		return Null, false
	}
	return value, true
}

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
