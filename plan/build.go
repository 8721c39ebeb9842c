package plan

import (
	"context"
	"maps"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/model/state"
	"github.com/minihive/minihive/plan/internal/bind"
	"github.com/minihive/minihive/sql"
	"github.com/minihive/minihive/storage"
)

// Session is what statements share: a warehouse, settings, the current database and macros. It serves one at a time.
type Session seal.Box[*state.State]

// NewSession starts a session with default settings, in the database "default".
func NewSession(warehouse *storage.Warehouse) *Session {
	return seal.Wrap[Session](state.New(seal.Open(warehouse)))
}

// Build resolves the names in a statement, checks its types, and generates its operators. It reads no rows.
func Build(ctx context.Context, session *Session, statement *sql.Statement) (*Plan, error) {
	s := seal.Open(session)
	env := &meta.Env{Settings: maps.Clone(s.Settings), Share: resource.NewShare(s.Settings.Limits()), Database: s.Database, Warn: s.Warn}
	env.Txn = s.Warehouse.Begin(env.Settings, func(text string) { env.Warn(diag.Warning{Text: text}) })
	bound, err := bind.Statement(env.Share.Attach(ctx), s, env, seal.Open(statement))
	if err != nil {
		_ = env.Txn.Close() // nothing was written, and the first error is the one to report
		return nil, err
	}
	return seal.Wrap[Plan](bound), nil
}
