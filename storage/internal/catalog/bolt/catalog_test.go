package bolt

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/catalog/catalogtest"
	"github.com/minihive/minihive/storage/internal/record"
)

func inFile(t *testing.T) *Catalog {
	dir := t.TempDir()
	return InFile(filepath.Join(dir, "catalog.db"), record.Root(dir))
}

func TestConformance(t *testing.T) {
	t.Run("file", func(t *testing.T) { catalogtest.Run(t, inFile(t)) })
	t.Run("memory", func(t *testing.T) { catalogtest.Run(t, InMemory("/warehouse")) })
}

func TestAFailedChangeUndoesTheOthers(t *testing.T) {
	for _, c := range []*Catalog{inFile(t), InMemory("/warehouse")} {
		create := meta.Change{Kind: meta.CreateTable, Table: &meta.Table{Database: "default", Name: "t"}}
		if err := c.Apply(t.Context(), create, create); !errors.Is(err, meta.ErrExists) {
			t.Fatal(err)
		}
		if names, err := c.Tables(t.Context(), "default"); len(names) > 0 || err != nil {
			t.Errorf("tables: %v, %v", names, err)
		}
	}
}

func TestAPinnedKeyDecodesNoOtherPartition(t *testing.T) {
	c := inFile(t)
	table := &meta.Table{Database: "default", Name: "t", PartitionKeys: []meta.Column{{Name: "n", Type: types.Int}}}
	put := meta.Change{Kind: meta.PutPartitions, Table: table}
	for n := range int64(10000) {
		put.Partitions = append(put.Partitions, table.NewPartition([]types.Value{types.IntValue(n)}))
	}
	seven := put.Partitions[7].Values
	put.Partitions = append(put.Partitions, &meta.Partition{Name: "n=007", Values: seven, Location: "/n=007"})
	if err := c.Apply(t.Context(), meta.Change{Kind: meta.CreateTable, Table: table}, put); err != nil {
		t.Fatal(err)
	}
	found, skipped, err := c.Partitions(t.Context(), table, meta.Pin(table.PartitionKeys, seven))
	if err != nil || len(found) != 2 || skipped != 9999 {
		t.Errorf("found %d and skipped %d: %v", len(found), skipped, err)
	}
}

func TestADamagedFileIsNamed(t *testing.T) {
	c := inFile(t)
	if err := c.Apply(t.Context(), meta.Change{Kind: meta.CreateDatabase, Database: &meta.Database{Name: "d"}}); err != nil {
		t.Fatal(err)
	}
	path := string(c.store.(boltStore))
	whole, _ := os.ReadFile(path)
	metaPages := whole[:2*os.Getpagesize()]
	for _, damaged := range [][]byte{[]byte("not a catalog"), metaPages, slices.Concat(metaPages, make([]byte, len(whole)))} {
		if err := os.WriteFile(path, damaged, 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := c.Databases(t.Context()); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("with %d bytes the error is %v", len(damaged), err)
		}
	}
}
