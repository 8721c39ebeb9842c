package orc

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
)

// node is a column of a file, or a part of one.
type node struct {
	message.Type
	id        int    // its number in the file
	name      string // as a member of a struct; other children have their parent's
	natural   types.Type
	children  []*node
	encrypted bool
	// level is how deep it lies in a table's row. That is 0 for the struct of the row, even if an event holds that.
	level int
}

// label is what a table format finds a column by.
func (n *node) label() (id int, name string) {
	id, err := strconv.Atoi(n.IcebergID)
	if err != nil {
		return meta.NoID, n.name
	}
	return id, n.name
}

// placeholderPrefix starts the names that Hive gives to columns whose real ones it does not know.
const placeholderPrefix = "_col"

// unboundedDecimal is the type that Hive gives to the decimals of its releases before 0.13, which had no precision.
var unboundedDecimal = types.Decimal(types.MaxPrecision, 18)

var errNoTree = errors.New("its columns do not form a tree")

// schemaBuilder walks the list of types, in which each comes before its children.
type schemaBuilder struct {
	footer *message.Footer
	next   int
}

// buildSchema returns a struct of the file's columns.
func buildSchema(footer *message.Footer) (*node, error) {
	builder := schemaBuilder{footer: footer}
	root, err := builder.build(placeholderPrefix+"0", 0)
	if err != nil {
		return nil, err
	}
	if root.Kind != message.Struct { // a file of single values
		root = &node{Type: message.Type{Kind: message.Struct}, children: []*node{root}}
		root.natural = root.naturalType()
	}
	root.setLevel(0)
	if isEventStruct(root) {
		root.children[rowField].setLevel(0)
	}
	root.walk(func(n *node) {
		if slices.Contains(footer.Encrypted, n.id) {
			n.walk(func(part *node) { part.encrypted = true })
		}
	})
	return root, nil
}

func (b *schemaBuilder) build(name string, depth int) (*node, error) {
	if b.next >= len(b.footer.Types) {
		return nil, errNoTree
	}
	if depth > maxNesting {
		return nil, diag.Errorf("%s is nested more than %d deep", name, maxNesting)
	}
	n := &node{Type: b.footer.Types[b.next], id: b.next, name: name}
	b.next++
	if err := n.check(); err != nil {
		return nil, err
	}
	for i, id := range n.Children {
		if id != int64(b.next) {
			return nil, errNoTree
		}
		if n.Kind == message.Struct {
			name = n.Names[i]
		}
		child, err := b.build(name, depth+1)
		if err != nil {
			return nil, err
		}
		n.children = append(n.children, child)
	}
	n.natural = n.naturalType()
	return n, nil
}

func (n *node) check() error {
	children := len(n.Children)
	var isSound bool
	switch n.Kind {
	case message.List:
		isSound = children == 1
	case message.Map:
		isSound = children == 2
	case message.Struct:
		isSound = children == len(n.Names)
	case message.Union:
		isSound = children > 0 && children <= types.MaxAlternatives
	case message.Decimal:
		isSound = children == 0 && n.Precision <= types.MaxPrecision && (n.Scale <= n.Precision || n.Precision == 0)
	default:
		isSound = children == 0
	}
	if n.Kind > message.Geography {
		return diag.Errorf("%s has ORC's type number %d, which is not supported", n.name, n.Kind)
	}
	if !isSound {
		return fmt.Errorf("the type of %s is malformed", n.name)
	}
	return nil
}

// naturalType is the type that the column has if no table says otherwise.
func (n *node) naturalType() types.Type {
	switch n.Kind {
	case message.Boolean:
		return types.Boolean
	case message.Byte:
		return types.TinyInt
	case message.Short:
		return types.SmallInt
	case message.Int:
		return types.Int
	case message.Long:
		return types.BigInt
	case message.Float:
		return types.Float
	case message.Double:
		return types.Double
	case message.Date:
		return types.Date
	case message.Timestamp:
		return types.Timestamp
	case message.Instant:
		return types.Instant
	case message.Decimal:
		if n.Precision == 0 {
			return unboundedDecimal
		}
		return types.Decimal(n.Precision, n.Scale)
	case message.String, message.Varchar, message.Char:
		return n.textType()
	case message.List:
		return types.Array(n.children[0].natural)
	case message.Map:
		return types.Map(n.children[0].natural, n.children[1].natural)
	case message.Union:
		alternatives := make([]types.Type, len(n.children))
		for i, child := range n.children {
			alternatives[i] = child.natural
		}
		return types.Union(alternatives...)
	case message.Struct:
		members := make([]types.Field, len(n.children))
		for i, child := range n.children {
			members[i] = types.Field{Name: strings.ToLower(child.name), Type: child.natural}
		}
		return types.Struct(members...)
	default:
		return types.Binary
	}
}

func (n *node) textType() types.Type {
	switch {
	case n.Kind == message.Char && n.Length > 0 && n.Length <= types.MaxCharLength:
		return types.Char(n.Length)
	case n.Kind == message.Varchar && n.Length > 0 && n.Length <= types.MaxVarcharLength:
		return types.Varchar(n.Length)
	default:
		return types.String
	}
}

// walk visits n and all that it holds.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

func (n *node) setLevel(level int) {
	n.level = level
	for _, child := range n.children {
		child.setLevel(level + 1)
	}
}

// holdsBytes reports whether the values are strings of some kind.
func (n *node) holdsBytes() bool { return n.natural.Layout() == types.Views }

// rawSize is about what the values that some statistics describe would take without encoding, leaving out their children.
func (n *node) rawSize(statistics message.Statistics) int64 {
	values := min(statistics.Values.Value, maxRows)
	switch {
	case n.holdsBytes():
		return 4*values + min(max(statistics.TextBytes.Value, 0), maxRows)
	case n.Kind == message.Struct:
		return 0
	case n.Kind == message.Boolean:
		return values
	case n.Kind == message.Long, n.Kind == message.Double, n.natural.Kind == types.KindDecimal:
		return 8 * values
	case n.natural.Layout() == types.Int128s:
		return 12 * values
	default:
		return 4 * values
	}
}
