package vec

import "github.com/minihive/minihive/internal/data/types"

// Of makes a vector of the given values.
func Of(t types.Type, values ...types.Value) *Vector {
	v := New(t)
	v.Reset(len(values))
	for i, value := range values {
		v.SetValue(i, value)
	}
	return v
}

// Value returns a copy of row i. It is for paths that are not hot.
func (v *Vector) Value(i int) types.Value {
	if v.IsNull(i) {
		return types.Null
	}
	switch v.layout {
	case types.Bools:
		return types.BoolValue(v.Bools()[i])
	case types.Int64s:
		return types.IntValue(v.Int64s()[i])
	case types.Float64s:
		return types.FloatValue(v.Float64s()[i])
	case types.Int128s:
		return types.WideValue(v.Int128s()[i])
	case types.Views:
		text := v.Strings()
		return types.StringValue(string(text.At(i)))
	}
	span := v.span(i)
	items := make([]types.Value, 0, int(span.Len)*len(v.children))
	for row := span.Off; row < span.Off+span.Len; row++ {
		for _, child := range v.children {
			items = append(items, child.Value(int(row)))
		}
	}
	return types.NestedValue(items...)
}

// SetValue writes row i.
func (v *Vector) SetValue(i int, value types.Value) {
	if !value.Valid {
		v.SetNull(i)
		return
	}
	v.SetValid(i)
	switch v.layout {
	case types.Bools:
		v.Bools()[i] = value.Bool()
	case types.Int64s:
		v.Int64s()[i] = value.Int()
	case types.Float64s:
		v.Float64s()[i] = value.Float
	case types.Int128s:
		v.Int128s()[i] = value.Num
	case types.Views:
		v.SetString(i, value.Str)
	case types.Spans:
		v.Spans()[i] = Span{int32(v.children[0].rows), int32(len(value.Items) / len(v.children))}
		for k, item := range value.Items {
			v.children[k%len(v.children)].AppendValue(item)
		}
	case types.Members:
		for k, item := range value.Items {
			v.children[k].SetValue(i, item)
		}
	}
}

// AppendValue adds a row.
func (v *Vector) AppendValue(value types.Value) {
	v.Grow(1)
	v.SetValue(v.rows-1, value)
}
