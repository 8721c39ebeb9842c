package record

import (
	"strings"

	"github.com/minihive/minihive/internal/base/vfs"
)

// Root is the absolute path of a warehouse. Paths inside it are stored from there on, so that it can be moved or copied.
type Root string

// DatabaseFolder is where a database keeps its tables if it names no location.
func (r Root) DatabaseFolder(name string) string {
	if name == "default" {
		return string(r)
	}
	return string(r) + "/" + name + ".db"
}

// Relative spells a location inside the warehouse with a dot for the root, and leaves any other as it is.
func (r Root) Relative(location string) string {
	if vfs.Within(location, string(r)) {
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
