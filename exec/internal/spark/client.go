package spark

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive/hiveserver"

	"github.com/minihive/minihive/internal/base/diag"
)

const (
	dialTimeout = 5 * time.Second
	callTimeout = time.Minute
	// fetchTimeout is long because Spark computes a query's last stage only as its rows are fetched.
	fetchTimeout  = time.Hour
	cancelTimeout = 3 * time.Second
)

// connection is a link to a Spark Thrift Server.
type connection struct {
	*hiveserver.TCLIServiceClient
	address string
	conn    net.Conn
	socket  *thrift.TSocket
	user    string
}

func dial(ctx context.Context, address string, timeout time.Duration) (*connection, error) {
	conn, err := (&net.Dialer{Timeout: min(dialTimeout, timeout)}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, diag.Errorf("cannot reach Spark at %s: %w", address, err).
			Hint("check that its Thrift Server runs, and the value of minihive.spark.url")
	}
	config := &thrift.TConfiguration{SocketTimeout: timeout, MaxFrameSize: 1 << 30, MaxMessageSize: 1 << 30}
	c := &connection{address: address, conn: conn, socket: thrift.NewTSocketFromConnConf(conn, config)}
	c.user = cmp.Or(os.Getenv("HADOOP_USER_NAME"), os.Getenv("USER"), os.Getenv("USERNAME"), "anonymous")
	defer context.AfterFunc(ctx, c.close)()
	if err := c.signIn(); err != nil {
		c.close()
		return nil, diag.Errorf("cannot sign in to Spark at %s: %w", address, err).
			Hint("it must be a Thrift Server with the binary transport and hive.server2.authentication=NONE")
	}
	protocol := thrift.NewTBinaryProtocolConf(thrift.NewTFramedTransportConf(c.socket, config), config)
	c.TCLIServiceClient = hiveserver.NewTCLIServiceClient(thrift.NewTStandardClient(protocol, protocol))
	return c, nil
}

func (c *connection) close() { c.conn.Close() }

// signIn is the SASL PLAIN exchange that the server wants even when it checks no password. Plain frames follow it.
func (c *connection) signIn() error {
	const start, complete = 1, 5
	message := func(status byte, body string) []byte {
		return append(binary.BigEndian.AppendUint32([]byte{status}, uint32(len(body))), body...)
	}
	if _, err := c.socket.Write(append(message(start, "PLAIN"), message(complete, "\x00"+c.user+"\x00none")...)); err != nil {
		return err
	}
	var header [5]byte
	if _, err := io.ReadFull(c.socket, header[:]); err != nil {
		return err
	}
	if header != [5]byte{complete} {
		return errors.New("it refused")
	}
	return nil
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
func (c *connection) failure(message string) error {
	line, _, _ := strings.Cut(message, "\n")
	if _, cause, wrapped := strings.Cut(line, "Error running query: "); wrapped {
		line = cause
	}
	return diag.Errorf("Spark at %s failed: %s", c.address, line)
}
