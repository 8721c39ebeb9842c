package lab

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const module = "github.com/minihive/minihive"

// Minihive returns the path of the program under test, building it unless the options name one.
func (l *Lab) Minihive(ctx context.Context) (string, error) {
	if l.Program != "" {
		return l.Program, nil
	}
	source, err := sourceDir(ctx, "cmd/minihive")
	if err != nil {
		return "", err
	}
	program := filepath.Join(l.scratch, executable("minihive"))
	if err := build(ctx, source, program, "CGO_ENABLED=0"); err != nil {
		return "", err
	}
	l.Program = program
	return program, nil
}

// DuckDB returns the path of the program in bench/duckdb. The cache keeps a build for each version of its source.
func (l *Lab) DuckDB(ctx context.Context) (string, error) {
	if l.duckDB != "" {
		return l.duckDB, nil
	}
	source, err := sourceDir(ctx, "bench/duckdb")
	if err != nil {
		return "", err
	}
	version, err := fingerprintOfSource(source)
	if err != nil {
		return "", err
	}
	name := executable("duckdb")
	dir, err := l.Cached(ctx, "duckdb-"+version, func(into string) error {
		return build(ctx, source, filepath.Join(into, name), "CGO_ENABLED=1")
	})
	if err != nil {
		return "", err
	}
	l.duckDB = filepath.Join(dir, name)
	return l.duckDB, nil
}

func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

func sourceDir(ctx context.Context, pkg string) (string, error) {
	root, err := Output(ctx, "go", "list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return "", fmt.Errorf("the benchmark must be run inside minihive's source tree: %w", err)
	}
	return filepath.Join(strings.TrimSpace(root), pkg), nil
}

func build(ctx context.Context, source, program, cgo string) error {
	cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-o", program, ".")
	cmd.Dir = source
	cmd.Env = append(os.Environ(), cgo)
	if log, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s with %s: %w\n%s", source, cgo, err, log)
	}
	return nil
}
