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
	batchSize   = 300 // tables or partitions in one call, as Hive's own client has it
)

// After either of these, nobody knows whether the metastore acted.
var (
	errLost    = errors.New("lost the connection")
	errTimeout = errors.New("did not answer in time")
)

// refusal is an exception that the metastore sent.
type refusal struct {
	address string
	cause   error
}

func (r *refusal) Unwrap() error { return r.cause }

func (r *refusal) Error() string {
	message := r.cause.Error()
	if declared, ok := r.cause.(interface{ GetMessage() string }); ok {
		message = declared.GetMessage()
	}
	firstLine, _, _ := strings.Cut(message, "\n") // a Java stack trace may follow
	return fmt.Sprintf("the metastore at %s refused: %s", r.address, firstLine)
}

func isRefusal(err error) bool { return errors.As(err, new(*refusal)) }

// isUnknownMethod reports whether the metastore is of a version that lacks the call.
func isUnknownMethod(err error) bool {
	failure, ok := errors.AsType[thrift.TApplicationException](err)
	return ok && failure.TypeId() == thrift.UNKNOWN_METHOD
}

// about turns the metastore's "no such object" and "already exists" into the errors that every catalog gives.
func about(kind, name string, err error) error {
	switch {
	case errors.As(err, new(*api.NoSuchObjectException)), errors.As(err, new(*api.UnknownDBException)):
		return fmt.Errorf("%s %s %w", kind, name, meta.ErrNotFound)
	case errors.As(err, new(*api.AlreadyExistsException)):
		return fmt.Errorf("%s %s %w", kind, name, meta.ErrExists)
	}
	return err
}

// client makes calls on one goroutine. It connects at the first, and again after a connection has broken.
type client struct {
	*api.ThriftHiveMetastoreClient
	catalog  *Catalog
	conn     *rpc.Conn // nil if there is none
	wire     thrift.TClient
	address  string
	answered bool // whether any call has had an answer
}

func (c *Catalog) newClient() *client {
	m := &client{catalog: c}
	m.ThriftHiveMetastoreClient = api.NewThriftHiveMetastoreClient(m)
	return m
}

func (m *client) close() {
	if m.conn != nil {
		m.conn.Close()
		m.conn = nil
	}
}

// Call implements thrift.TClient. A call that only reads is made once more if the connection breaks.
func (m *client) Call(ctx context.Context, method string, args, result thrift.TStruct) (thrift.ResponseMeta, error) {
	err := m.callOnce(ctx, method, args, result)
	if errors.Is(err, errLost) && strings.HasPrefix(method, "get_") {
		err = m.callOnce(ctx, method, args, result)
	}
	return thrift.ResponseMeta{}, err
}

func (m *client) callOnce(ctx context.Context, method string, args, result thrift.TStruct) error {
	if err := m.connect(ctx); err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, m.conn.Close)
	defer stop()

	// Thrift would wait on for a context's deadline, past the socket's.
	_, err := m.wire.Call(context.WithoutCancel(ctx), method, args, result)
	if err != nil && !isApplicationException(err) {
		m.close()
		return m.describeBreak(ctx, err)
	}
	m.answered = true
	if err == nil {
		err = thrift.ExtractExceptionFromResult(result)
	}
	if err != nil {
		return &refusal{m.address, err}
	}
	return nil
}

func isApplicationException(err error) bool {
	failure, ok := errors.AsType[thrift.TException](err)
	return ok && failure.TExceptionType() == thrift.TExceptionTypeApplication
}

func (m *client) describeBreak(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return fmt.Errorf("the metastore at %s %w", m.address, errTimeout)
	}
	lost := diag.Errorf("%w to the metastore at %s: %w", errLost, m.address, err)
	if m.answered {
		return lost
	}
	return lost.Hint("if it wants TLS or Kerberos, set %s or %s", conf.MetastoreTLS.Key, conf.MetastoreKerberos.Key)
}

// connect takes the first of the addresses that answers.
func (m *client) connect(ctx context.Context) (err error) {
	if m.conn != nil {
		return nil
	}
	for _, address := range m.catalog.addresses {
		m.conn, err = m.catalog.dialer.Dial(ctx, address, m.catalog.timeout)
		if err == nil {
			m.address = address
			m.wire = thrift.NewTStandardClient(m.conn.Protocol, &nullingProtocol{TProtocol: m.conn.Protocol})
			return nil
		}
	}
	addresses := strings.Join(m.catalog.addresses, " or ")
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, new(*rpc.SignInError)):
		return fmt.Errorf("cannot sign in to the metastore at %s: %w", addresses, err)
	default:
		return diag.Errorf("cannot reach the metastore at %s: %w", addresses, err).
			Hint("check that it runs, and the value of %s", conf.MetastoreURIs.Key)
	}
}
