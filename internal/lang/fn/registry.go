package fn

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Family is a group of functions, and a section of the reference page.
type Family struct {
	Title     string
	Functions []*Function
}

// Families lists every declaration. They are made on first use, so that start-up pays nothing for them.
var Families = sync.OnceValue(func() []Family {
	return []Family{
		{"Comparisons and conditions", conditionalFunctions()},
		{"Arithmetic", slices.Concat(arithmeticFunctions(), bitwiseFunctions())},
		{"Mathematics", slices.Concat(roundingFunctions(), mathFunctions())},
		{"Strings", slices.Concat(stringFunctions(), searchFunctions(), formatFunctions())},
		{"Regular expressions", regexpFunctions()},
		{"Dates and times", slices.Concat(dateFunctions(), clockFunctions())},
		{"Arrays, maps and structs", slices.Concat(collectionFunctions(), arrayFunctions())},
		{"JSON, URLs and XML", slices.Concat(jsonFunctions(), urlFunctions(), xpathFunctions())},
		{"Hashes, encodings and masks", slices.Concat(hashFunctions(), encodingFunctions(), maskFunctions())},
		{"The session", systemFunctions()},
		{"Aggregates", slices.Concat(basicAggregates(), collectingAggregates(), percentileAggregates(), momentAggregates())},
		{"Window functions", windowFunctions()},
		{"Table functions", tableFunctions()},
	}
})

var byName = sync.OnceValue(func() map[string]*Function {
	index := make(map[string]*Function, 400)
	for _, family := range Families() {
		for _, function := range family.Functions {
			index[function.Name] = function
			for _, alias := range function.Aliases {
				index[alias] = function
			}
		}
	}
	return index
})

// Lookup finds a function or an operator by its name or an alias, in any case. It returns nil if there is none.
func Lookup(name string) *Function { return byName()[strings.ToLower(name)] }

// Names lists every name and alias, sorted.
func Names() []string { return slices.Sorted(maps.Keys(byName())) }

// All lists every function once, sorted by name.
func All() []*Function {
	var all []*Function
	for _, family := range Families() {
		all = append(all, family.Functions...)
	}
	slices.SortFunc(all, func(a, b *Function) int { return strings.Compare(a.Name, b.Name) })
	return all
}
