package meta

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Rows is the result of a statement, as a stream.
type Rows interface {
	// Columns is empty for a statement that prints nothing.
	Columns() []types.Field
	// Next lends the next batch until it is called again, and returns nil at the end.
	Next() (*vec.Batch, error)
	// Close stops the statement, if it still runs, and releases all that it holds.
	Close() error
}

// ListRows is a result that is already in memory.
func ListRows(columns []types.Field, rows [][]types.Value) Rows {
	list := &listRows{columns: columns}
	if len(rows) > 0 {
		list.batch = &vec.Batch{Len: len(rows)}
		for i, column := range columns {
			v := vec.New(column.Type)
			for _, row := range rows {
				v.AppendValue(row[i])
			}
			list.batch.Cols = append(list.batch.Cols, v)
		}
	}
	return list
}

// TextRows is a result of one STRING column, with a row for each line.
func TextRows(column string, lines []string) Rows {
	rows := make([][]types.Value, len(lines))
	for i, line := range lines {
		rows[i] = []types.Value{types.StringValue(line)}
	}
	return ListRows([]types.Field{{Name: column, Type: types.String}}, rows)
}

// NoRows is the result of a statement that prints nothing.
func NoRows() Rows { return &listRows{} }

type listRows struct {
	columns []types.Field
	batch   *vec.Batch
}

func (l *listRows) Columns() []types.Field { return l.columns }
func (l *listRows) Close() error           { return nil }

func (l *listRows) Next() (*vec.Batch, error) {
	batch := l.batch
	l.batch = nil
	return batch, nil
}
