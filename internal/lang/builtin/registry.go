// Package builtin lists Hive's functions. Each family of them is a package in this folder.
package builtin

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/minihive/minihive/internal/lang/builtin/aggregate"
	"github.com/minihive/minihive/internal/lang/builtin/arithmetic"
	"github.com/minihive/minihive/internal/lang/builtin/codec"
	"github.com/minihive/minihive/internal/lang/builtin/collection"
	"github.com/minihive/minihive/internal/lang/builtin/conditional"
	"github.com/minihive/minihive/internal/lang/builtin/datetime"
	"github.com/minihive/minihive/internal/lang/builtin/format"
	"github.com/minihive/minihive/internal/lang/builtin/generator"
	"github.com/minihive/minihive/internal/lang/builtin/hashing"
	"github.com/minihive/minihive/internal/lang/builtin/json"
	"github.com/minihive/minihive/internal/lang/builtin/mask"
	"github.com/minihive/minihive/internal/lang/builtin/numeric"
	"github.com/minihive/minihive/internal/lang/builtin/regex"
	"github.com/minihive/minihive/internal/lang/builtin/system"
	"github.com/minihive/minihive/internal/lang/builtin/text"
	"github.com/minihive/minihive/internal/lang/builtin/url"
	"github.com/minihive/minihive/internal/lang/builtin/window"
	"github.com/minihive/minihive/internal/lang/builtin/xml"
	"github.com/minihive/minihive/internal/lang/fn"
)

// family is a group of functions, and a section of the reference page.
type family struct {
	title     string
	functions []*fn.Function
}

// families lists every declaration. They are made on first use, so that start-up pays nothing for them.
var families = sync.OnceValue(func() []family {
	return []family{
		{"Comparisons and conditions", conditional.Functions()},
		{"Arithmetic", arithmetic.Functions()},
		{"Mathematics", numeric.Functions()},
		{"Strings", text.Functions()},
		{"Formatting", format.Functions()},
		{"Regular expressions", regex.Functions()},
		{"Dates and times", datetime.Functions()},
		{"Arrays, maps and structs", collection.Functions()},
		{"JSON", json.Functions()},
		{"URLs", url.Functions()},
		{"XML", xml.Functions()},
		{"Hashes", hashing.Functions()},
		{"Encodings", codec.Functions()},
		{"Masks", mask.Functions()},
		{"The session and Java", system.Functions()},
		{"Aggregates", aggregate.Functions()},
		{"Window functions", window.Functions()},
		{"Table functions", generator.Functions()},
	}
})

// These functions stand for pieces of syntax. They have no name that a statement can call.
var (
	// Interval is INTERVAL (amount) unit. Its second argument is the unit's name.
	Interval = &fn.Function{Name: "interval", Scalar: datetime.BindInterval}
	// ArrayMember is array.member, for an array of structs. Its second argument is the member's number.
	ArrayMember = &fn.Function{Name: "array_member", ID: fn.ArrayMember, Scalar: collection.BindArrayMember}
	// JSONText is a nested value as TRANSFORM sends it to a script.
	JSONText = &fn.Function{Name: "to_json", Scalar: json.BindToJSON}
)

type index struct {
	byName map[string]*fn.Function
	byID   [fn.LastID + 1]*fn.Function
}

var registry = sync.OnceValue(func() *index {
	const expectedNames = 400
	registry := &index{byName: make(map[string]*fn.Function, expectedNames)}
	for _, family := range families() {
		for _, function := range family.functions {
			registry.add(function)
		}
	}
	registry.byID[ArrayMember.ID] = ArrayMember
	return registry
})

func (x *index) add(function *fn.Function) {
	x.byName[function.Name] = function
	for _, alias := range function.Aliases {
		x.byName[alias] = function
	}
	if function.ID != 0 {
		x.byID[function.ID] = function
	}
}

// Lookup finds a function or an operator by its name or an alias, in any case. It returns nil if there is none.
func Lookup(name string) *fn.Function { return registry().byName[strings.ToLower(name)] }

// ByID returns the function that has an ID.
func ByID(id fn.ID) *fn.Function { return registry().byID[id] }

// Names lists every name and alias, sorted.
func Names() []string { return slices.Sorted(maps.Keys(registry().byName)) }
