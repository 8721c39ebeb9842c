package json

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/jsonscan"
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
	key        jsonscan.Name
	subscripts []int
	takesEvery bool // one of them is everyElement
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
		subscripts := subscriptsIn(text)
		p.steps = append(p.steps, step{jsonscan.NameOf(key), subscripts, slices.Contains(subscripts, everyElement)})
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
