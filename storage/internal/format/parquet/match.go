package parquet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

// tableFile is a file as one table reads it.
type tableFile struct {
	*file
	*readOptions
}

// column finds the field for one of the table's columns, or for the member of it that path leads to.
// It returns nil for one that can only be NULL.
func (t tableFile) column(place int, path []int) (*field, error) {
	declared := t.table.Columns[place].Type
	identity := t.table.Identity.Child(place)
	found := t.match(t.columns, place, t.table.Columns[place].Name, identity)
	for _, step := range path {
		if found == nil {
			break
		}
		if found.natural.Kind != types.KindStruct {
			return nil, mismatch(found, declared)
		}
		member := declared.Fields()[step]
		identity = identity.Child(step)
		found = t.match(found.children, step, member.Name, identity)
		declared = member.Type
	}
	return found, nil
}

// match finds the field for the column or struct member with a place and a name, or returns nil if that can only be NULL.
func (t tableFile) match(fields []*field, place int, name string, identity *meta.Identity) *field {
	if identity != nil {
		return unlessVoid(meta.FindField(identity, fields, (*field).label))
	}
	if place < len(fields) && (t.byPosition || fields[place].name == name) {
		return unlessVoid(fields[place])
	}
	if t.byPosition {
		return nil
	}
	return unlessVoid(find(fields, name))
}

func unlessVoid(f *field) *field {
	if f == nil || f.natural == types.Void {
		return nil
	}
	return f
}

// find returns the field with a name, in any letter case but preferably the same, or nil.
func find(fields []*field, name string) (found *field) {
	for _, f := range fields {
		if f.name == name {
			return f
		}
		if found == nil && strings.EqualFold(f.name, name) {
			found = f
		}
	}
	return found
}

func mismatch(f *field, to types.Type) error {
	return diag.Errorf("%s is stored as %s, which cannot be read as %s", f.name, f.natural, to).
		Hint("give the table the file's type, and use CAST in the query")
}

// warnIfNoNameMatches tells the user why a file gives only NULLs.
func (t tableFile) warnIfNoNameMatches() {
	isStored := func(column meta.Column) bool { return find(t.columns, column.Name) != nil }
	if !t.isDeclared || t.byPosition || slices.ContainsFunc(t.table.Columns, isStored) {
		return
	}
	const mostShown = 5
	var names []string
	for _, stored := range t.columns[:min(len(t.columns), mostShown)] {
		names = append(names, stored.name)
	}
	if len(t.columns) > mostShown {
		names = append(names, "…")
	}
	t.warn(fmt.Sprintf("a file of %s has the columns %s, and none of the table's, so its rows are all NULL; "+
		"rename the table's columns, or SET %s=true to match them by position",
		t.table.FullName(), strings.Join(names, ", "), conf.ParquetByPosition.Key))
}

// node is a part of the table's type that is used, with the field that holds it.
type node struct {
	field    *field
	to       types.Type
	children []*node // as to.Fields(); nil for one that is not used, or is missing
	missing  []int   // the children that are used, but that the file lacks
	// shape is a leaf within field, whose levels say where that is NULL and how long its lists are.
	shape   *node
	entries *entryReader // set by a nestedColumn on the nodes of its leaves
}

// isShapeOnly reports whether n is a leaf whose values nobody wants.
func (n *node) isShapeOnly() bool { return n.to == types.Void }

// bind matches the used parts of a type with a field's. It lists the nodes of the leaves that must be read.
func (t tableFile) bind(f *field, to types.Type, parts *meta.Parts, identity *meta.Identity) (root *node, leaves []*node, err error) {
	n := &node{field: f, to: to}
	if !to.IsNested() {
		if f.leaf == nil || to == types.Void {
			return nil, nil, mismatch(f, to)
		}
		n.shape = n
		return n, []*node{n}, nil
	}
	children, err := t.childrenAs(f, to, identity)
	if err != nil {
		return nil, nil, err
	}
	n.children = make([]*node, len(children))
	for i, stored := range children {
		childParts, used := parts.Child(i)
		if i == 0 && t.mayRepeatKeys(to) {
			childParts, used = nil, true
		}
		switch {
		case used && stored == nil:
			n.missing = append(n.missing, i)
		case used:
			child, childLeaves, err := t.bind(stored, to.Fields()[i].Type, childParts, identity.Child(i))
			if err != nil {
				return nil, nil, err
			}
			n.children[i] = child
			leaves = append(leaves, childLeaves...)
		}
	}
	if len(leaves) == 0 {
		leaves = []*node{{field: t.smallestLeaf(f), to: types.Void}}
	}
	n.shape = leaves[0]
	return n, leaves, nil
}

// childrenAs finds the field for each of to.Fields(), or nil for one that can only be NULL.
func (t tableFile) childrenAs(f *field, to types.Type, identity *meta.Identity) ([]*field, error) {
	stored := f.children
	if to.Kind == types.KindMap && isListOfPairs(f.natural) {
		stored = stored[0].children
	} else if f.natural.Kind != to.Kind {
		return nil, mismatch(f, to)
	}
	children := make([]*field, len(to.Fields()))
	for i, member := range to.Fields() {
		if to.Kind == types.KindStruct {
			children[i] = t.match(stored, i, member.Name, identity.Child(i))
		} else {
			children[i] = unlessVoid(stored[i])
		}
	}
	return children, nil
}

// isListOfPairs reports whether Hive reads a type as a map too. It ignores any members after the second.
func isListOfPairs(t types.Type) bool {
	return t.Kind == types.KindArray && t.Element().Kind == types.KindStruct && len(t.Element().Fields()) >= 2
}

// mayRepeatKeys reports whether a type is a map whose keys must be checked for duplicates.
func (t tableFile) mayRepeatKeys(to types.Type) bool { return to.Kind == types.KindMap && !t.isOurs() }

// smallestLeaf is the leaf within f that costs least to read, judging by the first row group.
func (t tableFile) smallestLeaf(f *field) *field {
	var smallest *field
	size := func(leaf *field) int64 { return t.groups[0].chunks[leaf.leaf.index].rawSize }
	for leaf := range f.leaves() {
		if smallest == nil || len(t.groups) > 0 && size(leaf) < size(smallest) {
			smallest = leaf
		}
	}
	return smallest
}
