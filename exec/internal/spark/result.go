package spark

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"time"

	"github.com/beltran/gohive/hiveserver"
	"github.com/tidwall/gjson"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// forTransfer spells a result column as text that fromTransfer reads back without loss. Spark's own text for a nested value
// quotes nothing, so that goes as JSON.
func (r *renderer) forTransfer(e *expr.Expr) string {
	sql := r.withTextLeaves(e.Type, r.expr(e))
	if e.Type.IsNested() {
		return "to_json(" + sql + ")"
	}
	return sql
}

// withTextLeaves turns every value that is not nested into text, and a map into an array of its entries.
func (r *renderer) withTextLeaves(t types.Type, sql string) string {
	convert := func(field int, sql string) string { return r.withTextLeaves(t.Fields()[field].Type, sql) }
	switch {
	case t.IsInterval():
		return r.refuse("a result column of type %s", t)
	case t == types.Binary:
		return "hex(" + sql + ")"
	case t == types.Date:
		return as(types.String, "unix_date("+sql+")")
	case t == types.Timestamp:
		return as(types.String, "unix_micros("+sql+")")
	case t.Kind == types.KindArray:
		return "transform(" + sql + ", " + r.lambda(func(element string) string { return convert(0, element) }) + ")"
	case t.Kind == types.KindMap:
		entry := r.lambda(func(entry string) string {
			return "named_struct('0', " + convert(0, entry+".key") + ", '1', " + convert(1, entry+".value") + ")"
		})
		return "transform(map_entries(" + sql + "), " + entry + ")"
	case t.Kind == types.KindStruct:
		return r.eachMember(sql, t, convert)
	default:
		return as(types.String, sql)
	}
}

func fromTransfer(t types.Type, text string) (types.Value, error) {
	switch {
	case t.IsNested():
		return fromJSON(t, gjson.Parse(text))
	case t == types.Binary:
		bytes, err := hex.DecodeString(text)
		return types.StringValue(string(bytes)), err
	case t == types.Date:
		days, err := strconv.ParseInt(text, 10, 64)
		return types.IntValue(days), err
	case t == types.Timestamp:
		micros, err := strconv.ParseInt(text, 10, 64)
		return types.WideValue(types.TimestampOf(time.UnixMicro(micros).UTC())), err
	}
	value, ok := types.ParseText(t, []byte(text))
	if !ok {
		return value, fmt.Errorf("%q is no %s that Hive can hold", text, t)
	}
	return value, nil
}

func fromJSON(t types.Type, json gjson.Result) (types.Value, error) {
	if json.Type == gjson.Null {
		return types.Null, nil
	}
	if !t.IsNested() {
		return fromTransfer(t, json.Str)
	}
	fields := t.Fields()
	var items []types.Value
	for i, item := range jsonItems(t, json) {
		value, err := fromJSON(fields[i%len(fields)].Type, item)
		if err != nil {
			return types.Null, err
		}
		items = append(items, value)
	}
	return types.NestedValue(items...), nil
}

// jsonItems lists the parts of a nested value in the order of types.Value's Items.
func jsonItems(t types.Type, json gjson.Result) []gjson.Result {
	if t.Kind == types.KindArray {
		return json.Array()
	}
	var items []gjson.Result
	for _, object := range json.Array() { // a map's entries, or a struct alone
		for i := range t.Fields() {
			items = append(items, object.Get(strconv.Itoa(i)))
		}
	}
	return items
}

// stream lends emit the rows of the last statement.
func (s *session) stream(sink *ir.FileSink, emit func(*vec.Batch) error) error {
	return s.fetch(func(page []*hiveserver.TStringColumn) error {
		rows := len(page[0].Values)
		for first := 0; first < rows; first += vec.BatchRows {
			batch, err := decodeRows(sink, page, first, min(first+vec.BatchRows, rows))
			if err != nil {
				return s.failure(err.Error())
			}
			if err := emit(batch); err != nil {
				return err
			}
		}
		return nil
	})
}

func decodeRows(sink *ir.FileSink, page []*hiveserver.TStringColumn, from, to int) (*vec.Batch, error) {
	batch := vec.NewBatch(expr.Types(sink.Exprs))
	batch.Len = to - from
	for i, v := range batch.Cols {
		for row := from; row < to; row++ {
			if isNull(page[i], row) {
				v.AppendNulls(1)
				continue
			}
			value, err := fromTransfer(v.Type, page[i].Values[row])
			if err != nil {
				return nil, fmt.Errorf("column %s: %w", sink.Names[i], err)
			}
			v.AppendValue(value)
		}
	}
	return batch, nil
}

func isNull(column *hiveserver.TStringColumn, row int) bool {
	return row/8 < len(column.Nulls) && column.Nulls[row/8]&(1<<(row%8)) != 0
}
