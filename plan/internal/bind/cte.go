package bind

import (
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/plan/internal/qb"
)

// cte is one query of a WITH clause, and the head of the list of those that are in sight.
type cte struct {
	name       string
	definition *ast.Node
	next       *cte
	frame      frame // as in Hive, it holds the whole clause, so that a CTE can use a later one
	shared     *relation
	binding    bool // while it is set, the name means whatever the CTE hides
}

func (b *binder) withCTEs(n *ast.Node, f frame) frame {
	outer := f.ctes
	seen := map[string]bool{}
	for _, definition := range n.Find(ast.CTE).List() {
		name := qb.Alias(definition)
		if seen[name] {
			b.fail(diag.At(definition.Pos, "WITH defines %s twice", name))
		}
		seen[name] = true
		f.ctes = &cte{name: name, definition: definition, next: f.ctes}
	}
	for c := f.ctes; c != outer; c = c.next {
		c.frame = f
	}
	return f
}

// find returns the CTE in sight that a table's name means, or nil.
func (c *cte) find(tabName *ast.Node) *cte {
	if len(tabName.Children) > 1 {
		return nil
	}
	for ; c != nil; c = c.next {
		if c.name == tabName.Child(0).Name() && !c.binding {
			return c
		}
	}
	return nil
}

// explainMissing adds to the error for an unknown table what the CTEs in sight can tell.
func (c *cte) explainMissing(err *diag.Error, name string) error {
	var names []string
	for ; c != nil; c = c.next {
		if c.name == name {
			return err.Hint("a CTE cannot be recursive")
		}
		names = append(names, c.name)
	}
	if err.Advice != "" {
		return err
	}
	return err.Suggest(name, names)
}

// readCTE binds a CTE at its first use, and shares it from then on. One that reads columns of an outer query is bound
// anew each time, because each use is decorrelated on its own.
func (b *binder) readCTE(c *cte) relation {
	if c.shared == nil {
		rel, correlated := b.bindCTE(c)
		if correlated {
			return rel
		}
		c.shared = &rel
	}
	return b.consume(*c.shared)
}

func (b *binder) bindCTE(c *cte) (rel relation, correlated bool) {
	before := b.outermost
	b.outermost = c.frame.depth
	c.binding = true
	rel = b.derivedTable(c.definition, c.frame)
	c.binding = false
	correlated = b.outermost < c.frame.depth
	b.outermost = min(before, b.outermost)
	return rel, correlated
}
