package orc

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
)

// binding says where the values of a column, or of a part of one, come from.
type binding struct {
	stored   *node // nil if the file lacks it, or it is not used
	to       types.Type
	children []*binding
	// enclosing is the structs around a member that is read by itself, the outermost first.
	enclosing []*node
}

// walk visits the columns of the file that b reads.
func (b *binding) walk(visit func(*node)) {
	if b.stored == nil {
		return
	}
	for _, n := range b.enclosing {
		visit(n)
	}
	visit(b.stored)
	for _, child := range b.children {
		child.walk(visit)
	}
}

// bindRequest binds each of a request's columns in a file.
func (o *readOptions) bindRequest(file *file, request *format.Request) ([]*binding, error) {
	asksForEvents := slices.ContainsFunc(o.columns, func(c types.Field) bool { return isEventName(c.Name) })
	if file.ACID == nil && isEventStruct(file.root) && !asksForEvents {
		return nil, diag.Errorf("holds the changes of a transactional Hive table, not plain rows").
			Hint("read the table's own folder, which holds its base and delta folders")
	}
	if err := meta.CheckFindable(o.identity, file.rowStruct().children, (*node).label); err != nil {
		return nil, err
	}
	stored := o.matchColumns(file)
	bindings := make([]*binding, len(request.Columns))
	for i, place := range request.Columns {
		bound, err := o.bindSelection(stored[place], o.columns[place].Type, request.Selection(i), o.identity.Child(place))
		if err != nil {
			return nil, err
		}
		if file.holdsEvents() {
			bound.enclosing = slices.Insert(bound.enclosing, 0, file.rowStruct())
		}
		bindings[i] = bound
	}
	return bindings, nil
}

func (o *readOptions) bindSelection(stored *node, to types.Type, selection meta.Selection, identity *meta.Identity) (*binding, error) {
	var enclosing []*node
	for _, step := range selection.Path {
		if stored != nil {
			if stored.Kind != message.Struct {
				return nil, mismatch(stored, to)
			}
			enclosing = append(enclosing, stored)
			stored = o.matchMembers(stored, to.Fields(), identity)[step]
		}
		to = to.Fields()[step].Type
		identity = identity.Child(step)
	}
	bound, err := o.bind(stored, to, selection.Parts, identity)
	if err != nil {
		return nil, err
	}
	bound.enclosing = enclosing
	return bound, nil
}

// bind binds the used parts of a value. stored may be nil.
func (o *readOptions) bind(stored *node, to types.Type, parts *meta.Parts, identity *meta.Identity) (*binding, error) {
	bound := &binding{stored: stored, to: to}
	switch {
	case stored == nil:
		return bound, nil
	case stored.encrypted:
		return nil, diag.Errorf("%s is encrypted, and encrypted ORC columns are not supported", stored.name).
			Hint("leave it out of the query")
	case !converts(stored, to):
		return nil, mismatch(stored, to)
	}
	children := stored.children
	switch stored.Kind {
	case message.Struct:
		children = o.matchMembers(stored, to.Fields(), identity)
	case message.Union: // whose tag is no column of the file
		children = append([]*node{nil}, matchByPosition(stored, to.Alternatives())...)
	}
	for i, child := range children {
		childParts, used := parts.Child(i)
		if !used {
			child = nil
		}
		boundChild, err := o.bind(child, to.Fields()[i].Type, childParts, identity.Child(i))
		if err != nil {
			return nil, err
		}
		bound.children = append(bound.children, boundChild)
	}
	return bound, nil
}

func mismatch(stored *node, to types.Type) error {
	return diag.Errorf("%s is stored as %s, which cannot be read as %s", stored.name, stored.natural, to).
		Hint("give the table the file's type, and use CAST in the query")
}

// matchColumns finds each of the table's columns in a file. Those that it lacks are nil.
func (o *readOptions) matchColumns(file *file) []*node {
	return o.matchMembers(file.rowStruct(), o.columns, o.identity)
}

// matchMembers finds each of the wanted members in a struct.
//
// Hive 4 matches columns by position, and earlier releases and Spark by name. Where no setting decides, position holds
// unless a name shows that it is wrong.
func (o *readOptions) matchMembers(stored *node, wanted []types.Field, identity *meta.Identity) []*node {
	if identity != nil {
		return matchByIdentity(stored, identity)
	}
	isPositional := stored.level < o.positionalLevels
	if isPositional && o.forcesPositions {
		return matchByPosition(stored, wanted)
	}
	byName := o.matchByName(stored, wanted)
	for i, found := range byName {
		if found != nil && (i >= len(stored.children) || found != stored.children[i]) {
			if isPositional {
				o.warnOfOrder()
			}
			return byName
		}
	}
	if isPositional || hasPlaceholderNames(stored) {
		return matchByPosition(stored, wanted)
	}
	return byName
}

func (o *readOptions) warnOfOrder() {
	o.warn(fmt.Sprintf("the ORC files of %s have their columns in another order, so they are matched by name; "+
		"Hive 4 does that only with %s=false", o.tableName, conf.OrcPositional.Key))
}

func matchByIdentity(stored *node, identity *meta.Identity) []*node {
	found := make([]*node, len(identity.Children))
	for i, member := range identity.Children {
		found[i] = meta.FindField(member, stored.children, (*node).label)
	}
	return found
}

func matchByPosition(stored *node, wanted []types.Field) []*node {
	found := make([]*node, len(wanted))
	copy(found, stored.children)
	return found
}

// matchByName prefers a name in the same letter case.
func (o *readOptions) matchByName(stored *node, wanted []types.Field) []*node {
	exact := make(map[string]*node, len(stored.children))
	folded := map[string]*node{}
	for _, child := range slices.Backward(stored.children) {
		exact[child.name] = child
		if lower := strings.ToLower(child.name); lower != child.name {
			folded[lower] = child
		}
	}
	found := make([]*node, len(wanted))
	for i, member := range wanted {
		found[i] = exact[member.Name]
		if found[i] == nil && !o.caseSensitive {
			lower := strings.ToLower(member.Name)
			found[i] = cmp.Or(exact[lower], folded[lower])
		}
	}
	return found
}

func hasPlaceholderNames(stored *node) bool {
	for _, child := range stored.children {
		digits, hasPrefix := strings.CutPrefix(child.name, placeholderPrefix)
		if !hasPrefix || digits == "" || strings.Trim(digits, "0123456789") != "" {
			return false
		}
	}
	return true
}
