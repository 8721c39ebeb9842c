package ddl

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
)

// Type reads a type, with the members of structs in lower case.
func Type(node *ast.Node) (types.Type, error) {
	t, err := writtenType(node)
	return rebuild(t, strings.ToLower, types.Void), err
}

func writtenType(node *ast.Node) (types.Type, error) {
	switch node.Kind {
	case ast.TypeName:
		return scalarType(node)
	case ast.UnionType:
		return unionType(node)
	case ast.StructType:
		return structType(node)
	}
	first, err := writtenType(node.Child(0))
	switch {
	case err != nil:
		return first, err
	case node.Is(ast.ListType):
		return types.Array(first), nil
	case first.IsNested():
		return first, diag.At(node.Pos, "the keys of a MAP cannot be of type %s", first)
	}
	value, err := writtenType(node.Child(1))
	return types.Map(first, value), err
}

func scalarType(node *ast.Node) (types.Type, error) {
	text := node.Text
	if len(node.Children) > 0 {
		text += "(" + strings.Join(node.Names(), ",") + ")"
	}
	t, err := types.Parse(text)
	if err == nil {
		return t, nil
	}
	fault := diag.At(node.Pos, "minihive does not have the type %s", text)
	switch node.Text {
	case "decimal":
		return t, fault.Hint("use a precision from 1 to %d, and a scale that is no larger", types.MaxPrecision)
	case "char":
		return t, fault.Hint("use a length from 1 to %d", types.MaxCharLength)
	case "varchar":
		return t, fault.Hint("use a length from 1 to %d, or STRING", types.MaxVarcharLength)
	}
	return t, fault
}

func unionType(node *ast.Node) (types.Type, error) {
	if len(node.Children) > types.MaxAlternatives {
		return types.Void, diag.At(node.Pos, "a UNIONTYPE can have at most %d alternatives", types.MaxAlternatives)
	}
	var alternatives []types.Type
	for _, child := range node.Children {
		alternative, err := writtenType(child)
		if err != nil {
			return types.Void, err
		}
		alternatives = append(alternatives, alternative)
	}
	return types.Union(alternatives...), nil
}

func structType(node *ast.Node) (types.Type, error) {
	members, err := readColumns(node)
	if err != nil {
		return types.Void, err
	}
	fields := make([]types.Field, len(members))
	for i, member := range members {
		if strings.ContainsAny(member.Name, ":<>,") || member.Name != strings.TrimSpace(member.Name) {
			return types.Void, diag.At(node.Child(i).Pos, "%q is not a valid name for a member of a STRUCT", member.Name)
		}
		fields[i] = types.Field{Name: node.Child(i).Child(0).Text, Type: member.Type}
	}
	return types.Struct(fields...), checkDistinct(node, members)
}

// readColumns reads the TabCol children of list.
func readColumns(list *ast.Node) ([]meta.Column, error) {
	var columns []meta.Column
	for _, node := range list.FindAll(ast.TabCol) {
		t, err := writtenType(node.Child(1))
		if err != nil {
			return nil, err
		}
		column := meta.Column{Name: node.Child(0).Name(), Type: t, Comment: node.Find(ast.Comment).Value(), NotNull: node.Has(ast.NotNull)}
		if fallback := node.Find(ast.DefaultValue); fallback != nil {
			column.Default = fallback.Source
		}
		columns = append(columns, column)
	}
	return columns, nil
}

func checkDistinct(node *ast.Node, columns []meta.Column) error {
	seen := map[string]bool{}
	for _, column := range columns {
		if seen[column.Name] {
			return diag.At(node.Pos, "the name %s is given to two columns", column.Name).Hint("rename one of them")
		}
		seen[column.Name] = true
	}
	return nil
}

// storedColumns turns the result of a query into the columns of a table. No file can hold the type of a bare NULL.
func storedColumns(fields []types.Field) []meta.Column {
	columns := make([]meta.Column, len(fields))
	for i, field := range fields {
		columns[i] = meta.Column{Name: strings.ToLower(field.Name), Type: rebuild(field.Type, strings.Clone, types.String)}
	}
	return columns
}

// rebuild renames the members of the structs in t, and puts another type in the place of VOID.
func rebuild(t types.Type, rename func(string) string, void types.Type) types.Type {
	fields := slices.Clone(t.Fields())
	for i, field := range fields {
		fields[i] = types.Field{Name: rename(field.Name), Type: rebuild(field.Type, rename, void)}
	}
	switch {
	case t == types.Void:
		return void
	case t.Kind == types.KindInstant: // a table has no session's zone
		return types.Instant
	case t.IsNested():
		return t.WithFields(fields)
	default:
		return t
	}
}
