package hms

import (
	"path/filepath"
	"strings"
)

// fromURI spells a local location as a path. Hadoop escapes nothing in its URIs.
func fromURI(uri string) string {
	uri = strings.TrimSuffix(uri, "/")
	path, isLocal := strings.CutPrefix(uri, "file:")
	if !isLocal {
		return uri
	}
	path = strings.TrimLeft(path, "/")
	if filepath.VolumeName(path) != "" {
		return path
	}
	return "/" + path
}

// toURI keeps the metastore from taking a path for one on its own default file system.
func toURI(location string) string {
	if filepath.IsAbs(location) {
		return "file:/" + strings.TrimPrefix(filepath.ToSlash(location), "/")
	}
	return location
}

// pathOf is a URI without its scheme and host.
func pathOf(uri string) string {
	_, rest, _ := strings.Cut(uri, ":")
	if withHost, ok := strings.CutPrefix(rest, "//"); ok {
		_, path, _ := strings.Cut(withHost, "/")
		rest = "/" + path
	}
	return strings.TrimSuffix(rest, "/")
}
