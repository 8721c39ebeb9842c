// Package bolt is the built-in catalog, kept in a bbolt file or in memory. Its keys and values are a stored format:
//
//	database/DB                       a record.Database, as JSON
//	table/DB/T                        a record.Table, as JSON
//	function/DB/F                     a record.Function, as JSON
//	count/DB/T                        the number of partitions, in decimal
//	partition/DB/T/VALUES/ NUL NAME   the entry of a record.Partition
//
// VALUES is the partition's name as minihive would spell it, so that the key of mon=02 is found by seeking mon=2.
// A location inside the warehouse starts with "./", which lets the warehouse be moved or copied.
package bolt

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/record"
)

const defaultDatabase = "default"

// Catalog implements meta.Catalog.
type Catalog struct {
	store store
	root  record.Root
}

// InFile is the catalog of the warehouse at root, in a bbolt file that the first change makes.
func InFile(path string, root record.Root) *Catalog { return &Catalog{boltStore(path), root} }

// InMemory is an empty catalog.
func InMemory(root record.Root) *Catalog { return &Catalog{&memoryStore{pairs: memoryPairs{}}, root} }

func databaseKey(name string) string        { return "database/" + name }
func tableKey(database, name string) string { return "table/" + database + "/" + name }
func countKey(t *meta.Table) string         { return "count/" + t.Database + "/" + t.Name }
func partitionsKey(t *meta.Table) string    { return "partition/" + t.Database + "/" + t.Name + "/" }

// Close does nothing, since the file is open only during a call.
func (c *Catalog) Close() error { return nil }

// Databases lists the databases, of which default always exists.
func (c *Catalog) Databases(context.Context) ([]string, error) {
	names, err := c.names(databaseKey(""))
	if at, found := slices.BinarySearch(names, defaultDatabase); !found {
		names = slices.Insert(names, at, defaultDatabase)
	}
	return names, err
}

// Tables lists the tables and views of a database.
func (c *Catalog) Tables(_ context.Context, database string) ([]string, error) {
	return c.names(tableKey(database, ""))
}

func (c *Catalog) names(prefix string) (names []string, err error) {
	err = c.store.view(func(p pairs) error {
		for name := range p.scan(prefix) {
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// Database finds a database.
func (c *Catalog) Database(_ context.Context, name string) (*meta.Database, error) {
	stored := &record.Database{Name: name}
	err := c.store.view(func(p pairs) error {
		if entry := p.get(databaseKey(name)); entry != nil {
			return json.Unmarshal(entry, stored)
		}
		return requireDatabase(p, name)
	})
	if err != nil {
		return nil, err
	}
	stored.Location = cmp.Or(c.root.Absolute(stored.Location), c.root.DatabaseFolder(name))
	return stored.Meta(), nil
}

// Table finds a table or a view.
func (c *Catalog) Table(_ context.Context, database, name string) (*meta.Table, error) {
	var stored record.Table
	err := c.store.view(func(p pairs) error {
		if err := requireTable(p, &meta.Table{Database: database, Name: name}); err != nil {
			return err
		}
		return json.Unmarshal(p.get(tableKey(database, name)), &stored)
	})
	if err != nil {
		return nil, err
	}
	stored.Location = c.root.Absolute(stored.Location)
	return stored.Meta(), nil
}

// Partitions decodes only those that agree with the first keys that filter pins.
func (c *Catalog) Partitions(_ context.Context, table *meta.Table, filter meta.PartitionFilter) ([]*meta.Partition, int, error) {
	prefix := partitionsKey(table)
	if pinned := filter.Pinned(); len(pinned) > 0 {
		prefix += meta.PartitionName(table.PartitionKeys, pinned) + "/"
	}
	var found []*meta.Partition
	var total int
	err := c.store.view(func(p pairs) error {
		total = partitionCount(p, table)
		for key, entry := range p.scan(prefix) {
			partition, err := c.decodePartition(table, key, entry)
			if err != nil {
				return err
			}
			found = append(found, partition)
		}
		return nil
	})
	return found, total - len(found), err
}

func partitionNameIn(key string) string {
	_, name, _ := strings.Cut(key, "\x00")
	return name
}

func (c *Catalog) decodePartition(table *meta.Table, key string, entry []byte) (*meta.Partition, error) {
	stored, err := record.DecodeEntry(partitionNameIn(key), entry)
	if err != nil {
		return nil, err
	}
	stored.Location = c.root.Absolute(stored.Location)
	return stored.Meta(table.PartitionKeys)
}

// OwnedLocations lists every table's folder, and that of every partition that is not in its usual place.
// It runs before every overwrite and drop, so it picks two fields out of each table's record and decodes no more.
func (c *Catalog) OwnedLocations(context.Context) (owned []meta.OwnedLocation, err error) {
	err = c.store.view(func(p pairs) error {
		for key, entry := range p.scan("table/") {
			location := gjson.GetBytes(entry, "Location").String()
			if location == "" { // a view
				continue
			}
			fullName := strings.Replace(key, "/", ".", 1)
			levels := int(gjson.GetBytes(entry, "PartitionKeys.#").Int())
			owned = append(owned, meta.OwnedLocation{Table: fullName, Location: c.root.Absolute(location), Levels: levels})
			if levels == 0 {
				continue
			}
			for key, entry := range p.scan("partition/" + key + "/") {
				name := partitionNameIn(key)
				own := record.EntryLocation(entry)
				if string(own) != location+"/"+name {
					owned = append(owned, meta.OwnedLocation{Table: fullName, Partition: name, Location: c.root.Absolute(string(own))})
				}
			}
		}
		return nil
	})
	return owned, err
}

func partitionCount(p pairs, table *meta.Table) int {
	count, _ := strconv.Atoi(string(p.get(countKey(table)))) // absent until there is a partition
	return count
}

func requireDatabase(p pairs, name string) error {
	if name != defaultDatabase && p.get(databaseKey(name)) == nil {
		return fmt.Errorf("database %s %w", name, meta.ErrNotFound)
	}
	return nil
}

func requireTable(p pairs, table *meta.Table) error {
	if p.get(tableKey(table.Database, table.Name)) == nil {
		return fmt.Errorf("table %s %w", table.FullName(), meta.ErrNotFound)
	}
	return nil
}
