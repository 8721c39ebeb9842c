package bind

import (
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/model/state"
	"github.com/minihive/minihive/plan/internal/ddl"
)

// command binds a statement that needs no operators.
func (b *binder) command(n *ast.Node, explainOnly bool) *ir.Command {
	var command *ir.Command
	var err error
	switch n.Kind {
	case ast.NeedsACID:
		advice := "leave it out, since each statement commits by itself"
		if n.Text == "UPDATE" || n.Text == "DELETE" || n.Text == "MERGE" {
			advice = "rewrite the rows with INSERT OVERWRITE"
		}
		err = diag.At(n.Pos, "%s needs Hive's transactional (ACID) tables, which minihive does not have", n.Text).Hint("%s", advice)
	case ast.Unsupported:
		err = diag.At(n.Pos, "%s is not supported", n.Text)
	case ast.CreateMacro:
		command = b.createMacro(n)
	case ast.DropMacro:
		name := n.Child(0).Name()
		command = sessionCommand("Drop macro "+name, func() { delete(b.session.Macros, name) })
	case ast.CreateFunction:
		command = b.createFunction(n)
	case ast.DropFunction:
		name := n.Child(0).Name()
		command = sessionCommand("Drop function "+name, func() { delete(b.session.JavaFunctions, name) })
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
		Condition: b.partitionCondition,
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

func (b *binder) createMacro(n *ast.Node) *ir.Command {
	name, macro := n.Child(0).Name(), &state.Macro{Body: n.Child(2)}
	var args []*expr.Expr
	for _, param := range n.Child(1).List() {
		field := types.Field{Name: param.Child(0).Name(), Type: b.typeOf(param.Child(1))}
		if slices.ContainsFunc(macro.Params, func(other types.Field) bool { return other.Name == field.Name }) {
			b.fail(diag.At(param.Pos, "macro %s has two parameters named %s", name, field.Name))
		}
		macro.Params, args = append(macro.Params, field), append(args, b.newColumn("", field.Name, field.Type))
	}
	b.expr(macro.Body, macroScope(macro, args))
	return sessionCommand("Create macro "+name, func() { b.session.Macros[name] = macro })
}

func macroScope(macro *state.Macro, args []*expr.Expr) *scope {
	s := &scope{clause: "a macro", noSubqueries: true}
	for i, param := range macro.Params {
		s.columns = append(s.columns, column{name: param.Name, value: args[i]})
	}
	return s
}

func (b *binder) createFunction(n *ast.Node) *ir.Command {
	name, class := n.Child(0).Name(), n.Child(1).Text
	return sessionCommand("Declare Java function "+name, func() {
		b.session.JavaFunctions[name] = class
		b.env.Warn(diag.Warning{Pos: n.Pos, Text: fmt.Sprintf(
			"function %s needs a JVM, so calling it will fail; a macro named %s can stand in for it", name, name)})
	})
}
