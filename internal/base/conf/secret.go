package conf

import (
	"slices"
	"strings"
)

// IsSecret reports whether a key holds a password or the like. A script's own keys, outside these namespaces, never do.
func IsSecret(key string) bool {
	key = strings.ToLower(key)
	namespace, _, _ := strings.Cut(key, ".")
	namespaces := []string{"fs", "hadoop", "hive", "javax", "metastore", "minihive", "spark", "ssl"}
	return slices.Contains(namespaces, namespace) && (strings.Contains(key, "password") || strings.Contains(key, "secret"))
}

// Shown is a key's value as it may be printed.
func Shown(key, value string) string {
	if value != "" && IsSecret(key) {
		return "********"
	}
	return value
}
