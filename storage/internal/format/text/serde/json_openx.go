package serde

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/jsonscan"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// The OpenX SerDe keeps every number as the string that it was written as, and converts that when a column is read.

func (r *jsonReader) convertAsOpenX(v *vec.Vector, row int, n jsonscan.Node) bool {
	text := r.tape.Text(n)
	switch t := v.Type; {
	case t == types.Boolean:
		value, isFaithful := javaBoolean(text)
		if isFaithful {
			v.Bools()[row] = value
		} else {
			r.setCoerced(v, row, n, types.BoolValue(value))
		}
		return true
	case t.IsInteger() && len(text) > 0:
		value, err := parseOpenXInteger(string(text), int(t.Bits()))
		v.Int64s()[row] = value
		return err == nil
	default:
		return delimited.ParseScalar(v, row, text, parseOpenXTimestamp)
	}
}

// javaBoolean is true only for "true", in any case.
func javaBoolean(text []byte) (value, isFaithful bool) {
	value = bytes.EqualFold(text, []byte("true"))
	return value, value || bytes.EqualFold(text, []byte("false"))
}

func parseOpenXInteger(text string, bits int) (int64, error) {
	if digits, isHex := strings.CutPrefix(strings.ToLower(text), "0x"); isHex {
		return strconv.ParseInt(digits, 16, bits)
	}
	return strconv.ParseInt(text, 10, bits)
}

// parseOpenXTimestamp turns a time with an offset to UTC. A number counts seconds since 1970, or milliseconds if it is long.
func parseOpenXTimestamp(text []byte) (types.Int128, bool) {
	const millisLength, mostSeconds = 13, 1e15
	if bytes.IndexByte(text, ':') >= 0 {
		t, ok := parseTime(text, []string{time.RFC3339, "2006-01-02T15:04:05-0700", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05-0700"})
		return types.TimestampOf(t.UTC()), ok
	}
	if bytes.IndexByte(text, '.') >= 0 {
		seconds, ok := types.ParseFloat(types.Double, text)
		return fromMillis(int64(seconds * 1000)), ok && seconds > -mostSeconds && seconds < mostSeconds
	}
	count, ok := types.ParseInt(types.BigInt, text)
	if len(text) >= millisLength {
		return fromMillis(count), ok
	}
	return types.Seconds(count, 0), ok
}

// appendOpenXString is what a STRING column makes of a value.
func (r *jsonReader) appendOpenXString(dst []byte, n jsonscan.Node) []byte {
	switch r.tape.Kind(n) {
	case jsonscan.Integer, jsonscan.Float, jsonscan.String:
		return append(dst, r.tape.Text(n)...)
	default:
		return r.appendOpenXJSON(dst, n)
	}
}

// appendOpenXJSON writes a value as the SerDe holds it: with numbers in quotes, and keys folded and in a hash table's order.
func (r *jsonReader) appendOpenXJSON(dst []byte, n jsonscan.Node) []byte {
	switch r.tape.Kind(n) {
	case jsonscan.Null:
		return append(dst, "null"...)
	case jsonscan.True, jsonscan.False:
		return strconv.AppendBool(dst, r.tape.Kind(n) == jsonscan.True)
	case jsonscan.Array:
		dst = append(dst, '[')
		for element := range r.tape.Children(n) {
			dst = append(r.appendOpenXJSON(dst, element), ',')
		}
		return jsonscan.Close(dst, ']')
	case jsonscan.Object:
		members := r.tape.AppendMembers(nil, n)
		r.sortAsHashMap(members)
		dst = append(dst, '{')
		for _, member := range members {
			dst = append(appendOpenXQuoted(dst, r.fold(r.tape.Key(member))), ':')
			dst = append(r.appendOpenXJSON(dst, member), ',')
		}
		return jsonscan.Close(dst, '}')
	default:
		return appendOpenXQuoted(dst, string(r.tape.Text(n)))
	}
}

// appendOpenXQuoted escapes more than JSON needs: the slash of </, and some ranges of punctuation and control characters.
func appendOpenXQuoted(dst []byte, text string) []byte {
	quoted := strings.ReplaceAll(string(types.AppendQuoted(nil, text)), "</", `<\/`)
	for _, c := range quoted {
		if c >= 0x80 && c < 0xa0 || c >= 0x2000 && c < 0x2100 {
			dst = fmt.Appendf(dst, `\u%04x`, c)
		} else {
			dst = utf8.AppendRune(dst, c)
		}
	}
	return dst
}

// sortAsHashMap puts the members of an object in the order in which a Java HashMap gives them back.
func (r *jsonReader) sortAsHashMap(members []jsonscan.Node) {
	type placed struct {
		member jsonscan.Node
		bucket uint32
	}
	buckets := 16
	for 4*len(members) > 3*buckets {
		buckets *= 2
	}
	order := make([]placed, len(members))
	for i, member := range members {
		hash := javaHash(r.fold(r.tape.Key(member)))
		order[i] = placed{member, (hash ^ hash>>16) % uint32(buckets)}
	}
	slices.SortStableFunc(order, func(a, b placed) int { return cmp.Compare(a.bucket, b.bucket) })
	for i := range order {
		members[i] = order[i].member
	}
}

// javaHash is String.hashCode.
func javaHash(text string) (hash uint32) {
	for _, unit := range utf16.Encode([]rune(text)) {
		hash = 31*hash + uint32(unit)
	}
	return hash
}
