package ast

import "strings"

var literalSuffixes = map[Kind]string{
	TinyIntLiteral: "Y", SmallIntLiteral: "S", BigIntLiteral: "L", DecimalLiteral: "BD", DoubleLiteral: "D", FloatLiteral: "F",
}

// String prints the tree on one line, as (TOK_WHERE (= (TOK_TABLE_OR_COL a) 1)).
func (n *Node) String() string {
	var out strings.Builder
	n.writeLine(&out)
	return out.String()
}

func (n *Node) writeLine(out *strings.Builder) {
	if len(n.Children) == 0 {
		out.WriteString(n.label())
		return
	}
	pairs := n.nestedPairs()
	out.WriteString(strings.Repeat("("+n.label()+" ", pairs))
	for i, child := range n.Children {
		if i > 0 {
			out.WriteByte(' ')
		}
		child.writeLine(out)
		if i > 0 && i < pairs {
			out.WriteByte(')')
		}
	}
	out.WriteByte(')')
}

// Indented prints the tree one node a line, as EXPLAIN AST does.
func (n *Node) Indented() string {
	var out strings.Builder
	n.writeIndented(&out, 0)
	return out.String()
}

func (n *Node) writeIndented(out *strings.Builder, depth int) {
	pairs := n.nestedPairs()
	for level := range pairs {
		out.WriteString(strings.Repeat("   ", depth+level) + n.label() + "\n")
	}
	for i, child := range n.Children {
		child.writeIndented(out, depth+max(1, pairs-max(0, i-1)))
	}
}

// nestedPairs is how many nodes n stands for in Hive's tree, where AND and OR have two operands.
func (n *Node) nestedPairs() int {
	if n.Kind == And || n.Kind == Or {
		return len(n.Children) - 1
	}
	return 1
}

func (n *Node) label() string {
	switch {
	case n.Kind == StringLiteral:
		return quote(n.Text)
	case n.Kind == Cast:
		return string(Function)
	case n.Kind == TypeName:
		return "TOK_" + strings.ToUpper(strings.ReplaceAll(n.Text, " ", "_"))
	case strings.HasPrefix(string(n.Kind), "<"):
		return n.Text + literalSuffixes[n.Kind]
	case n.Text == "" || n.Kind == PartVal && n.Text == "=":
		return string(n.Kind)
	}
	return string(n.Kind) + "[" + quote(n.Text) + "]"
}

func quote(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(text) + "'"
}
