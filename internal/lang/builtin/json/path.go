package json

import (
	"errors"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/minihive/minihive/internal/lang/fn"
)

// path is a compiled path of get_json_object. One without steps matches nothing.
//
// Hive reads a path loosely. Of what stands between two dots, it takes the key characters at the start for a key, and
// each [digits] or [*] for a subscript. It ignores all else.
type path struct {
	steps []step
	root  rootKind
}

// rootKind is what a path needs the whole text to be.
type rootKind int

const (
	objectRoot rootKind = iota
	arrayRoot
	anyRoot
)

// step is a key, or none, and then subscripts.
type step struct {
	key        string
	subscripts []int
}

const everyElement = -1 // the subscript [*]

func compilePath(source string) path {
	switch {
	case source == "$":
		return path{steps: []step{{}}, root: anyRoot}
	case strings.HasPrefix(source, "$["):
		return compileSteps(source[len("$"):], arrayRoot)
	case strings.HasPrefix(source, "$.["):
		return compileSteps(source[len("$."):], arrayRoot)
	case strings.HasPrefix(source, "$."):
		return compileSteps(source[len("$."):], objectRoot)
	default:
		return path{}
	}
}

func compileSteps(source string, root rootKind) path {
	p := path{root: root}
	for text := range strings.SplitSeq(source, ".") {
		key := text[:keyLength(text)]
		needsKey := root == objectRoot || len(p.steps) > 0
		if key == "" && needsKey {
			return path{}
		}
		p.steps = append(p.steps, step{key, subscriptsIn(text)})
	}
	return p
}

func keyLength(text string) int {
	const keyCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-: \t\n\v\f\r"
	return len(text) - len(strings.TrimLeft(text, keyCharacters))
}

func subscriptsIn(text string) (subscripts []int) {
	for _, opened := range strings.Split(text, "[")[1:] {
		inside, _, closed := strings.Cut(opened, "]")
		index, err := strconv.ParseUint(inside, 10, 31)
		switch {
		case !closed:
		case inside == "*":
			subscripts = append(subscripts, everyElement)
		case err == nil || errors.Is(err, strconv.ErrRange):
			subscripts = append(subscripts, int(index))
		}
	}
	return subscripts
}

// unreachableKey finds a key in a path that Hive would not read in full.
func unreachableKey(source string) (key string, found bool) {
	for _, text := range strings.Split(source, ".")[1:] {
		key, _, _ = strings.Cut(text, "[")
		if keyLength(key) < len(key) {
			return key, true
		}
	}
	return "", false
}

func (p path) find(r *fn.Row, text string) gjson.Result {
	if p.steps == nil {
		return gjson.Result{}
	}
	value := parse(text)
	if p.root != anyRoot && value.IsArray() != (p.root == arrayRoot) {
		return gjson.Result{}
	}
	for i := 0; i < len(p.steps) && value.Exists() && !r.Stopped(); i++ {
		if key := p.steps[i].key; key != "" {
			value = descend(r, value, key)
		}
		if subscripts := p.steps[i].subscripts; subscripts != nil {
			value = subscript(r, value, subscripts)
		}
	}
	return value
}

// descend takes a key from an object, or from each object of an array, which gives one flat array.
func descend(r *fn.Row, value gjson.Result, key string) gjson.Result {
	if !value.IsArray() {
		return member(value, key)
	}
	var found []string
	for _, element := range value.ForEach {
		if r.Stopped() {
			return gjson.Result{}
		}
		for _, item := range member(element, key).Array() {
			found = append(found, item.Raw)
		}
	}
	return arrayOf(found)
}

// subscript gives one value as it is, and several as an array.
func subscript(r *fn.Row, value gjson.Result, subscripts []int) gjson.Result {
	found := []string{value.Raw}
	for i := 0; i < len(subscripts) && !r.Stopped(); i++ {
		var next []string
		for _, raw := range found {
			next = appendElements(r, next, gjson.Parse(raw), subscripts[i])
		}
		found = next
	}
	if len(found) == 1 {
		return gjson.Parse(found[0])
	}
	return arrayOf(found)
}

// appendElements appends the texts of the elements that a subscript picks, if value is an array.
func appendElements(r *fn.Row, dst []string, value gjson.Result, index int) []string {
	if !value.IsArray() {
		return dst
	}
	place := 0
	for _, element := range value.ForEach {
		switch {
		case r.Stopped():
			return nil
		case index == place:
			return append(dst, element.Raw)
		case index == everyElement:
			dst = append(dst, element.Raw)
		}
		place++
	}
	return dst
}

// arrayOf is an array of the values that have those texts, or nothing if there are none.
func arrayOf(raw []string) gjson.Result {
	if len(raw) == 0 {
		return gjson.Result{}
	}
	return gjson.Parse("[" + strings.Join(raw, ",") + "]")
}
