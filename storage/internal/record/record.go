// Package record defines what a warehouse stores of its catalog and its commits, as JSON.
//
// These structs are frozen: renaming a field here changes the stored format, while renaming one in package meta does not.
// A new field must be left out when it is empty. If an older release would misread a record for not knowing it,
// the record's Version must say so.
package record

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

// The format versions of a warehouse. Each warehouse has the lowest that covers what it has ever stored.
const (
	FirstVersion = 1
	// LatestVersion adds functions, partitions with a format of their own, and commits on file systems that cannot rename.
	LatestVersion = 2
)

// Database is a stored meta.Database.
type Database struct {
	Name, Comment, Location string
	Properties              map[string]string
}

// Table is a stored meta.Table.
type Table struct {
	Database, Name   string
	Kind             uint8 // 0 managed, 1 external, 2 temporary, 3 view
	Comment          string
	Columns          []Column
	PartitionKeys    []Column
	Location         string
	Format           string
	SerDe            string
	SerDeProperties  map[string]string
	Buckets          Buckets
	Properties       map[string]string
	ViewText         string
	ViewExpandedText string `json:",omitempty"`
	ViewDatabase     string
	ViewSources      map[string][]string `json:",omitempty"`
}

// Column is a stored meta.Column.
type Column struct {
	Name    string
	Type    types.Type // as Hive spells it
	Comment string
	NotNull bool
	Default string
}

// Buckets is a stored meta.Buckets.
type Buckets struct {
	Count      int
	Columns    []string
	SortedBy   []string
	Descending []string `json:",omitempty"`
}

// Partition is a stored meta.Partition. Its values are in its name.
type Partition struct {
	Name       string
	Location   string
	Properties map[string]string
	Storage    *Storage `json:",omitempty"` // since version 2
}

// Storage is the format of a partition that differs from its table's.
type Storage struct {
	Format          string
	SerDe           string
	SerDeProperties map[string]string
}

// OfDatabase makes the record of a database, which may be nil.
func OfDatabase(d *meta.Database) *Database {
	if d == nil {
		return nil
	}
	return &Database{Name: d.Name, Comment: d.Comment, Location: d.Location, Properties: d.Properties}
}

// Meta undoes OfDatabase.
func (d *Database) Meta() *meta.Database {
	if d == nil {
		return nil
	}
	return &meta.Database{Name: d.Name, Comment: d.Comment, Location: d.Location, Properties: d.Properties}
}

// OfTable makes the record of a table, which may be nil.
func OfTable(t *meta.Table) *Table {
	if t == nil {
		return nil
	}
	return &Table{
		Database: t.Database, Name: t.Name, Kind: uint8(t.Kind), Comment: t.Comment,
		Columns: convertAll(t.Columns, ofColumn), PartitionKeys: convertAll(t.PartitionKeys, ofColumn),
		Location: t.Location, Format: string(t.Format), SerDe: t.SerDe, SerDeProperties: t.SerDeProperties,
		Buckets:    Buckets(t.Buckets),
		Properties: t.Properties,
		ViewText:   t.ViewText, ViewExpandedText: t.ViewExpandedText, ViewDatabase: t.ViewDatabase, ViewSources: t.ViewSources,
	}
}

// Meta undoes OfTable.
func (t *Table) Meta() *meta.Table {
	if t == nil {
		return nil
	}
	return &meta.Table{
		Database: t.Database, Name: t.Name, Kind: meta.TableKind(t.Kind), Comment: t.Comment,
		Columns: convertAll(t.Columns, Column.meta), PartitionKeys: convertAll(t.PartitionKeys, Column.meta),
		Storage:    meta.Storage{Location: t.Location, Format: meta.Format(t.Format), SerDe: t.SerDe, SerDeProperties: t.SerDeProperties},
		Buckets:    meta.Buckets(t.Buckets),
		Properties: t.Properties,
		ViewText:   t.ViewText, ViewExpandedText: t.ViewExpandedText, ViewDatabase: t.ViewDatabase, ViewSources: t.ViewSources,
	}
}

func ofColumn(c meta.Column) Column {
	return Column{Name: c.Name, Type: c.Type, Comment: c.Comment, NotNull: c.NotNull, Default: c.Default}
}

func (c Column) meta() meta.Column {
	return meta.Column{Name: c.Name, Type: c.Type, Comment: c.Comment, NotNull: c.NotNull, Default: c.Default}
}

// OfPartition makes the record of a partition.
func OfPartition(p *meta.Partition) *Partition {
	stored := &Partition{Name: p.Name, Location: p.Location, Properties: p.Properties}
	if own := p.Storage; own != nil {
		stored.Storage = &Storage{Format: string(own.Format), SerDe: own.SerDe, SerDeProperties: own.SerDeProperties}
	}
	return stored
}

// Meta undoes OfPartition, given the keys of the partition's table.
func (p *Partition) Meta(keys []meta.Column) (*meta.Partition, error) {
	values, err := meta.ParsePartition(keys, p.Name)
	if err != nil {
		return nil, err
	}
	partition := &meta.Partition{Name: p.Name, Values: values, Location: p.Location, Properties: p.Properties}
	if own := p.Storage; own != nil {
		partition.Storage = &meta.Storage{Format: meta.Format(own.Format), SerDe: own.SerDe, SerDeProperties: own.SerDeProperties}
	}
	return partition, nil
}

// convertAll keeps nil and empty apart, as JSON does.
func convertAll[T, R any](items []T, convert func(T) R) []R {
	if items == nil {
		return nil
	}
	converted := make([]R, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
