package bind

import (
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/plan/internal/ddl"
)

// command binds a statement that needs no operators.
func (b *binder) command(n *ast.Node, explainOnly bool) *ir.Command {
	if command := b.temporaryFunctionCommand(n); command != nil {
		return command
	}
	var command *ir.Command
	var err error
	switch n.Kind {
	case ast.NeedsACID:
		err = diag.At(n.Pos, "%s needs Hive's transaction manager, which minihive does not have", n.Text).
			Hint("leave it out, since each statement commits by itself")
	case ast.Unsupported:
		err = diag.At(n.Pos, "%s is not supported", n.Text)
	default:
		if explainOnly {
			command, err = ddl.Describe(n)
		} else {
			command, err = ddl.Bind(b.ctx, b.session, b.env, n, b.forCommands())
		}
	}
	b.ok(err, n)
	return command
}

// forCommands lets commands bind the queries and expressions within them.
func (b *binder) forCommands() ddl.Binder {
	return ddl.Binder{
		View:       b.viewQuery,
		ExpandView: b.expandView,
		Constant: func(n *ast.Node) (*expr.Expr, error) {
			value := b.constant(n, "this value")
			return value, b.err
		},
		Condition:        b.partitionCondition,
		WithStandIn:      b.withStandIn,
		WarnIfUncallable: b.warnIfUncallable,
	}
}

func (b *binder) partitionCondition(table *meta.Table, where *ast.Node) (meta.PartitionFilter, error) {
	var filter meta.PartitionFilter
	s := &scope{clause: "a condition on partitions", noSubqueries: true}
	for _, key := range table.PartitionKeys {
		value := b.newPartitionKey(table, key)
		filter.Keys = append(filter.Keys, value.Col)
		s.columns = append(s.columns, column{table: table.Name, name: key.Name, value: value})
	}
	if where.Is(ast.Where) {
		where = where.Child(0)
	}
	filter.Conjuncts = b.condition(where, s).Conjuncts()
	return filter, b.err
}

// sessionCommand changes only the session.
func sessionCommand(description string, apply func()) *ir.Command {
	return &ir.Command{Description: description, Action: &ir.ChangeSession{Apply: apply}}
}

// temporaryFunctionCommand binds the creation or dropping of a temporary macro or function. It returns nil for other statements.
func (b *binder) temporaryFunctionCommand(n *ast.Node) *ir.Command {
	if !n.Has(ast.Temporary) {
		return nil
	}
	_, name := ddl.SplitFunctionName(n.Child(0))
	switch n.Kind {
	case ast.CreateMacro:
		return b.createTemporaryMacro(n)
	case ast.DropMacro:
		return sessionCommand("Drop macro "+name, func() { delete(b.session.Macros, name) })
	case ast.CreateFunction:
		function, err := ddl.JavaFunction(b.env, n)
		if b.ok(err, n) {
			b.warnIfUncallable(function, n)
		}
		return sessionCommand("Declare Java function "+name, func() { b.session.JavaFunctions[name] = function })
	case ast.DropFunction:
		return sessionCommand("Drop function "+name, func() { delete(b.session.JavaFunctions, name) })
	default:
		return nil
	}
}
