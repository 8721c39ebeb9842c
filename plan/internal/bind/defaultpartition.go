package bind

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// The keys of the default partition are NULL here. In Hive a STRING key holds the partition's name, and scripts test for
// that name in every way that SQL has. So a statement that spells the name out reads STRING keys as Hive does.

// keyReading is what a partition key holds in the default partition.
type keyReading uint8

const (
	notAKey keyReading = iota
	readsAsNull
	readsAsName
)

// namesDefaultPartition reports whether a tree has the name as a string, or a part of it as a pattern.
func namesDefaultPartition(tree *ast.Node) bool {
	found := false
	tree.Walk(func(n *ast.Node) bool {
		isName := n.Is(ast.StringLiteral) && strings.EqualFold(n.Text, meta.DefaultPartition)
		isMatch := n.Is(ast.Operator) && (n.Text == "like" || n.Text == "rlike")
		found = found || isName || isMatch && isPartOfDefaultName(n.Child(1))
		return !found
	})
	return found
}

// isPartOfDefaultName recognises a pattern such as '__HIVE%' or '%DEFAULT_PARTITION%'.
func isPartOfDefaultName(pattern *ast.Node) bool {
	const shortestWord = len("HIVE")
	letters := strings.Trim(strings.ReplaceAll(pattern.Text, `\`, ""), "%_^$.*")
	name := meta.DefaultPartition
	return pattern.Is(ast.StringLiteral) && len(letters) >= shortestWord && strings.Contains(name, letters)
}

func defaultPartitionName() *expr.Expr {
	return expr.Literal(types.String, types.StringValue(meta.DefaultPartition))
}

// keyReading tells whether e is a partition key, and how that is read.
func (b *binder) keyReading(e *expr.Expr) keyReading {
	if e.Op != expr.OpColumn {
		return notAKey
	}
	return b.keyReadings[b.g.Column(e.Col).Origin]
}

// withDefaultNames puts the default partition's name in place of NULL in the STRING keys of a scan. That must happen
// before any outer join adds NULLs of its own.
func (b *binder) withDefaultNames(scan relation) relation {
	sel := &ir.Select{Outputs: b.g.PassOn(scan.op.Cols())}
	columns := slices.Clone(scan.columns)
	for i, c := range columns {
		if b.keyReading(c.value) != readsAsNull || c.value.Type != types.String {
			continue
		}
		named := b.g.Column(c.value.Col)
		named.Origin = new(*named.Origin)
		b.keyReadings[named.Origin] = readsAsName
		id := b.g.NewColumn(named)
		sel.Outputs = append(sel.Outputs, ir.Output{ID: id, Expr: expr.Coalesce(c.value, defaultPartitionName())})
		columns[i].value = b.g.Ref(id)
	}
	return relation{b.g.NewOp(sel, scan.op), columns}
}

// isNull binds IS NULL, which finds the default partition however its key is read.
func (b *binder) isNull(e *expr.Expr) *expr.Expr {
	if b.keyReading(e) == readsAsName {
		return expr.Or(expr.IsNull(e), expr.Compare(expr.OpEq, e, defaultPartitionName()))
	}
	return expr.IsNull(e)
}

func (b *binder) isNotNull(e *expr.Expr) *expr.Expr {
	if b.keyReading(e) == readsAsName {
		return expr.Not(b.isNull(e))
	}
	return expr.IsNotNull(e)
}

// comparedWithDefaultName returns the operand that is a key which reads as NULL, if the other is the name. Otherwise it
// returns nil. Keys of other types than STRING are always read so.
func (b *binder) comparedWithDefaultName(left, right *expr.Expr) *expr.Expr {
	switch {
	case b.keyReading(left) == readsAsNull && b.isDefaultName(right, left.Type):
		return left
	case b.keyReading(right) == readsAsNull && b.isDefaultName(left, right.Type):
		return right
	default:
		return nil
	}
}

// isDefaultName reports whether e names the default partition of a key. A name that the session has chosen is an
// ordinary value of a text key.
func (b *binder) isDefaultName(e *expr.Expr, key types.Type) bool {
	if e.Op != expr.OpLiteral || !e.Type.IsText() || e.IsNull() {
		return false
	}
	_, isValue := types.ParseText(key, []byte(e.Value.Str))
	return e.Value.Str == meta.DefaultPartition || !isValue && e.Value.Str == conf.DefaultPartitionName.Get(b.env.Settings)
}

// newPartitionKey makes a column for a condition on the partitions of a table, which no scan reads.
func (b *binder) newPartitionKey(table *meta.Table, key meta.Column) *expr.Expr {
	origin := &ir.Origin{Table: table.FullName(), Column: key.Name}
	b.keyReadings[origin] = readsAsNull
	return b.g.Ref(b.g.NewColumn(ir.Column{Table: table.Name, Name: key.Name, Type: key.Type, Origin: origin}))
}
