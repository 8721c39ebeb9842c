package delimited

import (
	"bytes"
	"encoding/base64"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// ParseScalar sets a row of v from text, and makes it NULL if that spells no value. It then reports false, unless text
// is empty. Unlike CAST, it takes only true and false for a BOOLEAN, and no spaces around an integer. timestamps may be nil.
func ParseScalar(v *vec.Vector, row int, text []byte, timestamps TimestampParser) bool {
	if v.Layout() == types.Views {
		v.SetBytes(row, v.Type.Clip(text))
		return true
	}
	if len(text) > 0 && setScalar(v, row, text, timestamps) {
		return true
	}
	v.SetNull(row)
	return len(text) == 0
}

func setScalar(v *vec.Vector, row int, text []byte, timestamps TimestampParser) (ok bool) {
	switch t := v.Type; {
	case t.IsInteger():
		v.Int64s()[row], ok = types.ParseInt(t, text)
		return ok && text[0] > ' ' && text[len(text)-1] > ' '
	case t.IsFloating():
		v.Float64s()[row], ok = types.ParseFloat(t, text)
	case t.Kind == types.KindTimestamp:
		v.Int128s()[row], ok = timestamps.Parse(text)
	case t.Kind == types.KindBoolean:
		isTrue := bytes.EqualFold(text, []byte("true"))
		v.Bools()[row] = isTrue
		return isTrue || bytes.EqualFold(text, []byte("false"))
	default:
		var value types.Value
		value, ok = types.ParseText(t, text)
		v.SetValue(row, value)
	}
	return ok
}

// Parse tries p, which may be nil, and then the usual form.
func (p TimestampParser) Parse(text []byte) (types.Int128, bool) {
	if p != nil {
		if timestamp, ok := p(text); ok {
			return timestamp, true
		}
	}
	return types.ParseTimestamp(text)
}

// Parses reports whether ParseScalar makes of text a value that is not NULL.
func Parses(t types.Type, text []byte, timestamps TimestampParser) bool {
	if t.Layout() == types.Views {
		return true
	}
	trial := vec.New(t)
	trial.Reset(1)
	ParseScalar(trial, 0, text, timestamps)
	return !trial.IsNull(0)
}

// DecodeBinary undoes Base64, and returns any other text as it is.
func DecodeBinary(text []byte) []byte {
	decoded, err := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(text, "="))
	if err != nil || len(decoded) == 0 {
		return text
	}
	return decoded
}
