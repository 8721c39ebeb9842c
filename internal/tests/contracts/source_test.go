package contracts

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite testdata/api.txt and the table in docs/settings.md")

const (
	root   = "../../../"
	module = "github.com/minihive/minihive"
)

// eachSource parses the root module's Go files, apart from tests, in the folders that want accepts.
func eachSource(t *testing.T, mode parser.Mode, want func(dir string) bool, visit func(dir string, file *ast.File)) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() {
			if _, err := os.Stat(root + name + "/go.mod"); err == nil || strings.HasPrefix(entry.Name(), ".") {
				return fs.SkipDir
			}
			return nil
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || !want(path.Dir(name)) {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), root+name, nil, mode)
		if err == nil {
			visit(path.Dir(name), file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
