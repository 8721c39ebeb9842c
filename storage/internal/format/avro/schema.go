package avro

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	library "github.com/twmb/avro"
	"github.com/twmb/avro/atype"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
)

// kind is one of Avro's types.
type kind uint8

const (
	nullKind kind = iota
	booleanKind
	intKind
	longKind
	floatKind
	doubleKind
	bytesKind
	stringKind
	enumKind
	fixedKind
	recordKind
	arrayKind
	mapKind
	unionKind
)

var kindNames = [...]string{
	"null", "boolean", "int", "long", "float", "double", "bytes", "string", "enum", "fixed", "record", "array", "map", "union",
}

const (
	maxNesting = 100
	// maxSchemaSize bounds a schema once each name in it is replaced by its definition.
	maxSchemaSize = 100_000
)

// schema is a node of one, with the names in it resolved. A record may hold itself.
type schema struct {
	*library.SchemaNode
	kind     kind
	fields   []field
	element  *schema // of an array or a map
	branches []*schema
	// size counts the nodes that it holds, and isRecursive is set if it is among them.
	size        int
	isRecursive bool
}

type field struct {
	*library.SchemaField
	schema *schema
}

func (s *schema) String() string { return strings.TrimSpace(kindNames[s.kind] + " " + s.LogicalType) }

// parseFileSchema puts up with what old writers did not check.
func parseFileSchema(text string) (*schema, error) {
	var tree any
	if err := json.Unmarshal([]byte(text), &tree); err != nil {
		return nil, err
	}
	repairSchema(tree)
	plain, err := json.Marshal(tree)
	if err != nil {
		return nil, err
	}
	return parseSchema(string(plain))
}

// repairSchema drops defaults, which say nothing of a file's bytes. It makes numbers of a decimal's that are in quotes.
func repairSchema(tree any) {
	switch node := tree.(type) {
	case []any:
		for _, item := range node {
			repairSchema(item)
		}
	case map[string]any:
		delete(node, "default")
		for _, key := range []string{"precision", "scale"} {
			text, _ := node[key].(string)
			if number, err := strconv.Atoi(text); err == nil {
				node[key] = number
			}
		}
		for _, member := range node {
			repairSchema(member)
		}
	}
}

func parseSchema(text string) (*schema, error) {
	parsed, err := library.Parse(text, library.WithLaxNames(nil))
	if err != nil {
		return nil, err
	}
	return definitions{}.link(parsed.Root(), "")
}

// definitions are the named types so far, by their full names.
type definitions map[string]*schema

func (d definitions) link(node *library.SchemaNode, namespace string) (*schema, error) {
	index := slices.Index(kindNames[:], strings.Replace(node.Type, "error", "record", 1))
	if index < 0 {
		return d.find(node.Type, namespace)
	}
	s := &schema{SchemaNode: node, kind: kind(index)}
	if s.kind == recordKind || s.kind == enumKind || s.kind == fixedKind {
		name := qualify(node.Name, node.Namespace)
		d[name] = s
		namespace = name[:max(strings.LastIndexByte(name, '.'), 0)]
	}
	size := 1
	for _, part := range partsOf(node, s.kind) {
		child, err := d.link(part, namespace)
		if err != nil {
			return nil, err
		}
		size += child.size
		switch s.kind {
		case recordKind:
			s.fields = append(s.fields, field{&node.Fields[len(s.fields)], child})
		case unionKind:
			s.branches = append(s.branches, child)
		default:
			s.element = child
		}
	}
	if size > maxSchemaSize {
		return nil, fmt.Errorf("it has more than %d parts", maxSchemaSize)
	}
	s.size = size
	return s, nil
}

func partsOf(node *library.SchemaNode, kind kind) (parts []*library.SchemaNode) {
	switch kind {
	case arrayKind:
		parts = append(parts, node.Items)
	case mapKind:
		parts = append(parts, node.Values)
	case recordKind:
		for i := range node.Fields {
			parts = append(parts, &node.Fields[i].Type)
		}
	case unionKind:
		for i := range node.Branches {
			parts = append(parts, &node.Branches[i])
		}
	}
	return parts
}

func (d definitions) find(name, namespace string) (*schema, error) {
	for _, candidate := range []string{qualify(name, namespace), strings.TrimPrefix(name, ".")} {
		if found := d[candidate]; found != nil {
			found.isRecursive = found.isRecursive || found.size == 0 // its definition has not ended
			return found, nil
		}
	}
	return nil, fmt.Errorf("the type %s is used before it is defined", name)
}

func qualify(name, namespace string) string {
	if namespace == "" || strings.Contains(name, ".") {
		return name
	}
	return namespace + "." + name
}

// shortName is that of a named type, without its namespace.
func shortName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// alternatives lists the branches of a union besides null. Any other schema is its own only one.
func (s *schema) alternatives() []*schema {
	if s.kind != unionKind {
		return []*schema{s}
	}
	return slices.DeleteFunc(slices.Clone(s.branches), func(branch *schema) bool { return branch.kind == nullKind })
}

// logicalTypes says which of them decide a column's type.
type logicalTypes bool

const (
	// hiveLogicalTypes leaves out decimals of a fixed size, and timestamps other than timestamp-millis.
	hiveLogicalTypes logicalTypes = false
	allLogicalTypes  logicalTypes = true
)

var plainTypes = [...]types.Type{
	nullKind: types.Void, booleanKind: types.Boolean, intKind: types.Int, longKind: types.BigInt, floatKind: types.Float,
	doubleKind: types.Double, bytesKind: types.Binary, stringKind: types.String, enumKind: types.String, fixedKind: types.Binary,
}

// hiveType is the type of a column that has this schema.
func (s *schema) hiveType(logical logicalTypes) (types.Type, error) {
	switch s.kind {
	case recordKind:
		return s.structType(logical)
	case unionKind:
		return s.unionType(logical)
	case arrayKind:
		element, err := s.element.hiveType(logical)
		return types.Array(element), err
	case mapKind:
		element, err := s.element.hiveType(logical)
		return types.Map(types.String, element), err
	default:
		return s.scalarType(logical), nil
	}
}

func (s *schema) structType(logical logicalTypes) (types.Type, error) {
	if s.isRecursive {
		return types.Void, diag.Errorf("the record %s holds itself, which no type of a column can", s.Name).
			Hint("declare a table with the columns that you need")
	}
	members := make([]types.Field, len(s.fields))
	for i, f := range s.fields {
		member, err := f.schema.hiveType(logical)
		if err != nil {
			return types.Void, err
		}
		members[i] = types.Field{Name: strings.ToLower(f.Name), Type: member}
	}
	return types.Struct(members...), nil
}

// unionType takes a null branch to mean only that the value may be NULL.
func (s *schema) unionType(logical logicalTypes) (types.Type, error) {
	var alternatives []types.Type
	for _, branch := range s.alternatives() {
		alternative, err := branch.hiveType(logical)
		if err != nil {
			return types.Void, err
		}
		alternatives = append(alternatives, alternative)
	}
	switch {
	case len(alternatives) == 0:
		return types.Void, nil
	case len(alternatives) == 1 && len(s.branches) > 1:
		return alternatives[0], nil
	case len(alternatives) > types.MaxAlternatives:
		return types.Void, diag.Errorf("a union has more than %d branches", types.MaxAlternatives)
	default:
		return types.Union(alternatives...), nil
	}
}

func (s *schema) scalarType(logical logicalTypes) types.Type {
	length, _ := strconv.Atoi(fmt.Sprint(s.Props["maxLength"]))
	_, isTimestamp := unitsPerSecond[s.LogicalType]
	switch {
	case s.isDecimal() && s.Precision <= types.MaxPrecision && (s.kind == bytesKind || logical == allLogicalTypes):
		return types.Decimal(s.Precision, s.Scale)
	case s.kind == intKind && s.LogicalType == atype.Date:
		return types.Date
	case s.kind == longKind && isTimestamp && (s.LogicalType == atype.TimestampMillis || logical == allLogicalTypes):
		return types.Timestamp
	case s.kind == stringKind && s.LogicalType == "char" && length > 0 && length <= types.MaxCharLength:
		return types.Char(length)
	case s.kind == stringKind && s.LogicalType == "varchar" && length > 0 && length <= types.MaxVarcharLength:
		return types.Varchar(length)
	default:
		return plainTypes[s.kind]
	}
}

func (s *schema) isDecimal() bool { return s.LogicalType == atype.Decimal && s.OkLogicalType() }

// unitsPerSecond has the logical types of timestamps.
var unitsPerSecond = map[string]int64{
	atype.TimestampMillis: 1e3, atype.TimestampMicros: 1e6, atype.TimestampNanos: 1e9,
	atype.LocalTimestampMillis: 1e3, atype.LocalTimestampMicros: 1e6, atype.LocalTimestampNanos: 1e9,
}
