// Package hms is the catalog in a Hive Metastore, reached over Thrift.
package hms

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/rpc"
	"github.com/minihive/minihive/internal/model/meta"
)

const (
	callTimeout = time.Minute
	retryPause  = 200 * time.Millisecond
	batchSize   = 300 // tables or partitions in one call, as Hive's own client has it
)

// Pruner returns exactly the partitions that pass a filter.
type Pruner func(context.Context, *meta.Table, []*meta.Partition, meta.PartitionFilter) ([]*meta.Partition, error)

// Catalog implements meta.Catalog and meta.StatsCatalog. Each method opens its own connection, so that none goes stale.
type Catalog struct {
	addresses []string
	dialer    *rpc.Dialer
	prune     Pruner
	timeout   time.Duration
}

// New returns the catalog at a value of hive.metastore.uris. It does not connect yet.
func New(uris string, settings conf.Settings, prune Pruner) (*Catalog, error) {
	dialer, err := newDialer(settings)
	if err != nil {
		return nil, err
	}
	c := &Catalog{dialer: dialer, prune: prune, timeout: callTimeout}
	for uri := range strings.SplitSeq(uris, ",") {
		address, isThrift := strings.CutPrefix(strings.TrimRight(strings.TrimSpace(uri), "/"), "thrift://")
		if host, _, err := net.SplitHostPort(address); !isThrift || host == "" || err != nil {
			return nil, diag.Errorf("%q in hive.metastore.uris is not the address of a metastore", uri).Hint("write thrift://host:port")
		}
		c.addresses = append(c.addresses, address)
	}
	return c, nil
}

// Close does nothing, since a connection is open only during a call.
func (c *Catalog) Close() error { return nil }

// client is a connection, bound to the context of the call that opened it.
type client struct {
	*api.ThriftHiveMetastoreClient
	ctx context.Context
}

// errLost marks a failure of the connection, after which nobody knows whether the metastore acted.
var errLost = errors.New("lost the connection")

// read runs calls that change nothing, and so may be tried again.
func read[T any](ctx context.Context, c *Catalog, calls func(client) (T, error)) (result T, err error) {
	attempt := func(m client) (err error) {
		result, err = calls(m)
		return err
	}
	if err = c.connected(ctx, attempt); errors.Is(err, errLost) {
		time.Sleep(retryPause)
		err = c.connected(ctx, attempt)
	}
	return result, err
}

// write runs calls once.
func (c *Catalog) write(ctx context.Context, calls func(client) error) error {
	err := c.connected(ctx, calls)
	if errors.Is(err, errLost) {
		return diag.Errorf("%w", err).Hint("the change may have been made: look before you repeat it")
	}
	return err
}

func (c *Catalog) connected(ctx context.Context, calls func(client) error) error {
	conn, address, err := c.dial(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()

	protocol := conn.Protocol
	wire := thrift.NewTStandardClient(protocol, &omitting{TProtocol: protocol})
	// Thrift would wait on for a context's deadline, past the socket's.
	err = calls(client{api.NewThriftHiveMetastoreClient(wire), context.WithoutCancel(ctx)})
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return describe(err, address)
}

func (c *Catalog) dial(ctx context.Context) (conn *rpc.Conn, address string, err error) {
	for _, address := range c.addresses {
		if conn, err = c.dialer.Dial(ctx, address, c.timeout); err == nil {
			return conn, address, nil
		}
	}
	return nil, "", diag.Errorf("cannot reach the metastore at %s: %w", strings.Join(c.addresses, " or "), err).
		Hint("check that it runs, and the value of hive.metastore.uris")
}

// describe names the metastore in an error that came from it or from the way there.
func describe(err error, address string) error {
	type refusal interface {
		error
		GetMessage() string
	}
	if refused, ok := errors.AsType[refusal](err); ok {
		return fmt.Errorf("the metastore at %s refused: %s", address, refused.GetMessage())
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return fmt.Errorf("the metastore at %s did not answer in time", address)
	}
	failure, ok := errors.AsType[thrift.TException](err)
	switch {
	case !ok:
		return err
	case failure.TExceptionType() == thrift.TExceptionTypeApplication:
		return fmt.Errorf("the metastore at %s failed: %w", address, err)
	}
	return fmt.Errorf("%w to the metastore at %s: %w", errLost, address, err)
}

// about turns the metastore's "no such object" and "already exists" into the errors that every catalog gives.
func about(kind, name string, err error) error {
	switch {
	case errors.As(err, new(*api.NoSuchObjectException)):
		return fmt.Errorf("%s %s %w", kind, name, meta.ErrNotFound)
	case errors.As(err, new(*api.AlreadyExistsException)):
		return fmt.Errorf("%s %s %w", kind, name, meta.ErrExists)
	}
	return err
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
