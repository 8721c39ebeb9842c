package lineage

import (
	"maps"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
)

// Focus is one column's relatives, through any number of statements.
type Focus struct {
	Column string `json:"column"`
	// Sources give it its value, and Conditions bear only on which rows there are.
	Sources    []string `json:"sources"`
	Conditions []string `json:"conditions"`
	// It gives its value to Feeds, and bears only on which rows there are of Affects.
	Feeds   []string `json:"feeds"`
	Affects []string `json:"affects"`
}

// links leads from a name to its neighbours.
type links map[string][]string

func (l links) reversed() links {
	reversed := links{}
	for _, from := range slices.Sorted(maps.Keys(l)) {
		for _, to := range l[from] {
			reversed[to] = append(reversed[to], from)
		}
	}
	return reversed
}

// reach lists the other names that can be reached from start, the nearest first.
func (l links) reach(start string) []string {
	found := []string{start}
	seen := map[string]bool{start: true}
	for i := 0; i < len(found); i++ {
		for _, next := range l[found[i]] {
			if !seen[next] {
				seen[next] = true
				found = append(found, next)
			}
		}
	}
	return found[1:]
}

func setOf(lists ...[]string) map[string]bool {
	set := map[string]bool{}
	for _, name := range slices.Concat(lists...) {
		set[name] = true
	}
	return set
}

func without(names, others []string) []string {
	isOther := setOf(others)
	return slices.DeleteFunc(union(names), func(name string) bool { return isOther[name] })
}

func tableOf(column string) string { return column[:max(strings.LastIndexByte(column, '.'), 0)] }

// Narrow leaves only what a column comes from and what it feeds. Its name may lack the database.
func (l *Lineage) Narrow(name string) error {
	values, all := links{}, links{}
	for _, c := range l.Columns {
		if !c.Temporary {
			values[c.Target] = union(values[c.Target], c.Sources)
			all[c.Target] = union(all[c.Target], c.Sources, c.Conditions)
		}
	}
	users := all.reversed()
	column, err := findColumn(strings.ToLower(name), union(slices.Collect(maps.Keys(all)), slices.Collect(maps.Keys(users))))
	if err != nil {
		return err
	}
	f := &Focus{Column: column, Sources: union(values.reach(column)), Feeds: union(values.reversed().reach(column))}
	f.Conditions = without(all.reach(column), f.Sources)
	f.Affects = without(users.reach(column), f.Feeds)
	l.Focus = f
	related := []string{column}
	related = slices.Concat(related, f.Sources, f.Conditions, f.Feeds, f.Affects)
	isRelated := setOf(related)
	l.Columns = slices.DeleteFunc(l.Columns, func(c *Column) bool { return !isRelated[c.Target] })
	l.keepTables(related)
	return nil
}

func findColumn(name string, known []string) (string, error) {
	matches := slices.DeleteFunc(slices.Clone(known), func(column string) bool { return !strings.HasSuffix("."+column, "."+name) })
	switch len(matches) {
	case 0:
		return "", diag.Errorf("no statement writes the column %s, or uses it to write another", name).Suggest(name, known)
	case 1:
		return matches[0], nil
	}
	return "", diag.Errorf("%s may mean %s or %s", name, matches[0], matches[1]).Hint("write database.table.column")
}

// keepTables leaves the tables of some columns, and the scripts that write the columns that are left.
func (l *Lineage) keepTables(columns []string) {
	l.parents = links{}
	for _, column := range columns {
		l.parents[tableOf(column)] = nil
	}
	files := map[string]bool{}
	for _, c := range l.Columns {
		files[c.File] = true
		for _, source := range slices.Concat(c.Sources, c.Conditions) {
			if _, isKept := l.parents[tableOf(source)]; isKept {
				l.parents[c.table] = union(l.parents[c.table], []string{tableOf(source)})
			}
		}
	}
	l.Scripts = slices.DeleteFunc(l.Scripts, func(script *Script) bool { return !files[script.File] })
	l.Uncreated = slices.DeleteFunc(l.Uncreated, func(table string) bool {
		_, isKept := l.parents[table]
		return !isKept
	})
}
