package xmltree

import (
	"encoding/xml"
	"strings"

	"github.com/antchfx/xpath"
)

// cursor is on a node, or on one of its attributes.
type cursor struct {
	root, at  *node
	attribute int
	stopped   func() bool
}

const noAttribute = -1

func (c *cursor) onAttribute() bool { return c.attribute != noAttribute }

func (c *cursor) name() xml.Name {
	if c.onAttribute() {
		return c.at.attributes[c.attribute].Name
	}
	return c.at.name
}

func (c *cursor) NodeType() xpath.NodeType {
	if c.onAttribute() {
		return xpath.AttributeNode
	}
	return c.at.kind
}

func (c *cursor) Value() string {
	if c.onAttribute() {
		return c.at.attributes[c.attribute].Value
	}
	var all strings.Builder
	all.Write(c.at.text)
	c.at.writeText(&all)
	return all.String()
}

func (c *cursor) LocalName() string         { return c.name().Local }
func (c *cursor) Prefix() string            { return "" } // as in Hive, a path names an element without its prefix
func (c *cursor) Copy() xpath.NodeNavigator { return new(*c) }
func (c *cursor) MoveToChild() bool         { return c.moveAmong(c.at, 0) }
func (c *cursor) MoveToFirst() bool         { return c.at.place > 0 && c.moveAmong(c.at.parent, 0) }
func (c *cursor) MoveToNext() bool          { return c.moveAmong(c.at.parent, c.at.place+1) }
func (c *cursor) MoveToPrevious() bool      { return c.moveAmong(c.at.parent, c.at.place-1) }

func (c *cursor) MoveToRoot() {
	c.at = c.root
	c.attribute = noAttribute
}

func (c *cursor) moveAmong(parent *node, place int) bool {
	if c.onAttribute() || parent == nil || place < 0 || place >= len(parent.children) || c.stopped() {
		return false
	}
	c.at = parent.children[place]
	return true
}

func (c *cursor) MoveToParent() bool {
	switch {
	case c.onAttribute():
		c.attribute = noAttribute
	case c.at == c.root:
		return false
	default:
		c.at = c.at.parent
	}
	return true
}

func (c *cursor) MoveToNextAttribute() bool {
	if c.attribute+1 >= len(c.at.attributes) || c.stopped() {
		return false
	}
	c.attribute++
	return true
}

func (c *cursor) MoveTo(other xpath.NodeNavigator) bool {
	target, ok := other.(*cursor)
	if !ok || target.root != c.root {
		return false
	}
	*c = *target
	return true
}
