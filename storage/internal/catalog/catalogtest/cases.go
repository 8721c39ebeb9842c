package catalogtest

import (
	"slices"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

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
	second := s.create(t, "b")
	first := s.create(t, "a")
	defer s.drop(t, first)
	defer s.drop(t, second)
	s.wantTable(t, first)
	wantError(t, s.Apply(t.Context(), meta.Change{Kind: meta.CreateTable, Table: first}), meta.ErrExists)
	if s.Apply(t.Context(), meta.Change{Kind: meta.DropDatabase, Database: s.database}) == nil {
		t.Fatal("a database with tables was dropped")
	}
	s.wantTables(t, "a", "b")
	s.wantOwned(t, meta.OwnedLocation{Table: first.FullName(), Location: first.Location, Levels: 2})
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

func (s suite) partitions(t *testing.T) {
	table := s.create(t, "p")
	defer s.drop(t, table)
	escaped := partition(table, 1, types.StringValue("a/b=50%"))
	null := partition(table, 1, types.Null)
	chinese := partition(table, 10, types.StringValue("北京"))
	s.apply(t, meta.Change{Kind: meta.PutPartitions, Table: table, Partitions: []*meta.Partition{chinese, escaped, null}})
	s.wantPartitions(t, table, nil, 3, escaped, null, chinese)
	s.wantPartitions(t, table, escaped.Values[:1], 3, escaped, null)
	for _, one := range []*meta.Partition{escaped, null, chinese} {
		s.wantPartitions(t, table, one.Values, 3, one)
	}
	moved := *chinese
	moved.Location = s.database.Location + "/elsewhere"
	moved.Properties = map[string]string{"source": "backfill"}
	moved.Storage = &meta.Storage{Format: meta.Parquet}
	s.apply(t, meta.Change{Kind: meta.PutPartitions, Table: table, Partitions: []*meta.Partition{&moved}},
		meta.Change{Kind: meta.DropPartitions, Table: table, Partitions: []*meta.Partition{escaped}})
	s.wantPartitions(t, table, nil, 2, null, &moved)
	s.wantOwned(t, meta.OwnedLocation{Table: table.FullName(), Partition: moved.Name, Location: moved.Location})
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

// A catalog moves no folder, whatever Hive would do to a managed table's.
func (s suite) managed(t *testing.T) {
	table := s.define("owner")
	table.Kind = meta.Managed
	old := partition(table, 1, types.StringValue("old"))
	s.apply(t, meta.Change{Kind: meta.CreateTable, Table: table}, put(table, old))
	s.wantTable(t, table)

	table = s.fetch(t, table)
	renamedPartition := partition(table, 1, types.StringValue("new"))
	renamedPartition.Location = old.Location
	s.apply(t, put(table, renamedPartition), meta.Change{Kind: meta.DropPartitions, Table: table, Partitions: []*meta.Partition{old}})
	renamed := *table
	renamed.Name = "heir"
	s.apply(t, meta.Change{Kind: meta.AlterTable, Table: table, Altered: &renamed})
	defer s.drop(t, &renamed)
	got := s.fetch(t, &renamed)
	same(t, "kind", got.Kind, meta.Managed)
	same(t, "location", got.Location, table.Location)
	s.wantPartitions(t, &renamed, nil, 1, renamedPartition)
}

func put(table *meta.Table, partitions ...*meta.Partition) meta.Change {
	return meta.Change{Kind: meta.PutPartitions, Table: table, Partitions: partitions}
}

func (s suite) allOrNone(t *testing.T) {
	table := s.create(t, "kept")
	defer s.drop(t, table)
	kept := partition(table, 1, types.Null)
	s.apply(t, put(table, kept))

	altered := *table
	altered.Name = "renamed"
	moved := *kept
	moved.Location += "_moved"
	create := meta.Change{Kind: meta.CreateTable, Table: s.define("twice")}
	err := s.Apply(t.Context(),
		meta.Change{Kind: meta.AlterTable, Table: table, Altered: &altered},
		put(&altered, &moved, partition(table, 2, types.Null)),
		create, create)
	wantError(t, err, meta.ErrExists)
	s.wantTables(t, "kept")
	s.wantTable(t, table)
	s.wantPartitions(t, table, nil, 1, kept)
}

func (s suite) complete(t *testing.T) {
	table := s.define("first")
	added := partition(table, 1, types.Null)
	renamed := *table
	renamed.Name = "second"
	twice := func(changes ...meta.Change) {
		t.Helper()
		for range 2 {
			if err := s.Complete(t.Context(), changes...); err != nil {
				t.Fatal(err)
			}
		}
	}
	twice(meta.Change{Kind: meta.CreateTable, Table: table}, put(table, added))
	twice(meta.Change{Kind: meta.AlterTable, Table: table, Altered: &renamed})
	s.wantTables(t, "second")
	s.wantPartitions(t, &renamed, nil, 1, added)
	twice(meta.Change{Kind: meta.DropPartitions, Table: &renamed, Partitions: []*meta.Partition{added}})
	s.wantPartitions(t, &renamed, nil, 0)
	twice(meta.Change{Kind: meta.DropTable, Table: &renamed})
	s.wantTables(t)
}
