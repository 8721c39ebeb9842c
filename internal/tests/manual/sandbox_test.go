package manual

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/minihive/minihive/internal/tests/metastoretest"
)

const exampleTimeout = 2 * time.Minute

// buildCommand builds minihive, and returns the folder that holds it.
func buildCommand(t *testing.T) string {
	t.Helper()
	dependOnSources(t)
	bin := t.TempDir()
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", bin, root+"cmd/minihive")
	if log, err := build.CombinedOutput(); err != nil {
		t.Fatalf("cannot build minihive: %v\n%s", err, log)
	}
	return bin
}

// dependOnSources lists the project's folders. The go command sees that, and so reuses no result after a source changes.
func dependOnSources(t *testing.T) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if name == ".git" && isDir(root+name) {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// sandbox is where one page's examples run.
type sandbox struct {
	dir         string
	bin         string
	script      string // the file for SQL, outside dir
	environment []string
}

func newSandbox(t *testing.T, bin string) *sandbox {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(root+"examples")); err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	return &sandbox{
		dir:    dir,
		bin:    bin,
		script: filepath.Join(home, "example.sql"),
		// Nothing else is inherited, so that no example reaches the user's own warehouse, cluster or keys.
		environment: []string{
			"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"),
			"HOME=" + home,
			"TMPDIR=" + home,
			"TZ=UTC",
			"LC_ALL=C",
			"MINIHIVE_WAREHOUSE=" + filepath.Join(dir, "minihive-warehouse"),
			"METASTORE=" + metastoretest.Start(t, metastoretest.Hive4).URI(),
		},
	}
}

// run returns all that an example printed, and an error if its status is not 0.
func (s *sandbox) run(ctx context.Context, e example) (output string, err error) {
	ctx, cancel := context.WithTimeout(ctx, exampleTimeout)
	defer cancel()
	var cmd *exec.Cmd
	if e.isSQL {
		if err := os.WriteFile(s.script, []byte(e.text), 0o644); err != nil {
			return "", err
		}
		cmd = exec.CommandContext(ctx, filepath.Join(s.bin, "minihive"), "-S", "-f", s.script)
	} else {
		cmd = exec.CommandContext(ctx, "sh", "-c", e.text)
	}
	var stdout, stderr strings.Builder
	cmd.Dir = s.dir
	cmd.Env = s.environment
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second
	err = cmd.Run()
	return stdout.String() + stderr.String(), err
}
