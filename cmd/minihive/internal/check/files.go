package check

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
)

var extensions = []string{".sql", ".hql", ".hiveql", ".q", ".ddl"}

// Files lists the files among paths, and the scripts in the folders among them. Hidden folders are skipped.
func Files(paths []string) ([]string, error) {
	var files []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, diag.InFile(path, "%w", cause.Err)
		}
		if !info.IsDir() {
			files = append(files, path)
			continue
		}
		scripts, err := scriptsIn(path)
		if err != nil {
			return nil, diag.InFile(path, "%w", err)
		}
		if len(scripts) == 0 {
			return nil, diag.InFile(path, "the folder has no scripts").Hint("their names end in %s", strings.Join(extensions, ", "))
		}
		files = append(files, scripts...)
	}
	return files, nil
}

func scriptsIn(folder string) (scripts []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains(extensions, strings.ToLower(filepath.Ext(path))):
			scripts = append(scripts, filepath.Join(folder, path))
		}
		return nil
	})
	return scripts, err
}
