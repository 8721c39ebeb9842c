// Package infer chooses types for the columns of CSV and JSON files, from their values.
//
// It picks the narrowest type that loses nothing of any value. Where there is none, the type is STRING.
package infer

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/jsonscan"
	"github.com/minihive/minihive/internal/data/types"
)

const (
	// MaxColumns is how many columns a file may have.
	MaxColumns = 10_000
	// An object with more keys than maxMembers, or one that lies deeper than maxDepth, is left as JSON text.
	maxMembers = 200
	maxDepth   = 32
)

// Column is what has been seen of a column, of a member, or of whole rows, whose members are the columns.
type Column struct {
	shape
	example string // of a localised value
	element *Column
	names   []string // of the members, in the order in which they first came
	members map[string]*Column
	lastIn  int // the object in which this member was last seen, by the count of its parent's objects
	objects int
}

// Member returns what has been seen under a name, which is in lower case.
func (c *Column) Member(name string) *Column {
	if c.members[name] == nil {
		if c.members == nil {
			c.members = map[string]*Column{}
		}
		c.members[name] = &Column{}
		c.names = append(c.names, name)
	}
	return c.members[name]
}

// AddCell takes a cell of a CSV file.
func (c *Column) AddCell(cell []byte) {
	if c.kinds&text != 0 {
		return
	}
	found := shapeOf(cell)
	if found.kinds == localised && c.example == "" {
		c.example = string(cell)
	}
	c.add(found)
}

// AddRow takes the object on a line of a JSON file. Its error completes "line 1 …".
func (c *Column) AddRow(tape *jsonscan.Tape, row jsonscan.Node) error {
	if clash := c.addMembers(tape, row, 0); clash != "" {
		return fmt.Errorf("has the key %q twice, apart from letter case, and one column cannot hold both values", clash)
	}
	if len(c.names) > MaxColumns {
		return fmt.Errorf("brings the number of different keys over %d, the most columns that a file can have", MaxColumns)
	}
	return nil
}

// addMembers returns a name that the object has twice, if there is one.
func (c *Column) addMembers(tape *jsonscan.Tape, n jsonscan.Node, depth int) (clash string) {
	c.objects++
	for child := range tape.Children(n) {
		member := c.members[string(tape.Key(child))]
		if member == nil {
			member = c.Member(Name(tape.Key(child)))
		}
		if member.lastIn == c.objects {
			return Name(tape.Key(child))
		}
		if len(c.names) > MaxColumns {
			break
		}
		member.lastIn = c.objects
		member.addJSON(tape, child, depth+1)
	}
	return ""
}

// Name is that of the column or member for a key, or for a cell of a header.
func Name(key []byte) string { return strings.ToLower(string(bytes.ToValidUTF8(key, []byte("?")))) }

func (c *Column) addJSON(tape *jsonscan.Tape, n jsonscan.Node, depth int) {
	switch kind := tape.Kind(n); {
	case kind == jsonscan.Null || c.kinds&text != 0:
	case kind == jsonscan.String || depth > maxDepth:
		c.kinds |= text
	case kind == jsonscan.Object:
		c.kinds |= object
		if c.addMembers(tape, n, depth) != "" || len(c.names) > maxMembers {
			c.kinds |= text
		}
	case kind == jsonscan.Array:
		c.kinds |= array
		for element := range tape.Children(n) {
			c.elements().addJSON(tape, element, depth+1)
		}
	default:
		c.add(shapeOf(tape.Text(n)))
	}
}

func (c *Column) elements() *Column {
	if c.element == nil {
		c.element = &Column{}
	}
	return c.element
}

// Merge adds what has been seen in a later file.
func (c *Column) Merge(later *Column) {
	c.add(later.shape)
	if c.example == "" {
		c.example = later.example
	}
	if later.element != nil {
		c.elements().Merge(later.element)
	}
	for _, name := range later.names {
		c.Member(name).Merge(later.members[name])
	}
}

// Fields lists the members with their types.
func (c *Column) Fields() []types.Field {
	fields := make([]types.Field, len(c.names))
	for i, name := range c.names {
		fields[i] = types.Field{Name: name, Type: c.members[name].Type()}
	}
	return fields
}

// Type holds all that has been seen.
func (c *Column) Type() types.Type {
	switch {
	case c.kinds == array:
		return types.Array(c.elements().Type())
	case c.kinds == object && len(c.names) > 0 && len(c.names) <= maxMembers && !slices.ContainsFunc(c.names, cannotNameMember):
		return types.Struct(c.Fields()...)
	default:
		return c.scalarType()
	}
}

// cannotNameMember is true of a name that would break the spelling of a STRUCT type.
func cannotNameMember(name string) bool {
	return name == "" || strings.ContainsAny(name, ":,<>`") || strings.TrimSpace(name) != name
}

// Ambiguous returns a value for which the column is a STRING, if all its values are numbers or dates in someone's eyes.
func (c *Column) Ambiguous() (example string, found bool) {
	return c.example, c.example != "" && c.kinds&text == 0
}
