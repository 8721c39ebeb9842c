package vfs

import (
	"path"
	"path/filepath"
	"slices"
)

// clusterSchemes name the one tree of a cluster or machine, whatever host they give.
var clusterSchemes = []string{"", "file", "hdfs", "viewfs", "webhdfs", "swebhdfs", "maprfs"}

// UnderRoot moves an absolute path or a URI into a local folder:
//
//	/a/b, hdfs://host/a/b   root/a/b
//	s3a://bucket/a          root/bucket/a
//
// A relative path stays as it is, and so does one that lies under root already. An empty root changes nothing.
func UnderRoot(root, written string) string {
	scheme := Scheme(written)
	if root == "" || scheme == "" && !path.IsAbs(written) && !filepath.IsAbs(written) {
		return written
	}
	if absolute, err := filepath.Abs(root); err == nil {
		root = absolute
	}
	host, rest := SplitURI(written)
	isLocal := scheme == "" || scheme == "file"
	if local := filepath.Clean(rest); isLocal && Within(local, root) {
		return local
	}
	rest = path.Clean("/" + filepath.ToSlash(rest[len(filepath.VolumeName(rest)):]))
	if slices.Contains(clusterSchemes, scheme) {
		return filepath.Join(root, rest)
	}
	bucket := path.Clean("/" + host[len(scheme+":"):])
	return filepath.Join(root, bucket, rest)
}
