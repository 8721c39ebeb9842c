package bind

import (
	"errors"
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

const (
	// maxViewCopies is how many views are written out within one use of another. Each copy can be optimized for the filters
	// above it. But views that each read the one before twice would double at every step, so later uses share a copy.
	maxViewCopies = 128
	// These bound what cannot be shared, within one use: views that are not deterministic, and macros.
	maxNestedViews  = 10_000
	maxNestedMacros = 200_000
)

// expansion is the state of a view or macro that the statement itself names, and of all those within it.
type expansion struct {
	// use is where the statement names it. It is nil for a view that is being made.
	use *ast.Node
	// open lists the definitions that are being bound, to catch one that is defined by itself.
	open          []string
	views, macros int
	shared        map[string]relation // by the view's full name
}

func newExpansion(use *ast.Node, open ...string) *expansion {
	return &expansion{use: use, open: open, shared: map[string]relation{}}
}

// expand runs bind on the definition of a view or macro. Positions in that text mean nothing to the user, so an error is
// reported at the place of use, and the warnings that are for EXPLAIN are dropped.
func (b *binder) expand(what string, use *ast.Node, bind func()) {
	if b.expansion == nil {
		b.expansion = newExpansion(use)
		defer func() { b.expansion = nil }()
	}
	e := b.expansion
	if slices.Contains(e.open, what) {
		b.fail(diag.At(use.Pos, "%s is defined in terms of itself", what))
	}
	if e.views > maxNestedViews || e.macros > maxNestedMacros {
		b.fail(diag.At(use.Pos, "more than %d views or %d macros are nested here", maxNestedViews, maxNestedMacros).
			Hint("store a part of the result in a table"))
	}
	if b.failed() {
		return
	}
	warnings := b.warnings
	e.open = append(e.open, what)
	bind()
	e.open = e.open[:len(e.open)-1]
	b.warnings = warnings
	if inner, ok := errors.AsType[*diag.Error](b.err); ok {
		cause := fmt.Errorf("in %s: %w", what, inner.Cause)
		b.err = &diag.Error{Pos: use.Pos, File: inner.File, Cause: cause, Advice: inner.Advice}
	}
}

// readView binds a view, or shares a copy of it if the enclosing view has made enough.
func (b *binder) readView(view *meta.Table, use *ast.Node, depth int) relation {
	e := b.expansion
	if e == nil {
		return b.view(view, use, depth)
	}
	name := view.FullName()
	if shared, ok := e.shared[name]; ok {
		return b.consume(shared)
	}
	e.views++
	rel := b.view(view, use, depth)
	if e.views <= maxViewCopies || slices.ContainsFunc(ir.Below(rel.op), differsEachTime) {
		return rel
	}
	e.shared[name] = rel
	return b.consume(rel)
}

// differsEachTime reports whether two copies of op are expected to give different rows.
func differsEachTime(op *ir.Op) bool { return op.Volatile() || op.Kind() == ir.SCR }
