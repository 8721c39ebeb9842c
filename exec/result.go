package exec

import (
	"github.com/apache/arrow/go/v15/arrow"

	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/model/meta"
)

// Result is the rows of a statement, as a stream of Arrow records. It must be read to its end or closed.
// It serves one goroutine at a time; to stop it from another, cancel its context.
type Result seal.Box[*meta.Records]

// Schema describes the records. The metadata key "hive.type" of a field has its type as Hive spells it.
func (r *Result) Schema() *arrow.Schema { return seal.Open(r).Schema() }

// Next moves to the next record. At the end, or on an error, it closes the result and returns false.
func (r *Result) Next() bool { return seal.Open(r).Next() }

// Record returns the current record. It is the caller's to keep, and needs no Release.
func (r *Result) Record() arrow.Record { return seal.Open(r).Record() }

// Err returns what ended the rows early, if anything did.
func (r *Result) Err() error { return seal.Open(r).Err() }

// Close stops the statement, if it still runs, and releases all that it holds. It may be called more than once.
func (r *Result) Close() error { return seal.Open(r).Close() }
