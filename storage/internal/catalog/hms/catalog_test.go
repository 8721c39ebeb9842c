package hms

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/tests/metastoretest"
	"github.com/minihive/minihive/storage/internal/catalog/catalogtest"
)

func keepAll(_ context.Context, _ *meta.Table, all []*meta.Partition, _ meta.PartitionFilter) ([]*meta.Partition, error) {
	return all, nil
}

func open(t *testing.T, uris string) *Catalog {
	t.Helper()
	if uris == "" {
		t.Skip("needs a metastore: run the test through scripts/services")
	}
	c, err := New(uris, nil, keepAll)
	must(t, err)
	return c
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

func TestConformance(t *testing.T) {
	metastoretest.EachVersion(t, func(t *testing.T, version metastoretest.Version) {
		c := open(t, metastoretest.Start(t, version).URI())
		catalogtest.Run(t, c)
		testStatisticsComeBack(t, c)
	})
}

func TestServiceConformance(t *testing.T) {
	c := open(t, os.Getenv("MINIHIVE_TEST_METASTORE"))
	catalogtest.Run(t, c)
	testStatisticsComeBack(t, c)
}

func testStatisticsComeBack(t *testing.T, c *Catalog) {
	table := &meta.Table{Database: "default", Name: "measured", Storage: meta.Storage{Location: t.TempDir(), Format: meta.Parquet}}
	want := meta.Statistics{
		NumRows: 9, DataSize: 90, NumFiles: 1, TotalFileSize: 900, ColumnStats: map[string]*meta.ColStatistics{},
		BasicStatsState: meta.StatsComplete, ColumnStatsState: meta.StatsComplete,
	}
	for columnType, bounds := range map[types.Type][2]string{
		types.Int:            {"-3", "7"},
		types.Double:         {"-1.5e308", "1.5e308"},
		types.Decimal(30, 2): {"-1.25", "12345678901234567890.10"},
		types.Date:           {"1969-12-31", "2024-03-01"},
		types.Timestamp:      {"1960-01-01 00:00:01", "2024-03-01 10:00:00"},
	} {
		name := "c_" + columnType.Kind.String()
		table.Columns = append(table.Columns, meta.Column{Name: name, Type: columnType})
		want.ColumnStats[name] = &meta.ColStatistics{
			ColName: name, ColType: columnType, CountDistinct: 4, NumNulls: 2,
			Min: parseOrNull(columnType, bounds[0]), Max: parseOrNull(columnType, bounds[1]),
		}
	}
	for _, keys := range [][]meta.Column{nil, {{Name: "day", Type: types.String}}} {
		table.PartitionKeys = keys
		got := storeAndFetch(t, c, table, want)
		if !reflect.DeepEqual(got, []meta.Statistics{want}) {
			t.Errorf("with keys %v: got %+v, want %+v", keys, got, want)
		}
	}
}

// storeAndFetch gives the statistics to a new table, or to its one partition if it has keys.
func storeAndFetch(t *testing.T, c *Catalog, table *meta.Table, statistics meta.Statistics) []meta.Statistics {
	ctx := t.Context()
	must(t, c.Apply(ctx, meta.Change{Kind: meta.CreateTable, Table: table}))
	defer func() { must(t, c.Apply(ctx, meta.Change{Kind: meta.DropTable, Table: table})) }()
	var partitions []*meta.Partition
	if table.PartitionKeys != nil {
		partitions = append(partitions, table.NewPartition([]types.Value{types.StringValue("a/b")}))
		must(t, c.Apply(ctx, meta.Change{Kind: meta.PutPartitions, Table: table, Partitions: partitions}))
	}
	must(t, c.PutStatistics(ctx, table, partitions, []meta.Statistics{statistics}))

	stored, err := c.Table(ctx, table.Database, table.Name)
	must(t, err)
	if partitions != nil {
		partitions, _, err = c.Partitions(ctx, stored, meta.PartitionFilter{})
		must(t, err)
	}
	fetched, err := c.Statistics(ctx, stored, partitions, columnNames(table.Columns))
	must(t, err)
	return fetched
}

// createPartitioned makes a table with partitions n=0, n=1 and so on, and returns it as the metastore has it.
func createPartitioned(t *testing.T, c *Catalog, name string, count int) (*meta.Table, []*meta.Partition) {
	table := &meta.Table{
		Database: "default", Name: name, Kind: meta.External,
		Columns: []meta.Column{{Name: "id", Type: types.Int}}, PartitionKeys: []meta.Column{{Name: "n", Type: types.Int}},
		Storage: meta.Storage{Location: "hdfs://cluster/" + name, Format: meta.Parquet},
	}
	partitions := make([]*meta.Partition, count)
	for i := range partitions {
		partitions[i] = table.NewPartition([]types.Value{types.IntValue(int64(i))})
	}
	must(t, c.Apply(t.Context(),
		meta.Change{Kind: meta.CreateTable, Table: table}, meta.Change{Kind: meta.PutPartitions, Table: table, Partitions: partitions}))
	stored, err := c.Table(t.Context(), "default", name)
	must(t, err)
	return stored, partitions
}

func TestOwnedLocationsTakeOneCallForEachPartitionedTable(t *testing.T) {
	const smallTables, manyPartitions = 40, 2*batchSize + 1
	metastoretest.EachVersion(t, func(t *testing.T, version metastoretest.Version) {
		server := metastoretest.Start(t, version)
		c := open(t, server.URI())
		for i := range smallTables {
			createPartitioned(t, c, fmt.Sprint("small", i), 3)
		}
		big, partitions := createPartitioned(t, c, "big", manyPartitions)
		moved := *partitions[99] // the last by name
		moved.Location = "hdfs://cluster/bigger"
		must(t, c.Apply(t.Context(), meta.Change{Kind: meta.PutPartitions, Table: big, Partitions: []*meta.Partition{&moved}}))

		server.SetFaults(nil)
		owned, err := c.OwnedLocations(t.Context())
		must(t, err)
		want := meta.OwnedLocation{Table: "default.big", Partition: "n=99", Location: moved.Location}
		if len(owned) != smallTables+2 || !slices.Contains(owned, want) {
			t.Errorf("got %v", owned)
		}
		const otherCalls = 7 + searchConnections // each connection may have to learn that the metastore is an old one
		if calls := server.Calls(); len(calls) > smallTables+otherCalls {
			t.Errorf("it took %d calls: %v", len(calls), calls)
		}
	})
}

func TestAFailedBatchUndoesTheEarlierOnes(t *testing.T) {
	server := metastoretest.Start(t, metastoretest.Hive3)
	c := open(t, server.URI())
	table, existing := createPartitioned(t, c, "t", batchSize+1)
	var moved, added []*meta.Partition
	for i, partition := range existing {
		moved = append(moved, &meta.Partition{Name: partition.Name, Location: partition.Location + "_moved"})
		added = append(added, table.NewPartition([]types.Value{types.IntValue(int64(-1 - i))}))
	}
	before := server.Definitions()
	for method, change := range map[string]meta.Change{
		"add_partitions_req":                        {Kind: meta.PutPartitions, Table: table, Partitions: added},
		"alter_partitions_with_environment_context": {Kind: meta.PutPartitions, Table: table, Partitions: moved},
		"drop_partitions_req":                       {Kind: meta.DropPartitions, Table: table, Partitions: existing},
	} {
		seen := 0
		server.SetFaults(func(call metastoretest.Call) metastoretest.Fault {
			if call.Method != method {
				return metastoretest.NoFault
			}
			seen++
			if seen == 2 {
				return metastoretest.RefuseBefore
			}
			return metastoretest.NoFault
		})
		err := c.Apply(t.Context(), change)
		if err == nil || errors.Is(err, meta.ErrUncertain) || !slices.Equal(server.Definitions(), before) {
			t.Errorf("the second %s was refused, and the first was not undone: %v", method, err)
		}
	}
}

func TestCompleteSaysWhenTheChangesCanBeGivenUp(t *testing.T) {
	server := metastoretest.Start(t, metastoretest.Hive4)
	c := open(t, server.URI())
	table, _ := createPartitioned(t, c, "t", 0)
	copied := *table
	copied.Name = "copy"
	changes := []meta.Change{
		{Kind: meta.CreateTable, Table: &copied},
		{Kind: meta.PutPartitions, Table: &copied, Partitions: []*meta.Partition{copied.NewPartition([]types.Value{types.Null})}},
	}
	before := server.Definitions()
	server.FailMethod("add_partitions_req", metastoretest.Deny)
	err := c.Complete(t.Context(), changes...)
	if !errors.Is(err, meta.ErrRefused) || !slices.Equal(server.Definitions(), before) {
		t.Errorf("with nothing in effect: %v, and %q", err, server.Definitions())
	}
	must(t, c.Apply(t.Context(), changes[0]))
	err = c.Complete(t.Context(), changes...)
	if err == nil || errors.Is(err, meta.ErrRefused) {
		t.Errorf("with the table in effect: %v", err)
	}
}

func TestCompleteSparesALaterTableOfTheSameName(t *testing.T) {
	c := open(t, metastoretest.Start(t, metastoretest.Hive2).URI())
	first, _ := createPartitioned(t, c, "t", 0)
	drop := meta.Change{Kind: meta.DropTable, Table: first}
	must(t, c.Apply(t.Context(), drop))
	createPartitioned(t, c, "t", 0)
	must(t, c.Complete(t.Context(), drop))
	_, err := c.Table(t.Context(), "default", "t")
	must(t, err)
}

func TestValidWriteIDs(t *testing.T) {
	metastoretest.EachVersion(t, func(t *testing.T, version metastoretest.Version) {
		server := metastoretest.Start(t, version)
		committed := map[int64]bool{}
		var last *metastoretest.Transaction
		for i := range 20 {
			server.Begin("default.other").Abort()
			last = server.Begin("default.t")
			committed[last.WriteID] = i%3 == 0
			switch i % 3 {
			case 0:
				last.Commit()
			case 1:
				last.Abort()
			}
		}
		committed[last.WriteID+1] = false

		ids, err := open(t, server.URI()).ValidWriteIDs(t.Context(), &meta.Table{Database: "default", Name: "t"})
		must(t, err)
		if ids.HighWaterMark != last.WriteID || len(ids.Open) != 6 || !slices.Contains(ids.Aborted, last.WriteID) {
			t.Errorf("got %+v", ids)
		}
		for id, want := range committed {
			if ids.Committed(id) != want {
				t.Errorf("write %d is committed: %t, but got %+v", id, want, ids)
			}
		}
	})
}

func TestABrokenConnectionIsNamedAfterOneMoreTry(t *testing.T) {
	server := metastoretest.Start(t, metastoretest.Hive2)
	server.FailMethod("get_all_databases", metastoretest.DropBefore)
	_, err := open(t, server.URI()).Databases(t.Context())
	wantError(t, err, "lost the connection to the metastore at "+strings.TrimPrefix(server.URI(), "thrift://"))
	if calls := server.Calls(); len(calls) != 2 {
		t.Errorf("the calls were %v", calls)
	}
}

func listen(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}

func TestAddressesAreTriedInOrder(t *testing.T) {
	server := metastoretest.Start(t, metastoretest.Hive2)
	closed := listen(t)
	closed.Close()
	down := closed.Addr().String()
	_, err := open(t, "thrift://"+down).Databases(t.Context())
	wantError(t, err, "cannot reach the metastore at "+down)
	_, err = open(t, "thrift://"+down+", "+server.URI()).Databases(t.Context())
	must(t, err)
}

func TestSilentMetastoreDoesNotHang(t *testing.T) {
	listener := listen(t)
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			_, _ = io.Copy(io.Discard, conn)
			conn.Close()
		}
	}()
	c := open(t, "thrift://"+listener.Addr().String())
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := c.Databases(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v from a call whose context ended", err)
	}
	c.timeout = 200 * time.Millisecond
	_, err := c.Databases(t.Context())
	wantError(t, err, "did not answer in time", listener.Addr().String())
}
