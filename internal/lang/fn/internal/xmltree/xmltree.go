// Package xmltree reads XML into a tree that XPath can walk. It resolves no external entity, and unlike the XPath
// library's own reader it brings no HTTP client or character tables into the program.
package xmltree

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/antchfx/xpath"
)

type node struct {
	kind       xpath.NodeType
	name       xml.Name
	text       string
	attributes []xml.Attr
	parent     *node
	place      int // among the parent's children
	depth      int
	children   []*node
}

func (n *node) add(child *node) *node {
	child.parent, child.place, child.depth = n, len(n.children), n.depth+1
	n.children = append(n.children, child)
	return child
}

// addText keeps neighbouring text and CDATA in one node.
func (n *node) addText(text string) {
	if last := len(n.children) - 1; last >= 0 && n.children[last].kind == xpath.TextNode {
		n.children[last].text += text
	} else {
		n.add(&node{kind: xpath.TextNode, text: text})
	}
}

func (n *node) writeText(all *strings.Builder) {
	for _, child := range n.children {
		if child.kind == xpath.TextNode {
			all.WriteString(child.text)
		}
		child.writeText(all)
	}
}

// maxDepth keeps the recursion over a tree from exhausting the stack.
const maxDepth = 1000

// Parse returns a cursor on the root of a document.
func Parse(text string) (xpath.NodeNavigator, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil } // it is decoded already
	root := &node{kind: xpath.RootNode}
	for open := root; ; {
		token, err := decoder.RawToken()
		switch token := token.(type) {
		case xml.StartElement:
			open = open.add(&node{kind: xpath.ElementNode, name: token.Name, attributes: token.Attr})
			if open.depth > maxDepth {
				return nil, errors.New("it is nested too deeply")
			}
		case xml.EndElement:
			if open == root || token.Name != open.name {
				return nil, errors.New("</" + token.Name.Local + "> closes no element")
			}
			open = open.parent
		case xml.Comment:
			open.add(&node{kind: xpath.CommentNode, text: string(token)})
		case xml.CharData:
			if open != root {
				open.addText(string(token))
			}
		case nil:
			if !errors.Is(err, io.EOF) {
				return nil, err
			}
			if open != root || len(root.children) == 0 {
				return nil, errors.New("it ends before its first element does")
			}
			return &cursor{root, root, -1}, nil
		}
	}
}

// cursor is on a node, or on one of its attributes.
type cursor struct {
	root, at  *node
	attribute int
}

func (c *cursor) onAttribute() bool { return c.attribute >= 0 }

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
	c.at.writeText(&all)
	return c.at.text + all.String()
}

func (c *cursor) LocalName() string         { return c.name().Local }
func (c *cursor) Prefix() string            { return "" } // as in Hive, a path names an element without its prefix
func (c *cursor) Copy() xpath.NodeNavigator { return new(*c) }
func (c *cursor) MoveToRoot()               { c.at, c.attribute = c.root, -1 }
func (c *cursor) MoveToChild() bool         { return c.moveAmong(c.at, 0) }
func (c *cursor) MoveToFirst() bool         { return c.at.place > 0 && c.moveAmong(c.at.parent, 0) }
func (c *cursor) MoveToNext() bool          { return c.moveAmong(c.at.parent, c.at.place+1) }
func (c *cursor) MoveToPrevious() bool      { return c.moveAmong(c.at.parent, c.at.place-1) }

func (c *cursor) moveAmong(parent *node, place int) bool {
	if c.onAttribute() || parent == nil || place < 0 || place >= len(parent.children) {
		return false
	}
	c.at = parent.children[place]
	return true
}

func (c *cursor) MoveToParent() bool {
	switch {
	case c.onAttribute():
		c.attribute = -1
	case c.at == c.root:
		return false
	default:
		c.at = c.at.parent
	}
	return true
}

func (c *cursor) MoveToNextAttribute() bool {
	if c.attribute+1 >= len(c.at.attributes) {
		return false
	}
	c.attribute++
	return true
}

func (c *cursor) MoveTo(other xpath.NodeNavigator) bool {
	target, ok := other.(*cursor)
	if ok = ok && target.root == c.root; ok {
		*c = *target
	}
	return ok
}
