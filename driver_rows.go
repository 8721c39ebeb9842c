package minihive

import (
	"cmp"
	"database/sql/driver"
	"io"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
)

type driverRows struct {
	result  *engine.Result
	columns []types.Field
	batch   *vec.Batch
	row     int
}

func (r *driverRows) Columns() []string {
	names := make([]string, len(r.columns))
	for i, column := range r.columns {
		names[i] = column.Name
	}
	return names
}

func (r *driverRows) Close() error { return r.result.Close() }

func (r *driverRows) Next(dest []driver.Value) (err error) {
	for r.batch == nil || r.row == r.batch.Len {
		r.batch, err = r.result.Next()
		if r.batch == nil || err != nil {
			return cmp.Or(err, io.EOF)
		}
		r.row = 0
	}
	for i, v := range r.batch.Cols {
		dest[i] = driverValue(v.Type, v.Value(r.row))
	}
	r.row++
	return nil
}

// driverValue gives what has no exact form in Go, such as a decimal or a map, as Hive prints it.
func driverValue(t types.Type, value types.Value) driver.Value {
	const secondsADay = 24 * 60 * 60
	switch {
	case !value.Valid:
		return nil
	case t == types.Boolean:
		return value.Bool()
	case t.IsInteger():
		return value.Int()
	case t.IsFloating():
		return value.Float
	case t == types.String:
		return value.Str
	case t == types.Binary:
		return []byte(value.Str)
	case t == types.Date:
		return time.Unix(value.Int()*secondsADay, 0).UTC()
	case t == types.Timestamp:
		return value.Num.Time()
	case t.Kind == types.KindInstant:
		return value.Num.Time().In(t.Zone())
	}
	return types.Text(t, value)
}

func (r *driverRows) ColumnTypeDatabaseTypeName(i int) string {
	return strings.ToUpper(r.columns[i].Type.Kind.String())
}

func (r *driverRows) ColumnTypeScanType(i int) reflect.Type {
	if t := r.columns[i].Type; !t.IsNested() && t != types.Void {
		return reflect.TypeOf(driverValue(t, types.IntValue(0)))
	}
	return reflect.TypeFor[string]()
}

func (r *driverRows) ColumnTypeNullable(int) (nullable, ok bool) { return true, true }

func (r *driverRows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	t := r.columns[i].Type
	return int64(t.Precision), int64(t.Scale), t.Kind == types.KindDecimal
}

func (r *driverRows) ColumnTypeLength(i int) (length int64, ok bool) {
	if t := r.columns[i].Type; t.Layout() == types.Views {
		return cmp.Or(int64(t.Length), math.MaxInt64), true
	}
	return 0, false
}
