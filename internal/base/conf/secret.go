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
	words := []string{"password", "secret"}
	if strings.Contains(key, "fs.s3") {
		words = append(words, "access.key", "accesskey", "session.token", "encryption.key")
	}
	isSecret := slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key, word) })
	return isSecret && slices.Contains(namespaces, namespace) || key == "env:aws_secret_access_key" || key == "env:aws_session_token"
}

// Shown is a key's value as it may be printed.
func Shown(key, value string) string {
	if value != "" && IsSecret(key) {
		return "********"
	}
	return value
}
