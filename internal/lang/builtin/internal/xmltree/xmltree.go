// Package xmltree reads XML into a tree that XPath can walk. It resolves no external entity.
// docs/benchmarks.md has what the XPath library's own reader would cost.
package xmltree

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/antchfx/xpath"
)

type node struct {
	kind       xpath.NodeType
	name       xml.Name
	text       []byte
	attributes []xml.Attr
	parent     *node
	place      int // among the parent's children
	depth      int
	children   []*node
}

func (n *node) add(child *node) *node {
	child.parent = n
	child.place = len(n.children)
	child.depth = n.depth + 1
	n.children = append(n.children, child)
	return child
}

// addText keeps neighbouring text and CDATA in one node.
func (n *node) addText(text []byte) {
	if last := len(n.children) - 1; last >= 0 && n.children[last].kind == xpath.TextNode {
		n.children[last].text = append(n.children[last].text, text...)
	} else {
		n.add(&node{kind: xpath.TextNode, text: slices.Clone(text)})
	}
}

func (n *node) writeText(all *strings.Builder) {
	for _, child := range n.children {
		if child.kind == xpath.TextNode {
			all.Write(child.text)
		}
		child.writeText(all)
	}
}

// maxDepth keeps the recursion over a tree from exhausting the stack.
const maxDepth = 1000

// Parse returns a cursor on the root of a document. Once stopped returns true, parsing fails and the cursor moves no
// more, which ends any evaluation.
func Parse(text string, stopped func() bool) (xpath.NodeNavigator, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil } // it is decoded already
	root := &node{kind: xpath.RootNode}
	open := root
	for !stopped() {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		open, err = open.accept(token)
		if err != nil {
			return nil, err
		}
	}
	if open != root || len(root.children) == 0 {
		return nil, errors.New("it ends before its first element does")
	}
	return &cursor{root: root, at: root, attribute: noAttribute, stopped: stopped}, nil
}

// accept adds a token to the element that is open, and returns the one that is open after it.
func (n *node) accept(token xml.Token) (*node, error) {
	switch token := token.(type) {
	case xml.StartElement:
		if n.depth == maxDepth {
			return nil, errors.New("it is nested too deeply")
		}
		return n.add(&node{kind: xpath.ElementNode, name: token.Name, attributes: token.Attr}), nil
	case xml.EndElement:
		if n.parent == nil || token.Name != n.name {
			return nil, errors.New("</" + token.Name.Local + "> closes no element")
		}
		return n.parent, nil
	case xml.Comment:
		n.add(&node{kind: xpath.CommentNode, text: token.Copy()})
	case xml.CharData:
		if n.parent != nil {
			n.addText(token)
		}
	}
	return n, nil
}
