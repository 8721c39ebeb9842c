package bind

import (
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/model/state"
	"github.com/minihive/minihive/plan/internal/ddl"
	"github.com/minihive/minihive/plan/internal/qb"
)

func (b *binder) createTemporaryMacro(n *ast.Node) *ir.Command {
	_, name := ddl.SplitFunctionName(n.Child(0))
	macro := b.checkedMacro(n)
	return sessionCommand("Create macro "+name, func() {
		// Hive keeps only the latest macro of a name, so that one must get every call that it can take.
		sameArity := func(other *state.Macro) bool { return len(other.Params) == len(macro.Params) }
		others := slices.DeleteFunc(slices.Clone(b.session.Macros[name]), sameArity)
		b.session.Macros[name] = append(others, macro)
	})
}

// readMacro reads a CREATE MACRO statement.
func (b *binder) readMacro(n *ast.Node) *state.Macro {
	macro := &state.Macro{Body: n.Child(2)}
	for _, param := range n.Child(1).List() {
		field := types.Field{Name: param.Name(), Type: types.Void}
		if param.Is(ast.TabCol) {
			field = types.Field{Name: param.Child(0).Name(), Type: b.typeOf(param.Child(1))}
		}
		if macro.HasParam(field.Name) {
			b.fail(diag.At(param.Pos, "macro %s has two parameters named %s", n.Child(0).Name(), field.Name))
		}
		macro.Params = append(macro.Params, field)
	}
	return macro
}

// checkedMacro is readMacro for a new macro. The body can be bound only if the types of all parameters are known.
func (b *binder) checkedMacro(n *ast.Node) *state.Macro {
	macro := b.readMacro(n)
	isUntyped := func(param types.Field) bool { return param.Type == types.Void }
	if slices.ContainsFunc(macro.Params, isUntyped) || b.callsTableFunction(macro.Body) {
		macro.Body.Walk(func(part *ast.Node) bool {
			if part.Is(ast.TableOrCol) && !macro.HasParam(part.Child(0).Name()) {
				b.fail(diag.At(part.Pos, "macro %s has no parameter %s", n.Child(0).Name(), part.Child(0).Name()))
			}
			return true
		})
		return macro
	}
	var args []*expr.Expr
	for _, param := range macro.Params {
		args = append(args, b.newColumn("", param.Name, param.Type))
	}
	caller := b.newSelection(b.nothing(), &qb.Clauses{}, frame{}).scope("a macro", aliasesNever)
	b.expr(macro.Body, macroScope(macro, args, caller))
	return macro
}

// standIns reads the lasting macros of a function.
func (b *binder) standIns(function *meta.Function, at *ast.Node) []*state.Macro {
	var macros []*state.Macro
	for _, text := range function.StandIns {
		statement, err := b.session.Parse(text)
		if b.ok(err, at) {
			macros = append(macros, b.readMacro(statement))
		}
	}
	return macros
}

// withStandIn returns the stand-ins of a function once a CREATE MACRO has joined them, or replaced the one of its signature.
func (b *binder) withStandIn(function *meta.Function, create *ast.Node) ([]string, error) {
	added := b.checkedMacro(create)
	sameType := func(a, b types.Field) bool { return a.Type == b.Type }
	var texts []string
	for i, old := range b.standIns(function, create) {
		if !slices.EqualFunc(old.Params, added.Params, sameType) {
			texts = append(texts, function.StandIns[i])
		}
	}
	return append(texts, create.Source), b.err
}

// macroScope shows a macro's body only its parameters. Its aggregates and windows are those of the caller's query.
func macroScope(macro *state.Macro, args []*expr.Expr, caller *scope) *scope {
	s := &scope{
		clause: "a macro", noSubqueries: true,
		selection: caller.selection, aggregates: caller.aggregates, windows: caller.windows, window: caller.window,
	}
	if !caller.aggregates && caller.clause != "" {
		s.clause = "a macro in " + caller.clause
	}
	for i, param := range macro.Params {
		s.columns = append(s.columns, column{name: param.Name, value: args[i]})
	}
	return s
}

func (b *binder) macroCall(macros []*state.Macro, n *ast.Node, s *scope) *expr.Expr {
	if n.Is(ast.FunctionDistinct) || n.Has(ast.WindowSpec) || n.Has(ast.WithinGroup) {
		return b.fail(diag.At(n.Pos, "%s is a macro, so it takes neither DISTINCT, WITHIN GROUP nor OVER", n.Child(0).Name()))
	}
	value := placeholder()
	b.expandMacro(macros, n, b.callArguments(n, s), s, func(body *ast.Node, inside *scope) { value = b.expr(body, inside) })
	return value
}

// expandMacro has bind called with the body of the signature that suits args.
func (b *binder) expandMacro(macros []*state.Macro, n *ast.Node, args []*expr.Expr, s *scope, bind func(body *ast.Node, inside *scope)) {
	macro := bestSignature(macros, args)
	if macro == nil {
		b.fail(diag.At(n.Pos, "macro %s takes %s, not %d", n.Child(0).Name(), arities(macros), len(args)))
		return
	}
	for i, param := range macro.Params {
		if param.Type != types.Void {
			args[i] = b.convert(args[i], param.Type, n)
		}
		args[i] = b.repeatable(args[i], 2, n, s)
	}
	what := "macro " + n.Child(0).Name()
	if len(macros) > 1 { // one signature may call another
		what += macro.Signature()
	}
	b.expand(what, n, func() {
		b.expansion.macros++
		bind(macro.Body, macroScope(macro, args, s))
	})
}

// bestSignature picks the signature that asks the least change of args, and of equal ones the latest.
func bestSignature(macros []*state.Macro, args []*expr.Expr) *state.Macro {
	var best *state.Macro
	bestCost := 0
	for _, macro := range macros {
		if len(macro.Params) != len(args) {
			continue
		}
		cost := 0
		for i, param := range macro.Params {
			cost += passingCost(args[i].Type, param.Type)
		}
		if best == nil || cost <= bestCost {
			best, bestCost = macro, cost
		}
	}
	return best
}

func passingCost(arg, param types.Type) int {
	const same, widened, untyped, converted, impossible = 0, 1, 2, 100, 10_000
	switch {
	case param == types.Void:
		return untyped
	case arg == param:
		return same
	case arg.IsText() && param == types.String, arg.IsNumeric() && param.IsNumeric() && arg.Kind <= param.Kind:
		return widened
	case types.CanCast(arg, param):
		return converted
	default:
		return impossible
	}
}

// arities is such as "1 or 2 arguments".
func arities(macros []*state.Macro) string {
	var counts []int
	for _, macro := range macros {
		counts = append(counts, len(macro.Params))
	}
	slices.Sort(counts)
	counts = slices.Compact(counts)
	var words []string
	for _, count := range counts[:len(counts)-1] {
		words = append(words, strconv.Itoa(count))
	}
	return strings.Join(append(words, plural(counts[len(counts)-1], "argument")), " or ")
}
