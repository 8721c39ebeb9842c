package spark

import (
	"encoding/hex"
	"fmt"

	"github.com/beltran/gohive/hiveserver"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// forTransfer spells a result column as text that fromTransfer reads back without loss.
func (r *renderer) forTransfer(e *expr.Expr) string {
	switch {
	case e.Type == types.Binary:
		return "hex(" + r.expr(e) + ")"
	case e.Type.IsNested(), e.Type.IsInterval():
		r.refuse("a result column of type %s", e.Type)
	}
	return "CAST(" + r.expr(e) + " AS string)"
}

func fromTransfer(t types.Type, text string) (types.Value, bool) {
	if t == types.Binary {
		bytes, err := hex.DecodeString(text)
		return types.StringValue(string(bytes)), err == nil
	}
	return types.ParseText(t, []byte(text))
}

// stream lends emit the rows of the last statement.
func (s *session) stream(sink *ir.FileSink, emit func(*vec.Batch) error) error {
	columnTypes := expr.Types(sink.Exprs)
	return s.fetch(func(columns []*hiveserver.TStringColumn) error {
		for first, rows := 0, len(columns[0].Values); first < rows; first += vec.BatchRows {
			batch := vec.NewBatch(columnTypes)
			batch.Len = min(vec.BatchRows, rows-first)
			for i, v := range batch.Cols {
				if err := appendCells(v, columns[i], first, first+batch.Len); err != nil {
					return s.failure(fmt.Sprintf("column %s: %v", sink.Names[i], err))
				}
			}
			if err := emit(batch); err != nil {
				return err
			}
		}
		return nil
	})
}

func appendCells(v *vec.Vector, column *hiveserver.TStringColumn, from, to int) error {
	for row := from; row < to; row++ {
		if row/8 < len(column.Nulls) && column.Nulls[row/8]>>(row%8)&1 == 1 {
			v.AppendNulls(1)
			continue
		}
		value, ok := fromTransfer(v.Type, column.Values[row])
		if !ok {
			return fmt.Errorf("%q is no %s that Hive can hold", column.Values[row], v.Type)
		}
		v.AppendValue(value)
	}
	return nil
}
