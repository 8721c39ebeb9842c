package text

import (
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/text/serde"
)

// RowEncoder spells rows as text for a format that has its own way to end them. It serves one goroutine.
type RowEncoder struct {
	rows  serde.Encoder
	guard lossGuard
	row   [1]int32
}

// NewRowEncoder takes an encoder of the table's SerDe.
func NewRowEncoder(table *meta.Table, rows serde.Encoder, env format.Env) *RowEncoder {
	return &RowEncoder{rows: rows, guard: newLossGuard(table, env)}
}

// AppendRow refuses, or warns of, a value that will not read back.
func (e *RowEncoder) AppendRow(dst []byte, columns []*vec.Vector, row int32) ([]byte, error) {
	e.row[0] = row
	line := e.rows.AppendRows(dst, columns, e.row[:], e.guard.losses)
	return line[:len(line)-1], e.guard.checkColumns()
}
