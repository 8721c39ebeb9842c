package eval

import (
	"cmp"
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
)

// shareParts takes each value apart once, for all the calls that want a part of it. See [fn.Part].
//
//	get_json_object(doc, '$.a'), get_json_object(doc, '$.b')   =>   parts.0, parts.1
//
// It adds a step for the column parts, and returns what is left to compute. It does so only if some call reads doc in every
// row, so that it never computes what a CASE or an AND guards.
func (p *Projection) shareParts(exprs []*expr.Expr) (rest []*expr.Expr) {
	var groups partGroups
	for _, e := range exprs {
		groups.find(e, true)
	}
	groups = slices.DeleteFunc(groups, func(g *partGroup) bool { return len(g.names) < 2 || !g.isNeeded })
	if len(groups) == 0 || len(p.layout) == 0 {
		return exprs
	}

	p.parts = map[expr.ColID]int{}
	fields := map[*expr.Expr]*expr.Expr{} // by call
	id := slices.Max(p.layout)
	for _, g := range groups {
		id++
		all := g.combined()
		p.parts[id] = p.compile(all)
		for _, call := range g.calls {
			fields[call] = expr.Field(expr.Column(id, all.Type), slices.Index(g.names, call.Bound.Part.Name))
		}
	}
	for _, e := range exprs {
		rest = append(rest, e.Rewrite(func(node *expr.Expr) *expr.Expr { return cmp.Or(fields[node], node) }))
	}
	return rest
}

// partGroup is the calls of one function on one value.
type partGroup struct {
	calls    []*expr.Expr
	names    []string // of their parts, each once
	isNeeded bool     // in every row
}

type partGroups []*partGroup

// find adds the calls in e. isNeeded says whether e is computed for every row.
func (groups *partGroups) find(e *expr.Expr, isNeeded bool) {
	if takesPart(e) {
		groups.add(e, isNeeded)
		return
	}
	isLazy := e.Op == expr.OpAnd || e.Op == expr.OpOr || e.Op == expr.OpCase || e.Op == expr.OpCoalesce || e.Op == expr.OpIn
	for i, arg := range e.Args {
		groups.find(arg, isNeeded && (i == 0 || !isLazy))
	}
}

func takesPart(e *expr.Expr) bool { return e.Op == expr.OpCall && e.Bound.Part != nil && !e.Volatile() }

func (groups *partGroups) add(call *expr.Expr, isNeeded bool) {
	at := slices.IndexFunc(*groups, func(g *partGroup) bool {
		return g.calls[0].Fn == call.Fn && expr.Equal(g.calls[0].Args[0], call.Args[0])
	})
	if at < 0 {
		at = len(*groups)
		*groups = append(*groups, &partGroup{})
	}
	g := (*groups)[at]
	g.calls = append(g.calls, call)
	g.isNeeded = g.isNeeded || isNeeded
	if name := call.Bound.Part.Name; !slices.Contains(g.names, name) {
		g.names = append(g.names, name)
	}
}

// combined is the call that gives all the parts.
func (g *partGroup) combined() *expr.Expr {
	first := g.calls[0]
	bound := first.Bound.Part.BindAll(g.names)
	return &expr.Expr{Op: expr.OpCall, Type: bound.Result, Args: first.Args[:1], Fn: first.Fn, Bound: bound}
}

// joinPartTakers makes one AND of the conjuncts from the first that takes a part to the last, so that they can share the work.
func joinPartTakers(conjuncts []*expr.Expr) []*expr.Expr {
	first := slices.IndexFunc(conjuncts, func(e *expr.Expr) bool { return e.Any(takesPart) })
	if first < 0 {
		return conjuncts
	}
	end := len(conjuncts)
	for !conjuncts[end-1].Any(takesPart) {
		end--
	}
	return slices.Concat(conjuncts[:first], []*expr.Expr{expr.And(conjuncts[first:end]...)}, conjuncts[end:])
}
