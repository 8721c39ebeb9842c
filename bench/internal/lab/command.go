package lab

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// Command returns the command that runs a script.
func (l *Lab) Command(ctx context.Context, w Workload, v Variant, script string) ([]string, error) {
	switch v.Engine {
	case DuckDBEngine:
		return l.duckDBCommand(ctx, w, v, script)
	case ClickHouseEngine:
		return l.clickHouseCommand(w, v, script)
	}
	return l.minihiveCommand(ctx, w, v, script)
}

// Ask runs a script once and returns what it printed.
func (l *Lab) Ask(ctx context.Context, w Workload, v Variant, script string) (string, error) {
	command, err := l.Command(ctx, w, v, script)
	if err != nil {
		return "", err
	}
	process, err := l.Exec(ctx, command...)
	return process.Output, err
}

func (l *Lab) minihiveCommand(ctx context.Context, w Workload, v Variant, script string) ([]string, error) {
	program, err := l.Minihive(ctx)
	if err != nil {
		return nil, err
	}
	warehouse, err := l.warehouseFor(ctx, w, v, script)
	if err != nil {
		return nil, fmt.Errorf("preparing the tables of %s: %w", w.Name, err)
	}
	file, err := l.scriptFile(script)
	if err != nil {
		return nil, err
	}
	if v.Threads > 0 {
		v = v.With(fmt.Sprintf("minihive.threads=%d", v.Threads))
	}
	command := []string{program, "-S", "--warehouse", warehouse, "-f", file}
	for _, setting := range v.Settings {
		command = append(command, "--hiveconf", setting)
	}
	return command, nil
}

func (l *Lab) duckDBCommand(ctx context.Context, w Workload, v Variant, script string) ([]string, error) {
	program, err := l.DuckDB(ctx)
	if err != nil {
		return nil, err
	}
	file, err := l.scriptFile(w.Script(DuckDBEngine, script))
	if err != nil {
		return nil, err
	}
	return []string{program, "run", "-threads", strconv.Itoa(v.Threads), "-f", file}, nil
}

// clickHouseSettings make ClickHouse pad outer joins with NULL, and print NULL, as Hive does.
const clickHouseSettings = "SET join_use_nulls = 1, format_tsv_null_representation = 'NULL', session_timezone = 'UTC';\n"

func (l *Lab) clickHouseCommand(w Workload, v Variant, script string) ([]string, error) {
	file, err := l.scriptFile(clickHouseSettings + w.Script(ClickHouseEngine, script))
	if err != nil {
		return nil, err
	}
	return []string{
		l.ClickHouse, "local", "--queries-file", file, "--output-format", "TabSeparatedRaw", fmt.Sprint("--max_threads=", v.Threads),
	}, nil
}

// scriptFile saves a script, which may be too long for an argument.
func (l *Lab) scriptFile(script string) (string, error) {
	dir, err := l.Scratch()
	if err != nil {
		return "", err
	}
	file := filepath.Join(dir, "script.sql")
	return file, os.WriteFile(file, []byte(script), 0o644)
}
