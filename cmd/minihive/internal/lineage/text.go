package lineage

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// lines collects text.
type lines []string

func (l *lines) add(format string, args ...any) { *l = append(*l, fmt.Sprintf(format, args...)) }

// list adds nothing if there are no names.
func (l *lines) list(label string, names []string) {
	if len(names) > 0 {
		l.add("%s %s", label, strings.Join(names, ", "))
	}
}

// Text describes the lineage for people.
func (l *Lineage) Text() []string {
	if l.Focus != nil {
		return l.focusText()
	}
	var out lines
	out.add("Scripts, in an order to run them:")
	for _, script := range l.Scripts {
		out.add("  %s", script.File)
		out.list("    creates", script.Creates)
		out.list("    reads", script.Reads)
		out.list("    writes", script.Writes)
	}
	for _, cycle := range l.Cycles {
		out.list("Scripts that need one another:", cycle)
	}
	out.list("Tables that no script creates:", l.Uncreated)
	for i, c := range l.Columns {
		if i == 0 || c.Place != l.Columns[i-1].Place || c.table != l.Columns[i-1].table {
			out.add("%s (%s):", c.table, c.Place)
			out.list("  rows depend on", c.Conditions)
		}
		out.add("  %s <- %s", c.name(), c.sourceList())
	}
	return out
}

func (c *Column) name() string { return strings.TrimPrefix(c.Target, c.table+".") }

func (c *Column) sourceList() string {
	if len(c.Sources) == 0 {
		return "no column"
	}
	return strings.Join(c.Sources, ", ")
}

func (l *Lineage) focusText() []string {
	writers := map[string][]string{}
	for _, c := range l.Columns {
		writers[c.Target] = append(writers[c.Target], c.String())
	}
	withWriters := func(column string) string {
		if len(writers[column]) == 0 {
			return column
		}
		return fmt.Sprintf("%s (%s)", column, strings.Join(writers[column], ", "))
	}
	out := lines{withWriters(l.Focus.Column)}
	section := func(heading string, columns []string) {
		if len(columns) > 0 {
			out.add("  %s:", heading)
		}
		for _, column := range columns {
			out.add("    %s", withWriters(column))
		}
	}
	section("comes from", l.Focus.Sources)
	section("has rows that depend on", l.Focus.Conditions)
	section("feeds", l.Focus.Feeds)
	section("decides rows of", l.Focus.Affects)
	return out
}

// Dot draws the tables for Graphviz. One that no script creates has a dashed border.
func (l *Lineage) Dot() []string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace
	out := lines{"digraph lineage {", "  rankdir=LR;", "  node [shape=box];"}
	isUncreated := setOf(l.Uncreated)
	for _, table := range slices.Sorted(maps.Keys(l.parents)) {
		if isUncreated[table] {
			out.add(`  "%s" [style=dashed];`, escape(table))
		} else {
			out.add(`  "%s";`, escape(table))
		}
		for _, parent := range l.parents[table] {
			out.add(`  "%s" -> "%s";`, escape(parent), escape(table))
		}
	}
	return append(out, "}")
}
