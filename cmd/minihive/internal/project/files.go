// Package project finds the scripts in a folder, the SQL in its shell scripts, and what minihive.toml says of them.
package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
)

var (
	sqlEndings   = []string{".sql", ".hql", ".hiveql", ".q", ".ddl"}
	shellEndings = []string{".sh", ".bash"}
	testEndings  = []string{"_test.sql", "_test.hql"}
)

// isTest is false for a script that only has the name of one.
func isTest(file string) bool {
	if !endsInAny(file, testEndings) {
		return false
	}
	text, _ := os.ReadFile(file) // whoever reads it as a script reports the error
	return strings.Contains(string(text), "-- expect")
}

func endsInAny(file string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(file), ending) })
}

// Files lists the files among paths, and the SQL and shell scripts in the folders among them.
// It leaves out tests, which may hold mistakes on purpose.
func Files(paths []string) ([]string, error) {
	files, err := find(paths, "scripts", slices.Concat(sqlEndings, shellEndings))
	return slices.DeleteFunc(files, isTest), err
}

// Tests lists the files among paths, and the tests in the folders among them.
func Tests(paths []string) ([]string, error) { return find(paths, "tests", testEndings) }

func find(paths []string, what string, endings []string) ([]string, error) {
	var files []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, diag.InFile(path, "%w", cause.Err)
		}
		if !info.IsDir() {
			files = append(files, filepath.Clean(path))
			continue
		}
		found, err := filesIn(path, endings)
		if err != nil {
			return nil, diag.InFile(path, "%w", err)
		}
		if len(found) == 0 {
			return nil, diag.InFile(path, "the folder has no %s", what).Hint("their names end in %s", strings.Join(endings, ", "))
		}
		files = append(files, found...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// filesIn skips hidden folders.
func filesIn(folder string, endings []string) (files []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && endsInAny(path, endings):
			files = append(files, filepath.Join(folder, path))
		}
		return nil
	})
	return files, err
}
