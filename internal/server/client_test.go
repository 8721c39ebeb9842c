package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive"
	api "github.com/beltran/gohive/hiveserver"

	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/storage"
)

// testServer serves the warehouse in dir/warehouse on loopback.
type testServer struct {
	*testing.T
	dir, address string
}

func start(t *testing.T, change func(dir string, config *Config)) *testServer {
	t.Helper()
	s := &testServer{T: t, dir: t.TempDir()}
	config := Config{Limits: DefaultLimits, NewSession: func(context.Context) (*engine.Session, error) { return s.openAsOwner() }}
	if change != nil {
		change(s.dir, &config)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	s.address = listener.Addr().String()
	ended := make(chan error)
	go func() { ended <- Serve(t.Context(), listener, config) }()
	t.Cleanup(func() { check(t, <-ended) })
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *testServer) openAsOwner() (*engine.Session, error) {
	return engine.Open(filepath.Join(s.dir, "warehouse"), storage.Options{})
}

// expand puts the server's folder in place of DIR.
func (s *testServer) expand(text string) string {
	return strings.ReplaceAll(text, "DIR/", filepath.ToSlash(s.dir)+"/")
}

func (s *testServer) runAsOwner(script string) {
	s.Helper()
	session, err := s.openAsOwner()
	check(s.T, err)
	defer session.Close()
	check(s.T, session.Do(s.Context(), s.expand(script)))
}

type client struct {
	*testServer
	*api.TCLIServiceClient
	socket  net.Conn
	session *api.TSessionHandle
}

// dial uses SASL PLAIN if there is a password.
func (s *testServer) dial(user, password string, configuration map[string]string) (*client, error) {
	socket, err := net.Dial("tcp", s.address)
	if err != nil {
		return nil, err
	}
	s.Cleanup(func() { socket.Close() })
	return s.openOver(socket, user, password, configuration)
}

func (s *testServer) openOver(socket net.Conn, user, password string, configuration map[string]string) (*client, error) {
	var transport thrift.TTransport = thrift.NewTBufferedTransport(thrift.NewTSocketFromConnConf(socket, nil), 4096)
	if password != "" {
		sasl, err := gohive.NewTSaslTransport(transport, "", "PLAIN", map[string]string{"username": user, "password": password}, 1<<30)
		if err == nil {
			err = sasl.Open()
		}
		if err != nil {
			return nil, err
		}
		transport = sasl
	}
	c := &client{testServer: s, socket: socket}
	c.TCLIServiceClient = api.NewTCLIServiceClientFactory(transport, thrift.NewTBinaryProtocolFactoryConf(nil))
	request := &api.TOpenSessionReq{ClientProtocol: newestProtocol, Username: &user, Configuration: configuration}
	reply, err := c.OpenSession(s.Context(), request)
	if err != nil {
		return nil, err
	}
	c.session = reply.SessionHandle
	return c, errorOf(reply.Status)
}

func (s *testServer) connect() *client {
	s.Helper()
	c, err := s.dial("ann", "", nil)
	check(s.T, err)
	return c
}

func errorOf(status *api.TStatus) error {
	if status.StatusCode == api.TStatusCode_SUCCESS_STATUS {
		return nil
	}
	return errors.New(status.GetSqlState() + " " + status.GetErrorMessage())
}

func (c *client) submit(statement string, async bool) (*api.TOperationHandle, error) {
	request := &api.TExecuteStatementReq{SessionHandle: c.session, Statement: c.expand(statement), RunAsync: async}
	reply, err := c.ExecuteStatement(c.Context(), request)
	if err != nil {
		return nil, err
	}
	return reply.OperationHandle, errorOf(reply.Status)
}

// fetch returns up to so many rows, with " | " between their cells.
func (c *client) fetch(handle *api.TOperationHandle, most int64, fetchType int16) ([]string, error) {
	reply, err := c.FetchResults(c.Context(), &api.TFetchResultsReq{OperationHandle: handle, MaxRows: most, FetchType: fetchType})
	if err == nil {
		err = errorOf(reply.Status)
	}
	if err != nil {
		return nil, err
	}
	var rows []string
	for i, column := range reply.Results.Columns {
		for row, cell := range cellsOf(column) {
			if i == 0 {
				rows = append(rows, cell)
			} else {
				rows[row] += " | " + cell
			}
		}
	}
	return rows, nil
}

func cellsOf(c *api.TColumn) []string {
	switch {
	case c.BoolVal != nil:
		return printed(c.BoolVal.Values, c.BoolVal.Nulls)
	case c.ByteVal != nil:
		return printed(c.ByteVal.Values, c.ByteVal.Nulls)
	case c.I16Val != nil:
		return printed(c.I16Val.Values, c.I16Val.Nulls)
	case c.I32Val != nil:
		return printed(c.I32Val.Values, c.I32Val.Nulls)
	case c.I64Val != nil:
		return printed(c.I64Val.Values, c.I64Val.Nulls)
	case c.DoubleVal != nil:
		return printed(c.DoubleVal.Values, c.DoubleVal.Nulls)
	case c.BinaryVal != nil:
		return printed(c.BinaryVal.Values, c.BinaryVal.Nulls)
	default:
		return printed(c.StringVal.Values, c.StringVal.Nulls)
	}
}

func printed[T any](values []T, nulls []byte) []string {
	cells := make([]string, len(values))
	for i, value := range values {
		cells[i] = fmt.Sprint(value)
		if i/8 < len(nulls) && nulls[i/8]>>(i%8)&1 == 1 {
			cells[i] = "NULL"
		}
	}
	return cells
}

// readAll fetches a few rows at a time, and closes the operation.
func (c *client) readAll(handle *api.TOperationHandle) (all []string, err error) {
	for {
		rows, err := c.fetch(handle, 700, 0)
		if err != nil || len(rows) == 0 {
			_, closeErr := c.CloseOperation(c.Context(), &api.TCloseOperationReq{OperationHandle: handle})
			return all, errors.Join(err, closeErr)
		}
		all = append(all, rows...)
	}
}

func (c *client) query(statement string) ([]string, error) {
	handle, err := c.submit(statement, true)
	if err != nil {
		return nil, err
	}
	return c.readAll(handle)
}

func (c *client) wantRows(statement string, want ...string) {
	c.Helper()
	got, err := c.query(statement)
	if err != nil || strings.Join(got, "\n") != strings.Join(want, "\n") {
		c.Errorf("%s\ngot %q, %v\nwant %q", statement, got, err, want)
	}
}

func (c *client) wantError(statement, want string) {
	c.Helper()
	if got, err := c.query(statement); err == nil || !strings.Contains(err.Error(), want) {
		c.Errorf("%s\ngot %q, %v\nwant an error with %q", statement, got, err, want)
	}
}

func (c *client) state(handle *api.TOperationHandle) api.TOperationState {
	c.Helper()
	reply, err := c.GetOperationStatus(c.Context(), &api.TGetOperationStatusReq{OperationHandle: handle, GetProgressUpdate: new(true)})
	check(c.T, err)
	check(c.T, errorOf(reply.Status))
	return reply.GetOperationState()
}

func numbers(count int) string {
	return fmt.Sprintf("(SELECT posexplode(split(space(%d), ' ')) AS (n, blank))", count-1)
}

// endless would run for hours.
var endless = "SELECT count(*) FROM " + numbers(1_000_000) + " a JOIN " + numbers(1_000_000) + " b ON a.n * b.n % 7 = 9"
