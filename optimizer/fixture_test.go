package optimizer

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minihive/minihive/exec"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/transform"
	"github.com/minihive/minihive/plan"
	"github.com/minihive/minihive/sql"
	"github.com/minihive/minihive/storage"
)

// fixture is a warehouse with the empty tables of testdata/plans/schema.sql.
type fixture struct{ warehouse *storage.Warehouse }

func newFixture(t testing.TB) *fixture {
	warehouse, err := storage.Open(t.TempDir(), storage.Options{InMemory: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { warehouse.Close() })
	f := &fixture{warehouse}
	for line := range strings.Lines(readText(t, filepath.Join(plansDir, "schema.sql"))) {
		p := f.build(t, strings.TrimRight(line, ";\n"), nil)
		if _, err := exec.Run(t.Context(), p); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		p.Close()
	}
	return f
}

var shortKeys = map[string]string{"ppd": conf.PPD.Key, "cbo": conf.CBO.Key}

func (f *fixture) build(t testing.TB, text string, settings map[string]string) *plan.Plan {
	t.Helper()
	session := plan.NewSession(f.warehouse)
	for key, value := range settings {
		if err := seal.Open(session).Settings.Set(cmp.Or(shortKeys[key], key), value); err != nil {
			t.Fatal(err)
		}
	}
	parsed, err := sql.Parse(text)
	if err != nil {
		t.Fatalf("%.200s: %v", text, err)
	}
	p, err := plan.Build(t.Context(), session, parsed)
	if err != nil {
		t.Fatalf("%.200s: %v", text, err)
	}
	return p
}

// optimize plans a statement, and validates its graph after every transform.
func (f *fixture) optimize(t testing.TB, text string, settings map[string]string) *ir.Statement {
	t.Helper()
	p := f.build(t, text, settings)
	defer p.Close()
	seal.Open(p).Env.Settings[conf.ValidatePlans.Key] = "true"
	if err := transform.Run(t.Context(), seal.Open(p)); err != nil {
		t.Fatalf("%.200s: %v", text, err)
	}
	return seal.Open(p)
}

func readText(t testing.TB, file string) string {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
