// Package plan is semantic analysis: it turns a parsed statement into Hive's tree of operators, or into a command.
package plan

import (
	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/model/ir"
)

// Plan is a statement that is ready to be optimized and run, once. Until it has run or is closed, it holds locks on its tables.
type Plan seal.Box[*ir.Statement]

// Close releases the locks of a plan that will not be run. It does no harm after one that was.
func (p *Plan) Close() error { return seal.Open(p).Env.Txn.Close() }
