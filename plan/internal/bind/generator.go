package bind

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/state"
	"github.com/minihive/minihive/plan/internal/ddl"
)

// generator returns the SELECT list's only item if that makes rows of its own: a TRANSFORM or a table function.
func (s *selection) generator() *ast.Node {
	first := s.clauses.Select.Child(0)
	n := first.Child(0)
	if !n.Is(ast.Transform) && !s.callsTableFunction(n) {
		return nil
	}
	if len(s.clauses.Select.Children) > 1 {
		s.fail(misplacedGenerator(n))
	}
	return first
}

func (b *binder) callsTableFunction(n *ast.Node) bool {
	if !n.Is(ast.Function) && !n.Is(ast.FunctionStar) {
		return false
	}
	target := b.calleeOf(n)
	for _, macro := range target.macros {
		isCall := macro.Body.Is(ast.Function)
		if isCall && (n.Is(ast.FunctionStar) || len(macro.Params) == len(n.Arguments())) {
			target = b.calleeOf(macro.Body)
		}
	}
	return target.function != nil && target.function.Table != nil
}

func generatorArguments(n *ast.Node) []*ast.Node {
	switch n.Kind {
	case ast.Transform:
		return n.Child(0).List()
	case ast.FunctionStar:
		return []*ast.Node{{Kind: ast.AllColRef, Pos: n.Pos}}
	default:
		return n.Arguments()
	}
}

func misplacedGenerator(n *ast.Node) error {
	if n.Is(ast.Transform) {
		return diag.At(n.Pos, "TRANSFORM must be the only item of its SELECT")
	}
	return diag.At(n.Pos, "%s makes rows, so it must be the only item of its SELECT", n.Child(0).Name()).Hint("use LATERAL VIEW")
}

// selectGenerated computes the generator's arguments as a SELECT list, and then orders and limits the rows that it makes.
func (s *selection) selectGenerated(selected *ast.Node) relation {
	n := selected.Child(0)
	for _, arg := range generatorArguments(n) {
		s.listItems([]*ast.Node{{Kind: ast.SelExpr, Children: []*ast.Node{arg}}})
	}
	s.bindItems()
	op := s.compute()
	op = s.attachSubqueries(op, s.itemValues()...)
	if s.failed() {
		return s.nothing()
	}
	var desc ir.Desc
	var columns []column
	if n.Is(ast.Transform) {
		desc, columns = s.script(n, s.itemValues())
	} else {
		desc, columns = s.tableFunction(selected, s.itemValues(), "")
	}
	if s.failed() {
		return s.nothing()
	}
	generated := relation{s.g.NewOp(desc, op), columns}
	rest := s.newSelection(generated, s.clauses.OnlyOrderAndLimit(), s.base.frame)
	rest.addColumns(columns)
	rest.bindOrder()
	return rest.output(rest.compute())
}

// tableFunction binds the call in a SelExpr, whose aliases name the columns.
func (b *binder) tableFunction(selected *ast.Node, args []*expr.Expr, table string) (*ir.TableFunction, []column) {
	n := selected.Child(0)
	if macros := b.calleeOf(n).macros; macros != nil {
		return b.tableMacro(macros, selected, args, table)
	}
	function := b.findFunction(n)
	if b.failed() {
		return nil, nil
	}
	if function.Table == nil {
		b.fail(diag.At(n.Pos, "%s is not a table function", function.Name).Hint("use one such as explode"))
		return nil, nil
	}
	bound, err := function.Table(expr.Describe(function, b.calls, args))
	if !b.ok(err, n) {
		return nil, nil
	}
	aliases := selected.FindAll(ast.Identifier)
	if len(aliases) > 0 && len(aliases) != len(bound.Columns) {
		b.fail(diag.At(aliases[0].Pos, "%s makes %s here, but AS names %d",
			function.Name, plural(len(bound.Columns), "column"), len(aliases)))
		return nil, nil
	}
	udtf := &ir.TableFunction{Fn: function, Bound: bound, Args: castAll(args, bound.Params)}
	columns := make([]column, len(bound.Columns))
	for i, field := range bound.Columns {
		name := strings.ToLower(field.Name)
		if len(aliases) > 0 {
			name = aliases[i].Name()
		}
		columns[i] = column{table: table, name: name, value: b.newColumn(table, name, field.Type)}
		udtf.Columns = append(udtf.Columns, columns[i].value.Col)
	}
	return udtf, columns
}

// tableMacro is tableFunction for a macro whose body calls one.
func (b *binder) tableMacro(
	macros []*state.Macro, selected *ast.Node, args []*expr.Expr, table string,
) (udtf *ir.TableFunction, columns []column) {
	n := selected.Child(0)
	if !b.callsTableFunction(n) {
		b.fail(diag.At(n.Pos, "%s is not a table function", n.Child(0).Name()).Hint("its macro must call one, such as explode"))
		return nil, nil
	}
	b.expandMacro(macros, n, slices.Clone(args), &scope{noSubqueries: true}, func(body *ast.Node, inside *scope) {
		expanded := &ast.Node{Kind: ast.SelExpr, Children: slices.Concat([]*ast.Node{body}, selected.Children[1:])}
		udtf, columns = b.tableFunction(expanded, b.callArguments(body, inside), table)
	})
	return udtf, columns
}

// script binds a TRANSFORM. Without AS, its columns are key and value.
func (b *binder) script(n *ast.Node, args []*expr.Expr) (*ir.Script, []column) {
	b.ok(b.env.Settings.CheckCode("TRANSFORM"), n)
	script := &ir.Script{Command: n.Child(2).Text, Args: args, In: b.rowFormat(n.Child(1)), Out: b.rowFormat(n.Child(3))}
	for i, arg := range args {
		if arg.Type.IsNested() && len(n.Child(1).Children) == 0 {
			args[i] = b.applyFunction(builtin.JSONText, n, arg) // how Hive sends it, unless a row format is given
		}
	}
	var fields []types.Field
	for _, declared := range n.Child(4).List() {
		if declared.Is(ast.TabCol) {
			fields = append(fields, types.Field{Name: declared.Child(0).Name(), Type: b.typeOf(declared.Child(1))})
		} else {
			fields = append(fields, types.Field{Name: declared.Name(), Type: types.String})
		}
	}
	if len(fields) == 0 {
		script.RestInLast = true
		fields = []types.Field{{Name: "key", Type: types.String}, {Name: "value", Type: types.String}}
	}
	columns := make([]column, len(fields))
	for i, field := range fields {
		columns[i] = column{name: field.Name, value: b.newColumn("", field.Name, field.Type)}
		script.Columns = append(script.Columns, columns[i].value.Col)
	}
	return script, columns
}

// rowFormat reads how a script's rows are written. Unless a format is given, a tab separates the fields.
func (b *binder) rowFormat(n *ast.Node) map[string]string {
	if len(n.Children) == 0 {
		return map[string]string{"field.delim": "\t"}
	}
	properties, err := ddl.RowFormat(n)
	b.ok(err, n)
	return properties
}
