package contracts

import (
	"cmp"
	"go/ast"
	"go/parser"
	"slices"
	"strings"
	"testing"
)

// group is a folder of packages. A package may import the earlier ones of its group, and the groups that it uses.
type group struct {
	dir      string
	uses     string
	packages string // in order; empty if they may import each other freely
}

const (
	shared     = "internal/base internal/data internal/lang internal/model"
	phases     = shared + " sql storage stats plan optimizer exec"
	everything = phases + " internal/engine internal/server ."
)

// groups is the tree in docs/architecture.md.
var groups = []group{
	{"internal/base", "", "diag seal resource conf vfs rpc webpage"},
	{"internal/data", "internal/base", "types vec cell charset bytescan delimited jsonscan"},
	{"internal/lang", "internal/base internal/data", "ast fn builtin jvm expr eval"},
	{"internal/model", "internal/base internal/data internal/lang", "meta access ir fanout explain state"},
	{"sql", "internal/base internal/lang/ast", "grammar build"},
	{"storage", shared, "remote record compress format scan layout lake catalog overlay lock scratch guard commit warehouse"},
	{"stats", shared + " storage", "wire sketch statistics"},
	{"plan", shared + " sql storage stats", "qb decorrelate ddl bind"},
	{"optimizer", shared + " plan", "walk ppd rules sample cbo transform"},
	{"exec", shared + " plan", "spill pipeline keys order op join aggregate window write command lower task spark"},
	{"internal/engine", phases, ""},
	{"internal/server", phases + " internal/engine", ""},
	{"cmd", everything, ""},
	{"bench", everything, ""},
	{"examples", everything, ""},
	{"internal/tests", everything, ""},
	{".", phases + " internal/engine internal/server", ""},
}

// confined maps libraries to the one group that may use them.
var confined = map[string]string{
	"github.com/antlr4-go/":  "sql",
	"github.com/parquet-go/": "storage",
	"go.etcd.io/bbolt":       "storage",
}

func within(dir, folder string) bool { return dir == folder || strings.HasPrefix(dir, folder+"/") }

func groupOf(t *testing.T, dir string) group {
	t.Helper()
	i := slices.IndexFunc(groups, func(g group) bool { return within(dir, g.dir) })
	if i < 0 {
		t.Fatalf("%s is in no group", dir)
	}
	return groups[i]
}

// rank is the place of a package in its group. The group's own top package comes last.
func (g group) rank(t *testing.T, dir string) int {
	t.Helper()
	order := strings.Fields(g.packages)
	if dir == g.dir || len(order) == 0 {
		return len(order)
	}
	below := strings.TrimPrefix(dir, g.dir+"/")
	name, _, _ := strings.Cut(strings.TrimPrefix(below, "internal/"), "/")
	rank := slices.Index(order, name)
	if rank < 0 {
		t.Fatalf("%s has no place in the group %s", dir, g.dir)
	}
	return rank
}

func (g group) mayImport(t *testing.T, dir, imported string) bool {
	t.Helper()
	if within(imported, g.dir) {
		return g.rank(t, imported) <= g.rank(t, dir)
	}
	return slices.ContainsFunc(strings.Fields(g.uses), func(used string) bool { return within(imported, used) })
}

func TestImportsPointOneWay(t *testing.T) {
	eachSource(t, parser.ImportsOnly, func(string) bool { return true }, func(dir string, file *ast.File) {
		own := groupOf(t, dir)
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			rest, ours := strings.CutPrefix(imported, module)
			importedDir := cmp.Or(strings.TrimPrefix(rest, "/"), ".")
			if ours && !own.mayImport(t, dir, importedDir) {
				t.Errorf("%s imports %s, which it may not", dir, importedDir)
			}
			for library, user := range confined {
				if strings.HasPrefix(imported, library) && own.dir != user {
					t.Errorf("%s imports %s, which only %s may", dir, imported, user)
				}
			}
		}
	})
}
