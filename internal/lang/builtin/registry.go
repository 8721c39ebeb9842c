// Package builtin lists Hive's functions.
package builtin

import (
	"sync"

	"github.com/minihive/minihive/internal/lang/fn"
)

// Lookup finds a function or an operator by its name or an alias, in any case. It returns nil if there is none.
func Lookup(name string) *fn.Function { return fn.Lookup(name) }

// Names lists every name and alias, sorted.
func Names() []string { return fn.Names() }

var byID = sync.OnceValue(func() (index [fn.LastID + 1]*fn.Function) {
	for _, family := range fn.Families() {
		for _, function := range family.Functions {
			index[function.ID] = function
		}
	}
	return index
})

// ByID returns the function that has an ID.
func ByID(id fn.ID) *fn.Function { return byID()[id] }
