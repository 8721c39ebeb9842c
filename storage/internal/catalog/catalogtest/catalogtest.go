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
	t.Run("partitions", s.partitions)
	t.Run("rename", s.rename)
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
	if a, b := fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want); a != b {
		t.Errorf("%s:\n got %s\nwant %s", what, a, b)
	}
}

// create adds a table with two partition keys, which the caller must drop.
func (s suite) create(t *testing.T, name string) *meta.Table {
	table := &meta.Table{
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
	found, err := s.Table(t.Context(), want.Database, want.Name)
	if err != nil {
		t.Fatal(err)
	}
	got := *found
	same(t, "row format", got.RowFormat(), want.RowFormat())
	got.SerDe = want.SerDe
	got.Properties, got.SerDeProperties = only(got.Properties, want.Properties), only(got.SerDeProperties, want.SerDeProperties)
	same(t, "table", got, *want)
}

func only(properties, keys map[string]string) map[string]string {
	kept := map[string]string{}
	for key := range keys {
		kept[key] = properties[key]
	}
	return kept
}

func (s suite) databases(t *testing.T) {
	names, err := s.Databases(t.Context())
	if err != nil || !slices.IsSorted(names) || !slices.Contains(names, "default") || !slices.Contains(names, s.database.Name) {
		t.Errorf("databases: %v, %v", names, err)
	}
	wantError(t, s.Apply(t.Context(), meta.Change{Kind: meta.CreateDatabase, Database: s.database}), meta.ErrExists)
	altered := *s.database
	altered.Properties = map[string]string{"team": "bi"}
	s.apply(t, meta.Change{Kind: meta.AlterDatabase, Database: &altered})
	found, err := s.Database(t.Context(), altered.Name)
	if err != nil {
		t.Fatal(err)
	}
	same(t, "database", *found, altered)
}

func (s suite) tables(t *testing.T) {
	second, first := s.create(t, "b"), s.create(t, "a")
	defer s.drop(t, first)
	defer s.drop(t, second)
	s.wantTable(t, first)
	wantError(t, s.Apply(t.Context(), meta.Change{Kind: meta.CreateTable, Table: first}), meta.ErrExists)
	if s.Apply(t.Context(), meta.Change{Kind: meta.DropDatabase, Database: s.database}) == nil {
		t.Fatal("a database with tables was dropped")
	}
	if names, err := s.Tables(t.Context(), s.database.Name); err != nil || !slices.Equal(names, []string{"a", "b"}) {
		t.Errorf("tables: %v, %v", names, err)
	}
	claims, err := s.Claims(t.Context())
	isFirst := func(claim meta.Claim) bool {
		return claim.Table == first.FullName() && claim.Location == first.Location
	}
	if err != nil || !slices.ContainsFunc(claims, isFirst) {
		t.Errorf("claims: %v, %v", claims, err)
	}
	altered := *first
	altered.Columns = append(slices.Clone(first.Columns), meta.Column{Name: "day", Type: types.Date})
	s.apply(t, meta.Change{Kind: meta.AlterTable, Table: first, Altered: &altered})
	s.wantTable(t, &altered)
}

func (s suite) views(t *testing.T) {
	view := &meta.Table{
		Database: s.database.Name, Name: "v", Kind: meta.View, Columns: []meta.Column{{Name: "one", Type: types.Int}},
		ViewText: "SELECT * FROM t", ViewDatabase: "default", ViewSources: meta.ViewSources{"default.t": {"one"}},
	}
	s.apply(t, meta.Change{Kind: meta.CreateTable, Table: view})
	defer s.drop(t, view)
	s.wantTable(t, view)
}

func partition(table *meta.Table, month int64, tag types.Value) *meta.Partition {
	return table.NewPartition([]types.Value{types.IntValue(month), tag})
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
		same(t, "partition", got, *wanted)
	}
}

func (s suite) partitions(t *testing.T) {
	table := s.create(t, "p")
	defer s.drop(t, table)
	escaped, null := partition(table, 1, types.StringValue("a/b=50%")), partition(table, 1, types.Null)
	chinese := partition(table, 10, types.StringValue("北京"))
	s.apply(t, meta.Change{Kind: meta.PutPartitions, Table: table, Partitions: []*meta.Partition{chinese, escaped, null}})
	s.wantPartitions(t, table, nil, 3, escaped, null, chinese)
	s.wantPartitions(t, table, escaped.Values[:1], 3, escaped, null)
	for _, one := range []*meta.Partition{escaped, null, chinese} {
		s.wantPartitions(t, table, one.Values, 3, one)
	}
	moved := *chinese
	moved.Location, moved.Properties = s.database.Location+"/elsewhere", map[string]string{"source": "backfill"}
	s.apply(t, meta.Change{Kind: meta.PutPartitions, Table: table, Partitions: []*meta.Partition{&moved}},
		meta.Change{Kind: meta.DropPartitions, Table: table, Partitions: []*meta.Partition{escaped}})
	s.wantPartitions(t, table, nil, 2, null, &moved)
}

func (s suite) rename(t *testing.T) {
	table := s.create(t, "before")
	kept := partition(table, 3, types.StringValue("x"))
	renamed := *table
	renamed.Name = "after"
	s.apply(t, meta.Change{Kind: meta.PutPartitions, Table: table, Partitions: []*meta.Partition{kept}},
		meta.Change{Kind: meta.AlterTable, Table: table, Altered: &renamed})
	s.wantTable(t, &renamed)
	s.wantPartitions(t, &renamed, nil, 1, kept)
	s.drop(t, &renamed)
	for _, name := range []string{"before", "after"} { // neither name inherits the partition
		fresh := s.create(t, name)
		s.wantPartitions(t, fresh, nil, 0)
		s.drop(t, fresh)
	}
}
