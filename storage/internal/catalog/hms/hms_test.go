package hms

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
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
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestServiceConformance(t *testing.T) {
	catalogtest.Run(t, open(t, os.Getenv("MINIHIVE_TEST_METASTORE")))
}

func TestServiceKeepsStatistics(t *testing.T) {
	c := open(t, os.Getenv("MINIHIVE_TEST_METASTORE"))
	table := &meta.Table{Database: "default", Name: "measured", Storage: meta.Storage{Location: t.TempDir(), Format: meta.Parquet}}
	want := meta.Statistics{
		NumRows: 9, DataSize: 90, NumFiles: 1, TotalFileSize: 900, ColumnStats: map[string]*meta.ColStatistics{},
		BasicStatsState: meta.StatsComplete, ColumnStatsState: meta.StatsComplete,
	}
	var names []string
	for columnType, bounds := range map[types.Type][2]string{
		types.Int: {"-3", "7"}, types.Double: {"0.5", "2"}, types.Decimal(30, 2): {"-1.25", "12345678901234567890.10"},
		types.Date: {"1969-12-31", "2024-03-01"}, types.Timestamp: {"1960-01-01 00:00:01", "2024-03-01 10:00:00"},
	} {
		name := "c_" + columnType.Kind.String()
		names, table.Columns = append(names, name), append(table.Columns, meta.Column{Name: name, Type: columnType})
		want.ColumnStats[name] = &meta.ColStatistics{ColName: name, ColType: columnType, CountDistinct: 4, NumNulls: 2,
			Min: parsed(columnType, bounds[0]), Max: parsed(columnType, bounds[1])}
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, keys := range [][]meta.Column{nil, {{Name: "day", Type: types.String}}} {
		table.PartitionKeys = keys
		must(c.Apply(t.Context(), meta.Change{Kind: meta.CreateTable, Table: table}))
		var partitions []*meta.Partition
		if keys != nil {
			partitions = append(partitions, table.NewPartition([]types.Value{types.StringValue("a/b")}))
			must(c.Apply(t.Context(), meta.Change{Kind: meta.PutPartitions, Table: table, Partitions: partitions}))
		}
		must(c.PutStatistics(t.Context(), table, partitions, []meta.Statistics{want}))
		stored, err := c.Table(t.Context(), table.Database, table.Name)
		must(err)
		if keys != nil {
			partitions, _, err = c.Partitions(t.Context(), stored, meta.PartitionFilter{})
			must(err)
		}
		got, err := c.Statistics(t.Context(), stored, partitions, names)
		must(errors.Join(err, c.Apply(t.Context(), meta.Change{Kind: meta.DropTable, Table: table})))
		if !reflect.DeepEqual(got, []meta.Statistics{want}) {
			t.Errorf("with keys %v: got %+v, want %+v", keys, got, want)
		}
	}
}

func TestTablesThatWouldBeMisreadAreNamed(t *testing.T) {
	for parameter, want := range map[[2]string]string{
		{"transactional", "TRUE"}: "the ACID format", {"table_type", "iceberg"}: "the ICEBERG format",
		{sparkProviderKey, "delta"}: "the DELTA format", {sparkProviderKey, "parquet"}: "",
	} {
		raw := newTable()
		encodeTable(raw, &meta.Table{}, &meta.Table{Storage: meta.Storage{Format: meta.Parquet}})
		raw.Parameters[parameter[0]] = parameter[1]
		if table, err := decodeTable(raw); err != nil || table.Unsupported() != want {
			t.Errorf("%v: %+v, %v; want %q", parameter, table, err, want)
		}
	}
}

func TestAlteringKeepsWhatOthersStored(t *testing.T) {
	raw := newTable()
	raw.Owner, raw.Sd.InputFormat, raw.Sd.NumBuckets = "etl", "org.example.OrcInputFormat", 4
	raw.Sd.SortCols = []*api.Order{{Col: "id", Order: 0}}
	old, err := decodeTable(raw)
	if err != nil {
		t.Fatal(err)
	}
	altered := *old
	altered.Comment = "new"
	encodeTable(raw, old, &altered)
	if raw.Owner != "etl" || raw.Sd.InputFormat != "org.example.OrcInputFormat" || raw.Sd.SortCols[0].Order != 0 ||
		raw.Parameters[commentKey] != "new" {
		t.Errorf("got %v", raw)
	}
}

// brokenServer hands each connection to treat, and counts them.
func brokenServer(t *testing.T, treat func(net.Conn)) (listener net.Listener, connections *atomic.Int32) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	connections = new(atomic.Int32)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			connections.Add(1)
			treat(conn)
			conn.Close()
		}
	}()
	return listener, connections
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

func TestOnlyReadsAreRetried(t *testing.T) {
	server, connections := brokenServer(t, func(conn net.Conn) { _, _ = conn.Read(make([]byte, 1)) })
	address := server.Addr().String()
	c := open(t, "thrift://"+address)
	_, err := c.Databases(t.Context())
	wantError(t, err, "lost the connection", address)
	reads := connections.Swap(0)
	err = c.Apply(t.Context(), meta.Change{Kind: meta.CreateDatabase, Database: &meta.Database{Name: "d"}})
	wantError(t, err, "lost the connection", address)
	if writes := connections.Load(); reads != 2 || writes != 1 {
		t.Errorf("a read was tried %d times and a write %d", reads, writes)
	}
	server.Close()
	_, err = c.Databases(t.Context())
	wantError(t, err, "cannot reach the metastore at "+address)
}

func TestSilentMetastoreDoesNotHang(t *testing.T) {
	server, _ := brokenServer(t, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) })
	c := open(t, "thrift://"+server.Addr().String())
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := c.Databases(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v from a call whose context ended", err)
	}
	c.timeout = 20 * time.Millisecond
	_, err := c.Databases(t.Context())
	wantError(t, err, "did not answer in time", server.Addr().String())
}
