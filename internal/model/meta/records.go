package meta

import (
	"errors"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
)

// Records reads Rows as Arrow records in Hive's types, for Go programs.
type Records struct {
	Rows   Rows
	schema *arrow.Schema
	record arrow.Record
	closed bool
	err    error
}

// NewRecords converts nothing until it is read.
func NewRecords(rows Rows) *Records { return &Records{Rows: rows} }

// Schema describes the records.
func (r *Records) Schema() *arrow.Schema {
	if r.schema == nil {
		r.schema = vec.Schema(r.Rows.Columns())
	}
	return r.schema
}

// Next moves to the next record. At the end, or on an error, it closes the rows and returns false.
func (r *Records) Next() bool {
	r.record = nil
	if r.closed {
		return false
	}
	r.record, r.err = r.export()
	if r.record != nil {
		return true
	}
	if err := r.Close(); err != nil {
		r.err = errors.Join(r.err, err)
	}
	return false
}

func (r *Records) export() (_ arrow.Record, err error) {
	defer diag.Recover(&err)
	batch, err := r.Rows.Next()
	if batch == nil || err != nil {
		return nil, err
	}
	return batch.Export(r.Schema())
}

// Record returns the current record, which is the caller's to keep.
func (r *Records) Record() arrow.Record { return r.record }

// Err returns what ended the rows early, if anything did.
func (r *Records) Err() error { return r.err }

// Close stops the statement, if it still runs. It may be called more than once.
func (r *Records) Close() error {
	r.record = nil
	if r.closed {
		return nil
	}
	r.closed = true
	return r.Rows.Close()
}
