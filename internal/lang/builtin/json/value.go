package json

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
)

// maxDepth keeps the recursion over a value from exhausting the stack.
const maxDepth = 1000

// parse returns the object or array that text starts with. Like Hive, it lets control characters and any escape stand
// in a string, and ignores what follows the value.
func parse(text string) gjson.Result {
	mayBeTooDeep := len(text) > maxDepth && strings.Count(text, "[")+strings.Count(text, "{") > maxDepth
	if mayBeTooDeep || !gjson.Valid(text) {
		text = repair(text)
		if !gjson.Valid(text) {
			return gjson.Result{}
		}
	}
	if root := gjson.Parse(text); root.Type == gjson.JSON {
		return root
	}
	return gjson.Result{}
}

// repair makes strict JSON of what Hive accepts. It returns nothing for a value that is not closed, or is nested too deeply.
func repair(text string) string {
	repaired := make([]byte, 0, len(text))
	for depth := 0; text != "" && depth <= maxDepth; {
		c := text[0]
		repaired = append(repaired, c)
		text = text[1:]
		switch c {
		case '"':
			repaired, text = repairString(repaired, text)
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return fn.AsText(repaired)
			}
		}
	}
	return ""
}

// repairString appends the rest of a string whose opening quote has been read, and returns what follows it.
func repairString(dst []byte, text string) (_ []byte, rest string) {
	for at := 0; at < len(text); at++ {
		if text[at] == '"' {
			return append(dst, '"'), text[at+1:]
		}
		if text[at] == '\\' && at+1 < len(text) {
			at++
			if strings.IndexByte(`"\/bfnrtu`, text[at]) >= 0 { // any other escape stands for the character itself
				dst = append(dst, '\\')
			}
		}
		if text[at] < ' ' {
			dst = fmt.Appendf(dst, `\u%04x`, text[at])
		} else {
			dst = append(dst, text[at])
		}
	}
	return dst, ""
}

// member is an object's value for a key. If the key comes twice the later counts, as in Hive.
func member(object gjson.Result, key string) (found gjson.Result) {
	if !object.IsObject() {
		return found
	}
	if strings.Count(object.Raw, key) == 1 { // then the first is the last, and the search may stop there
		return gjson.Get(object.Raw, gjson.Escape(key))
	}
	for name, value := range object.ForEach {
		if name.Str == key {
			found = value
		}
	}
	return found
}

// textOf is a string's characters, or any other value written anew without white space.
func textOf(value gjson.Result) (string, bool) {
	switch value.Type {
	case gjson.Null:
		return "", false
	case gjson.String:
		return value.Str, true
	case gjson.JSON:
		return fn.AsText(appendCompact(make([]byte, 0, len(value.Raw)), value.Raw)), true
	default:
		return fn.AsText(appendCompact(nil, value.Raw)), true
	}
}

// appendCompact writes valid JSON as Jackson does, in one pass however deep it is.
func appendCompact(dst []byte, text string) []byte {
	for text != "" {
		if text[0] <= ' ' {
			text = text[1:]
			continue
		}
		if strings.IndexByte("{}[]:,", text[0]) >= 0 {
			dst = append(dst, text[0])
			text = text[1:]
			continue
		}
		scalar := gjson.Parse(text)
		text = text[len(scalar.Raw):]
		switch {
		case scalar.Type == gjson.String:
			dst = types.AppendQuoted(dst, scalar.Str)
		case scalar.Type == gjson.Number && strings.ContainsAny(scalar.Raw, ".eE"):
			dst = types.AppendFloat(dst, types.Double, scalar.Num)
		default:
			dst = append(dst, scalar.Raw...)
		}
	}
	return dst
}
