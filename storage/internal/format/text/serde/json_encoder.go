package serde

import (
	"bytes"
	"fmt"
	"math"

	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/jsonscan"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// jsonEncoder writes each row as an object.
type jsonEncoder struct {
	jsonRules
	columnKeys [][]byte
	memberKeys map[types.Type][][]byte // by struct
	text       []byte
}

func (s *jsonLines) NewEncoder() (Encoder, error) {
	e := &jsonEncoder{jsonRules: s.jsonRules}
	columnOf := map[string]string{}
	for _, column := range s.table.Columns {
		key := []byte(s.keyOf(column.Name, true))
		if other, taken := columnOf[s.fold(key)]; taken {
			return nil, fmt.Errorf("cannot be written, since its columns %s and %s are both mapped to the key %q", other, column.Name, key)
		}
		columnOf[s.fold(key)] = column.Name
		e.columnKeys = append(e.columnKeys, quotedKey(key))
	}
	return e, nil
}

func quotedKey(key []byte) []byte { return append(jsonscan.AppendQuoted(nil, key), ':') }

func (e *jsonEncoder) keysOf(t types.Type) [][]byte {
	if e.memberKeys[t] == nil {
		if e.memberKeys == nil {
			e.memberKeys = map[types.Type][][]byte{}
		}
		for _, field := range t.Fields() {
			e.memberKeys[t] = append(e.memberKeys[t], quotedKey([]byte(e.keyOf(field.Name, false))))
		}
	}
	return e.memberKeys[t]
}

func (e *jsonEncoder) AppendRows(dst []byte, columns []*vec.Vector, rows []int32, losses []delimited.Loss) []byte {
	printers := delimited.NewPrinters(columns, e.Style)
	for _, row := range rows {
		dst = append(dst, '{')
		for i := range printers {
			var loss delimited.Loss
			dst, loss = e.appendMember(dst, e.columnKeys[i], &printers[i], int(row))
			losses[i] |= loss
		}
		dst = append(jsonscan.Close(dst, '}'), '\n')
	}
	return dst
}

// appendMember puts a comma after the member.
func (e *jsonEncoder) appendMember(dst, key []byte, p *delimited.Printer, row int) ([]byte, delimited.Loss) {
	if e.omitNulls && p.IsNull(row) {
		return dst, 0
	}
	dst, loss := e.appendValue(append(dst, key...), p, row)
	return append(dst, ','), loss
}

func (e *jsonEncoder) appendValue(dst []byte, p *delimited.Printer, row int) ([]byte, delimited.Loss) {
	switch t := p.Type; {
	case p.IsNull(row):
		return append(dst, "null"...), 0
	case t.Kind == types.KindStruct:
		return e.appendStruct(dst, p, row)
	case t.Kind == types.KindArray:
		return e.appendArray(dst, p, p.Spans()[row])
	case t.Kind == types.KindMap:
		return e.appendMap(dst, p, p.Spans()[row])
	case t.Kind == types.KindDecimal:
		return types.AppendJSON(dst, t, p.Value(row)), 0
	case t.IsInteger() || t.Kind == types.KindBoolean || t.IsFloating() && isFinite(p.Float64s()[row]):
		return p.Append(dst, row)
	default:
		return e.appendQuoted(dst, p, row)
	}
}

func isFinite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

func (e *jsonEncoder) appendQuoted(dst []byte, p *delimited.Printer, row int) ([]byte, delimited.Loss) {
	var loss delimited.Loss
	e.text, loss = p.Append(e.text[:0], row)
	return jsonscan.AppendQuoted(dst, e.text), loss
}

func (e *jsonEncoder) appendStruct(dst []byte, p *delimited.Printer, row int) ([]byte, delimited.Loss) {
	var all, loss delimited.Loss
	dst = append(dst, '{')
	for i, key := range e.keysOf(p.Type) {
		dst, loss = e.appendMember(dst, key, &p.Children[i], row)
		all |= loss
	}
	return jsonscan.Close(dst, '}'), all
}

func (e *jsonEncoder) appendArray(dst []byte, p *delimited.Printer, list vec.Span) ([]byte, delimited.Loss) {
	var all, loss delimited.Loss
	dst = append(dst, '[')
	for i := int(list.Off); i < int(list.Off+list.Len); i++ {
		dst, loss = e.appendValue(dst, &p.Children[0], i)
		dst = append(dst, ',')
		all |= loss
	}
	return jsonscan.Close(dst, ']'), all
}

func (e *jsonEncoder) appendMap(dst []byte, p *delimited.Printer, list vec.Span) ([]byte, delimited.Loss) {
	var all, loss delimited.Loss
	keys := &p.Children[0]
	foldsKeys := e.flavour == openXJSON && !e.caseSensitive && keys.Type.IsText()
	dst = append(dst, '{')
	for i := int(list.Off); i < int(list.Off+list.Len); i++ {
		if keys.IsNull(i) {
			all |= delimited.Altered
			continue
		}
		dst, loss = e.appendQuoted(dst, keys, i)
		all |= loss
		if foldsKeys && !bytes.Equal(e.text, bytes.ToLower(e.text)) {
			all |= delimited.Altered
		}
		dst, loss = e.appendValue(append(dst, ':'), &p.Children[1], i)
		dst = append(dst, ',')
		all |= loss
	}
	return jsonscan.Close(dst, '}'), all
}
