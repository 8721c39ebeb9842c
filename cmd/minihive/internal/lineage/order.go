package lineage

import (
	"cmp"
	"slices"
)

// order puts each script after those that create the tables that it uses, and that write those that it reads.
// It finds the cycles by Tarjan's algorithm, which yields each strongly connected component after those that it needs.
func order(scripts []*Script) (ordered []*Script, cycles [][]string) {
	ordered, cycles = []*Script{}, [][]string{}
	before := prerequisites(scripts)
	var stack []*Script
	depth := map[*Script]int{} // its place on the stack, from 1; past any place once it is ordered
	var visit func(*Script) int
	visit = func(script *Script) (lowest int) {
		if depth[script] > 0 {
			return depth[script]
		}
		stack = append(stack, script)
		depth[script] = len(stack)
		lowest = len(stack)
		for _, other := range before(script) {
			lowest = min(lowest, visit(other))
		}
		if lowest < depth[script] {
			return lowest
		}
		group := slices.Clone(stack[lowest-1:])
		stack = stack[:lowest-1]
		slices.SortFunc(group, func(a, b *Script) int { return cmp.Or(len(b.Creates)-len(a.Creates), cmp.Compare(a.File, b.File)) })
		var files []string
		for _, member := range group {
			depth[member] = len(scripts) + 1
			files = append(files, member.File)
		}
		if len(group) > 1 {
			cycles = append(cycles, files)
		}
		ordered = append(ordered, group...)
		return depth[script]
	}
	for _, script := range scripts {
		visit(script)
	}
	return ordered, cycles
}

// prerequisites returns the function that lists the scripts that must run before one.
func prerequisites(scripts []*Script) func(*Script) []*Script {
	creators := map[string][]*Script{}
	writers := map[string][]*Script{}
	for _, script := range scripts {
		for _, table := range script.Creates {
			creators[table] = append(creators[table], script)
		}
		for _, table := range script.Writes {
			writers[table] = append(writers[table], script)
		}
	}
	return func(script *Script) (before []*Script) {
		for _, table := range union(script.Reads, script.Writes, script.needs) {
			isOwn := slices.Contains(script.Creates, table)
			if !isOwn {
				before = append(before, creators[table]...)
			}
			isScratch := isOwn && slices.Contains(script.Writes, table)
			if !isScratch && slices.Contains(script.Reads, table) {
				before = append(before, writers[table]...)
			}
		}
		return before
	}
}
