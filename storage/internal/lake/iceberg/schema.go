package iceberg

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/lake"
)

// nameMappingKey is the table property that finds columns in files without ids, such as those of a migrated Hive table.
const nameMappingKey = "schema.name-mapping.default"

type schema struct {
	ID     int           `json:"schema-id"`
	Fields []schemaField `json:"fields"`
}

type schemaField struct {
	ID             int             `json:"id"`
	Name           string          `json:"name"`
	Type           json.RawMessage `json:"type"` // the name of a primitive, or a nestedType
	Doc            string          `json:"doc"`
	InitialDefault any             `json:"initial-default"`
}

type nestedType struct {
	Type      string          `json:"type"`
	Fields    []schemaField   `json:"fields"`
	ElementID int             `json:"element-id"`
	Element   json.RawMessage `json:"element"`
	KeyID     int             `json:"key-id"`
	Key       json.RawMessage `json:"key"`
	ValueID   int             `json:"value-id"`
	Value     json.RawMessage `json:"value"`
}

// field is a column or a part of one.
type field struct {
	lake.Field
	primitive string // Iceberg's name of its type, unless that is nested
	children  []*field
}

func (f *field) id() int { return f.Identity.ID }

func (f *field) isInstant() bool { return f.primitive == "timestamptz" }

// fieldsOf returns the columns of a schema.
func (m *metadata) fieldsOf(s *schema) ([]*field, error) {
	names := namesByID{}
	if text := m.Properties[nameMappingKey]; text != "" {
		var mapping []mappedField
		if err := json.Unmarshal([]byte(text), &mapping); err != nil {
			return nil, diag.Errorf("the property %s is not valid: %w", nameMappingKey, err)
		}
		names.add(mapping)
	}
	return names.fields(s.Fields)
}

type mappedField struct {
	ID     *int          `json:"field-id"`
	Names  []string      `json:"names"`
	Fields []mappedField `json:"fields"`
}

// namesByID is a name mapping.
type namesByID map[int][]string

func (n namesByID) add(mapping []mappedField) {
	for _, mapped := range mapping {
		if mapped.ID != nil {
			n[*mapped.ID] = mapped.Names
		}
		n.add(mapped.Fields)
	}
}

func (n namesByID) fields(declared []schemaField) (fields []*field, err error) {
	fields = make([]*field, len(declared))
	for i := range declared {
		fields[i], err = n.field(declared[i])
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func (n namesByID) field(declared schemaField) (f *field, err error) {
	if declared.InitialDefault != nil {
		return nil, diag.Errorf("%s has an initial-default, and Iceberg's default values are not supported", declared.Name)
	}
	f = &field{}
	f.Column = meta.Column{Name: strings.ToLower(declared.Name), Comment: declared.Doc}
	f.Identity = &meta.Identity{ID: declared.ID, Names: n[declared.ID]}
	if json.Unmarshal(declared.Type, &f.primitive) == nil {
		f.Type, err = primitiveType(declared.Name, f.primitive)
		return f, err
	}
	var nested nestedType
	if err := json.Unmarshal(declared.Type, &nested); err != nil {
		return nil, diag.Errorf("%s has no valid Iceberg type: %w", declared.Name, err)
	}
	f.children, err = n.fields(nested.members(declared.Name))
	if err != nil {
		return nil, err
	}
	if len(f.children) == 0 {
		return nil, unknownType(declared.Name, nested.Type+" without members")
	}
	var members []types.Field
	for _, child := range f.children {
		members = append(members, types.Field{Name: child.Name, Type: child.Type})
		f.Identity.Children = append(f.Identity.Children, child.Identity)
	}
	f.Type = nested.hiveType(members)
	return f, nil
}

// members names the parts of a list or a map after the whole, for messages.
func (t nestedType) members(name string) []schemaField {
	switch t.Type {
	case "struct":
		return t.Fields
	case "list":
		return []schemaField{{ID: t.ElementID, Name: name, Type: t.Element}}
	case "map":
		return []schemaField{{ID: t.KeyID, Name: name, Type: t.Key}, {ID: t.ValueID, Name: name, Type: t.Value}}
	default:
		return nil
	}
}

func (t nestedType) hiveType(members []types.Field) types.Type {
	switch t.Type {
	case "list":
		return types.Array(members[0].Type)
	case "map":
		return types.Map(members[0].Type, members[1].Type)
	default:
		return types.Struct(members...)
	}
}

func primitiveType(column, name string) (types.Type, error) {
	switch name {
	case "boolean", "int", "float", "double", "date", "timestamp", "string", "binary":
		return types.Parse(name)
	case "long", "time":
		return types.BigInt, nil
	case "timestamptz":
		return types.Timestamp, nil
	case "uuid":
		return types.String, nil
	}
	if strings.HasPrefix(name, "fixed[") {
		return types.Binary, nil
	}
	if strings.HasPrefix(name, "decimal(") {
		return types.Parse(strings.ReplaceAll(name, " ", ""))
	}
	return types.Void, unknownType(column, name)
}

func unknownType(column, name string) error {
	return fmt.Errorf("%s has the Iceberg type %s, which is not supported", column, name)
}

// findKey looks for the field with an id in all schemas, since a delete may compare a column that has been dropped since.
func (t *table) findKey(id int) (key lake.Key, leaf *field, err error) {
	columns := t.columns
	for older := len(t.Schemas) - 1; ; older-- {
		for _, column := range columns {
			if path, leaf := column.pathTo(id); leaf != nil && leaf.primitive != "" {
				return lake.Key{Field: column.Field, Path: path}, leaf, nil
			}
		}
		if older < 0 {
			return key, nil, diag.Errorf("deletes rows by the field %d, which is in no schema of the Iceberg table", id)
		}
		columns, err = t.fieldsOf(t.Schemas[older])
		if err != nil {
			return key, nil, err
		}
	}
}

// pathTo leads through structs to the field with an id. That is nil if there is none.
func (f *field) pathTo(id int) (path []int, found *field) {
	if f.id() == id {
		return nil, f
	}
	if f.Type.Kind != types.KindStruct {
		return nil, nil
	}
	for i, child := range f.children {
		if rest, found := child.pathTo(id); found != nil {
			return slices.Insert(rest, 0, i), found
		}
	}
	return nil, nil
}
