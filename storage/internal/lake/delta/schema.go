package delta

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/lake"
)

type schemaField struct {
	Name     string          `json:"name"`
	Type     json.RawMessage `json:"type"` // the name of a primitive, or a nestedType
	Metadata struct {
		Comment      any    `json:"comment"`
		ID           *int   `json:"delta.columnMapping.id"`
		PhysicalName string `json:"delta.columnMapping.physicalName"`
	} `json:"metadata"`
}

type nestedType struct {
	Type    string          `json:"type"`
	Fields  []schemaField   `json:"fields"`
	Element json.RawMessage `json:"elementType"`
	Key     json.RawMessage `json:"keyType"`
	Value   json.RawMessage `json:"valueType"`
}

// column is a column or a part of one.
type column struct {
	lake.Field
	physicalName   string // in statistics and partition values
	isInstant      bool
	isPartitionKey bool
}

// mappingMode says how files name their columns.
type mappingMode string

const (
	noMapping     mappingMode = "none"
	mappingByName mappingMode = "name"
	mappingByID   mappingMode = "id"
)

func (m *metadata) columns() ([]column, error) {
	mode := cmp.Or(mappingMode(strings.ToLower(m.Configuration["delta.columnMapping.mode"])), noMapping)
	if mode != noMapping && mode != mappingByName && mode != mappingByID {
		return nil, diag.Errorf("Delta's column mapping mode %s is not supported", mode)
	}
	var row nestedType
	if err := json.Unmarshal([]byte(m.SchemaString), &row); err != nil {
		return nil, diag.Errorf("the Delta table's schema is not valid: %w", err)
	}
	columns, err := mode.columns(row.Fields)
	if err != nil {
		return nil, err
	}
	for _, key := range m.PartitionColumns {
		i := slices.IndexFunc(columns, func(c column) bool { return strings.EqualFold(c.Name, key) })
		if i < 0 || columns[i].Type.IsNested() {
			return nil, diag.Errorf("the Delta table is partitioned by %s, which is none of its plain columns", key)
		}
		columns[i].isPartitionKey = true
	}
	return columns, nil
}

func (mode mappingMode) columns(declared []schemaField) (columns []column, err error) {
	columns = make([]column, len(declared))
	for i := range declared {
		columns[i], err = mode.column(declared[i])
		if err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func (mode mappingMode) column(declared schemaField) (c column, err error) {
	c.Name = strings.ToLower(declared.Name)
	c.Comment, _ = declared.Metadata.Comment.(string)
	c.physicalName = declared.Name
	if mode != noMapping {
		c.physicalName = cmp.Or(declared.Metadata.PhysicalName, declared.Name)
	}
	c.Identity = &meta.Identity{ID: meta.NoID, Names: []string{c.physicalName}}
	if mode == mappingByID && declared.Metadata.ID != nil {
		c.Identity.ID = *declared.Metadata.ID
	}
	var primitive string
	if json.Unmarshal(declared.Type, &primitive) == nil {
		c.isInstant = primitive == "timestamp"
		c.Type, err = primitiveType(declared.Name, primitive)
		return c, err
	}
	var nested nestedType
	if err := json.Unmarshal(declared.Type, &nested); err != nil {
		return c, diag.Errorf("%s has no valid Delta type: %w", declared.Name, err)
	}
	children, err := mode.columns(nested.members(declared.Name))
	if err != nil {
		return c, err
	}
	if len(children) == 0 {
		return c, unknownType(declared.Name, nested.Type+" without members")
	}
	var members []types.Field
	for _, child := range children {
		members = append(members, types.Field{Name: child.Name, Type: child.Type})
		c.Identity.Children = append(c.Identity.Children, child.Identity)
	}
	c.Type = nested.hiveType(members)
	return c, nil
}

// members names the parts of an array or a map after the whole, for messages.
func (t nestedType) members(name string) []schemaField {
	switch t.Type {
	case "struct":
		return t.Fields
	case "array":
		return []schemaField{{Name: name, Type: t.Element}}
	case "map":
		return []schemaField{{Name: name, Type: t.Key}, {Name: name, Type: t.Value}}
	default:
		return nil
	}
}

func (t nestedType) hiveType(members []types.Field) types.Type {
	switch t.Type {
	case "array":
		return types.Array(members[0].Type)
	case "map":
		return types.Map(members[0].Type, members[1].Type)
	default:
		return types.Struct(members...)
	}
}

func primitiveType(column, name string) (types.Type, error) {
	switch name {
	case "boolean", "float", "double", "date", "timestamp", "string", "binary":
		return types.Parse(name)
	case "byte":
		return types.TinyInt, nil
	case "short":
		return types.SmallInt, nil
	case "integer":
		return types.Int, nil
	case "long":
		return types.BigInt, nil
	case "timestamp_ntz":
		return types.Timestamp, nil
	}
	if strings.HasPrefix(name, "decimal(") {
		return types.Parse(strings.ReplaceAll(name, " ", ""))
	}
	return types.Void, unknownType(column, name)
}

func unknownType(column, name string) error {
	return diag.Errorf("%s has the Delta type %s, which is not supported", column, name)
}

// partitionValue reads the column's value among a file's. An empty text is NULL, whatever the type.
func (c column) partitionValue(values map[string]string) (types.Value, error) {
	text, isStated := values[c.physicalName]
	for name, other := range values {
		if !isStated && strings.EqualFold(name, c.physicalName) {
			text = other
		}
	}
	if text == "" {
		return types.Null, nil
	}
	// An instant without a zone is in its writer's, which is taken to be this machine's.
	if moment, err := time.Parse(time.RFC3339Nano, text); err == nil && c.isInstant {
		return types.WideValue(types.TimestampOf(moment.In(time.Local))), nil
	}
	if c.Type == types.Binary {
		return binaryValue(text), nil
	}
	value, ok := types.ParseText(c.Type, []byte(text))
	if !ok {
		return types.Null, diag.Errorf("the Delta log gives it the partition value %q for %s, which is no %s", text, c.Name, c.Type)
	}
	return value, nil
}

// binaryValue reads bytes as Spark writes them, which is as they are, or as delta-rs does, with \u00 before each in hex.
func binaryValue(text string) types.Value {
	const escape = `\u00`
	decoded, err := hex.DecodeString(strings.ReplaceAll(text, escape, ""))
	if err != nil || strings.Count(text, escape) != len(decoded) {
		return types.StringValue(text)
	}
	return types.StringValue(string(decoded))
}
