package join

import "github.com/minihive/minihive/internal/data/types"

// Bound asks for the least or the greatest value of a column of the build side. It goes unanswered if all are NULL.
type Bound struct {
	Column   int
	Greatest bool
	Deliver  func(types.Value)
}

func (t *table) deliverBounds(bounds []Bound) {
	for _, bound := range bounds {
		var extreme types.Value
		for row := range t.rows.Len {
			value := t.rows.Cols[bound.Column].Value(row)
			if value.Valid && (!extreme.Valid || (types.Compare(value, extreme) > 0) == bound.Greatest) {
				extreme = value
			}
		}
		if extreme.Valid {
			bound.Deliver(extreme)
		}
	}
}
