// Package conf declares every setting once, and holds the values that a session has given them.
package conf

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
)

// Declaration describes a setting.
type Declaration struct {
	Key     string
	Default string
	Doc     string
	check   func(text string) error
}

// Setting is a declared key whose values are of type T.
type Setting[T any] struct {
	Declaration
	parse func(text string) (T, error)
}

var (
	declarations = map[string]Declaration{}
	// aliases maps other spellings to declared keys.
	aliases = map[string]string{"hive.ppd.recognizetransitivity": "hive.ppd.recognizetransivity"}
)

func declare[T any](key, fallback string, parse func(string) (T, error), doc string) Setting[T] {
	declarations[key] = Declaration{key, fallback, doc, func(text string) error {
		_, err := parse(text)
		return err
	}}
	return Setting[T]{declarations[key], parse}
}

// Declarations lists all settings by key.
func Declarations() []Declaration {
	return slices.SortedFunc(maps.Values(declarations), func(a, b Declaration) int { return strings.Compare(a.Key, b.Key) })
}

// Get returns the setting's value in s.
func (setting Setting[T]) Get(s Settings) T {
	text, set := s[setting.Key]
	if !set {
		text = setting.Default
	}
	value, _ := setting.parse(text) // Set has checked it
	return value
}

// Settings holds the keys that have been set, declared or not. Change it only through its methods.
type Settings map[string]string

// Set stores a value. An unknown key is stored too, because real scripts carry dozens of cluster settings.
func (s Settings) Set(key, value string) error {
	key = canonical(key)
	declaration, known := declarations[key]
	switch {
	case known:
		if err := declaration.check(value); err != nil {
			return diag.Errorf("%q is not a value for %s", value, key).Hint("%v", err)
		}
	case strings.HasPrefix(key, "minihive."):
		return diag.Errorf("there is no setting %s", key).Suggest(key, slices.Collect(maps.Keys(declarations)))
	case key == "":
		return errors.New("a setting needs a key")
	}
	s[key] = value
	return nil
}

// Limits are the cores and memory that the settings allow a statement.
func (s Settings) Limits() resource.Limits {
	return resource.Limits{Threads: Threads.Get(s), Memory: MemoryLimit.Get(s)}
}

// Reset gives a key its default again.
func (s Settings) Reset(key string) { delete(s, canonical(key)) }

// Lookup returns the text that a key was set to, or else its default.
func (s Settings) Lookup(key string) (value string, found bool) {
	key = canonical(key)
	if value, found = s[key]; found {
		return value, true
	}
	declaration, found := declarations[key]
	return declaration.Default, found
}

func canonical(key string) string {
	if declared, ok := aliases[key]; ok {
		return declared
	}
	return key
}
