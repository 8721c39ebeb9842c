// Package plan is semantic analysis: it turns a parsed statement into Hive's tree of operators, or into a command.
package plan

import (
	"context"
	"strings"

	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/model/explain"
	"github.com/minihive/minihive/internal/model/ir"
)

// Plan is a statement that is ready to be optimized and run, once. Until it has run or is closed, it holds locks on its tables.
type Plan seal.Box[*ir.Statement]

// Explain returns the operator tree as it is now, in the layout of EXPLAIN LOGICAL. Call it before and after
// optimizing to see what the optimizer did. For a statement without operators it returns a line of description.
func (p *Plan) Explain() (string, error) {
	shown := *seal.Open(p)
	if len(shown.Transforms) > 0 {
		shown.Explain = &ir.Explain{Form: ir.ExplainLogical}
	} else {
		shown.Explain = &ir.Explain{Form: ir.ExplainUnoptimized}
	}
	lines, err := explain.Render(context.Background(), &shown)
	return strings.Join(lines, "\n") + "\n", err
}

// Close releases the locks of a plan that will not be run. It does no harm after one that was.
func (p *Plan) Close() error {
	seal.Open(p).Env.Close()
	return nil
}
