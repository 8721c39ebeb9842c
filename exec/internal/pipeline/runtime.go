package pipeline

import (
	"context"

	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/access"
)

// NewRuntime makes the runtime of a statement that is running under ctx. The caller closes its Disk.
func NewRuntime(ctx context.Context, env *access.Env) *Runtime {
	return &Runtime{
		Context:   ctx,
		Threads:   env.Share.Threads(),
		BatchRows: conf.BatchRows.Get(env.Settings),
		Budget:    env.Share.Budget(),
		Disk:      spill.NewDisk(conf.SpillDir.Get(env.Settings)),
	}
}
