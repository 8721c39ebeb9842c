package hms

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

const noLimit = -1

// Partitions lists names, tests them against the whole filter, and fetches only the partitions that pass.
func (c *Catalog) Partitions(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) ([]*meta.Partition, int, error) {
	var total int
	found, err := read(ctx, c, func(m client) (partitions []*meta.Partition, err error) {
		var names []string
		if names, total, err = m.partitionNames(table, filter); err != nil {
			return nil, about("table", table.FullName(), err)
		}
		for _, name := range names {
			values, err := meta.ParsePartition(table.PartitionKeys, name)
			if err != nil {
				return nil, fmt.Errorf("partition %s of %s: %w", name, table.FullName(), err)
			}
			partitions = append(partitions, &meta.Partition{Name: name, Values: values})
		}
		if partitions, err = c.prune(ctx, table, partitions, filter); err != nil {
			return nil, err
		}
		return m.complete(table, partitions)
	})
	return found, max(total-len(found), 0), err
}

// partitionNames lets the server filter by equality on text keys. Its other comparisons follow its database's collation
// and its own spelling of numbers, and so could lose a partition.
func (m client) partitionNames(table *meta.Table, filter meta.PartitionFilter) (names []string, total int, err error) {
	spec := make([]string, len(table.PartitionKeys)) // an empty value matches all
	for i, key := range filter.Keys {
		pinned := meta.PartitionFilter{Keys: filter.Keys[i : i+1], Conjuncts: filter.Conjuncts}.Pinned()
		if key != 0 && len(pinned) > 0 && table.PartitionKeys[i].Type == types.String && matchesOnlyItself(pinned[0].Str) {
			spec[i] = pinned[0].Str
		}
	}
	if cmp.Or(spec...) == "" {
		names, err = m.GetPartitionNames(m.ctx, table.Database, table.Name, noLimit)
		return names, len(names), err
	}
	count, err := m.GetNumPartitionsByFilter(m.ctx, table.Database, table.Name, "")
	if err != nil {
		return nil, 0, err
	}
	names, err = m.GetPartitionNamesPs(m.ctx, table.Database, table.Name, spec, noLimit)
	return names, int(count), err
}

// matchesOnlyItself reports whether text is safe in the pattern that the server makes of it.
func matchesOnlyItself(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r != '-' && r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}

// complete fills in partitions of which only the names are known, and leaves out any that have been dropped since.
func (m client) complete(table *meta.Table, partitions []*meta.Partition) ([]*meta.Partition, error) {
	raws, err := m.partitions(table, partitions)
	if err != nil {
		return nil, err
	}
	var found []*meta.Partition
	for i, raw := range raws {
		if raw == nil {
			continue
		}
		partition, storage := partitions[i], decodeStorage(cmp.Or(raw.Sd, &api.StorageDescriptor{}))
		if table.Unsupported() == "" && !readAlike(storage, table.Storage) {
			return nil, diag.Errorf("partition %s is stored as %s with another format or SerDe than its table %s",
				partition.Name, storage.Format, table.FullName()).Hint("leave it out with a condition on the partition keys")
		}
		delete(raw.Parameters, accurateKey)
		partition.Location, partition.Properties = storage.Location, raw.Parameters
		found = append(found, partition)
	}
	return found, nil
}

func readAlike(a, b meta.Storage) bool {
	return a.Format == b.Format &&
		(a.Format != meta.TextFile || a.RowFormat() == b.RowFormat() && maps.Equal(a.SerDeProperties, b.SerDeProperties))
}

// partitions fetches the metastore's record of each partition, or nil where it has none.
func (m client) partitions(table *meta.Table, partitions []*meta.Partition) ([]*api.Partition, error) {
	var raws []*api.Partition
	for names := range slices.Chunk(serverNames(table, partitions), batchSize) {
		batch, err := m.GetPartitionsByNames(m.ctx, table.Database, table.Name, names)
		if err != nil {
			return nil, about("table", table.FullName(), err)
		}
		byName := map[string]*api.Partition{}
		for _, raw := range batch {
			byName[serverName(table, raw.Values)] = raw
		}
		for _, name := range names {
			raws = append(raws, byName[name])
		}
	}
	return raws, nil
}

// texts returns a partition's values as its name spells them: the metastore takes mon=02 and mon=2 for two partitions.
func texts(partition *meta.Partition) []string {
	var values []string
	for folder := range strings.SplitSeq(partition.Name, "/") {
		_, value, _ := meta.SplitFolder(folder)
		values = append(values, value)
	}
	return values
}

func serverName(table *meta.Table, texts []string) string {
	keys, values := make([]meta.Column, len(texts)), make([]types.Value, len(texts))
	for i, text := range texts {
		keys[i], values[i] = meta.Column{Name: table.PartitionKeys[i].Name, Type: types.String}, types.StringValue(text)
	}
	return meta.PartitionName(keys, values)
}

func serverNames(table *meta.Table, partitions []*meta.Partition) []string {
	names := make([]string, len(partitions))
	for i, partition := range partitions {
		names[i] = serverName(table, texts(partition))
	}
	return names
}

func (m client) putPartitions(rawTable *api.Table, table *meta.Table, partitions []*meta.Partition) error {
	raws, err := m.partitions(table, partitions)
	if err != nil {
		return err
	}
	var added, replaced []*api.Partition
	for i, raw := range raws {
		if raw != nil {
			replaced = append(replaced, raw)
		} else {
			raw = api.NewPartition()
			raw.DbName, raw.TableName, raw.Values, raw.Sd = table.Database, table.Name, texts(partitions[i]), new(*rawTable.Sd)
			added = append(added, raw)
		}
		raw.Sd.Location, raw.Parameters = toURI(partitions[i].Location), partitions[i].Properties
	}
	for batch := range slices.Chunk(added, batchSize) {
		request := &api.AddPartitionsRequest{DbName: table.Database, TblName: table.Name, Parts: batch, IfNotExists: true}
		if _, err := m.AddPartitionsReq(m.ctx, request); err != nil {
			return err
		}
	}
	return m.alterPartitions(table, replaced)
}

func (m client) alterPartitions(table *meta.Table, raws []*api.Partition) error {
	for batch := range slices.Chunk(raws, batchSize) {
		if err := m.AlterPartitionsWithEnvironmentContext(m.ctx, table.Database, table.Name, batch, leaveStatistics()); err != nil {
			return err
		}
	}
	return nil
}

func (m client) dropPartitions(table *meta.Table, partitions []*meta.Partition) error {
	for names := range slices.Chunk(serverNames(table, partitions), batchSize) {
		_, err := m.DropPartitionsReq(m.ctx, &api.DropPartitionsRequest{
			DbName: table.Database, TblName: table.Name, Parts: &api.RequestPartsSpec{Names: names},
			DeleteData: new(keepData), IfExists: true,
		})
		if err != nil {
			return err
		}
	}
	return nil
}
