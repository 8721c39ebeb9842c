// Package ast is the tree that the parser makes of a statement, in the shape of Hive's TOK_ tree.
//
// The comment on each [Kind] lists its children in order: "x?" may be absent, "x*" and "x+" repeat, and children in
// braces are optional, come in any order after the others, and are meant to be looked up with [Node.Find].
// "name" is an [Identifier], "string" a [StringLiteral], "int" an [IntLiteral], "expr" any expression, "type" any
// type, and "query" a [Query] or a set operation.
package ast

import (
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
)

// Kind says what a node is. Its value is the name that the node prints under; a kind in angle brackets prints its Text.
type Kind string

// Node is a node of the tree. Its methods accept a nil node, so that look-ups can be chained.
type Node struct {
	Kind     Kind
	Text     string // of names, literals and operators
	Pos      diag.Pos
	Children []*Node
	Source   string // the text as written; set on statements, queries and selected expressions
}

// Is reports whether n exists and is of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Child returns child i, or nil if there are not that many.
func (n *Node) Child(i int) *Node {
	if n == nil || i >= len(n.Children) {
		return nil
	}
	return n.Children[i]
}

// List returns the children of n, or none if n is nil.
func (n *Node) List() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// Find returns the first child of that kind, or nil.
func (n *Node) Find(kind Kind) *Node {
	for _, child := range n.List() {
		if child.Kind == kind {
			return child
		}
	}
	return nil
}

// FindAll returns every child of that kind.
func (n *Node) FindAll(kind Kind) []*Node {
	var found []*Node
	for _, child := range n.List() {
		if child.Kind == kind {
			found = append(found, child)
		}
	}
	return found
}

// Has reports whether n has a child of that kind.
func (n *Node) Has(kind Kind) bool { return n.Find(kind) != nil }

// Value is the node's Text, or "" if n is nil.
func (n *Node) Value() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Name is the node's Text in lower case, which is how Hive compares and stores names.
func (n *Node) Name() string { return strings.ToLower(n.Value()) }

// Names returns the [Node.Name] of each child.
func (n *Node) Names() []string {
	var names []string
	for _, child := range n.List() {
		names = append(names, child.Name())
	}
	return names
}

// IsQuery reports whether n is a [Query] or a set operation.
func (n *Node) IsQuery() bool { return n.Is(Query) || n.IsSetOperation() }

// IsSetOperation reports whether n is a UNION, INTERSECT or EXCEPT.
func (n *Node) IsSetOperation() bool {
	return n.Is(UnionAll) || n.Is(UnionDistinct) || n.Is(IntersectAll) || n.Is(IntersectDistinct) ||
		n.Is(ExceptAll) || n.Is(ExceptDistinct)
}

// Arguments returns the arguments of a call, without its name and the clauses that follow them.
func (n *Node) Arguments() []*Node {
	args := n.Children[1:]
	for len(args) > 0 {
		last := args[len(args)-1].Kind
		if last != WindowSpec && last != WithinGroup && last != IgnoreNulls {
			break
		}
		args = args[:len(args)-1]
	}
	return args
}

// Walk visits n and its descendants, parents first. It skips the children of a node for which visit returns false.
func (n *Node) Walk(visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	for _, child := range n.Children {
		child.Walk(visit)
	}
}

const madeUpAliasPrefix = "_u"

// MadeUpAlias names the nth derived table of a statement that was written without an alias.
func MadeUpAlias(n int) string { return madeUpAliasPrefix + strconv.Itoa(n) }

// IsMadeUpAlias reports whether an alias has the form that [MadeUpAlias] gives.
func IsMadeUpAlias(alias string) bool {
	return strings.TrimRight(alias, "0123456789") == madeUpAliasPrefix
}
