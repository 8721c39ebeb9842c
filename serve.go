package minihive

import (
	"context"
	"crypto/tls"
	"net"

	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/server"
)

// ServerOptions are the choices of [Serve]. The zero value serves loopback, with no passwords.
type ServerOptions struct {
	// Settings are those that every session starts with, as in [Options].
	Settings map[string]string
	// Passwords holds lines of the form user:bcrypt-hash. Any address but loopback needs some.
	Passwords string
	// TLS, if set, encrypts the connections.
	TLS *tls.Config
	// Allow lists the paths that clients may name, besides the warehouse and the locations of its tables.
	Allow []string
	// AllowCode lets clients use TRANSFORM and Java functions, and so do all that this process can.
	AllowCode bool
}

// Serve answers the clients of HiveServer2, such as beeline and JDBC, from the warehouse in dir.
// Every client may read and change every table. When ctx ends, Serve closes the listener, stops all statements, and returns nil.
func Serve(ctx context.Context, listener net.Listener, dir string, options ServerOptions) (err error) {
	defer listener.Close()
	config := server.Config{
		NewSession: func(context.Context) (*engine.Session, error) {
			return openSession(dir, Options{Settings: options.Settings})
		},
		Confinement: engine.Confinement{Paths: options.Allow, AllowCode: options.AllowCode},
		TLS:         options.TLS,
		Limits:      server.DefaultLimits,
	}
	if options.Passwords != "" {
		config.Passwords, err = server.ParsePasswords(options.Passwords)
		if err != nil {
			return err
		}
	}
	trial, err := config.NewSession(ctx) // which shows a bad setting now, and not to the first client
	if err != nil {
		return err
	}
	if err := trial.Close(); err != nil {
		return err
	}
	return server.Serve(ctx, listener, config)
}
