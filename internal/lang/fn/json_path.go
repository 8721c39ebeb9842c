package fn

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// jsonPath is the steps between the dots of a path. It is nil if the path is not valid, which matches nothing.
type jsonPath []jsonStep

// jsonStep is a key, or none, and then subscripts, of which -1 is [*].
type jsonStep struct {
	key        string
	subscripts []int
}

func compileJSONPath(source string) (jsonPath, error) {
	var path jsonPath
	for n, text := range strings.Split(source, ".") {
		pieces := strings.Split(text, "[")
		step := jsonStep{key: pieces[0]}
		if n == 0 && step.key != "$" || n > 0 && text == "" {
			return nil, nil
		}
		for _, piece := range pieces[1:] {
			index, err := strconv.ParseUint(strings.TrimSuffix(piece, "]"), 10, 31)
			if piece == "*]" {
				step.subscripts = append(step.subscripts, -1)
			} else if step.subscripts = append(step.subscripts, int(index)); err != nil {
				return nil, nil
			}
		}
		path = append(path, step)
	}
	path[0].key = ""
	return path, nil
}

func (path jsonPath) find(text string) (value gjson.Result) {
	if path != nil {
		value = parseJSON(text)
	}
	for _, step := range path {
		if step.key != "" {
			value = descend(value, step.key)
		}
		if step.subscripts != nil {
			value = subscript(value, step.subscripts)
		}
	}
	return value
}

// descend takes a key from an object, or from each object of an array, which gives one flat array.
func descend(value gjson.Result, key string) gjson.Result {
	if !value.IsArray() {
		return jsonMember(value, key)
	}
	var found []gjson.Result
	for _, element := range value.Array() {
		found = append(found, jsonMember(element, key).Array()...)
	}
	return jsonArray(found)
}

func subscript(value gjson.Result, subscripts []int) gjson.Result {
	found := []gjson.Result{value}
	for _, index := range subscripts {
		var next []gjson.Result
		for _, array := range found {
			if elements := array.Array(); array.IsArray() && index < 0 {
				next = append(next, elements...)
			} else if array.IsArray() && index < len(elements) {
				next = append(next, elements[index])
			}
		}
		found = next
	}
	if len(found) == 1 {
		return found[0]
	}
	return jsonArray(found)
}

// jsonArray is an array of values, or nothing if there are none.
func jsonArray(values []gjson.Result) gjson.Result {
	if len(values) == 0 {
		return gjson.Result{}
	}
	raw := make([]string, len(values))
	for i, value := range values {
		raw[i] = value.Raw
	}
	return gjson.Parse("[" + strings.Join(raw, ",") + "]")
}
