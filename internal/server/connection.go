package server

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"net"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	api "github.com/beltran/gohive/hiveserver"

	"github.com/minihive/minihive/internal/base/diag"
)

// connection implements api.TCLIService for one client. It answers one request at a time.
// Its sessions and operations end with it, and no other connection can name them.
type connection struct {
	*Config
	wire
	ctx        context.Context // ends when the client is gone
	user       string          // from the SASL handshake
	signedIn   bool            // it has opened a session
	sessions   map[string]*session
	operations map[string]*operation
}

func serveConnection(ctx context.Context, socket net.Conn, config *Config) {
	ctx, hangUp := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { socket.Close() })
	c := &connection{Config: config, ctx: ctx, sessions: map[string]*session{}, operations: map[string]*operation{}}
	defer c.closeSessions()
	defer hangUp()

	stream := socket
	if config.TLS != nil {
		stream = tls.Server(socket, config.TLS)
	}
	c.wire = wire{socket: stream, in: bufio.NewReader(stream), maxBytes: config.Limits.MessageBytes}
	_ = c.serve(hangUp) // there is nobody to tell: the client has gone, or does not speak the protocol
}

func (c *connection) serve(hangUp func()) (err error) {
	defer diag.Recover(&err)
	patience := time.AfterFunc(c.Limits.SignIn, hangUp)
	defer patience.Stop()
	c.user, err = c.signIn(c.Passwords)
	if err != nil {
		return err
	}
	requests := make(chan []byte)
	go c.receive(requests, hangUp)

	processor := api.NewTCLIServiceProcessor(c)
	for request := range requests {
		if c.signedIn {
			patience.Stop() // a statement may take any time
		}
		reply := c.answer(processor, request)
		if c.signedIn {
			patience.Reset(c.Limits.Idle)
		}
		if err := c.writeMessage(reply); err != nil {
			return err
		}
	}
	return nil
}

// receive reads ahead, so that a client that vanishes is noticed while its statement runs.
func (c *connection) receive(requests chan<- []byte, hangUp func()) {
	defer close(requests)
	defer hangUp()
	for {
		request, err := c.readMessage(c.ctx)
		if err != nil {
			return
		}
		select {
		case requests <- request:
		case <-c.ctx.Done():
			return
		}
	}
}

func (c *connection) answer(processor thrift.TProcessor, request []byte) []byte {
	in := &thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(request)}
	out := thrift.NewTMemoryBuffer()
	_, _ = processor.Process(c.ctx, c.protocol(in), c.protocol(out)) // the reply tells of any error
	return out.Bytes()
}
