// Package catalogtest holds the test that every meta.Catalog must pass.
package catalogtest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

// Run tests a catalog in a database of its own, which it drops again. Tables get locations under a temporary folder.
func Run(t *testing.T, catalog meta.Catalog) {
	s := suite{catalog, &meta.Database{
		Name:       fmt.Sprintf("conformance_%08x", rand.Uint32()),
		Comment:    "数据库",
		Location:   filepath.ToSlash(t.TempDir()),
		Properties: map[string]string{"team": "etl"},
	}}
	s.apply(t, meta.Change{Kind: meta.CreateDatabase, Database: s.database})
	t.Run("databases", s.databases)
	t.Run("tables", s.tables)
	t.Run("views", s.views)
	t.Run("functions", s.functions)
	t.Run("partitions", s.partitions)
	t.Run("rename", s.rename)
	t.Run("managed", s.managed)
	t.Run("all or none", s.allOrNone)
	t.Run("complete", s.complete)
	s.apply(t, meta.Change{Kind: meta.DropDatabase, Database: s.database})
	_, err := catalog.Database(t.Context(), s.database.Name)
	wantError(t, err, meta.ErrNotFound)
}

type suite struct {
	meta.Catalog
	database *meta.Database
}

func (s suite) apply(t *testing.T, changes ...meta.Change) {
	t.Helper()
	if err := s.Apply(context.Background(), changes...); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got the error %v, want one that %v", got, want)
	}
}

// same compares the printed forms, so that an empty list or map equals a nil one.
func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	gotText := fmt.Sprintf("%+v", got)
	wantText := fmt.Sprintf("%+v", want)
	if gotText != wantText {
		t.Errorf("%s:\n got %s\nwant %s", what, gotText, wantText)
	}
}

// define describes a table with two partition keys.
func (s suite) define(name string) *meta.Table {
	return &meta.Table{
		Database: s.database.Name, Name: name, Kind: meta.External, Comment: "订单",
		Columns: []meta.Column{
			{Name: "id", Type: types.BigInt, Comment: "key"},
			{Name: "price", Type: types.Decimal(12, 2)},
			{Name: "items", Type: types.Array(types.Struct(types.Field{Name: "sku", Type: types.Varchar(8)}))},
		},
		PartitionKeys: []meta.Column{{Name: "mon", Type: types.Int}, {Name: "tag", Type: types.String}},
		Storage: meta.Storage{
			Location: s.database.Location + "/" + name, Format: meta.TextFile, SerDeProperties: map[string]string{"field.delim": "\t"},
		},
		Buckets:    meta.Buckets{Count: 4, Columns: []string{"id"}, SortedBy: []string{"id"}},
		Properties: map[string]string{"skip.header.line.count": "1"},
	}
}

// create adds a table, which the caller must drop.
func (s suite) create(t *testing.T, name string) *meta.Table {
	table := s.define(name)
	s.apply(t, meta.Change{Kind: meta.CreateTable, Table: table})
	return table
}

func (s suite) drop(t *testing.T, table *meta.Table) {
	s.apply(t, meta.Change{Kind: meta.DropTable, Table: table})
	_, err := s.Table(t.Context(), table.Database, table.Name)
	wantError(t, err, meta.ErrNotFound)
}

// wantTable lets a catalog add properties of its own, and name the SerDe that was left to the default.
func (s suite) wantTable(t *testing.T, want *meta.Table) {
	t.Helper()
	got := *s.fetch(t, want)
	same(t, "row format", got.RowFormat(), want.RowFormat())
	got.SerDe = want.SerDe
	got.Properties = only(got.Properties, want.Properties)
	got.SerDeProperties = only(got.SerDeProperties, want.SerDeProperties)
	same(t, "table", got, *want)
}

func only(properties, keys map[string]string) map[string]string {
	kept := map[string]string{}
	for key := range keys {
		kept[key] = properties[key]
	}
	return kept
}

func (s suite) wantTables(t *testing.T, want ...string) {
	t.Helper()
	names, err := s.Tables(t.Context(), s.database.Name)
	if err != nil || !slices.Equal(names, want) {
		t.Errorf("got the tables %q and %v, want %q", names, err, want)
	}
}

func (s suite) wantOwned(t *testing.T, want meta.OwnedLocation) {
	t.Helper()
	owned, err := s.OwnedLocations(t.Context())
	if err != nil || !slices.Contains(owned, want) {
		t.Errorf("got the locations %v and %v, want %v among them", owned, err, want)
	}
}

func (s suite) fetch(t *testing.T, table *meta.Table) *meta.Table {
	t.Helper()
	found, err := s.Table(t.Context(), table.Database, table.Name)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// wantPartitions allows for others among those found, if a filter is given.
func (s suite) wantPartitions(t *testing.T, table *meta.Table, pinned []types.Value, total int, want ...*meta.Partition) {
	t.Helper()
	found, skipped, err := s.Partitions(t.Context(), table, meta.Pin(table.PartitionKeys, pinned))
	if err != nil || len(found)+skipped != total || pinned == nil && len(found) != len(want) {
		t.Fatalf("found %d and skipped %d of %d partitions: %v", len(found), skipped, total, err)
	}
	for _, wanted := range want {
		i := slices.IndexFunc(found, func(p *meta.Partition) bool { return p.Name == wanted.Name })
		if i < 0 {
			t.Fatalf("%s was not found", wanted.Name)
		}
		got := *found[i]
		got.Properties = only(got.Properties, wanted.Properties)
		same(t, "storage", table.As(&got).Storage, table.As(wanted).Storage)
		got.Storage = wanted.Storage
		same(t, "partition", got, *wanted)
	}
}
