package plan

import (
	"context"
	"maps"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/state"
	"github.com/minihive/minihive/plan/internal/bind"
	"github.com/minihive/minihive/sql"
	"github.com/minihive/minihive/stats"
	"github.com/minihive/minihive/storage"
)

// Session is what statements share: a warehouse, settings, the current database and macros. It serves one at a time.
type Session seal.Box[*state.State]

// NewSession starts a session with default settings, in the database "default".
func NewSession(warehouse *storage.Warehouse) *Session {
	s := state.New(seal.Open(warehouse))
	s.Parse = parse
	return seal.Wrap[Session](s)
}

func parse(text string) (*ast.Node, error) {
	statement, err := sql.Parse(text)
	if err != nil {
		return nil, err
	}
	return seal.Open(statement), nil
}

// Set does what SET key=value does, for the plans that are built afterwards.
func (s *Session) Set(key, value string) error { return seal.Open(s).Set(key, value) }

// OnWarning has warn told of what a user should know about statements that still run. It must be safe for concurrent use.
func (s *Session) OnWarning(warn func(text string)) {
	seal.Open(s).Warn = func(warning diag.Warning) { warn(warning.Text) }
}

// Build resolves the names in a statement, checks its types, and generates its operators. It reads no rows.
func Build(ctx context.Context, session *Session, statement *sql.Statement) (*Plan, error) {
	s := seal.Open(session)
	begin := seal.Open(stats.Open(seal.Wrap[storage.Warehouse](s.Warehouse)))
	env := begin(ctx, maps.Clone(s.Settings), s.Warn)
	env.Database = s.Database
	bound, err := bind.Statement(env.Share.Attach(ctx), s, env, seal.Open(statement))
	if err != nil {
		env.Close()
		return nil, err
	}
	return seal.Wrap[Plan](bound), nil
}
