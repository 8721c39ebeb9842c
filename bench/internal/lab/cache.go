package lab

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const lockRetry = 100 * time.Millisecond

// Cached returns a directory of the cache. If there is none by that name, fill makes it. Benchmarks that run at once
// share the cache: one fills the directory and the others wait.
func (l *Lab) Cached(ctx context.Context, name string, fill func(into string) error) (string, error) {
	dir := filepath.Join(l.Cache, name)
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	fmt.Fprintln(os.Stderr, "making", dir)
	partial := dir + ".partial" // an interrupted run must leave nothing that looks complete
	if err := os.RemoveAll(partial); err != nil {
		return "", err
	}
	if err := os.Mkdir(partial, 0o755); err != nil {
		return "", err
	}
	defer os.RemoveAll(partial)
	if err := fill(partial); err != nil {
		return "", err
	}
	return dir, os.Rename(partial, dir)
}

// Fingerprint is a short name for a text. In a name in the cache, it keeps what another version made from being used.
func Fingerprint(text string) string {
	const length = 4 // bytes
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:length])
}

func fingerprintOfSource(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	var all strings.Builder
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".go" && entry.Name() != "go.mod" {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return "", err
		}
		all.Write(text)
	}
	return Fingerprint(all.String()), nil
}
