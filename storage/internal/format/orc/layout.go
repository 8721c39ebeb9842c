package orc

import (
	"fmt"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
)

// layout is the schema and the options that the files of one write share.
type layout struct {
	*writeOptions
	root          *writtenNode
	types         []message.Type
	hasTimestamps bool
}

// writtenNode is a column of the files that are written, or a part of one.
type writtenNode struct {
	id       int
	path     string // its names from the table's column on, with dots between them
	kind     message.Kind
	from     types.Type
	children []*writtenNode

	hasBloomFilters, isDirect bool
}

func (n *writtenNode) walk(visit func(*writtenNode)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

func newLayout(columns []meta.Column, options *writeOptions, warn func(string)) (*layout, error) {
	fields := make([]types.Field, len(columns))
	for i, column := range columns {
		fields[i] = types.Field{Name: column.Name, Type: column.Type}
	}
	l := &layout{writeOptions: options}
	root, err := l.add("", types.Struct(fields...), 0)
	if err != nil {
		return nil, err
	}
	l.root = root
	for _, n := range l.named(conf.OrcBloomColumns.Key, options.bloomColumns, warn) {
		n.hasBloomFilters = l.groupRows > 0 && len(n.children) == 0 && n.kind != message.Boolean && n.kind != message.Struct
	}
	for _, n := range l.named(conf.OrcDirectColumns.Key, options.directColumns, warn) {
		n.isDirect = true
	}
	return l, nil
}

// add numbers a column and all that it holds.
func (l *layout) add(path string, t types.Type, depth int) (*writtenNode, error) {
	kind, found := kindOf(t)
	if !found {
		return nil, diag.Errorf("column %s is of type %s, which ORC cannot store", path, t).Hint("CAST it to another type")
	}
	if depth > maxNesting {
		return nil, diag.Errorf("column %s is nested more than %d deep", path, maxNesting)
	}
	n := &writtenNode{id: len(l.types), path: path, kind: kind, from: t}
	stored := message.Type{Kind: kind, Length: int(t.Length), Precision: int(t.Precision), Scale: int(t.Scale)}
	l.types = append(l.types, stored)
	l.hasTimestamps = l.hasTimestamps || kind == message.Timestamp
	for _, field := range t.Parameters() {
		childPath := path
		if kind == message.Struct {
			childPath = strings.TrimPrefix(path+"."+field.Name, ".")
			stored.Names = append(stored.Names, field.Name)
		}
		child, err := l.add(childPath, field.Type, depth+1)
		if err != nil {
			return nil, err
		}
		n.children = append(n.children, child)
		stored.Children = append(stored.Children, int64(child.id))
	}
	l.types[n.id] = stored
	return n, nil
}

// kinds pairs the kinds of type that can be stored with ORC's.
var kinds = [...]struct {
	ours   types.Kind
	stored message.Kind
}{
	{types.KindBoolean, message.Boolean},
	{types.KindTinyInt, message.Byte},
	{types.KindSmallInt, message.Short},
	{types.KindInt, message.Int},
	{types.KindBigInt, message.Long},
	{types.KindDecimal, message.Decimal},
	{types.KindFloat, message.Float},
	{types.KindDouble, message.Double},
	{types.KindString, message.String},
	{types.KindVarchar, message.Varchar},
	{types.KindChar, message.Char},
	{types.KindBinary, message.Binary},
	{types.KindDate, message.Date},
	{types.KindTimestamp, message.Timestamp},
	{types.KindInstant, message.Instant},
	{types.KindArray, message.List},
	{types.KindMap, message.Map},
	{types.KindStruct, message.Struct},
	{types.KindUnion, message.Union},
}

func kindOf(t types.Type) (kind message.Kind, found bool) {
	for _, pair := range kinds {
		if pair.ours == t.Kind {
			return pair.stored, true
		}
	}
	return 0, false
}

// named returns the columns that a setting lists, with all that they hold.
func (l *layout) named(key string, names []string, warn func(string)) (nodes []*writtenNode) {
	for _, name := range names {
		name = strings.Trim(name, " `")
		before := len(nodes)
		l.root.walk(func(n *writtenNode) {
			path := strings.ToLower(n.path + ".")
			if name == "*" || strings.HasPrefix(path, strings.ToLower(name+".")) {
				nodes = append(nodes, n)
			}
		})
		if len(nodes) == before {
			warn(fmt.Sprintf("%s names %s, which is not a column", key, name))
		}
	}
	return nodes
}
