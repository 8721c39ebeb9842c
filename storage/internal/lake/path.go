// Package lake knows how data lies in folders: which path a location means, which files count, and which folders
// are partitions.
package lake

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
)

// Root is the absolute path of a warehouse.
type Root string

// DatabaseFolder is where a database keeps its tables if it names no location.
func (r Root) DatabaseFolder(name string) string {
	if name == "default" {
		return string(r)
	}
	return string(r) + "/" + name + ".db"
}

// Relative spells a location inside the warehouse from there on, and leaves any other as it is.
func (r Root) Relative(location string) string {
	if Within(location, string(r)) {
		return "." + location[len(r):]
	}
	return location
}

// Absolute undoes Relative.
func (r Root) Absolute(location string) string {
	if rest, relative := strings.CutPrefix(location, "."); relative {
		return string(r) + rest
	}
	return location
}

// Within reports whether path is folder or lies below it, by their spelling alone.
func Within(path, folder string) bool {
	rest, found := strings.CutPrefix(path, folder)
	return found && folder != "" && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1]))
}

// Real resolves the symbolic links in as much of path as exists.
func Real(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if parent := filepath.Dir(path); err != nil && parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return cmp.Or(resolved, path)
}

// Exists reports whether there is anything at path, be it a broken link.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// LocationMap is the value of minihive.location.map: pairs of prefix=folder, separated by commas.
type LocationMap string

// Locate returns the form of a written path that a catalog keeps: an absolute path, or else the URI unchanged, so that
// the map can change later.
func (m LocationMap) Locate(path string) (string, error) {
	if path == "" || strings.ContainsRune(path, 0) {
		return "", fmt.Errorf("%q is not a path", path)
	}
	if _, mapped, _ := m.rewrite(path); scheme(path) == "" || scheme(path) == "file" && !mapped {
		return local(path)
	}
	return strings.TrimRight(path, "/"), nil
}

// Resolve returns the absolute path on this machine that a location means.
func (m LocationMap) Resolve(location string) (string, error) {
	path, _, err := m.rewrite(location)
	if err != nil {
		return "", err
	}
	if name := scheme(path); name != "" && name != "file" {
		authority, _, _ := strings.Cut(strings.TrimPrefix(path[len(name)+1:], "//"), "/")
		return "", diag.Errorf("%s is not on this machine, and minihive reads only local files", location).
			Hint("copy the files and SET %s=%s://%s=./folder", conf.LocationMap.Key, name, authority)
	}
	return local(path)
}

// rewrite replaces the longest prefix that ends at a slash of location.
func (m LocationMap) rewrite(location string) (path string, mapped bool, err error) {
	path, longest := location, 0
	for pair := range strings.SplitSeq(string(m), ",") {
		from, to, ok := cutPair(strings.TrimSpace(pair))
		if !ok && pair != "" {
			return "", false, diag.Errorf("%q in %s is not of the form prefix=folder", pair, conf.LocationMap.Key)
		}
		if len(from) > longest && Within(location+"/", from) {
			path, longest = to+"/"+location[min(len(from), len(location)):], len(from)
		}
	}
	return path, longest > 0, nil
}

// cutPair cuts at the first equals sign that a path follows, since either side may hold folders such as dt=1.
func cutPair(pair string) (from, to string, ok bool) {
	for i := range len(pair) {
		if rest := pair[i+1:]; pair[i] == '=' && (strings.HasPrefix(rest, ".") || filepath.IsAbs(rest)) {
			return pair[:i], rest, i > 0
		}
	}
	from, to, _ = strings.Cut(pair, "=")
	return from, to, from != "" && to != ""
}

// scheme is that of a URI, or empty. One letter is a drive.
func scheme(path string) string {
	name, _, found := strings.Cut(path, ":/")
	if !found || len(name) < 2 || strings.ContainsAny(name, `/\=`) {
		return ""
	}
	return strings.ToLower(name)
}

func local(path string) (string, error) {
	if scheme(path) == "file" {
		path = strings.TrimPrefix(path[len("file:"):], "//localhost")
		if rest := strings.TrimLeft(path, "/"); filepath.VolumeName(rest) != "" {
			path = rest
		}
	}
	return filepath.Abs(path)
}
