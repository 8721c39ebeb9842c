// Package diff runs two versions of a script, each in a sandbox, and compares their results and the tables that they write.
package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/minihive/minihive/cmd/minihive/internal/project"
	"github.com/minihive/minihive/cmd/minihive/internal/rowset"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/model/meta"
)

// Output is the comparison of a query's result, a table or a directory.
type Output struct {
	Name string `json:"name"`
	// Place is that of the query or of the last write, in the new script if that has one.
	project.Place
	Same    bool `json:"same"`
	OldRows int  `json:"oldRows"`
	NewRows int  `json:"newRows"`
	// OnlyIn is "old" or "new" if the other version ends without the output.
	OnlyIn string `json:"onlyIn,omitempty"`
	// Columns are those that both versions have. The rows below hold only these.
	Columns      []string `json:"columns"`
	AddedColumns []string `json:"addedColumns,omitempty"`
	LostColumns  []string `json:"lostColumns,omitempty"`
	Added        []Row    `json:"added"`
	Lost         []Row    `json:"lost"`
	Changed      []Change `json:"changed"`
}

// Row is written to JSON with null for NULL.
type Row = rowset.Row

// Change is a row whose key both versions have once, with other values.
type Change struct {
	Old Row `json:"old"`
	New Row `json:"new"`
	// Summary gives the key, and the cells that differ.
	Summary string `json:"summary"`
}

func (c Change) String() string { return c.Summary }

// Report is all that two versions put out.
type Report struct {
	Same     bool            `json:"same"`
	Outputs  []*Output       `json:"outputs"`
	Warnings []*project.Note `json:"warnings,omitempty"`
}

// Run compares two scripts that both start from s. Rows are matched by keys in every output that has all those columns.
func Run(ctx context.Context, s *engine.Session, oldScript, newScript engine.Script, keys []string) (*Report, error) {
	if conf.FixedClock.Get(s.Settings).IsZero() {
		if err := s.Configure(conf.FixedClock.Key, time.Now().Format(time.DateTime)); err != nil {
			return nil, err
		}
	}
	before, err := runVersion(ctx, s, oldScript)
	defer before.close()
	if err != nil {
		return nil, err
	}
	after, err := runVersion(ctx, s, newScript)
	defer after.close()
	if err != nil {
		return nil, err
	}
	c := &comparison{keys: keys, Report: Report{Same: true, Outputs: []*Output{}, Warnings: slices.Concat(before.skipped, after.skipped)}}
	c.addResults(before.results, after.results)
	if err := c.addTables(ctx, before, after); err != nil {
		return nil, err
	}
	if len(keys) > 0 && !c.usedKeys {
		return nil, diag.Errorf("no result or table has the columns of --key %s", strings.Join(keys, ","))
	}
	return &c.Report, nil
}

type comparison struct {
	Report
	keys     []string
	usedKeys bool
}

// addResults pairs the queries in their order.
func (c *comparison) addResults(before, after []result) {
	for i := range max(len(before), len(after)) {
		var old, now result
		if i < len(before) {
			old = before[i]
		}
		if i < len(after) {
			now = after[i]
		}
		c.add(&Output{Name: fmt.Sprintf("result %d", i+1), Place: cmp.Or(now.Place, old.Place)}, old.Set, now.Set)
	}
}

func (c *comparison) addTables(ctx context.Context, before, after *version) error {
	var names []string
	byName := map[string][]write{}
	for _, w := range slices.Concat(before.writes, after.writes) {
		name := w.table.FullName()
		if w.table.Kind == meta.Path {
			name = w.table.Location
		}
		if byName[name] == nil {
			names = append(names, name)
		}
		byName[name] = append(byName[name], w)
	}
	for _, name := range names {
		writes := byName[name]
		old, err := before.read(ctx, writes)
		if err != nil {
			return err
		}
		now, err := after.read(ctx, writes)
		if err != nil {
			return err
		}
		if old != nil || now != nil {
			c.add(&Output{Name: name, Place: writes[len(writes)-1].Place}, old, now)
		}
	}
	return nil
}

// add compares two sets of rows, of which one may be nil.
func (c *comparison) add(o *Output, old, now *rowset.Set) {
	if old == nil {
		o.OnlyIn = "new"
		old = &rowset.Set{Columns: now.Columns}
	} else if now == nil {
		o.OnlyIn = "old"
		now = &rowset.Set{Columns: old.Columns}
	}
	o.OldRows = len(old.Rows)
	o.NewRows = len(now.Rows)
	columns := o.keepSharedColumns(old, now)
	lost, added := rowset.Subtract(old.Rows, now.Rows, columns)
	o.Lost = append([]Row{}, lost...)
	o.Added = append([]Row{}, added...)
	o.Changed = []Change{}
	if places := placesOf(c.keys, o.Columns); len(c.keys) > 0 && len(places) == len(c.keys) {
		c.usedKeys = true
		o.pairByKey(places, columns)
	}
	o.Same = o.OnlyIn == "" && len(lost)+len(added)+len(o.AddedColumns)+len(o.LostColumns) == 0
	c.Same = c.Same && o.Same
	c.Outputs = append(c.Outputs, o)
}

// keepSharedColumns matches columns by their places if there are as many of each, and else by their names.
func (o *Output) keepSharedColumns(old, now *rowset.Set) []types.Field {
	oldNames := namesOf(old.Columns)
	newNames := namesOf(now.Columns)
	o.Columns = newNames
	if len(oldNames) == len(newNames) {
		return now.Columns
	}
	o.LostColumns, o.AddedColumns = rowset.WithoutEqual(oldNames, newNames, strings.Clone)
	o.Columns, _ = rowset.WithoutEqual(newNames, o.AddedColumns, strings.Clone)
	var shared []types.Field
	for _, place := range placesOf(o.Columns, newNames) {
		shared = append(shared, now.Columns[place])
	}
	for _, set := range []*rowset.Set{old, now} {
		places := placesOf(o.Columns, namesOf(set.Columns))
		for i, row := range set.Rows {
			set.Rows[i] = row.Pick(places)
		}
	}
	return shared
}

func namesOf(columns []types.Field) (names []string) {
	for _, column := range columns {
		names = append(names, strings.ToLower(column.Name))
	}
	return names
}

// placesOf leaves out the names that are not among all.
func placesOf(names, all []string) (places []int) {
	for _, name := range names {
		if place := slices.Index(all, strings.ToLower(name)); place >= 0 {
			places = append(places, place)
		}
	}
	return places
}

// pairByKey turns a lost and an added row into a change, if they are the only ones with their key.
func (o *Output) pairByKey(key []int, columns []types.Field) {
	byKey := func(rows []Row) map[string][]Row {
		groups := map[string][]Row{}
		for _, row := range rows {
			groups[row.Pick(key).Key()] = append(groups[row.Pick(key).Key()], row)
		}
		return groups
	}
	lost := byKey(o.Lost)
	added := byKey(o.Added)
	isPaired := func(row Row) bool { return len(lost[row.Pick(key).Key()]) == 1 && len(added[row.Pick(key).Key()]) == 1 }
	for _, old := range o.Lost {
		if isPaired(old) {
			now := added[old.Pick(key).Key()][0]
			o.Changed = append(o.Changed, Change{old, now, summarize(old, now, key, columns)})
		}
	}
	o.Lost = slices.DeleteFunc(o.Lost, isPaired)
	o.Added = slices.DeleteFunc(o.Added, isPaired)
}

func summarize(old, now Row, key []int, columns []types.Field) string {
	var changes []string
	for i, column := range columns {
		if rowset.CompareCells(old[i], now[i], column.Type) != 0 {
			changes = append(changes, fmt.Sprintf("%s %s -> %s", column.Name, old[i:i+1], now[i:i+1]))
		}
	}
	return fmt.Sprintf("%s: %s", old.Pick(key), strings.Join(changes, ", "))
}
