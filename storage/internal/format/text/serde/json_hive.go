package serde

import (
	"bytes"
	"math"

	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/jsonscan"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Hive's JsonSerDe never fails on a number or a BOOLEAN. Its library makes 0 or false of whatever it cannot read.

func (r *jsonReader) convertAsHive(v *vec.Vector, row int, n jsonscan.Node) bool {
	var value types.Value
	var isFaithful bool
	switch t := v.Type; {
	case t.IsInteger():
		value, isFaithful = r.asInteger(t, n)
	case t.IsFloating():
		value, isFaithful = r.asFloating(t, n)
	case t == types.Boolean:
		value, isFaithful = r.asBoolean(n)
	default:
		return delimited.ParseScalar(v, row, r.tape.Text(n), r.Timestamps)
	}
	if isFaithful {
		v.SetValue(row, value)
	} else {
		r.setCoerced(v, row, n, value)
	}
	return true
}

func (r *jsonReader) asFloating(t types.Type, n jsonscan.Node) (value types.Value, isFaithful bool) {
	if kind := r.tape.Kind(n); kind == jsonscan.True || kind == jsonscan.False {
		return types.FloatValue(float64(vec.Bit(kind == jsonscan.True))), true
	}
	f, ok := types.ParseFloat(t, r.tape.Text(n))
	return types.FloatValue(f), ok
}

// asInteger drops a fraction. As Java's casts do, it keeps the low bits of an integer that is too large, and gives the nearest
// INT or BIGINT for any other number.
func (r *jsonReader) asInteger(t types.Type, n jsonscan.Node) (value types.Value, isFaithful bool) {
	text := bytes.TrimSpace(r.tape.Text(n))
	wide := types.Int // what Hive asks its library for
	if t == types.BigInt {
		wide = t
	}
	var whole int64
	switch {
	case r.tape.Kind(n) == jsonscan.Integer:
		whole = lowBits(text)
		_, isFaithful = types.ParseInt(wide, text)
	case isJavaInteger(text):
		whole, isFaithful = types.ParseInt(wide, text)
		whole *= int64(vec.Bit(isFaithful))
	default:
		number, isNumber := r.asFloating(types.Double, n)
		whole, isFaithful = saturate(number.Float, wide)
		isFaithful = isFaithful && isNumber
	}
	unused := 64 - t.Bits()
	narrow := whole << unused >> unused
	return types.IntValue(narrow), isFaithful && narrow == whole
}

func lowBits(integer []byte) (n int64) {
	digits, negative := bytes.CutPrefix(integer, []byte("-"))
	for _, digit := range digits {
		n = n*10 + int64(digit-'0')
	}
	if negative {
		return -n
	}
	return n
}

func saturate(f float64, t types.Type) (n int64, fits bool) {
	least := int64(-1) << (t.Bits() - 1)
	switch {
	case math.IsNaN(f):
		return 0, false
	case f < float64(least):
		return least, false
	case f >= -float64(least):
		return ^least, false
	default:
		return int64(f), true
	}
}

// isJavaInteger reports whether text is digits, perhaps after a sign.
func isJavaInteger(text []byte) bool {
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		text = text[1:]
	}
	return len(text) > 0 && len(bytes.TrimLeft(text, "0123456789")) == 0
}

func (r *jsonReader) asBoolean(n jsonscan.Node) (value types.Value, isFaithful bool) {
	text := string(bytes.TrimSpace(r.tape.Text(n)))
	if r.tape.Kind(n) == jsonscan.Integer {
		return types.BoolValue(text != "0" && text != "-0"), true
	}
	return types.BoolValue(text == "true"), text == "true" || text == "false"
}
