package warehouse

import (
	"cmp"
	"context"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/remote"
)

// mount returns the file systems that a statement can reach.
func (w *Warehouse) mount(remotes *remote.Mounts) vfs.FS {
	return vfs.Router(func(path string) (vfs.FS, error) {
		switch {
		case vfs.Scheme(path) == "":
			return vfs.Local{}, nil
		case w.inMemory:
			return nil, diag.Errorf("%s is not on this machine, and a check of scripts opens no connection", path)
		default:
			return remotes.Of(path)
		}
	})
}

// checkMayWriteAt refuses a write to a file system that is only read, before any work is done for it.
func (s *statement) checkMayWriteAt(location string) error {
	if s.warehouse.inMemory {
		return nil
	}
	path, err := s.resolve(location)
	if err != nil {
		return err
	}
	traits, err := s.files.Traits(path)
	return cmp.Or(err, traits.Refusal)
}

func (s *snapshot) IsRemote(table *meta.Table) bool {
	path, err := s.resolve(table.Location)
	if err != nil {
		return false
	}
	traits, err := s.files.Traits(path)
	return err == nil && traits.Remote
}

// warmUp lists the remote tables of a statement side by side, and reads their footers if they are few.
// Planning would otherwise wait for one table after another. It is for planning to report any fault, too.
func (s *snapshot) warmUp(ctx context.Context, tables []*meta.Table) {
	const fewFiles = 32
	tables = slices.DeleteFunc(slices.Clone(tables), func(table *meta.Table) bool {
		return !s.IsRemote(table) || len(table.PartitionKeys) > 0
	})
	if len(tables) < 2 {
		return
	}
	_ = resource.ForEach(ctx, resource.IO, len(tables), func(ctx context.Context, _, i int) error {
		listing, err := s.Files(ctx, tables[i], meta.PartitionFilter{})
		if err == nil && len(listing.Files) <= fewFiles && tables[i].Traits().Footers {
			_, _ = s.Footers(ctx, tables[i], listing.Files)
		}
		return nil
	})
}
