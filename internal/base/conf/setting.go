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
	aliases = map[string]string{
		"mapred.output.compression.type":       "mapreduce.output.fileoutputformat.compress.type",
		"mapred.output.compression.codec":      "mapreduce.output.fileoutputformat.compress.codec",
		"hive.ppd.recognizetransitivity":       "hive.ppd.recognizetransivity",
		"hive.limit.query.max.table.partition": "hive.metastore.limit.partition.request",
		"metastore.limit.partition.request":    "hive.metastore.limit.partition.request",

		"hive.exec.orc.compression.strategy":          "orc.compression.strategy",
		"hive.exec.orc.default.buffer.size":           "orc.compress.size",
		"hive.exec.orc.default.compress":              "orc.compress",
		"hive.exec.orc.default.row.index.stride":      "orc.row.index.stride",
		"hive.exec.orc.default.stripe.size":           "orc.stripe.size",
		"hive.exec.orc.dictionary.key.size.threshold": "orc.dictionary.key.threshold",
		"hive.exec.orc.encoding.strategy":             "orc.encoding.strategy",
		"hive.exec.orc.skip.corrupt.data":             "orc.skip.corrupt.data",
		"hive.exec.orc.write.format":                  "orc.write.format",
		"hive.orc.row.index.stride.dictionary.check":  "orc.dictionary.early.check",
		"orc.default.bloom.fpp":                       "orc.bloom.filter.fpp",
	}
)

func declare[T any](key, fallback string, parse func(string) (T, error), doc string) Setting[T] {
	check := func(text string) error {
		_, err := parse(text)
		return err
	}
	declaration := Declaration{Key: key, Default: fallback, Doc: doc, check: check}
	declarations[key] = declaration
	return Setting[T]{declaration, parse}
}

// Declarations lists all settings by key.
func Declarations() []Declaration {
	return slices.SortedFunc(maps.Values(declarations), func(a, b Declaration) int { return strings.Compare(a.Key, b.Key) })
}

// Get returns the setting's value in s.
func (setting Setting[T]) Get(s Settings) T {
	if text, set := s[setting.Key]; set {
		if value, err := setting.parse(text); err == nil {
			return value
		}
	}
	value, _ := setting.parse(setting.Default) // a test parses every default
	return value
}

// IsSet reports whether s gives the setting a value, even if that is the default.
func (setting Setting[T]) IsSet(s Settings) bool {
	_, set := s[setting.Key]
	return set
}

// Settings holds the keys that have been set, declared or not. Change it only through its methods.
type Settings map[string]string

// Set stores a value. An unknown key is stored too, because real scripts carry dozens of cluster settings.
// Whoever takes the value from a user also shows its Warning.
func (s Settings) Set(key, value string) error {
	key = canonical(key)
	if err := validate(key, value); err != nil {
		return err
	}
	s[key] = value
	return nil
}

func validate(key, value string) error {
	declaration, known := declarations[key]
	isOurs := strings.HasPrefix(key, "minihive.")
	switch {
	case key == "":
		return errors.New("a setting needs a key")
	case !known && isOurs:
		return diag.Errorf("there is no setting %s", key).Suggest(key, slices.Collect(maps.Keys(declarations)))
	case !known:
		return nil
	}
	err := declaration.check(value)
	if err == nil || errors.Is(err, errNotBoolean) && !isOurs {
		return nil
	}
	return diag.Errorf("%q is not a value for %s", value, key).Hint("%v", err)
}

// Limits are the cores and memory that the settings allow a statement.
func (s Settings) Limits() resource.Limits {
	return resource.Limits{Threads: Threads.Get(s), Memory: MemoryLimit.Get(s)}
}

// Reset gives a key its default again.
func (s Settings) Reset(key string) { delete(s, canonical(key)) }

// Lookup returns the text that a key was set to, or else its default. A secret comes back masked.
func (s Settings) Lookup(key string) (value string, found bool) {
	key = canonical(key)
	if text, set := s[key]; set {
		return Shown(key, text), true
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
