// Package access holds the interfaces through which the phases reach storage and statistics.
package access

import (
	"context"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
)

// Env is what every phase of one statement shares.
type Env struct {
	Snapshot Snapshot
	// Changes is for exec alone: planning changes no table.
	Changes    Changes
	Statistics Statistics
	Settings   conf.Settings // the statement's own copy
	Share      *resource.Share
	Database   string
	Warn       func(diag.Warning) // safe for concurrent use
	// Release, if set, frees what the statement's functions hold. It may be called twice.
	Release func()
}

// Opener starts a statement on a warehouse and its statistics. The settings become the statement's own.
type Opener func(ctx context.Context, settings conf.Settings, warn func(diag.Warning)) *Env

// Begin starts a statement, with settings that are its own. The caller adds Statistics, and must call Close.
func Begin(ctx context.Context, warehouse Warehouse, settings conf.Settings, warn func(diag.Warning)) *Env {
	env := &Env{Settings: settings, Share: resource.NewShare(settings.Limits()), Warn: warn}
	env.Snapshot, env.Changes = warehouse.Begin(ctx, settings, func(text string) { warn(diag.Warning{Text: text}) })
	return env
}

// Close discards what was not committed, and releases the statement's locks. It may be called twice.
func (e *Env) Close() {
	e.Changes.Close()
	e.Snapshot.Close()
	if e.Release != nil {
		e.Release()
	}
}

// Warehouse is one session's hold on a catalog and its files. It is safe for concurrent use.
type Warehouse interface {
	// Begin starts a statement. It completes the writes of processes that died, and changes no other file until asked to.
	Begin(ctx context.Context, settings conf.Settings, warn func(text string)) (Snapshot, Changes)
	// FileSystem serves the commands that name files, and no table.
	FileSystem(settings conf.Settings) FileSystem
	// WrapFiles has all later statements reach files through what wrap makes of their file system.
	// It must not be called while any statement runs.
	WrapFiles(wrap func(vfs.FS) vfs.FS)
	// Sandbox returns a warehouse that changes no real file or catalog, and forgets everything when it is closed.
	Sandbox(ctx context.Context, kind SandboxKind, settings conf.Settings) (Warehouse, error)
	// Confine keeps all later statements to the warehouse, the locations in its catalog, and these paths.
	// It must not be called while any statement runs.
	Confine(allowed []string) error
	// Close drops the session's temporary tables.
	Close() error
}

// FileSystem is the files that a session can reach.
type FileSystem struct {
	vfs.FS
	// Resolve returns the path that one in a script means.
	Resolve func(written string) (string, error)
	// Warehouse is the warehouse's folder, and Metadata the one in it that only minihive may change.
	Warehouse, Metadata string
}

// SandboxKind says what a sandbox starts with.
type SandboxKind uint8

// The kinds of sandbox.
const (
	CopyOnWrite     SandboxKind = iota // the warehouse's tables, and all files
	Empty                              // no tables, and nothing at any location
	DefinitionsOnly                    // no tables, and new ones keep no rows
)
