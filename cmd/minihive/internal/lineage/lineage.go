// Package lineage tells which scripts read and write which tables, and where each written column comes from.
package lineage

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/minihive/minihive/cmd/minihive/internal/check"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// Lineage is all that is known of some scripts. Names are in full, and lists of them sorted.
type Lineage struct {
	Columns []*Column `json:"columns"`
	// Scripts are in an order in which they can run.
	Scripts []*Script `json:"scripts"`
	// Cycles holds the groups of scripts that need one another, so that no order is right.
	Cycles [][]string `json:"cycles"`
	// Uncreated lists the tables that are read or written, and that no script creates.
	Uncreated []string `json:"uncreated"`
	// Unresolved lists the statements whose columns are left out, since they could not be bound.
	Unresolved []Place `json:"unresolved"`
	// Focus is set once all but one column's relatives have been left out.
	Focus *Focus `json:"focus,omitempty"`

	// parents holds every lasting table and view, with those whose rows go into it.
	parents links
}

// Place is the first line of a statement.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Column is a column that a statement writes.
type Column struct {
	Target     string   `json:"target"`
	Sources    []string `json:"sources"`
	Conditions []string `json:"conditions"`
	Place
	Temporary bool `json:"temporary,omitempty"`

	table string
}

// Script is a file, and the lasting tables and views that it uses.
type Script struct {
	File    string   `json:"file"`
	Creates []string `json:"creates"`
	Reads   []string `json:"reads"`
	Writes  []string `json:"writes"`

	needs []string // the tables that need only exist
}

// union returns a new sorted list, which is never nil.
func union(lists ...[]string) []string {
	all := append([]string{}, slices.Concat(lists...)...)
	slices.Sort(all)
	return slices.Compact(all)
}

// builder collects the lineage of one run after another.
type builder struct {
	*Lineage
	scripts map[string]*Script
	columns map[columnKey]*Column
	// temporaries holds the temporary tables of the current run.
	temporaries map[string]*temporary
}

type columnKey struct {
	Place
	target string
}

// temporary is what has gone into a temporary table.
type temporary struct {
	sources            map[string][]string // by the full name of its column
	conditions, tables []string
}

// Of works out the lineage of scripts that have been checked.
func Of(report *check.Report) *Lineage {
	l := &Lineage{Columns: []*Column{}, Unresolved: []Place{}, parents: links{}}
	b := &builder{Lineage: l, scripts: map[string]*Script{}, columns: map[columnKey]*Column{}}
	for _, steps := range report.Runs {
		b.temporaries = map[string]*temporary{}
		for _, step := range steps {
			b.add(step)
		}
	}
	l.Scripts, l.Cycles = order(slices.SortedFunc(maps.Values(b.scripts), func(a, b *Script) int { return cmp.Compare(a.File, b.File) }))
	var used, created []string
	for _, script := range l.Scripts {
		used = append(used, slices.Concat(script.Reads, script.Writes, script.needs)...)
		created = append(created, script.Creates...)
	}
	created = union(created)
	l.Uncreated = slices.DeleteFunc(union(used), func(table string) bool {
		_, isCreated := slices.BinarySearch(created, table)
		return isCreated
	})
	for _, table := range union(used, created) {
		l.parents[table] = union(l.parents[table])
	}
	return l
}

func (b *builder) add(step check.Step) {
	place := Place{step.File, step.Line}
	if !step.Bound && !slices.Contains(b.Unresolved, place) {
		b.Unresolved = append(b.Unresolved, place)
	}
	for _, table := range shown(step.Creates) {
		delete(b.temporaries, table)
		if step.Temporary {
			b.temporaries[table] = &temporary{sources: map[string][]string{}}
		}
	}
	b.addTables(step)
	if step.Graph == nil {
		return
	}
	for _, sink := range step.Graph.Sinks {
		if sink.Desc.(*ir.FileSink).Target != nil {
			b.addColumns(step, sink)
		}
	}
}

func shown(names []string) (spelt []string) {
	for _, name := range names {
		spelt = append(spelt, check.ShowVariables(name))
	}
	return spelt
}

func nameIn(step check.Step, table string) string {
	return check.ShowVariables(cmp.Or(step.Aliases[table], table))
}

func (b *builder) lasting(tables []string) []string {
	return slices.DeleteFunc(slices.Clone(tables), func(table string) bool { return b.temporaries[table] != nil })
}

func (b *builder) addTables(step check.Step) {
	reads := shown(step.Reads)
	writes := shown(step.Writes)
	creates := shown(step.Creates)
	parents := b.lasting(reads)
	for _, table := range reads {
		if t := b.temporaries[table]; t != nil {
			parents = append(parents, t.tables...)
		}
	}
	for _, table := range slices.Concat(writes, creates) {
		if t := b.temporaries[table]; t != nil {
			t.tables = union(t.tables, parents)
		} else {
			b.parents[table] = append(b.parents[table], parents...)
		}
	}
	script := b.scripts[step.File]
	if script == nil {
		script = &Script{File: step.File}
		b.scripts[step.File] = script
	}
	switch {
	case step.View:
		script.needs = append(script.needs, reads...)
		reads = nil
	case len(reads) > 0: // CREATE TABLE AS writes what it creates
		writes = append(writes, creates...)
	}
	if step.Graph != nil && !step.View {
		for _, input := range step.Graph.Inputs { // those behind views too
			reads = append(reads, nameIn(step, input.Table.FullName()))
		}
	}
	script.Reads = union(script.Reads, b.lasting(reads))
	script.Writes = union(script.Writes, b.lasting(writes))
	script.Creates = union(script.Creates, b.lasting(creates))
}

func (b *builder) addColumns(step check.Step, op *ir.Op) {
	target := op.Desc.(*ir.FileSink).Target
	values, deciders := step.Graph.SinkLineage(op)
	conditions := b.resolve(step, deciders)
	for _, below := range ir.Below(op) {
		scan, isScan := below.Desc.(*ir.TableScan)
		if isScan && scan.Table.Kind == meta.Temporary {
			conditions = union(conditions, b.temporary(nameIn(step, scan.Table.FullName())).conditions)
		}
	}
	table := nameIn(step, target.Table.FullName())
	values = slices.Insert(values, len(target.Table.Columns), make([][]ir.Origin, len(target.Static))...)
	var written []*Column
	for i, column := range target.Table.AllColumns() {
		written = append(written, &Column{
			Target: table + "." + check.ShowVariables(column.Name), Sources: b.resolve(step, values[i]), Conditions: conditions,
			Place: Place{step.File, step.Line}, Temporary: target.Table.Kind == meta.Temporary, table: table,
		})
	}
	if target.Table.Kind == meta.Temporary {
		b.temporary(table).take(written, target.Overwrite && len(target.Table.PartitionKeys) == 0)
	}
	for _, column := range written {
		b.record(column)
	}
}

// temporary returns an empty one for a table that was made under another name.
func (b *builder) temporary(name string) *temporary {
	if b.temporaries[name] == nil {
		b.temporaries[name] = &temporary{sources: map[string][]string{}}
	}
	return b.temporaries[name]
}

func (t *temporary) take(written []*Column, replaces bool) {
	if replaces {
		clear(t.sources)
		t.conditions = nil
	}
	for _, column := range written {
		t.sources[column.Target] = union(t.sources[column.Target], column.Sources)
	}
	t.conditions = union(t.conditions, written[0].Conditions)
}

// resolve names origins, and puts its own sources in the place of a temporary table's column.
func (b *builder) resolve(step check.Step, origins []ir.Origin) []string {
	var names []string
	for _, origin := range origins {
		table := nameIn(step, origin.Table)
		name := table + "." + check.ShowVariables(strings.ToLower(origin.Column))
		if t := b.temporaries[table]; t != nil && t.sources[name] != nil {
			names = append(names, t.sources[name]...)
		} else {
			names = append(names, name)
		}
	}
	return union(names)
}

// record merges the columns of a statement that is met more than once.
func (b *builder) record(column *Column) {
	key := columnKey{column.Place, column.Target}
	known := b.columns[key]
	if known == nil {
		b.columns[key] = column
		b.Columns = append(b.Columns, column)
		return
	}
	known.Sources = union(known.Sources, column.Sources)
	known.Conditions = union(known.Conditions, column.Conditions)
}
