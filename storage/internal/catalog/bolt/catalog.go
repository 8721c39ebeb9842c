// Package bolt is the built-in catalog, kept in a bbolt file or in memory. Its keys and values are a stored format:
//
//	database/DB                       meta.Database, as JSON
//	table/DB/T                        meta.Table, as JSON
//	count/DB/T                        the number of partitions, in decimal
//	partition/DB/T/VALUES/ NUL NAME   the location, and then NUL and the properties as JSON if there are any
//
// VALUES is the partition's name as minihive would spell it, so that the key of mon=02 is found by seeking mon=2.
// A location inside the warehouse starts with "./", which lets the warehouse be moved or copied.
package bolt

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/lake"
)

const defaultDatabase = "default"

// Catalog implements meta.Catalog.
type Catalog struct {
	store store
	root  lake.Root
}

// InFile is the catalog of the warehouse at root, in a bbolt file that the first change makes.
func InFile(path string, root lake.Root) *Catalog { return &Catalog{boltStore(path), root} }

// InMemory is an empty catalog.
func InMemory(root lake.Root) *Catalog { return &Catalog{&memoryStore{pairs: memoryPairs{}}, root} }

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
	database := &meta.Database{Name: name}
	err := c.store.view(func(p pairs) error {
		if record := p.get(databaseKey(name)); record != nil {
			return json.Unmarshal(record, database)
		}
		return requireDatabase(p, name)
	})
	if err != nil {
		return nil, err
	}
	if database.Location = c.root.Absolute(database.Location); database.Location == "" {
		database.Location = c.root.DatabaseFolder(name)
	}
	return database, nil
}

// Table finds a table or a view.
func (c *Catalog) Table(_ context.Context, database, name string) (*meta.Table, error) {
	table := &meta.Table{Database: database, Name: name}
	err := c.store.view(func(p pairs) error {
		if err := requireTable(p, table); err != nil {
			return err
		}
		return json.Unmarshal(p.get(tableKey(database, name)), table)
	})
	if err != nil {
		return nil, err
	}
	table.Location = c.root.Absolute(table.Location)
	return table, nil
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
		for key, record := range p.scan(prefix) {
			partition, err := c.decodePartition(key, record)
			if err == nil {
				partition.Values, err = meta.ParsePartition(table.PartitionKeys, partition.Name)
			}
			if err != nil {
				return err
			}
			found = append(found, partition)
		}
		return nil
	})
	return found, total - len(found), err
}

func (c *Catalog) decodePartition(key string, record []byte) (*meta.Partition, error) {
	_, name, _ := strings.Cut(key, "\x00")
	location, properties, more := bytes.Cut(record, []byte{0})
	partition := &meta.Partition{Name: name, Location: c.root.Absolute(string(location))}
	if more {
		return partition, json.Unmarshal(properties, &partition.Properties)
	}
	return partition, nil
}

// Claims lists every table's folder, and that of every partition that is not in its usual place.
func (c *Catalog) Claims(context.Context) (claims []meta.Claim, err error) {
	err = c.store.view(func(p pairs) error {
		for _, record := range p.scan("table/") {
			var head struct{ Database, Name, Location string }
			if err := json.Unmarshal(record, &head); err != nil {
				return err
			}
			table := &meta.Table{Database: head.Database, Name: head.Name}
			if head.Location != "" {
				claims = append(claims, meta.Claim{Table: table.FullName(), Location: c.root.Absolute(head.Location)})
			}
			for key, record := range p.scan(partitionsKey(table)) {
				_, name, _ := strings.Cut(key, "\x00")
				if location, _, _ := bytes.Cut(record, []byte{0}); string(location) != head.Location+"/"+name {
					claims = append(claims, meta.Claim{Table: table.FullName(), Partition: name, Location: c.root.Absolute(string(location))})
				}
			}
		}
		return nil
	})
	return claims, err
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
