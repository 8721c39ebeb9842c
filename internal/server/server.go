// Package server speaks HiveServer2's Thrift protocol, so that beeline, JDBC and Hive's other clients can use a warehouse.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
)

// Limits bound what clients can make the server hold.
type Limits struct {
	Connections int
	// MessageBytes bounds a request, and so a statement.
	MessageBytes int
	// SignIn is the time in which a connection must open its first session, and Idle that between two requests.
	SignIn, Idle time.Duration
	// Sessions is for each connection, and Operations for each session.
	Sessions, Operations int
}

// DefaultLimits are those of docs/server.md.
var DefaultLimits = Limits{
	Connections: 256, MessageBytes: 16 << 20, SignIn: 30 * time.Second, Idle: 2 * time.Hour, Sessions: 16, Operations: 256,
}

// Config is how a server runs.
type Config struct {
	// NewSession starts a session with the server's own settings. It is confined before a client gets it.
	NewSession  func(context.Context) (*engine.Session, error)
	Confinement engine.Confinement
	// Passwords is nil if anyone may connect.
	Passwords *Passwords
	TLS       *tls.Config
	Limits    Limits
}

// Check refuses to serve other machines without passwords.
func (c Config) Check(address *net.TCPAddr) error {
	if c.Passwords == nil && !address.IP.IsLoopback() {
		return diag.Errorf("refusing to listen on %s without passwords, since other machines could reach it", address).
			Hint("give a password file, or listen on 127.0.0.1")
	}
	return nil
}

// Serve answers clients until ctx ends. It then closes the listener, cancels all statements, and waits for them.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	defer listener.Close()
	if address, ok := listener.Addr().(*net.TCPAddr); ok {
		if err := config.Check(address); err != nil {
			return err
		}
	}
	var connections sync.WaitGroup
	defer connections.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { listener.Close() })

	places := make(chan struct{}, config.Limits.Connections)
	for {
		socket, err := accept(ctx, listener)
		if ctx.Err() != nil && err != nil {
			return nil
		}
		if err != nil {
			return err
		}
		select {
		case places <- struct{}{}:
			connections.Go(func() {
				defer func() { <-places }()
				serveConnection(ctx, socket, &config)
			})
		default:
			socket.Close()
		}
	}
}

// accept waits out a lack of file descriptors, and the like.
func accept(ctx context.Context, listener net.Listener) (net.Conn, error) {
	const pause = 50 * time.Millisecond
	for {
		socket, err := listener.Accept()
		if err == nil || errors.Is(err, net.ErrClosed) || ctx.Err() != nil {
			return socket, err
		}
		time.Sleep(pause)
	}
}
