package lake

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/model/meta"
)

// Hidden reports whether a file or folder is a marker or the leavings of a job, and no part of a table.
func Hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") ||
		strings.HasSuffix(name, "._COPYING_") || strings.HasSuffix(name, "_$folder$")
}

// List returns the file at path, or the files in the folder there and in its subfolders, in the order of their names.
func List(path string) ([]meta.File, error) { return appendFiles(nil, path) }

func appendFiles(files []meta.File, path string) ([]meta.File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, Fault(err)
	case info.Mode().IsRegular():
		return append(files, meta.File{Path: path, Size: info.Size(), ModTime: info.ModTime().UnixNano()}), nil
	case !info.IsDir():
		return nil, diag.InFile(path, "is neither a regular file nor a folder")
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, Fault(err)
	}
	for _, entry := range entries {
		if format := foreignLayout(path, entry); format != "" {
			return nil, diag.InFile(path, "holds %s table, which minihive cannot read", format).
				Hint("its files alone would give wrong rows, so export it as plain Parquet")
		}
		if !Hidden(entry.Name()) {
			if files, err = appendFiles(files, filepath.Join(path, entry.Name())); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// foreignLayout names the kind of table that a subfolder gives away, if its files cannot simply all be read.
func foreignLayout(folder string, entry fs.DirEntry) string {
	switch name := entry.Name(); {
	case !entry.IsDir():
		return ""
	case name == "_delta_log":
		return "a Delta Lake"
	case name == ".hoodie":
		return "a Hudi"
	case name == "metadata" && hasSuffixed(filepath.Join(folder, name), ".metadata.json"):
		return "an Iceberg"
	case numbered(name, "base_") || numbered(name, "delta_") || numbered(name, "delete_delta_"):
		return "a transactional (ACID)"
	default:
		return ""
	}
}

// numbered reports whether name is prefix and then a write id, which Hive pads to seven digits.
func numbered(name, prefix string) bool {
	rest, found := strings.CutPrefix(name, prefix)
	return found && len(rest)-len(strings.TrimLeft(rest, "0123456789")) == 7
}

func hasSuffixed(folder, suffix string) bool {
	entries, _ := os.ReadDir(folder) // listing the folder as data will report the error
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.HasSuffix(entry.Name(), suffix) })
}

// Expand is List for a path that may hold wildcards. It also returns the part of the path before the first of them.
func Expand(pattern string) (files []meta.File, base string, err error) {
	wildcard := strings.IndexAny(pattern, "*?[")
	if wildcard < 0 || Exists(pattern) {
		files, err = List(pattern)
		return files, pattern, err
	}
	base = filepath.Dir(pattern[:wildcard+1])
	matches, err := filepath.Glob(pattern)
	if err != nil || len(matches) == 0 {
		return nil, "", diag.InFile(pattern, "no file matches")
	}
	for _, match := range matches {
		if !slices.ContainsFunc(steps(match, base), Hidden) {
			if files, err = appendFiles(files, match); err != nil {
				return nil, "", err
			}
		}
	}
	return files, base, nil
}

// steps lists the names on the way from base down to path.
func steps(path, base string) []string {
	return strings.FieldsFunc(strings.TrimPrefix(path, base), func(r rune) bool { return r == filepath.Separator })
}

// Fault rewords an error of the file system so that it starts with the path.
func Fault(err error) error {
	if fault, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one has been reworded already
		return diag.InFile(fault.Path, "%w", fault.Err)
	}
	return err
}

// Parallel calls work for each item, several at a time because it waits for a disk, and returns the first error.
func Parallel[T any](items []T, work func(i int, item T) error) error {
	return resource.ForEach(context.Background(), resource.IO, len(items), func(_ context.Context, _, i int) error { return work(i, items[i]) })
}
