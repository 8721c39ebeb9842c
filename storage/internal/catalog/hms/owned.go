package hms

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/model/meta"
)

// searchConnections is how many calls OwnedLocations has under way at once.
const searchConnections = 8

// OwnedLocations lists every table's folder, and those of the partitions that are not where their name would put them.
//
// A statement may ask before it writes, and again when it commits. An answer serves again for as long as it took to get,
// since parts of a new one would be as old.
func (c *Catalog) OwnedLocations(ctx context.Context) ([]meta.OwnedLocation, error) {
	if last := c.lastSearch.Load(); last != nil && time.Now().Before(last.expires) {
		return slices.Clone(last.owned), nil
	}
	began := time.Now()
	owned, err := c.searchLocations(ctx)
	if err != nil {
		return nil, err
	}
	c.lastSearch.Store(&finishedSearch{owned: owned, expires: time.Now().Add(time.Since(began))})
	return slices.Clone(owned), nil
}

type finishedSearch struct {
	owned   []meta.OwnedLocation
	expires time.Time
}

// searchLocations takes a call for every 300 tables and one for each partitioned table: the metastore cannot search by location.
func (c *Catalog) searchLocations(ctx context.Context) (owned []meta.OwnedLocation, err error) {
	var search locationSearch
	for i := range search.clients {
		search.clients[i] = c.newClient()
		defer search.clients[i].close()
	}
	databases, err := search.clients[0].GetAllDatabases(ctx)
	if err != nil {
		return nil, err
	}
	requests, err := gather(ctx, &search, databases, tableRequests)
	if err != nil {
		return nil, err
	}
	tables, err := gather(ctx, &search, requests, outlines)
	if err != nil {
		return nil, err
	}
	if c.guardsPartitions {
		owned, err = gather(ctx, &search, tables, search.partitionLocations)
		if err != nil {
			return nil, err
		}
	}
	for _, table := range tables {
		owned = append(owned, meta.OwnedLocation{Table: table.FullName(), Location: table.Location, Levels: len(table.PartitionKeys)})
	}
	return owned, nil
}

type locationSearch struct {
	clients       [searchConnections]*client // by worker
	noProjections atomic.Bool                // set once the metastore has shown that it is older than Hive 4
}

// gather fetches a list for each item, in parallel. It passes over what has just been dropped or is hidden from the user.
func gather[T, R any](
	ctx context.Context, search *locationSearch, items []T, fetch func(context.Context, *client, T) ([]R, error),
) ([]R, error) {
	lists := make([][]R, len(items))
	err := resource.ForEachOn(ctx, resource.IO, searchConnections, len(items), func(ctx context.Context, worker, i int) error {
		list, err := fetch(ctx, search.clients[worker], items[i])
		if errors.Is(err, meta.ErrNotFound) || isAccessDenied(err) {
			return nil
		}
		lists[i] = list
		return err
	})
	return slices.Concat(lists...), err
}

// isAccessDenied goes by the text, since the metastore wraps every authorizer's exception in a MetaException.
func isAccessDenied(err error) bool {
	if !isRefusal(err) {
		return false
	}
	return strings.Contains(err.Error(), "AccessControlException") || strings.Contains(err.Error(), "Permission denied")
}

// tableRequests ask for all tables of a database, in batches.
func tableRequests(ctx context.Context, m *client, database string) ([]*api.GetTablesRequest, error) {
	names, err := m.GetAllTables(ctx, database)
	var requests []*api.GetTablesRequest
	for batch := range slices.Chunk(names, batchSize) {
		requests = append(requests, &api.GetTablesRequest{DbName: database, TblNames: batch, Capabilities: capabilities()})
	}
	return requests, about("database", database, err)
}

// outlines leaves out the views.
func outlines(ctx context.Context, m *client, request *api.GetTablesRequest) ([]*meta.Table, error) {
	result, err := m.GetTableObjectsByNameReq(ctx, request)
	if err != nil {
		return nil, about("database", request.DbName, err)
	}
	var tables []*meta.Table
	for _, raw := range result.Tables {
		table := outline(withEmptyParts(raw))
		if table.Location != "" {
			tables = append(tables, table)
		}
	}
	return tables, nil
}

// outline decodes only a table's name, location and keys' names, so that no odd type can stop it.
func outline(raw *api.Table) *meta.Table {
	table := &meta.Table{Database: raw.DbName, Name: raw.TableName}
	table.Location = tableLocation(raw)
	for _, key := range raw.PartitionKeys {
		table.PartitionKeys = append(table.PartitionKeys, meta.Column{Name: strings.ToLower(key.Name)})
	}
	return table
}

func (s *locationSearch) partitionLocations(ctx context.Context, m *client, table *meta.Table) ([]meta.OwnedLocation, error) {
	if len(table.PartitionKeys) == 0 {
		return nil, nil
	}
	var owned []meta.OwnedLocation
	err := s.eachLocation(ctx, m, table, func(values []string, uri string) {
		name := serverName(table, values)
		location := fromURI(uri)
		if location != "" && location != table.Location+"/"+name {
			owned = append(owned, meta.OwnedLocation{Table: table.FullName(), Partition: name, Location: location})
		}
	})
	return owned, about("table", table.FullName(), err)
}

// locationVisitor is told a partition's values and where it lies.
type locationVisitor func(values []string, uri string)

func (s *locationSearch) eachLocation(ctx context.Context, m *client, table *meta.Table, visit locationVisitor) error {
	if !s.noProjections.Load() {
		err := m.eachProjectedLocation(ctx, table, visit)
		if !isRefusal(err) {
			return err
		}
		if isUnknownMethod(err) {
			s.noProjections.Store(true)
		}
	}
	return m.eachPartition(ctx, table, func(raw *api.Partition) { visit(raw.Values, raw.Sd.Location) })
}

// eachProjectedLocation asks Hive 4 for the locations alone, which spares it the partitions' columns and parameters.
func (m *client) eachProjectedLocation(ctx context.Context, table *meta.Table, visit locationVisitor) error {
	response, err := m.GetPartitionsWithSpecs(ctx, &api.GetPartitionsRequest{
		DbName:         table.Database,
		TblName:        table.Name,
		ProjectionSpec: &api.GetProjectionsSpec{FieldList: []string{"values", "sd.location"}},
		FilterSpec:     &api.GetPartitionsFilterSpec{},
	})
	if err != nil {
		return err
	}
	for _, spec := range response.PartitionSpec {
		if inside := spec.SharedSDPartitionSpec; inside != nil {
			for _, partition := range inside.Partitions {
				visit(partition.Values, spec.RootPath+partition.RelativePath)
			}
		}
		if outside := spec.PartitionList; outside != nil {
			for _, partition := range outside.Partitions {
				visit(partition.Values, withEmptySerDe(partition.Sd).Location)
			}
		}
	}
	return nil
}

// eachPartition visits all of a table's partitions. A table with less than a batch of them takes a single call.
func (m *client) eachPartition(ctx context.Context, table *meta.Table, visit func(*api.Partition)) error {
	first, err := m.GetPartitions(ctx, table.Database, table.Name, batchSize)
	if err != nil {
		return err
	}
	visited := map[string]bool{}
	for _, raw := range first {
		raw.Sd = withEmptySerDe(raw.Sd)
		visit(raw)
		visited[serverName(table, raw.Values)] = true
	}
	if len(first) < batchSize {
		return nil
	}
	names, err := m.GetPartitionNames(ctx, table.Database, table.Name, noLimit)
	if err != nil {
		return err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return visited[name] })
	for batch := range slices.Chunk(names, batchSize) {
		raws, err := m.existingPartitions(ctx, table, batch)
		if err != nil {
			return err
		}
		for _, raw := range raws {
			visit(raw)
		}
	}
	return nil
}
