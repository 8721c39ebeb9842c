package spark

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive/hiveserver"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/rpc"
)

const (
	callTimeout = time.Minute
	// fetchTimeout is long because Spark computes a query's last stage only as its rows are fetched.
	fetchTimeout  = time.Hour
	cancelTimeout = 3 * time.Second
)

// server is a Spark Thrift Server, and how to sign in to it.
type server struct {
	address string
	dialer  *rpc.Dialer
}

func newServer(address string, settings conf.Settings) server {
	return server{address: address, dialer: &rpc.Dialer{
		TLS:        conf.SparkTLS.Get(settings),
		Truststore: rpc.Truststore{Path: conf.SparkTruststore.Get(settings), Password: conf.SparkTruststorePassword.Get(settings)},
		Principal:  conf.SparkPrincipal.Get(settings),
		PlainSASL:  true,
	}}
}

// connection is a link to a server.
type connection struct {
	server
	*hiveserver.TCLIServiceClient
	*rpc.Conn
}

func (s server) dial(ctx context.Context, timeout time.Duration) (*connection, error) {
	conn, err := s.dialer.Dial(ctx, s.address, timeout)
	switch {
	case err == nil:
		client := hiveserver.NewTCLIServiceClient(thrift.NewTStandardClient(conn.Protocol, conn.Protocol))
		return &connection{server: s, TCLIServiceClient: client, Conn: conn}, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.As(err, new(*rpc.SignInError)):
		return nil, diag.Errorf("cannot sign in to Spark at %s: %w", s.address, err).
			Hint("%s and %s must agree with the server, which must use the binary transport", conf.SparkTLS.Key, conf.SparkPrincipal.Key)
	default:
		return nil, diag.Errorf("cannot reach Spark at %s: %w", s.address, err).
			Hint("check that its Thrift Server runs, and the value of %s", conf.SparkURL.Key)
	}
}

// call makes one call, and turns a broken link or a bad status into an error that names the server.
func call[Request any, Response interface{ GetStatus() *hiveserver.TStatus }](
	c *connection, method func(context.Context, *Request) (Response, error), request *Request,
) (Response, error) {
	response, err := method(context.Background(), request) // a context could not interrupt it, but closing the socket does
	if err != nil {
		return response, fmt.Errorf("lost the connection to Spark at %s: %w", c.address, err)
	}
	if status := response.GetStatus(); status.StatusCode >= hiveserver.TStatusCode_ERROR_STATUS {
		return response, c.failure(status.GetErrorMessage())
	}
	return response, nil
}

// failure keeps the first line of Spark's message, since a Java stack trace follows.
func (s server) failure(message string) error {
	line, _, _ := strings.Cut(message, "\n")
	if _, cause, wrapped := strings.Cut(line, "Error running query: "); wrapped {
		line = cause
	}
	return diag.Errorf("Spark at %s failed: %s", s.address, line)
}
