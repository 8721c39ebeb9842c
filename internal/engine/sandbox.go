package engine

import (
	"context"
	"maps"

	"github.com/minihive/minihive/exec"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/plan"
	"github.com/minihive/minihive/stats"
	"github.com/minihive/minihive/storage"
)

// Sandbox starts a session like s as it is now, whose changes to tables and files are thrown away when it is closed.
func (s *Session) Sandbox(ctx context.Context, kind access.SandboxKind) (*Session, error) {
	warehouse, err := s.Warehouse.Sandbox(ctx, kind, s.Settings)
	if err != nil {
		return nil, err
	}
	fork := s.Fork()
	fork.Warehouse = warehouse
	return fork, nil
}

// Inspect lends look a view of the warehouse as it is now.
func (s *Session) Inspect(ctx context.Context, look func(access.Snapshot) error) error {
	env := s.begin(ctx)
	defer env.Close()
	return look(env.Snapshot)
}

// FindTable looks up a table or a view. The error for an unknown one wraps meta.ErrNotFound.
func (s *Session) FindTable(ctx context.Context, database, name string) (*meta.Table, error) {
	env := s.begin(ctx)
	defer env.Close()
	return env.Snapshot.Catalog().Table(ctx, database, name)
}

// Change makes a change to the catalog that no statement spells.
func (s *Session) Change(ctx context.Context, change meta.Change) error {
	env := s.begin(ctx)
	defer env.Close()
	changed := change.Table
	if change.Database != nil {
		changed = &meta.Table{Database: change.Database.Name}
	}
	if err := env.Snapshot.Lock(ctx, nil, []*meta.Table{changed}); err != nil {
		return err
	}
	command := &ir.Command{Action: &ir.Edit{Edits: []meta.Edit{change}}}
	result, err := exec.Run(ctx, seal.Wrap[plan.Plan](&ir.Statement{Env: env, Command: command}))
	if err != nil {
		return err
	}
	return result.Close()
}

func (s *Session) begin(ctx context.Context) *access.Env {
	open := seal.Open(stats.Open(seal.Wrap[storage.Warehouse](s.Warehouse)))
	return open(ctx, maps.Clone(s.Settings), func(diag.Warning) {})
}
