package expr

import (
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
)

// Any reports whether test holds for e or any node within it.
func (e *Expr) Any(test func(*Expr) bool) bool {
	return test(e) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Any(test) })
}

// Volatile reports whether e may give different answers for the same row.
func (e *Expr) Volatile() bool {
	return e.Any(func(node *Expr) bool { return node.Op == OpCall && node.Fn.Has(fn.Volatile) })
}

// WithArgs is e with other arguments.
func (e *Expr) WithArgs(args []*Expr) *Expr {
	switch e.Op {
	case OpAnd:
		return And(args...)
	case OpOr:
		return Or(args...)
	}
	clone := *e
	clone.Args = args
	return &clone
}

// Rewrite applies change to every node, leaves first. It returns e itself if nothing changed.
func (e *Expr) Rewrite(change func(*Expr) *Expr) *Expr {
	var args []*Expr
	for i, arg := range e.Args {
		if changed := arg.Rewrite(change); changed != arg {
			if args == nil {
				args = slices.Clone(e.Args)
			}
			args[i] = changed
		}
	}
	if args != nil {
		e = e.WithArgs(args)
	}
	return change(e)
}

// Substitute replaces columns by expressions of the same type.
func (e *Expr) Substitute(columns map[ColID]*Expr) *Expr {
	return e.Rewrite(func(node *Expr) *Expr {
		if node.Op == OpColumn && columns[node.Col] != nil {
			return columns[node.Col]
		}
		return node
	})
}

// Conjuncts splits e at AND. TRUE has none. The caller may change the list.
func (e *Expr) Conjuncts() []*Expr {
	switch {
	case e.Op == OpAnd:
		return slices.Clone(e.Args)
	case e.IsTrue():
		return nil
	default:
		return []*Expr{e}
	}
}

// Equal reports whether a and b are the same expression, node for node.
func Equal(a, b *Expr) bool {
	if a == b {
		return true
	}
	sameNode := a.Op == b.Op && a.Type == b.Type && a.Col == b.Col && a.Index == b.Index && a.Fn == b.Fn
	return sameNode && sameValue(a.Value, b.Value) && slices.EqualFunc(a.Args, b.Args, Equal)
}

// sameValue tells 0.0 from -0.0, which compare equal but print differently.
func sameValue(a, b types.Value) bool {
	return types.Compare(a, b) == 0 && math.Signbit(a.Float) == math.Signbit(b.Float)
}

// Index returns the place in list of an expression Equal to e, or -1.
func Index(list []*Expr, e *Expr) int {
	return slices.IndexFunc(list, func(other *Expr) bool { return Equal(other, e) })
}

// Types lists the types of exprs.
func Types(exprs []*Expr) []types.Type {
	list := make([]types.Type, len(exprs))
	for i, e := range exprs {
		list[i] = e.Type
	}
	return list
}
