// Package hms is the catalog in a Hive Metastore, reached over Thrift. It speaks to Hive 2.3, 3 and 4.
package hms

import (
	"context"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/rpc"
	"github.com/minihive/minihive/internal/model/meta"
)

// Pruner returns exactly the partitions that pass a filter.
type Pruner func(context.Context, *meta.Table, []*meta.Partition, meta.PartitionFilter) ([]*meta.Partition, error)

// Catalog implements meta.Catalog, meta.StatsCatalog and meta.TransactionalCatalog.
// Each method opens its own connection, so that none goes stale.
type Catalog struct {
	addresses []string
	dialer    *rpc.Dialer
	prune     Pruner
	timeout   time.Duration

	guardsPartitions bool
	lastSearch       atomic.Pointer[finishedSearch]
}

// New returns the catalog at a value of hive.metastore.uris. The settings say how to sign in. It does not connect yet.
func New(uris string, settings conf.Settings, prune Pruner) (*Catalog, error) {
	addresses, err := parseURIs(uris)
	if err != nil {
		return nil, err
	}
	dialer, err := newDialer(settings)
	if err != nil {
		return nil, err
	}
	return &Catalog{
		addresses: addresses, dialer: dialer, prune: prune, timeout: callTimeout,
		guardsPartitions: conf.GuardMetastorePartitions.Get(settings),
	}, nil
}

func parseURIs(uris string) ([]string, error) {
	var addresses []string
	for uri := range strings.SplitSeq(uris, ",") {
		address, isThrift := strings.CutPrefix(strings.TrimRight(strings.TrimSpace(uri), "/"), "thrift://")
		host, _, err := net.SplitHostPort(address)
		if !isThrift || host == "" || err != nil {
			return nil, diag.Errorf("%q in %s is not the address of a metastore", uri, conf.MetastoreURIs.Key).
				Hint("write thrift://host:port")
		}
		addresses = append(addresses, address)
	}
	return addresses, nil
}

func newDialer(settings conf.Settings) (*rpc.Dialer, error) {
	dialer := &rpc.Dialer{
		TLS: conf.MetastoreTLS.Get(settings),
		Truststore: rpc.Truststore{
			Path:     conf.MetastoreTruststore.Get(settings),
			Password: conf.MetastoreTruststorePassword.Get(settings),
		},
	}
	if !conf.MetastoreKerberos.Get(settings) {
		return dialer, nil
	}
	dialer.Principal = conf.MetastorePrincipal.Get(settings)
	if dialer.Principal == "" {
		return nil, diag.Errorf("%s is set, but not %s", conf.MetastoreKerberos.Key, conf.MetastorePrincipal.Key).
			Hint("copy it from the cluster's hive-site.xml")
	}
	if !dialer.TLS { // over TLS, Hive offers only authentication, whatever the setting says
		dialer.Protections = rpc.ProtectionNamed(conf.RPCProtection.Get(settings))
	}
	return dialer, nil
}

// Close does nothing, since a connection is open only during a method.
func (c *Catalog) Close() error { return nil }

// Databases lists the databases.
func (c *Catalog) Databases(ctx context.Context) ([]string, error) {
	m := c.newClient()
	defer m.close()
	names, err := m.GetAllDatabases(ctx)
	slices.Sort(names)
	return names, err
}

// Database finds a database.
func (c *Catalog) Database(ctx context.Context, name string) (*meta.Database, error) {
	m := c.newClient()
	defer m.close()
	raw, err := m.database(ctx, name)
	if err != nil {
		return nil, err
	}
	return decodeDatabase(raw), nil
}

// Tables lists the tables and views of a database.
func (c *Catalog) Tables(ctx context.Context, database string) ([]string, error) {
	m := c.newClient()
	defer m.close()
	names, err := m.GetAllTables(ctx, database)
	slices.Sort(names)
	return names, err
}

// Table finds a table or a view.
func (c *Catalog) Table(ctx context.Context, database, name string) (*meta.Table, error) {
	m := c.newClient()
	defer m.close()
	raw, err := m.table(ctx, database, name)
	if err != nil {
		return nil, err
	}
	return decodeTable(raw)
}

func (m *client) database(ctx context.Context, name string) (*api.Database, error) {
	raw, err := m.GetDatabase(ctx, name)
	return raw, about("database", name, err)
}

// table uses get_table_req, since Hive 4.0.1 has no get_table.
func (m *client) table(ctx context.Context, database, name string) (*api.Table, error) {
	request := api.NewGetTableRequest()
	request.DbName = database
	request.TblName = name
	request.Capabilities = capabilities()
	result, err := m.GetTableReq(ctx, request)
	if err != nil {
		return nil, about("table", database+"."+name, err)
	}
	return withEmptyParts(result.Table), nil
}

// capabilities lets the metastore show insert-only tables, which decodeTable marks. We declare no processor
// capabilities, since Hive 4 would then hide the buckets of some tables from us.
func capabilities() *api.ClientCapabilities {
	return &api.ClientCapabilities{Values: []api.ClientCapability{api.ClientCapability_INSERT_ONLY_TABLES}}
}

// withEmptyParts fills in what Thrift lets a server leave out.
func withEmptyParts(raw *api.Table) *api.Table {
	raw.Sd = withEmptySerDe(raw.Sd)
	if raw.Parameters == nil {
		raw.Parameters = map[string]string{}
	}
	return raw
}

func withEmptySerDe(sd *api.StorageDescriptor) *api.StorageDescriptor {
	if sd == nil {
		sd = &api.StorageDescriptor{NumBuckets: noBuckets}
	}
	if sd.SerdeInfo == nil {
		sd.SerdeInfo = &api.SerDeInfo{}
	}
	return sd
}
