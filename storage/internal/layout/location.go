// Package layout knows how a table's data lies in folders: which path a location means, which files count, which folders
// are partitions, and which belong to a table format that keeps its own list of files.
package layout

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
)

// LocationMap is the value of minihive.location.map: pairs of prefix=folder, separated by commas.
type LocationMap string

// Locate returns the form of a written path that a catalog keeps: an absolute path, or else the URI unchanged, so that
// the map can change later.
func (m LocationMap) Locate(path string) (string, error) {
	if path == "" || strings.ContainsRune(path, 0) {
		return "", fmt.Errorf("%q is not a path", path)
	}
	_, mapped, _ := m.rewrite(path)
	if scheme := vfs.Scheme(path); scheme == "" || scheme == "file" && !mapped {
		return local(path)
	}
	return strings.TrimRight(path, "/"), nil
}

// Resolve returns the path in a vfs.FS that a location means.
func (m LocationMap) Resolve(location string) (string, error) {
	path, _, err := m.rewrite(location)
	if err != nil {
		return "", err
	}
	if scheme := vfs.Scheme(path); scheme == "" || scheme == "file" {
		return local(path)
	}
	return cleanURI(path), nil
}

// Maps reports whether one of the prefixes covers a location.
func (m LocationMap) Maps(location string) bool {
	_, mapped, _ := m.rewrite(location)
	return mapped
}

// cleanURI gives each folder one spelling, as Hadoop does.
func cleanURI(uri string) string {
	root, rest := vfs.SplitURI(uri)
	scheme := vfs.Scheme(root)
	return scheme + root[len(scheme):] + strings.TrimSuffix(path.Clean("/"+rest), "/")
}

// rewrite replaces the longest prefix that ends at a slash of location.
func (m LocationMap) rewrite(location string) (path string, mapped bool, err error) {
	path, longest := location, 0
	for pair := range strings.SplitSeq(string(m), ",") {
		from, to, ok := cutPair(strings.TrimSpace(pair))
		if !ok && pair != "" {
			return "", false, diag.Errorf("%q in %s is not of the form prefix=folder", pair, conf.LocationMap.Key)
		}
		if len(from) > longest && vfs.Within(location+"/", from) {
			path = to + "/" + location[min(len(from), len(location)):]
			longest = len(from)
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

func local(path string) (string, error) {
	if vfs.Scheme(path) == "file" {
		path = strings.TrimPrefix(path[len("file:"):], "//localhost")
		if rest := strings.TrimLeft(path, "/"); filepath.VolumeName(rest) != "" {
			path = rest
		}
	}
	return filepath.Abs(path)
}
