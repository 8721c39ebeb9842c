package minihive

import (
	"database/sql/driver"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
)

// hiveType is the type that stands for a Go type. A pointer stands for what it points to, or NULL.
func hiveType(t reflect.Type) (types.Type, error) {
	switch t.Kind() {
	case reflect.Pointer:
		return hiveType(t.Elem())
	case reflect.Bool:
		return types.Boolean, nil
	case reflect.Int8:
		return types.TinyInt, nil
	case reflect.Int16:
		return types.SmallInt, nil
	case reflect.Int32:
		return types.Int, nil
	case reflect.Int, reflect.Int64:
		return types.BigInt, nil
	case reflect.Float32:
		return types.Float, nil
	case reflect.Float64:
		return types.Double, nil
	case reflect.String:
		return types.String, nil
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return types.Binary, nil
		}
		element, err := hiveType(t.Elem())
		return types.Array(element), err
	}
	if t == reflect.TypeFor[time.Time]() {
		return types.Timestamp, nil
	}
	return types.Void, fmt.Errorf("no Hive type stands for %s", t)
}

// hiveValue converts a value whose type has a hiveType. A nil pointer or slice is NULL.
func hiveValue(v reflect.Value) types.Value {
	switch kind := v.Kind(); {
	case (kind == reflect.Pointer || kind == reflect.Slice) && v.IsNil():
		return types.Null
	case kind == reflect.Pointer:
		return hiveValue(v.Elem())
	case kind == reflect.Bool:
		return types.BoolValue(v.Bool())
	case v.CanInt():
		return types.IntValue(v.Int())
	case v.CanFloat():
		return types.FloatValue(v.Float())
	case kind == reflect.String:
		return types.StringValue(v.String())
	case kind == reflect.Struct:
		return types.WideValue(types.TimestampOf(v.Interface().(time.Time)))
	case v.Type().Elem().Kind() == reflect.Uint8:
		return types.StringValue(string(v.Bytes()))
	}
	items := make([]types.Value, v.Len())
	for i := range items {
		items[i] = hiveValue(v.Index(i))
	}
	return types.NestedValue(items...)
}

// setGoValue is the inverse of hiveValue. It reports false if value holds a NULL for which out has no place.
func setGoValue(out reflect.Value, value types.Value) bool {
	switch kind := out.Kind(); {
	case !value.Valid:
		out.SetZero()
		return kind == reflect.Pointer
	case kind == reflect.Pointer:
		out.Set(reflect.New(out.Type().Elem()))
		return setGoValue(out.Elem(), value)
	case kind == reflect.Bool:
		out.SetBool(value.Bool())
	case out.CanInt():
		out.SetInt(value.Int())
	case out.CanFloat():
		out.SetFloat(value.Float)
	case kind == reflect.String:
		out.SetString(value.Str)
	case kind == reflect.Struct:
		out.Set(reflect.ValueOf(value.Num.Time()))
	case out.Type().Elem().Kind() == reflect.Uint8:
		out.SetBytes([]byte(value.Str))
	default:
		out.Set(reflect.MakeSlice(out.Type(), len(value.Items), len(value.Items)))
		for i, item := range value.Items {
			if !setGoValue(out.Index(i), item) {
				return false
			}
		}
	}
	return true
}

// literal is the value of a ? parameter. An integer is typed as it would be if written: INT if it fits, else BIGINT.
func literal(arg any) (*expr.Expr, error) {
	// The converter unwraps pointers, Valuers and unsigned integers. What it refuses may still be an array.
	if plain, err := driver.DefaultParameterConverter.ConvertValue(arg); err == nil {
		arg = plain
	} else if reflect.TypeOf(arg).Kind() != reflect.Slice {
		return nil, err
	}
	if arg == nil {
		return expr.Null(types.Void), nil
	}
	t, err := hiveType(reflect.TypeOf(arg))
	if err != nil {
		return nil, err
	}
	if n, ok := arg.(int64); ok && n >= math.MinInt32 && n <= math.MaxInt32 {
		t = types.Int
	}
	return expr.Literal(t, hiveValue(reflect.ValueOf(arg))), nil
}
