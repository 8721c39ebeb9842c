package logic

import (
	"cmp"
	"crypto/rand"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/storage"
)

var update = flag.Bool("update", false, "rewrite the expected rows and empty expectations from the default settings")

const testdata = "../../../testdata"

// configurations may change the cost of a statement, but never its answer.
var configurations = []struct{ name, settings string }{
	{"default", ""},
	{"no-ppd", "hive.optimize.ppd=false"},
	{"no-cbo", "hive.cbo.enable=false"},
	{"neither", "hive.optimize.ppd=false hive.cbo.enable=false"},
	{"spill", "minihive.batch.rows=3 minihive.memory.limit=1B minihive.threads=3"},
}

func TestLogic(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(testdata, "logic", "*.test"))
	if err != nil || len(files) == 0 {
		t.Fatalf("found no logic files: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".test"), func(t *testing.T) {
			t.Parallel()
			runFile(t, file)
		})
	}
}

func runFile(t *testing.T, file string) {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	blocks, err := Parse(string(text))
	if err != nil {
		t.Fatal(err)
	}
	for i, configuration := range configurations {
		passed := t.Run(configuration.name, func(t *testing.T) {
			r := newRun(t, configuration.settings)
			for _, block := range blocks {
				if err := r.check(block, *update && i == 0); err != nil {
					t.Errorf("testdata/logic/%s:%d:\n%s\n%v", filepath.Base(file), block.Line, block.SQL(), err)
				}
			}
		})
		if *update && i == 0 {
			if err := os.WriteFile(file, []byte(Format(blocks)), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if !passed || strings.HasPrefix(string(text), "#! once") {
			return
		}
	}
}

// run is one pass over a file, in a warehouse of its own.
type run struct {
	t        *testing.T
	session  *engine.Session
	dir      string
	lock     sync.Mutex
	warnings []string
}

func newRun(t *testing.T, settings string) *run {
	dir := t.TempDir()
	s, err := engine.Open(filepath.Join(dir, "warehouse"), storage.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	r := &run{t: t, session: s, dir: filepath.ToSlash(dir)}
	s.Warn = func(warning diag.Warning) {
		r.lock.Lock()
		defer r.lock.Unlock()
		r.warnings = append(r.warnings, warning.Text)
	}
	absolute, _ := filepath.Abs(testdata)
	s.Variables["dir"] = r.dir
	s.Variables["testdata"] = filepath.ToSlash(absolute)
	for _, setting := range append(strings.Fields(settings), "hive.local.time.zone=UTC", "minihive.plan.validate=true") {
		key, value, _ := strings.Cut(setting, "=")
		if err := s.Configure(key, value); err != nil {
			t.Fatal(err)
		}
	}
	if *remote != "" {
		r.keepTablesUnder(*remote)
	}
	return r
}

var remote = flag.String("remote", "", "keep the tables' files under this URI, as in s3a://bucket")

func (r *run) keepTablesUnder(root string) {
	for key, value := range map[string]string{
		"minihive.remote.writes": "true",
		"minihive.location.map":  r.dir + "/warehouse=" + root + "/" + rand.Text(),
	} {
		if err := r.session.Configure(key, value); err != nil {
			r.t.Fatal(err)
		}
	}
}

// outcome is what the last statement of a block gave.
type outcome struct {
	rows    []string
	ordered bool
	err     error
}

func (r *run) check(block *Block, update bool) error {
	if block.Mode == "file" {
		return writeFile(filepath.Join(r.dir, block.Argument), block.Expected)
	}
	last, err := r.execute(block.SQL())
	switch {
	case err != nil:
		return err
	case block.Mode == "error" && last.err == nil:
		return fmt.Errorf("no error, but the rows %q", last.rows)
	case block.Mode == "error":
		return r.checkText(block, []string{last.err.Error()}, update)
	case last.err != nil || block.Mode == "":
		return last.err
	case block.Mode == "warning":
		return r.checkText(block, r.warnings, update)
	case block.Mode == "contains":
		return r.checkText(block, last.rows, update)
	case block.Mode == "quiet" && len(r.warnings) > 0:
		return fmt.Errorf("got the warnings %q", r.warnings)
	default:
		return checkRows(block, last, update)
	}
}

func writeFile(path string, lines []string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}

func checkRows(block *Block, last outcome, update bool) error {
	want := slices.Clone(block.Expected)
	if block.Mode == "unordered" || block.Mode != "ordered" && !last.ordered {
		slices.Sort(last.rows)
		slices.Sort(want)
	}
	if slices.Equal(last.rows, want) {
		return nil
	}
	if update {
		block.Expected = last.rows
		return nil
	}
	return fmt.Errorf("---- got\n%s\n---- want\n%s", strings.Join(last.rows, "\n"), strings.Join(want, "\n"))
}

// checkText wants each expected line somewhere in the text.
func (r *run) checkText(block *Block, lines []string, update bool) error {
	text := strings.ReplaceAll(strings.Join(lines, "\n"), r.dir, "${dir}")
	if update && len(block.Expected) == 0 && text != "" {
		block.Expected = strings.Split(text, "\n")
	}
	if len(block.Expected) == 0 {
		return fmt.Errorf("the block expects nothing of %q", text)
	}
	for _, want := range block.Expected {
		if !strings.Contains(text, want) {
			return fmt.Errorf("---- got\n%s\n---- want in it\n%s", text, want)
		}
	}
	return nil
}

// execute runs statements, of which only the last may fail.
func (r *run) execute(text string) (last outcome, err error) {
	r.warnings = nil
	err = r.session.Each(engine.Script{Text: text}, func(statement engine.Statement, err error) error {
		if last.err != nil {
			return last.err
		}
		last = outcome{err: err}
		if err == nil {
			last.rows, last.err = r.rows(statement)
			last.ordered = isOrdered(statement)
		}
		return nil
	})
	return last, err
}

func (r *run) rows(statement engine.Statement) (rows []string, err error) {
	result, err := r.session.Execute(r.t.Context(), statement)
	if err != nil {
		return nil, err
	}
	visible := strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`, r.dir, "${dir}")
	err = result.Drain(func(batch *vec.Batch) error {
		for row := range batch.Len {
			cells := make([]string, len(batch.Cols))
			for i, v := range batch.Cols {
				cells[i] = cmp.Or(visible.Replace(types.Text(v.Type, v.Value(row))), "(empty)")
			}
			rows = append(rows, strings.TrimRight(strings.Join(cells, " | "), " "))
		}
		return nil
	})
	return rows, err
}

// isOrdered is false for a query without ORDER BY.
func isOrdered(statement engine.Statement) bool {
	if statement.IsLocal() {
		return true
	}
	tree, _ := statement.Tree()
	return !tree.IsQuery() || tree.Find(ast.Insert).Has(ast.OrderBy)
}
