package check

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/model/state"
)

// tableName is in lower case.
type tableName struct {
	database, name string
	// vague is set if the database is a guess: the script names none, or one with an undefined variable.
	vague bool
}

func (n tableName) String() string { return n.database + "." + n.name }

// definition is a table, view, function or database that a script leaves behind.
type definition struct {
	key string // the bare name of a table, or a functionKey or databaseKey
	tableName
	// table is nil if it is not known what columns the table has, and for what is no table.
	table *meta.Table
	// alterations counts the statements that have changed the table since its CREATE.
	alterations int
	by          *unit // nil for a table of the warehouse
}

// inventedKey is the key of all tables whose names hold an undefined variable.
const inventedKey = "*"

func tableKey(name string) string {
	if isInvented(name) {
		return inventedKey
	}
	return name
}

func functionKey(name string) string { return name + "()" }
func databaseKey(name string) string { return name + "." }

func (d *definition) sameAs(other *definition) bool {
	if d.key != other.key || d.tableName != other.tableName || (d.table == nil) != (other.table == nil) {
		return false
	}
	return d.table == nil || d.table.ViewText == other.table.ViewText && slices.Equal(d.table.AllColumns(), other.table.AllColumns())
}

// registry holds the definitions of all scripts, and knows which script has asked for which.
type registry struct {
	byKey     map[string][]*definition
	readers   map[string][]*unit
	warehouse *engine.Session        // may be nil
	stored    map[string]*definition // the warehouse's, by full name; nil for one that it lacks
}

func newRegistry(warehouse *engine.Session) *registry {
	return &registry{
		byKey: map[string][]*definition{}, readers: map[string][]*unit{}, warehouse: warehouse, stored: map[string]*definition{},
	}
}

// replace takes a script's new definitions for its old ones, and returns the scripts to which that makes a difference.
func (r *registry) replace(before, after []*definition) (affected []*unit) {
	var changed []string
	for _, old := range before {
		r.byKey[old.key] = slices.DeleteFunc(r.byKey[old.key], func(d *definition) bool { return d == old })
		if !slices.ContainsFunc(after, old.sameAs) {
			changed = append(changed, old.key)
		}
	}
	for _, d := range after {
		r.byKey[d.key] = append(r.byKey[d.key], d)
		if !slices.ContainsFunc(before, d.sameAs) {
			changed = append(changed, d.key)
		}
	}
	for _, key := range changed {
		affected = append(affected, r.readers[key]...)
	}
	return affected
}

// lookUp returns the definitions of other scripts, and those that the reader has made so far.
func (r *registry) lookUp(key string, reader *unit) []*definition {
	if !reader.asked[key] {
		reader.asked[key] = true
		r.readers[key] = append(r.readers[key], reader)
	}
	found := slices.DeleteFunc(slices.Clone(r.byKey[key]), func(d *definition) bool { return d.by == reader })
	for _, d := range reader.definitions {
		if d.key == key {
			found = append(found, d)
		}
	}
	return found
}

// candidates lists the definitions that a name may mean, the likeliest first.
func (r *registry) candidates(ctx context.Context, wanted tableName, reader *unit) ([]*definition, error) {
	var found []*definition
	for _, key := range slices.Compact([]string{tableKey(wanted.name), inventedKey}) {
		for _, d := range r.lookUp(key, reader) {
			fitsDatabase := d.database == wanted.database || d.vague || wanted.vague
			if fitsDatabase && fitsName(d.name, wanted.name) {
				found = append(found, d)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	stored, err := r.inWarehouse(ctx, wanted)
	if stored != nil {
		found = append(found, stored)
	}
	slices.SortStableFunc(found, func(a, b *definition) int {
		return slices.Compare(b.merits(wanted, reader), a.merits(wanted, reader))
	})
	return found, err
}

// fitsName lets the invented part of a defined name stand for any text.
func fitsName(defined, wanted string) bool {
	if defined == wanted || !isInvented(defined) {
		return defined == wanted
	}
	fits, _ := path.Match(inventedPart().ReplaceAllString(defined, "*"), wanted)
	return fits
}

// merits are compared in order, and more is better.
func (d *definition) merits(wanted tableName, reader *unit) []int {
	count := func(holds bool) int {
		if holds {
			return 1
		}
		return 0
	}
	nearness := -1
	if d.by != nil {
		nearness = commonPrefix(filepath.Dir(d.by.File), filepath.Dir(reader.File))
	}
	return []int{count(d.name == wanted.name), count(d.database == wanted.database), count(d.table != nil), d.alterations, nearness}
}

func commonPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

func (r *registry) inWarehouse(ctx context.Context, name tableName) (*definition, error) {
	known, asked := r.stored[name.String()]
	if asked || r.warehouse == nil {
		return known, nil
	}
	table, err := r.warehouse.FindTable(ctx, name.database, name.name)
	if err != nil && !errors.Is(err, meta.ErrNotFound) {
		return nil, err
	}
	if err == nil {
		known = &definition{key: name.name, tableName: tableName{database: name.database, name: name.name}, table: table}
	}
	r.stored[name.String()] = known
	return known, nil
}

func (r *registry) hasDatabase(ctx context.Context, name string) bool {
	return len(r.byKey[databaseKey(name)]) > 0 || r.warehouseHas(ctx, func(catalog meta.Reader) error {
		_, err := catalog.Database(ctx, name)
		return err
	})
}

func (r *registry) hasStoredFunction(ctx context.Context, database, name string) bool {
	return r.warehouseHas(ctx, func(catalog meta.Reader) error {
		_, err := catalog.Function(ctx, database, name)
		if err != nil {
			_, err = catalog.Function(ctx, state.DefaultDatabase, name)
		}
		return err
	})
}

func (r *registry) warehouseHas(ctx context.Context, find func(meta.Reader) error) bool {
	if r.warehouse == nil {
		return false
	}
	return r.warehouse.Inspect(ctx, func(snapshot access.Snapshot) error { return find(snapshot.Catalog()) }) == nil
}

// withSuggestion adds a hint to the finding of a missing table.
func (r *registry) withSuggestion(finding Finding) Finding {
	missing := finding.missing
	if missing.name == "" {
		return finding
	}
	var near, elsewhere []string
	for _, definitions := range r.byKey {
		for _, d := range definitions {
			if d.name == missing.name && d.database != missing.database {
				elsewhere = append(elsewhere, d.String())
			} else if d.name != "" && d.name != missing.name && (d.database == missing.database || missing.vague) {
				near = append(near, d.name)
			}
		}
	}
	fault := diag.Errorf("%s", finding.Message).Suggest(missing.name, near)
	if len(elsewhere) > 0 {
		fault = fault.Hint("did you mean %s?", slices.Min(elsewhere))
	}
	finding.Message = fault.Message()
	finding.missing = tableName{}
	return finding
}

func absolute(file string) string {
	path, _ := filepath.Abs(file)
	return cmp.Or(path, file)
}
