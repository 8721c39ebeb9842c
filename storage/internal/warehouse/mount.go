package warehouse

import (
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
)

// mount returns the file systems that a statement with these settings can reach.
func mount(conf.Settings) vfs.FS {
	return vfs.Router(func(path string) (vfs.FS, error) {
		root, _ := vfs.SplitURI(path)
		if root == "" {
			return vfs.Local{}, nil
		}
		return nil, diag.Errorf("%s is not on this machine, and minihive reads only local files", path).
			Hint("copy the files and SET %s=%s=./folder", conf.LocationMap.Key, root)
	})
}
