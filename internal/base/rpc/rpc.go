// Package rpc opens Thrift connections to Hadoop's services: plain, over TLS, or signed in with SASL.
package rpc

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive"
)

const (
	dialTimeout = 5 * time.Second
	bufferSize  = 64 << 10
	maxMessage  = 1 << 30
)

// Dialer says how to connect to a service. The zero value makes plain connections. It is safe for concurrent use.
type Dialer struct {
	TLS        bool
	Truststore Truststore

	// Principal is the service's name in Kerberos, such as hive/_HOST@EXAMPLE.COM. If it is empty, Kerberos is not used.
	Principal string
	// Protections are those that may be agreed on with Kerberos. None means any.
	Protections Protection
	// PlainSASL sends the user's name when Kerberos is not used, as HiveServer2 expects even if it checks no password.
	PlainSASL bool

	mutex     sync.Mutex
	tlsConfig *tls.Config
	tickets   *ticketCache
}

// Conn is an open connection.
type Conn struct {
	Protocol thrift.TProtocol
	network  net.Conn
	socket   *thrift.TSocket
}

// Close may be called from any goroutine, and interrupts a call that is waiting.
func (c *Conn) Close() { c.network.Close() }

// SetTimeout sets how long each read or write may take.
func (c *Conn) SetTimeout(timeout time.Duration) {
	_ = c.socket.SetSocketTimeout(timeout) // only stores it
}

// SignInError says that the service answered, but that the connection could not be secured.
type SignInError struct{ Cause error }

func (e *SignInError) Error() string { return e.Cause.Error() }
func (e *SignInError) Unwrap() error { return e.Cause }

// Dial connects to host:port. timeout limits each read and write, from the first.
func (d *Dialer) Dial(ctx context.Context, address string, timeout time.Duration) (*Conn, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	dialer := net.Dialer{Timeout: min(dialTimeout, timeout)}
	network, err := dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { network.Close() })
	defer stop()

	conn, err := d.secure(ctx, network, host, timeout)
	if err != nil {
		network.Close()
		return nil, cmp.Or[error](ctx.Err(), &SignInError{err})
	}
	return conn, nil
}

// secure puts TLS and then SASL on a new connection, as far as they are asked for.
func (d *Dialer) secure(ctx context.Context, network net.Conn, host string, timeout time.Duration) (*Conn, error) {
	stream := network
	if d.TLS {
		encrypted, err := d.startTLS(ctx, network, host, timeout)
		if err != nil {
			return nil, err
		}
		stream = encrypted
	}
	config := &thrift.TConfiguration{
		SocketTimeout: timeout, MaxFrameSize: maxMessage, MaxMessageSize: maxMessage, TBinaryStrictRead: new(true),
	}
	socket := thrift.NewTSocketFromConnConf(stream, config)
	transport, err := d.signIn(ctx, thrift.NewTBufferedTransport(socket, bufferSize), host)
	if err != nil {
		return nil, err
	}
	return &Conn{Protocol: thrift.NewTBinaryProtocolConf(transport, config), network: network, socket: socket}, nil
}

func (d *Dialer) signIn(ctx context.Context, transport thrift.TTransport, host string) (thrift.TTransport, error) {
	switch {
	case d.Principal != "":
		return d.signInWithKerberos(ctx, transport, host)
	case d.PlainSASL:
		return signInByName(transport, host)
	default:
		return transport, nil
	}
}

func signInByName(transport thrift.TTransport, host string) (thrift.TTransport, error) {
	credentials := map[string]string{"username": User(), "password": "none"}
	sasl, err := gohive.NewTSaslTransport(transport, host, "PLAIN", credentials, maxMessage)
	if err != nil {
		return nil, err
	}
	if err := sasl.Open(); err != nil {
		return nil, fmt.Errorf("it does not take a bare user name: %w", err)
	}
	return sasl, nil
}

// User is the name that Hadoop's clients go by without Kerberos.
func User() string {
	return cmp.Or(os.Getenv("HADOOP_USER_NAME"), os.Getenv("USER"), os.Getenv("USERNAME"), "anonymous")
}
