package meta

import (
	"maps"

	"github.com/minihive/minihive/internal/data/types"
)

// Selection is what a scan wants of a nested column. The zero Selection is all of it.
type Selection struct {
	// Path leads through structs to the member that is read in the column's place. Each step is a place in Type.Fields.
	// The member is NULL wherever a struct on the way is.
	Path []int
	// Parts says what is used of that member, or of the column. The other parts may come out with any value.
	Parts *Parts
}

// Type is that of the selected member of a column.
func (s Selection) Type(column types.Type) types.Type {
	for _, step := range s.Path {
		column = column.Fields()[step].Type
	}
	return column
}

// Names lists the members that Path goes through.
func (s Selection) Names(column types.Type) []string {
	names := make([]string, len(s.Path))
	for i, step := range s.Path {
		member := column.Fields()[step]
		names[i] = member.Name
		column = member.Type
	}
	return names
}

// OfColumn returns the parts of the whole column that the selection uses.
func (s Selection) OfColumn() *Parts {
	parts := s.Parts
	for i := len(s.Path) - 1; i >= 0; i-- {
		parts = PartsOfChild(s.Path[i], parts)
	}
	return parts
}

// Parts is the used parts of a value, and nil is all of them. It never changes.
//
// Whether the value is NULL is always used, and so is the length of an array or a map. Its children are numbered as in
// Type.Fields: a struct's members, an array's elements, or a map's keys and values.
type Parts struct{ children map[int]*Parts }

// NoChildren uses none of a value's children.
func NoChildren() *Parts { return &Parts{} }

// PartsOfChild uses only the given parts of one child.
func PartsOfChild(child int, parts *Parts) *Parts { return &Parts{map[int]*Parts{child: parts}} }

// Child reports whether a child is used, and which parts of it.
func (p *Parts) Child(child int) (parts *Parts, used bool) {
	if p == nil {
		return nil, true
	}
	parts, used = p.children[child]
	return parts, used
}

// Union uses what either does.
func (p *Parts) Union(other *Parts) *Parts {
	if p == nil || other == nil {
		return nil
	}
	both := map[int]*Parts{}
	maps.Copy(both, p.children)
	for child, parts := range other.children {
		if known, used := both[child]; used {
			parts = parts.Union(known)
		}
		both[child] = parts
	}
	return &Parts{both}
}
