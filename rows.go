package minihive

import (
	"github.com/apache/arrow/go/v15/arrow"

	"github.com/minihive/minihive/internal/model/meta"
)

// Rows is the result of a query, as a stream of Arrow records. The query goes only as fast as they are read.
// It serves one goroutine at a time; to stop it from another, cancel its context.
type Rows struct{ records *meta.Records }

// Schema describes the records. The metadata key "hive.type" of a field has its type as Hive spells it.
func (r *Rows) Schema() *arrow.Schema { return r.records.Schema() }

// Next moves to the next record. At the end, or on an error, it closes the rows and returns false.
func (r *Rows) Next() bool { return r.records.Next() }

// Record returns the current record. It is the caller's to keep, and needs no Release.
func (r *Rows) Record() arrow.Record { return r.records.Record() }

// Err returns what ended the rows early, if anything did.
func (r *Rows) Err() error { return r.records.Err() }

// Close stops the query, if it still runs. It may be called more than once.
func (r *Rows) Close() error { return r.records.Close() }
