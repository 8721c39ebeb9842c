// Package warm has the parser load its tables on another core, while the last libraries are initialized and the
// command line is read.
package warm

import "github.com/minihive/minihive/sql"

func init() {
	go func() { _, _ = sql.Parse("SELECT a FROM t") }()
}
