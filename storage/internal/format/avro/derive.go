package avro

import (
	"encoding/json"
	"fmt"
	"strconv"

	library "github.com/twmb/avro"
	"github.com/twmb/avro/atype"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

// object is a part of a schema's JSON.
type object map[string]any

// deriveSchema spells the schema that Hive gives to a table which names none. Every value in it may be null.
func deriveSchema(table *meta.Table) (string, error) {
	var d deriver
	root := d.record(rowType(table))
	if d.err != nil {
		return "", diag.Errorf("%s cannot be written as Avro: %w", table.FullName(), d.err)
	}
	root["name"] = "baseRecord"
	if table.Name != "" && library.JavaNaming(table.Name) == nil {
		root["name"] = table.Name
	}
	text, err := json.Marshal(root)
	return string(text), err
}

func rowType(table *meta.Table) types.Type {
	members := make([]types.Field, len(table.Columns))
	for i, column := range table.Columns {
		members[i] = types.Field{Name: column.Name, Type: column.Type}
	}
	return types.Struct(members...)
}

type deriver struct {
	records int
	err     error
}

func (d *deriver) record(t types.Type) object {
	fields := []object{}
	for _, member := range t.Fields() {
		if library.JavaNaming(member.Name) != nil {
			d.err = fmt.Errorf("the name %q must be letters, digits and underscores, with no digit first", member.Name)
		}
		fields = append(fields, object{"name": member.Name, "type": d.nullable(member.Type), "default": nil})
	}
	d.records++
	return object{"type": atype.Record, "name": "record_" + strconv.Itoa(d.records-1), "fields": fields}
}

func (d *deriver) nullable(t types.Type) []any {
	branches := []any{atype.Null}
	switch t.Kind {
	case types.KindVoid:
	case types.KindUnion:
		for _, alternative := range t.Alternatives() {
			branches = append(branches, d.branch(alternative.Type))
		}
	default:
		branches = append(branches, d.branch(t))
	}
	return branches
}

func (d *deriver) branch(t types.Type) any {
	switch t.Kind {
	case types.KindBoolean, types.KindFloat, types.KindDouble, types.KindString:
		return t.Kind.String()
	case types.KindTinyInt, types.KindSmallInt, types.KindInt:
		return atype.Int
	case types.KindBigInt:
		return atype.Long
	case types.KindBinary:
		return atype.Bytes
	case types.KindChar, types.KindVarchar:
		return object{"type": atype.String, "logicalType": t.Kind.String(), "maxLength": t.Length}
	case types.KindDecimal:
		return object{"type": atype.Bytes, "logicalType": atype.Decimal, "precision": t.Precision, "scale": t.Scale}
	case types.KindDate:
		return object{"type": atype.Int, "logicalType": atype.Date}
	case types.KindTimestamp:
		return object{"type": atype.Long, "logicalType": atype.TimestampMillis}
	case types.KindArray:
		return object{"type": atype.Array, "items": d.nullable(t.Element())}
	case types.KindStruct:
		return d.record(t)
	}
	if t.Kind == types.KindMap && t.Key().IsText() {
		return object{"type": atype.Map, "values": d.nullable(t.Element())}
	}
	d.err = fmt.Errorf("it has no place for a value of type %s", t)
	return nil
}
