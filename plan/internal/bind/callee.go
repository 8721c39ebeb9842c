package bind

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/model/state"
	"github.com/minihive/minihive/plan/internal/ddl"
)

// callee is what the name in a call means: the signatures of a macro, or else a function. Neither is set for an unknown name.
type callee struct {
	macros   []*state.Macro
	function *fn.Function
}

// calleeOf looks a name up among temporary macros, functions from Go, built-in functions, lasting macros and Java functions,
// in that order. A temporary Java function hides a built-in one. Only a name that is not built in costs a visit to the catalog.
func (b *binder) calleeOf(call *ast.Node) callee {
	database, name := ddl.SplitFunctionName(call.Child(0))
	if macros := b.session.Macros[name]; macros != nil {
		return callee{macros: macros}
	}
	if function := b.session.Functions[name]; function != nil {
		return callee{function: function}
	}
	if database == "" && b.session.JavaFunctions[name] == nil {
		if function := builtin.Lookup(name); function != nil || isSyntax(name) {
			return callee{function: function}
		}
	}
	key := b.env.Database + " " + call.Child(0).Name()
	if _, known := b.callees[key]; !known {
		b.callees[key] = b.declaredCallee(call, database, name)
	}
	return b.callees[key]
}

// isSyntax reports whether a name is bound without a function, as those of coalesce(a, b) and int(a) are.
func isSyntax(name string) bool {
	_, isSpecial := specialArity[name]
	_, err := types.Parse(name)
	return isSpecial || err == nil
}

func (b *binder) declaredCallee(call *ast.Node, database, name string) callee {
	lasting, err := ddl.FindFunctions(b.ctx, b.env, database, name)
	if !b.ok(err, call) {
		return callee{}
	}
	for _, function := range lasting {
		if len(function.StandIns) > 0 {
			return callee{macros: b.standIns(function, call)}
		}
	}
	temporary := b.session.JavaFunctions[name]
	switch {
	case temporary != nil && (database == "" || len(lasting) == 0):
		return callee{function: b.javaFunction(temporary, call)}
	case len(lasting) > 0:
		return callee{function: b.javaFunction(lasting[0], call)}
	default:
		return callee{function: builtin.Lookup(name)}
	}
}

// findFunction returns the function that n calls.
func (b *binder) findFunction(n *ast.Node) *fn.Function {
	if function := b.calleeOf(n).function; function != nil || b.failed() {
		return function
	}
	name := n.Child(0).Name()
	if database := b.databaseWithFunction(name); database != "" {
		b.fail(diag.At(n.Pos, "there is no function %s in %s", name, b.env.Database).Hint("write %s.%s", database, name))
		return nil
	}
	known, _ := b.env.Snapshot.Catalog().Functions(b.ctx, b.env.Database) // only for a hint
	known = append(known, builtin.Names()...)
	known = slices.AppendSeq(known, maps.Keys(b.session.Macros))
	known = slices.AppendSeq(known, maps.Keys(b.session.Functions))
	b.fail(diag.At(n.Pos, "there is no function %s", name).Suggest(name, known))
	return nil
}

// databaseWithFunction serves a hint, so it searches only a small catalog, and passes over failures.
func (b *binder) databaseWithFunction(name string) string {
	const mostSearched = 50
	catalog := b.env.Snapshot.Catalog()
	databases, _ := catalog.Databases(b.ctx)
	if len(databases) > mostSearched || strings.Contains(name, ".") {
		return ""
	}
	for _, database := range databases {
		_, err := catalog.Function(b.ctx, database, name)
		if err == nil {
			return database
		}
		if !errors.Is(err, meta.ErrNotFound) {
			break
		}
	}
	return ""
}
