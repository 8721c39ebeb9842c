package hms

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

const noLimit = -1

// Partitions lists names, tests them against the whole filter, and fetches only the partitions that pass.
func (c *Catalog) Partitions(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) ([]*meta.Partition, int, error) {
	m := c.newClient()
	defer m.close()
	names, total, err := m.partitionNames(ctx, table, filter)
	if err != nil {
		return nil, 0, about("table", table.FullName(), err)
	}
	candidates, err := parseNames(table, names)
	if err != nil {
		return nil, 0, err
	}
	passed, err := c.prune(ctx, table, candidates, filter)
	if err != nil {
		return nil, 0, err
	}
	raws, err := m.partitions(ctx, table, serverNames(table, passed))
	if err != nil {
		return nil, 0, err
	}
	var found []*meta.Partition
	for i, raw := range raws {
		if raw == nil { // dropped since it was listed
			continue
		}
		decodePartition(passed[i], raw, table)
		found = append(found, passed[i])
	}
	return found, max(total-len(found), 0), nil
}

func parseNames(table *meta.Table, names []string) ([]*meta.Partition, error) {
	partitions := make([]*meta.Partition, len(names))
	for i, name := range names {
		values, err := meta.ParsePartition(table.PartitionKeys, name)
		if err != nil {
			return nil, fmt.Errorf("partition %s of %s: %w", name, table.FullName(), err)
		}
		partitions[i] = &meta.Partition{Name: name, Values: values}
	}
	return partitions, nil
}

// partitionNames returns at least the names that pass filter, and how many partitions the table has.
func (m *client) partitionNames(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) ([]string, int, error) {
	spec := partialSpec(table, filter)
	if cmp.Or(spec...) == "" {
		names, err := m.GetPartitionNames(ctx, table.Database, table.Name, noLimit)
		return names, len(names), err
	}
	total, err := m.GetNumPartitionsByFilter(ctx, table.Database, table.Name, "")
	if err != nil {
		return nil, 0, err
	}
	names, err := m.GetPartitionNamesPs(ctx, table.Database, table.Name, spec, noLimit)
	return names, int(total), err
}

// partialSpec has a value for each text key that the filter pins; an empty value matches all. The server's other
// comparisons follow its database's collation and its own spelling of numbers, and so could lose a partition.
func partialSpec(table *meta.Table, filter meta.PartitionFilter) []string {
	spec := make([]string, len(table.PartitionKeys))
	for i, key := range filter.Keys {
		if key == 0 || table.PartitionKeys[i].Type != types.String {
			continue
		}
		pinned := meta.PartitionFilter{Keys: filter.Keys[i : i+1], Conjuncts: filter.Conjuncts}.Pinned()
		if len(pinned) > 0 && matchesOnlyItself(pinned[0].Str) {
			spec[i] = pinned[0].Str
		}
	}
	return spec
}

// matchesOnlyItself reports whether text is safe in the pattern that the server makes of it.
func matchesOnlyItself(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r != '-' && r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}

// partitions fetches the metastore's record for each name, or nil where it has none.
func (m *client) partitions(ctx context.Context, table *meta.Table, names []string) ([]*api.Partition, error) {
	found, err := m.existingPartitions(ctx, table, names)
	if err != nil {
		return nil, err
	}
	byName := make(map[string]*api.Partition, len(found))
	for _, raw := range found {
		byName[serverName(table, raw.Values)] = raw
	}
	raws := make([]*api.Partition, len(names))
	for i, name := range names {
		raws[i] = byName[name]
	}
	return raws, nil
}

// existingPartitions fetches those of the named partitions that exist, in any order.
func (m *client) existingPartitions(ctx context.Context, table *meta.Table, names []string) ([]*api.Partition, error) {
	var raws []*api.Partition
	for batch := range slices.Chunk(names, batchSize) {
		found, err := m.GetPartitionsByNames(ctx, table.Database, table.Name, batch)
		if err != nil {
			return nil, about("table", table.FullName(), err)
		}
		raws = append(raws, found...)
	}
	for _, raw := range raws {
		raw.Sd = withEmptySerDe(raw.Sd)
	}
	return raws, nil
}

// speltValues returns a partition's values as its name spells them: to the metastore, mon=02 and mon=2 are two partitions.
func speltValues(partition *meta.Partition) []string {
	var values []string
	for folder := range strings.SplitSeq(partition.Name, "/") {
		_, value, _ := meta.SplitFolder(folder)
		values = append(values, value)
	}
	return values
}

// serverName is the name that the metastore gives the partition with these values.
func serverName(table *meta.Table, texts []string) string {
	return meta.SpeltPartitionName(table.PartitionKeys, texts)
}

func serverNames(table *meta.Table, partitions []*meta.Partition) []string {
	names := make([]string, len(partitions))
	for i, partition := range partitions {
		names[i] = serverName(table, speltValues(partition))
	}
	return names
}

func namesOf(table *meta.Table, raws []*api.Partition) []string {
	names := make([]string, len(raws))
	for i, raw := range raws {
		names[i] = serverName(table, raw.Values)
	}
	return names
}
