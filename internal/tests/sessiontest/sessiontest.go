// Package sessiontest lets a test run SQL and look at the rows.
package sessiontest

import (
	"context"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/storage"
)

// Open starts a session on an empty warehouse that lasts as long as the test.
func Open(t testing.TB) *engine.Session {
	t.Helper()
	s, err := engine.Open(t.TempDir(), storage.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

// Run returns the rows of all statements of a script, with tabs between their cells.
func Run(ctx context.Context, s *engine.Session, script string) (rows []string, err error) {
	err = s.Each(engine.Script{Text: script}, func(statement engine.Statement, err error) error {
		if err != nil {
			return err
		}
		result, err := s.Execute(ctx, statement)
		if err != nil {
			return err
		}
		return result.Drain(func(batch *vec.Batch) error {
			cells := make([]string, len(batch.Cols))
			for row := range batch.Len {
				for i, v := range batch.Cols {
					cells[i] = types.Text(v.Type, v.Value(row))
				}
				rows = append(rows, strings.Join(cells, "\t"))
			}
			return nil
		})
	})
	return rows, err
}

// Rows is Run for a script that must succeed.
func Rows(t testing.TB, s *engine.Session, script string) []string {
	t.Helper()
	rows, err := Run(t.Context(), s, script)
	if err != nil {
		t.Fatalf("%v\nin: %s", err, script)
	}
	return rows
}
