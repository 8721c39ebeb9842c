package check

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/lang/fn"
)

// A Java function is known only by its name. What stands in for it takes any arguments, and yields values of the type
// of a bare NULL, which fit almost anywhere. A macro that only another script defines is treated alike.

func declaresFunction(statement *ast.Node) bool {
	return statement.Is(ast.CreateFunction) || statement.Is(ast.DropFunction) || statement.Is(ast.DropMacro) && !statement.Has(ast.Temporary)
}

// functionName reads the name in a call or a declaration. The database is empty if none is written.
func functionName(n *ast.Node) (database, name string) {
	database, name, isQualified := strings.Cut(n.Child(0).Name(), ".")
	if !isQualified {
		return "", database
	}
	return database, name
}

// declareFunctions gives the session a stand-in for each such function that a statement calls, and reports whether there is one.
func (r *run) declareFunctions(statement *ast.Node, asAggregates bool) (found bool) {
	generators := map[*ast.Node]int{} // how many columns each call must make
	statement.Walk(func(n *ast.Node) bool {
		switch {
		case n.Is(ast.SelExpr):
			aliases := len(n.FindAll(ast.Identifier))
			if n.Has(ast.TabAlias) || aliases > 1 {
				generators[n.Child(0)] = max(aliases, 1)
			}
		case n.Is(ast.Function) || n.Is(ast.FunctionDistinct) || n.Is(ast.FunctionStar):
			database, name := functionName(n)
			if r.isUnknownFunction(database, name) {
				found = true
				isAggregate := asAggregates || n.Has(ast.WindowSpec) || n.Is(ast.FunctionDistinct)
				r.session.Functions[name] = unknownFunction(name, generators[n], isAggregate)
			}
		}
		return true
	})
	return found
}

func (r *run) isUnknownFunction(database, name string) bool {
	if r.session.Macros[name] != nil {
		return false
	}
	for _, d := range r.registry.lookUp(functionKey(name), r.unit) {
		if d.by == r.unit || builtin.Lookup(name) == nil {
			return true
		}
	}
	return builtin.Lookup(name) == nil && r.registry.hasStoredFunction(r.ctx, cmp.Or(database, r.session.Database), name)
}

func unknownFunction(name string, columns int, isAggregate bool) *fn.Function {
	function := &fn.Function{Name: name, Traits: fn.SeesNulls | fn.UserDefined}
	switch {
	case columns > 0:
		function.Table = func(call fn.Call) (*fn.Table, error) {
			table := &fn.Table{Params: anySignature(call).Params}
			for i := range columns {
				table.Columns = append(table.Columns, types.Field{Name: "col" + strconv.Itoa(i), Type: types.Void})
			}
			return table, nil
		}
	case isAggregate:
		function.Aggregate = func(call fn.Call) (*fn.Aggregate, error) { return &fn.Aggregate{Signature: anySignature(call)}, nil }
	default:
		function.Scalar = func(call fn.Call) (*fn.Scalar, error) {
			return &fn.Scalar{Signature: anySignature(call), NewKernel: func() fn.Kernel { return fn.KernelFunc(yieldNulls) }}, nil
		}
	}
	return function
}

func anySignature(call fn.Call) fn.Signature {
	signature := fn.Signature{Result: types.Void}
	for _, arg := range call.Args {
		signature.Params = append(signature.Params, arg.Type)
	}
	return signature
}

// yieldNulls serves the folding of a call whose arguments are constants.
func yieldNulls(_ context.Context, _ []*vec.Vector, out *vec.Vector) error {
	out.SetAllNull()
	return nil
}
