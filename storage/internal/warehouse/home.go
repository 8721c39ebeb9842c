package warehouse

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/storage/internal/commit"
	"github.com/minihive/minihive/storage/internal/lake"
)

// formatVersion covers all that is stored in a warehouse's own folder. Raise it when an older release would misread any of that.
const formatVersion = 1

const ownFolder = ".minihive"

// home is the folder in which a warehouse keeps its catalog, locks, journal and statistics.
type home struct {
	root    lake.Root
	journal *commit.Journal
}

func newHome(root string, volatile bool) *home {
	h := &home{root: lake.Root(root)}
	h.journal = &commit.Journal{Dir: h.path("journal"), Root: h.root, Volatile: volatile}
	return h
}

func (h *home) path(name string) string { return filepath.Join(string(h.root), ownFolder, name) }

// check reports whether the warehouse has been made, and refuses one that is not for this release.
func (h *home) check() (exists bool, err error) {
	text, err := os.ReadFile(h.path("version"))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, diag.Errorf("cannot open the warehouse %s: %w", h.root, lake.Fault(err))
	}
	switch version, err := strconv.Atoi(strings.TrimSpace(string(text))); {
	case err != nil:
		return true, diag.InFile(h.path("version"), "does not hold a format version").Hint("restore it from a backup")
	case version > formatVersion:
		return true, diag.Errorf("the warehouse %s has format version %d, and this release knows only up to %d",
			h.root, version, formatVersion).
			Hint("use a newer minihive")
	}
	return true, nil
}

// create makes the warehouse, unless it exists. The version comes last, and appears whole.
func (h *home) create() error {
	if exists, err := h.check(); exists || err != nil {
		return err
	}
	draft := h.path(fmt.Sprintf("version-%x", rand.Uint64()))
	defer os.Remove(draft)
	err := errors.Join(os.MkdirAll(h.path("locks"), 0o777), os.MkdirAll(h.journal.Dir, 0o777))
	if err == nil {
		err = cmp.Or(commit.Append(h.path(catalogFile), nil), commit.Append(draft, fmt.Appendln(nil, formatVersion)))
	}
	if err == nil {
		err = h.journal.Sync(draft, h.path(""), string(h.root))
	}
	if err == nil {
		err = os.Rename(draft, h.path("version"))
	}
	if err != nil {
		return diag.Errorf("cannot make the warehouse %s: %w", h.root, err).Hint("choose another folder with --warehouse")
	}
	return nil
}
