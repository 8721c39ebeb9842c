// Package optimizer rewrites a plan so that it costs less. The settings choose the rewrites, and never change the answer.
package optimizer

import (
	"context"

	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/optimizer/internal/transform"
	"github.com/minihive/minihive/plan"
)

// Optimize rewrites p in place, under the settings that it was built with: the cost-based optimizer if that is on, and
// then Hive's list of transforms. It may list files and read their footers, but reads no rows.
func Optimize(ctx context.Context, p *plan.Plan) error {
	stmt := seal.Open(p)
	return transform.Run(stmt.Env.Share.Attach(ctx), stmt)
}
