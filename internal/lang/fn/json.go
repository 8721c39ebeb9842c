package fn

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/minihive/minihive/internal/data/types"
)

func jsonFunctions() []*Function {
	return []*Function{{
		Name: "get_json_object",
		Doc: "get_json_object(json, path) is the value at a path such as '$.a.b[0]' or '$.a[*].c', as text. " +
			"It is NULL if there is none or the JSON is not valid.",
		Scalar: takes(aString, aString).returns(types.String, withPattern(1, compileJSONPath, func(r *row, path jsonPath) {
			r.setTextOrNull(jsonText(path.find(r.text(0))))
		})),
	}, {
		Name:   "json_read",
		Doc:    "json_read(json, type) reads JSON as a value of a type such as 'struct<a:int,b:array<string>>'.",
		Scalar: takes(aString, aString).then(bindJSONRead),
	}}
}

// parseJSON returns the object or array that text starts with. Like Hive, it lets control characters and any escape
// stand in a string, and ignores what follows the value.
func parseJSON(text string) gjson.Result {
	if len(text) > maxJSONDepth && strings.Count(text, "[")+strings.Count(text, "{") > maxJSONDepth || !gjson.Valid(text) {
		if text = mendJSON(text); !gjson.Valid(text) {
			return gjson.Result{}
		}
	}
	if root := gjson.Parse(text); root.Type == gjson.JSON {
		return root
	}
	return gjson.Result{}
}

// maxJSONDepth keeps the recursion over a value from exhausting the stack.
const maxJSONDepth = 1000

// mendJSON returns nothing for a value that is not closed, or is nested too deeply.
func mendJSON(text string) string {
	mended, depth, quoted := make([]byte, 0, len(text)), 0, false
	for at := 0; at < len(text) && depth <= maxJSONDepth; at++ {
		c := text[at]
		if quoted && c == '\\' && at+1 < len(text) {
			at++
			if c = text[at]; strings.IndexByte(`"\/bfnrtu`, c) >= 0 {
				mended = append(mended, '\\', c)
				continue
			}
		}
		switch {
		case quoted && c < ' ':
			mended = fmt.Appendf(mended, `\u%04x`, c)
			continue
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '{' || c == '['):
			depth++
		case !quoted && (c == '}' || c == ']'):
			if depth--; depth == 0 {
				return asText(append(mended, c))
			}
		}
		mended = append(mended, c)
	}
	return ""
}

// jsonMember is an object's value for a key. If the key comes twice the later counts, as in Hive.
func jsonMember(object gjson.Result, key string) (found gjson.Result) {
	if !object.IsObject() {
		return found
	}
	if strings.Count(object.Raw, key) == 1 { // then the first is the last, and the search may stop there
		return gjson.Get(object.Raw, gjson.Escape(key))
	}
	object.ForEach(func(name, value gjson.Result) bool {
		if name.Str == key {
			found = value
		}
		return true
	})
	return found
}

func jsonMembers(text string) func(key string) (string, bool) {
	object := parseJSON(text)
	return func(key string) (string, bool) { return jsonText(jsonMember(object, key)) }
}

// jsonText is a string's characters, or any other value written anew without white space.
func jsonText(value gjson.Result) (string, bool) {
	if value.Type == gjson.String || value.Type == gjson.Null {
		return value.Str, value.Type == gjson.String
	}
	return asText(appendCompact(nil, value)), true
}

func appendCompact(dst []byte, value gjson.Result) []byte {
	switch {
	case value.Type == gjson.String:
		return types.AppendQuoted(dst, value.Str)
	case value.Type == gjson.Number && strings.ContainsAny(value.Raw, ".eE"):
		return types.AppendFloat(dst, types.Double, value.Num)
	case value.Type != gjson.JSON:
		return append(dst, value.Raw...)
	}
	dst, start := append(dst, value.Raw[0]), len(dst)+1
	value.ForEach(func(name, item gjson.Result) bool {
		if len(dst) > start {
			dst = append(dst, ',')
		}
		if value.IsObject() {
			dst = append(types.AppendQuoted(dst, name.Str), ':')
		}
		dst = appendCompact(dst, item)
		return true
	})
	return append(dst, value.Raw[0]+']'-'[')
}

func bindJSONRead(call Call) (*Scalar, error) {
	name, err := call.constant(1)
	if err != nil {
		return nil, err
	}
	t, err := types.Parse(strings.ToLower(name.Str))
	if err != nil {
		return nil, err
	}
	return call.gives(t, eachRow(func(r *row) {
		if wrapped := parseJSON("[" + r.text(0) + "]"); wrapped.Exists() { // the brackets admit a value of any kind
			r.setValue(readJSON(wrapped.Get("0"), t))
		} else {
			r.fail("was given text that is not JSON: %.60q", r.text(0))
		}
	}))
}

// readJSON converts a value as CAST would. What has another shape than t becomes NULL.
func readJSON(value gjson.Result, t types.Type) types.Value {
	if !t.IsNested() && value.Type != gjson.Null {
		scalar, _ := types.ParseText(t, asBytes(value.String()))
		return scalar
	}
	if value.Type != gjson.JSON || value.IsArray() != (t.Kind == types.KindArray) {
		return types.Null
	}
	var found items
	if t.Kind == types.KindStruct {
		found = make(items, len(t.Fields()))
	}
	value.ForEach(func(name, item gjson.Result) bool {
		if t.Kind == types.KindArray {
			found = append(found, readJSON(item, t.Element()))
		} else if t.Kind == types.KindMap {
			found = putEntry(found, readJSON(name, t.Key()), readJSON(item, t.Element()))
		} else if member := memberIndex(t, name.Str); member >= 0 {
			found[member] = readJSON(item, t.Fields()[member].Type)
		}
		return true
	})
	return types.NestedValue(found...)
}
