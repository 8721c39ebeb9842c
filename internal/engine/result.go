package engine

import (
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// Result is the rows of a statement. They must be closed.
type Result struct {
	meta.Rows
	// Plan is what runs, or nil for SET and its kin.
	Plan *ir.Statement
}

// Next lends the next batch, or returns nil at the end.
func (r *Result) Next() (_ *vec.Batch, err error) {
	defer diag.Recover(&err)
	return r.Rows.Next()
}

// Drain hands every batch to use, which may be nil, and closes the result.
func (r *Result) Drain(use func(*vec.Batch) error) (err error) {
	defer func() {
		closeErr := r.Close()
		if err == nil {
			err = closeErr
		}
	}()
	for {
		batch, err := r.Next()
		if batch == nil || err != nil {
			return err
		}
		if use == nil {
			continue
		}
		if err := use(batch); err != nil {
			return err
		}
	}
}
