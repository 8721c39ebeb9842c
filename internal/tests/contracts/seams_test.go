package contracts

import (
	"go/ast"
	"go/parser"
	"slices"
	"strings"
	"testing"
)

// seam is something that only a few packages of the engine may use.
type seam struct {
	rule    string
	uses    func(node ast.Node) bool
	allowed []string
}

var seams = []seam{
	{
		rule: "tables' files are reached through vfs",
		uses: selects("os", "Open OpenFile Create ReadFile WriteFile ReadDir Stat Lstat Mkdir MkdirAll Remove RemoveAll Rename Link Symlink"),
		allowed: []string{
			"internal/base/vfs",
			"internal/engine",               // scripts
			"internal/base/rpc",             // trust stores
			"internal/lang/jvm",             // Hive's jars, and our compiled classes
			"exec/internal/spill",           // spill files
			"exec/internal/op",              // the working folder of a TRANSFORM script
			"storage/internal/catalog/bolt", // the rest: files in .minihive
			"storage/internal/lock",
			"storage/internal/scratch",
			"stats/internal/statistics",
		},
	},
	{
		rule: "parallel work goes through resource.ForEach",
		uses: either(selects("errgroup", "Group WithContext"), selects("sync", "WaitGroup")),
		allowed: []string{
			"internal/base/resource",
			"exec/internal/op", // which feeds a TRANSFORM script
			"internal/server",  // which waits for its connections
		},
	},
	{
		rule:    "memory and cores are shared out once for each statement",
		uses:    selects("resource", "NewShare"),
		allowed: []string{"internal/model/access"},
	},
	{
		rule:    "planning changes no table",
		uses:    selects("env", "Changes"),
		allowed: []string{"internal/model/access", "exec"},
	},
	{
		rule:    "only the phases' top packages and the engine open their handles",
		uses:    selects("seal", "Open Wrap"),
		allowed: []string{"sql.", "storage.", "stats.", "plan.", "optimizer.", "exec.", "internal/engine"},
	},
}

// selects recognizes the expressions owner.name.
func selects(owner, names string) func(ast.Node) bool {
	return func(node ast.Node) bool {
		selector, ok := node.(*ast.SelectorExpr)
		if !ok || !slices.Contains(strings.Fields(names), selector.Sel.Name) {
			return false
		}
		switch left := selector.X.(type) {
		case *ast.Ident:
			return left.Name == owner
		case *ast.SelectorExpr:
			return strings.EqualFold(left.Sel.Name, owner)
		default:
			return false
		}
	}
}

func either(a, b func(ast.Node) bool) func(ast.Node) bool {
	return func(node ast.Node) bool { return a(node) || b(node) }
}

// allows reports whether dir is one of the allowed packages, or lies below one that is not spelt with a final dot.
func (s seam) allows(dir string) bool {
	return slices.ContainsFunc(s.allowed, func(allowed string) bool { return dir+"." == allowed || within(dir, allowed) })
}

func TestSeamsAreNotBypassed(t *testing.T) {
	inEngine := func(dir string) bool {
		return !within(dir, "cmd") && !within(dir, "bench") && !within(dir, "internal/tests")
	}
	eachSource(t, parser.SkipObjectResolution, inEngine, func(dir string, file *ast.File) {
		ast.Inspect(file, func(node ast.Node) bool {
			for _, s := range seams {
				if s.uses(node) && !s.allows(dir) {
					t.Errorf("%s uses %s, but %s", dir, node.(*ast.SelectorExpr).Sel.Name, s.rule)
				}
			}
			return true
		})
	})
}
