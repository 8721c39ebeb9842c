// Package minihive runs HiveQL over Parquet files inside a Go program, with no JVM, no server and no cgo.
//
// [Open] gives a [DB], whose queries stream Arrow records. Importing the package also registers the database/sql
// driver "minihive", whose data source name is the warehouse directory.
package minihive

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats"
	"github.com/minihive/minihive/storage"
)

var errClosed = errors.New("minihive: the DB is closed")

// Options are the choices of [Open]. The zero value is ready to use.
type Options struct {
	// Settings are as for SET key=value. A key such as "hivevar:day" defines a variable.
	Settings map[string]string
	// Warn, if set, is told of what a user should know about statements that still run. It must be safe for concurrent use.
	Warn func(text string)
}

// DB is a session on a warehouse. It is safe for concurrent use: statements run side by side, and each call starts
// from the settings, variables, database and macros that earlier calls have left.
type DB struct {
	lock    sync.Mutex
	session *engine.Session // nil once closed; statements run in forks of it
}

// Open opens the warehouse in dir, which the first write creates. Other DBs and processes may use it at the same time.
func Open(dir string, options Options) (*DB, error) {
	s, err := openSession(dir, options)
	if err != nil {
		return nil, err
	}
	return &DB{session: s}, nil
}

func openSession(dir string, options Options) (*engine.Session, error) {
	s, err := engine.Open(dir, storage.Options{})
	if err != nil {
		return nil, err
	}
	if options.Warn != nil {
		s.Warn = func(warning diag.Warning) { options.Warn(warning.Text) }
	}
	for key, value := range options.Settings {
		if err := s.Configure(key, value); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Close drops the temporary tables. Close any [Rows] first.
func (db *DB) Close() error {
	db.lock.Lock()
	defer db.lock.Unlock()
	s := db.session
	if s == nil {
		return nil
	}
	db.session = nil
	return s.Close()
}

// Exec runs the statements of a script in turn, discards their rows, and stops at the first that fails.
// The args are the values of its ? parameters, in order.
func (db *DB) Exec(ctx context.Context, script string, args ...any) error {
	result, err := db.start(ctx, script, args, nil)
	if err != nil {
		return err
	}
	return result.Drain(nil)
}

// Query is [DB.Exec], but returns the rows of the last statement. They must be read to the end or closed.
func (db *DB) Query(ctx context.Context, script string, args ...any) (*Rows, error) {
	result, err := db.start(ctx, script, args, nil)
	if err != nil {
		return nil, err
	}
	return &Rows{meta.NewRecords(result)}, nil
}

// Explain returns what EXPLAIN prints for one statement, which it does not run.
func (db *DB) Explain(ctx context.Context, statement string, args ...any) (string, error) {
	result, err := db.start(ctx, statement, args, func(tree *ast.Node) *ast.Node {
		if tree.Is(ast.Explain) {
			tree = tree.Child(0)
		}
		return &ast.Node{Kind: ast.Explain, Pos: tree.Pos, Children: []*ast.Node{tree}}
	})
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = result.Drain(func(batch *vec.Batch) error {
		for row := range batch.Len {
			text.WriteString(batch.Cols[0].Value(row).Str + "\n")
		}
		return nil
	})
	return text.String(), err
}

// Analyze describes a data file or a directory of them, as the command "minihive analyze" does.
func (db *DB) Analyze(ctx context.Context, path string) (*stats.Table, error) {
	s, err := db.fork()
	if err != nil {
		return nil, err
	}
	return s.Analyze(ctx, path, nil)
}

// change gives sole access to the session that later calls start from.
func (db *DB) change(apply func(*engine.Session) error) error {
	db.lock.Lock()
	defer db.lock.Unlock()
	if db.session == nil {
		return errClosed
	}
	return apply(db.session)
}

func (db *DB) fork() (fork *engine.Session, err error) {
	err = db.change(func(s *engine.Session) error {
		fork = s.Fork()
		return nil
	})
	return fork, err
}
