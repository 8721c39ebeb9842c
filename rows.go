package minihive

import (
	"errors"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/minihive/minihive/internal/engine"
)

// Rows is the result of a query, as a stream of Arrow records. The query goes only as fast as they are read.
// It serves one goroutine at a time; to stop it from another, cancel its context.
type Rows struct {
	result *engine.Result // nil once closed
	schema *arrow.Schema
	record arrow.Record
	err    error
}

// Schema describes the records. The metadata key "hive.type" of a field has its type as Hive spells it.
func (r *Rows) Schema() *arrow.Schema { return r.schema }

// Next moves to the next record. At the end, or on an error, it closes the rows and returns false.
func (r *Rows) Next() bool {
	if r.record = nil; r.result == nil {
		return false
	}
	batch, err := r.result.Next()
	if batch != nil && err == nil {
		r.record, err = batch.Export(r.schema)
	}
	if r.record == nil {
		if closeErr := r.Close(); closeErr != nil {
			err = errors.Join(err, closeErr)
		}
		r.err = err
	}
	return r.record != nil
}

// Record returns the current record. It is the caller's to keep, and needs no Release.
func (r *Rows) Record() arrow.Record { return r.record }

// Err returns what ended the rows early, if anything did.
func (r *Rows) Err() error { return r.err }

// Close stops the query, if it still runs. It may be called more than once.
func (r *Rows) Close() error {
	result := r.result
	if r.result = nil; result == nil {
		return nil
	}
	return result.Close()
}
