package main

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"os"

	"github.com/spf13/pflag"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/server"
)

// serveFlags are the flags that only serve has.
type serveFlags struct {
	address, passwordFile, certificate, key string
	confinement                             engine.Confinement
}

func serveCommand() command {
	own := &serveFlags{}
	return command{
		name:    "serve",
		summary: "answer beeline, JDBC and other clients of HiveServer2",
		description: "Serves the warehouse over HiveServer2's protocol, until Ctrl-C.\n" +
			"Every client may read and change every table: there are no privileges.",
		example:      "minihive serve --allow data/\nbeeline -u jdbc:hive2://127.0.0.1:10000",
		sharedFlags:  "init warehouse database hivevar hiveconf silent",
		declareFlags: own.declare,
		run:          func(a *app, ctx context.Context) error { return a.serve(ctx, own) },
	}
}

func (f *serveFlags) declare(flags *pflag.FlagSet) {
	flags.StringVar(&f.address, "listen", "127.0.0.1:10000", "listen on `HOST:PORT` (default 127.0.0.1:10000)\n"+
		"any address but loopback needs --password-file")
	flags.StringVar(&f.passwordFile, "password-file", "", "admit only the users in `FILE`, as htpasswd -B writes it")
	flags.StringVar(&f.certificate, "tls-cert", "", "serve TLS with the certificate in `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "the private key of that certificate, in `FILE`")
	flags.StringArrayVar(&f.confinement.Paths, "allow", nil, "let clients name locations under `PATH`")
	flags.BoolVar(&f.confinement.AllowCode, "allow-code", false, "let clients use TRANSFORM and Java functions")
}

func (f *serveFlags) config() (config server.Config, err error) {
	config = server.Config{Confinement: f.confinement, Limits: server.DefaultLimits}
	if f.passwordFile != "" {
		config.Passwords, err = readPasswords(f.passwordFile)
		if err != nil {
			return config, err
		}
	}
	if f.certificate == "" && f.key == "" {
		return config, nil
	}
	if f.certificate == "" || f.key == "" {
		return config, errors.New("--tls-cert and --tls-key go together")
	}
	pair, err := tls.LoadX509KeyPair(f.certificate, f.key)
	config.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	return config, err
}

func readPasswords(file string) (*server.Passwords, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	passwords, err := server.ParsePasswords(string(text))
	if err != nil {
		return nil, diag.InFile(file, "%w", err)
	}
	return passwords, nil
}

func (a *app) serve(ctx context.Context, flags *serveFlags) error {
	config, err := flags.config()
	if err != nil {
		return err
	}
	address, err := net.ResolveTCPAddr("tcp", flags.address)
	if err != nil {
		return diag.Errorf("--listen: %w", err)
	}
	if err := config.Check(address); err != nil {
		return err
	}
	// A first session shows any mistake in the flags and the -i scripts, before a client meets it.
	err = a.inSession(ctx, func(s *engine.Session) error {
		a.onStatement(s)
		return nil
	})
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return diag.Errorf("cannot listen: %w", err).Hint("choose another port with --listen")
	}
	a.stderr.printf("Listening on jdbc:hive2://%s", listener.Addr())
	if config.TLS == nil && !address.IP.IsLoopback() {
		a.warn(diag.Warning{Text: "passwords and rows cross the network unencrypted; give --tls-cert and --tls-key"})
	}
	config.NewSession = a.newClientSession
	return server.Serve(ctx, listener, config)
}

// newClientSession follows the command line, and prints nothing.
func (a *app) newClientSession(ctx context.Context) (*engine.Session, error) {
	quiet := newApp(nil, io.Discard, io.Discard)
	quiet.options = a.options
	s, err := quiet.open()
	if err != nil {
		return nil, err
	}
	err = quiet.useDatabase(ctx, s)
	if err == nil {
		err = quiet.runInitScripts(ctx, s)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}
