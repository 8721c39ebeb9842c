package vfs

import (
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// Scheme is that of a URI, in lower case, or empty for a local path. One letter is a drive.
func Scheme(path string) string {
	if strings.HasPrefix(path, "/") {
		return ""
	}
	name, _, found := strings.Cut(path, ":/")
	if !found || len(name) < 2 || strings.ContainsAny(name, `/\=`) {
		return ""
	}
	return strings.ToLower(name)
}

// SplitURI cuts s3://bucket/a/b into s3://bucket and /a/b. For a local path, the root is empty.
func SplitURI(path string) (root, rest string) {
	scheme := Scheme(path)
	if scheme == "" {
		return "", path
	}
	afterScheme := path[len(scheme)+len(":"):]
	if authority, found := strings.CutPrefix(afterScheme, "//"); found {
		host, _, _ := strings.Cut(authority, "/")
		rest = authority[len(host):]
	} else {
		rest = afterScheme
	}
	return path[:len(path)-len(rest)], rest
}

// Join adds a name, or a relative path with slashes, to a folder.
func Join(folder, name string) string {
	if Scheme(folder) == "" {
		return filepath.Join(folder, name)
	}
	return strings.TrimSuffix(folder, "/") + "/" + name
}

// Dir is the folder that holds path. That of a root is the root itself.
func Dir(path string) string {
	root, rest := SplitURI(path)
	if root == "" {
		return filepath.Dir(path)
	}
	return root + rest[:max(strings.LastIndexByte(rest, '/'), 0)]
}

// Base is the last name in path.
func Base(path string) string {
	if Scheme(path) == "" {
		return filepath.Base(path)
	}
	return path[strings.LastIndexByte(path, '/')+1:]
}

// Within reports whether path is folder or lies below it, by their spelling alone.
func Within(path, folder string) bool {
	rest, found := strings.CutPrefix(path, folder)
	if !found || folder == "" {
		return false
	}
	return rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(folder[len(folder)-1])
}

// Steps lists the names on the way from folder down to path.
func Steps(folder, path string) []string {
	isSeparator := func(r rune) bool { return r == '/' || r == filepath.Separator }
	return strings.FieldsFunc(strings.TrimPrefix(path, folder), isSeparator)
}

// Upward yields path and then each folder above it.
func Upward(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for current := path; yield(current); {
			parent := Dir(current)
			if parent == current {
				return
			}
			current = parent
		}
	}
}
