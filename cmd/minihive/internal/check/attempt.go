package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
)

// maxAttempts bounds the stand-ins that are tried on one statement.
const maxAttempts = 40

// attempt is the binding of a statement under one set of guesses.
type attempt struct {
	statement engine.Statement
	tree      *ast.Node // nil after a syntax error
	tables    []*reference
	databases []string // those that must exist
	bound     *engine.Prepared
	err       error
}

// guess is the stand-in for an undefined variable in one role.
type guess struct {
	variable string
	role     role
	values   []string
	chosen   int
}

// bestAttempt tries stand-ins, one variable at a time, until the statement binds or gets no further. If a stand-in may
// be the cause of its error, it also says so.
func (r *run) bestAttempt(statement engine.Statement) (best *attempt, doubt string) {
	var guesses []*guess
	try := func() *attempt { return r.attempt(r.withStandIns(statement, &guesses)) }
	best = try()
	all := []*attempt{best}
	for _, g := range guesses {
		if best.missing() != nil && (g.role == inText || g.role == asValue) {
			continue // no value brings a table about
		}
		kept := 0
		for g.chosen = 1; g.chosen < len(g.values) && best.err != nil && len(all) < maxAttempts; g.chosen++ {
			next := try()
			all = append(all, next)
			if next.compareProgress(best) > 0 {
				best, kept = next, g.chosen
			}
		}
		g.chosen = kept
	}
	if best.err == nil || len(guesses) == 0 {
		return best, ""
	}
	suspect := slices.IndexFunc(guesses, func(g *guess) bool { return !g.role.isConfined() })
	if suspect < 0 && best.failsWhateverTheValues(all) {
		return best, ""
	}
	return best, fmt.Sprintf("${%s} has no value", guesses[max(suspect, 0)].variable)
}

// withStandIns substitutes the chosen values, and adds a guess for each variable that has none yet.
func (r *run) withStandIns(statement engine.Statement, guesses *[]*guess) engine.Statement {
	if !strings.Contains(statement.Text, "${") {
		return statement
	}
	r.session.Undefined = func(variable, before, after string) string {
		role := roleOf(before, after)
		i := slices.IndexFunc(*guesses, func(g *guess) bool { return g.variable == variable && g.role == role })
		if i >= 0 {
			return (*guesses)[i].values[(*guesses)[i].chosen]
		}
		values := role.standIns(variable)
		if example, ok := r.examples[bareName(variable)]; ok {
			values = slices.Insert(values, 0, example)
		}
		*guesses = append(*guesses, &guess{variable: variable, role: role, values: values})
		return values[0]
	}
	defer func() { r.session.Undefined = nil }()
	statement = statement.AsWritten()
	_ = r.session.Substitute(&statement) // it has succeeded before
	return statement
}

// attempt binds a statement. Where a name has several definitions, it tries each until one fits.
func (r *run) attempt(statement engine.Statement) *attempt {
	tree, err := r.trees.Of(r.ctx, statement)
	if err != nil {
		return &attempt{statement: statement, err: err}
	}
	best := &attempt{statement: statement, tree: r.withoutStorage(tree)}
	r.provide(best)
	r.bind(best)
	for _, ref := range best.tables {
		kept := r.borrowed[ref.String()]
		for _, other := range ref.candidates {
			if best.err == nil || other == kept {
				continue
			}
			next := *best
			r.borrow(ref.tableName, other)
			r.bind(&next)
			if next.compareProgress(best) > 0 {
				best, kept = &next, other
			}
		}
		if kept != nil {
			r.borrow(ref.tableName, kept)
		}
	}
	return best
}

// bind tries the functions of unknown kind as scalar ones, and then as aggregates.
func (r *run) bind(a *attempt) {
	if declaresFunction(a.tree) {
		return
	}
	for _, asAggregates := range []bool{false, true} {
		next := *a
		hasUnknown := r.declareFunctions(a.tree, asAggregates)
		next.bound, next.err = r.session.Prepare(r.ctx, a.tree)
		if next.err == nil {
			_ = next.bound.Close() // in memory it holds no locks, and can still be run
		}
		if errors.Is(next.err, meta.ErrNoPartition) { // only a run can tell
			next.err = nil
		}
		if !asAggregates || next.compareProgress(a) > 0 {
			*a = next
		}
		if a.err == nil || !hasUnknown {
			return
		}
	}
}

// stage says how far binding got.
func (a *attempt) stage() int {
	return slices.Index([]bool{a.tree == nil, errors.Is(a.err, meta.ErrNotFound), a.err != nil, true}, true)
}

func (a *attempt) failure() (diag.Pos, string) {
	if a.err == nil {
		return diag.Pos{}, ""
	}
	pos, message := diag.Split(a.err)
	return a.statement.WrittenPos(pos), message
}

func (a *attempt) compareProgress(other *attempt) int {
	here, _ := a.failure()
	there, _ := other.failure()
	return cmp.Or(a.stage()-other.stage(), here.Line-there.Line, here.Column-there.Column)
}

// failsWhateverTheValues reports whether the error owes nothing to the stand-ins, all of which are confined.
func (a *attempt) failsWhateverTheValues(all []*attempt) bool {
	pos, message := a.failure()
	written := a.statement.AsWritten()
	atVariable := strings.HasPrefix(written.Text[engine.Offset(written.Text, written.Pos(), pos):], "${")
	if missing := a.missing(); missing != nil {
		return !isInvented(missing.String()) && !slices.ContainsFunc(all, func(other *attempt) bool {
			return other.missing() != nil && other.missing().name != missing.name
		})
	}
	if atVariable {
		return false
	}
	concernsNames := a.tree == nil || strings.HasPrefix(message, "there is no ")
	return !slices.ContainsFunc(all, func(other *attempt) bool {
		otherPos, otherMessage := other.failure()
		return otherMessage != message && other.stage() == a.stage() && (otherPos == pos || !concernsNames)
	})
}

// culprit returns the table at whose name binding failed, or nil.
func (a *attempt) culprit() *reference {
	if a.err == nil {
		return nil
	}
	pos, _ := diag.Split(a.err)
	i := slices.IndexFunc(a.tables, func(ref *reference) bool { return ref.pos == pos })
	if i < 0 {
		return nil
	}
	return a.tables[i]
}

// missing returns the table that was not found, or nil.
func (a *attempt) missing() *reference {
	if !errors.Is(a.err, meta.ErrNotFound) {
		return nil
	}
	return a.culprit()
}

// doubt says why the error may not be the script's, or is empty.
func (a *attempt) doubt() string {
	_, message := a.failure()
	for _, ref := range a.tables {
		switch {
		case ref.isPath:
			return "it reads files"
		case ref.hasUnknownColumns():
			return fmt.Sprintf("the columns of %s are not known", ref)
		case ref.hasGuessedName():
			return fmt.Sprintf("%s may be %s", ref, ref.candidates[0])
		}
	}
	switch {
	case a.tree.Has(ast.LikeFile) || createsWithoutColumns(a.tree):
		return "its columns come from files"
	case strings.Contains(message, "void"):
		return "the type of a value is not known"
	}
	return ""
}

func createsWithoutColumns(tree *ast.Node) bool {
	return tree.Is(ast.CreateTable) && !tree.Has(ast.TabColList) && !tree.Has(ast.As) && !tree.Has(ast.LikeTable)
}
