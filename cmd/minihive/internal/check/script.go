package check

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/model/state"
)

// run is one pass through a script, in a session and a catalog of its own.
type run struct {
	*checker
	unit      *unit
	variables map[string]string
	// pinned holds values that stay, whatever the script sets.
	pinned   map[string]string
	examples map[string]string // the values that the script's comments suggest

	session        *engine.Session
	choseDatabase  bool
	databases      map[string]bool        // those in the catalog; true if the script has created it
	own            map[string]*definition // by full name: the tables that the script has created, changed or dropped
	borrowed       map[string]*definition // by full name: the others in the catalog
	assignments    assignments
	undefined      []diag.Warning // from substituting the next statement's variables
	findings       []Finding
	steps          []Step
	warehouseFault error
}

func (c *checker) newRun(u *unit, variables, pinned map[string]string) *run {
	return &run{
		checker: c, unit: u, variables: variables, pinned: pinned, examples: u.ExampleValues(), assignments: newAssignments(),
		databases: map[string]bool{state.DefaultDatabase: true}, own: map[string]*definition{}, borrowed: map[string]*definition{},
	}
}

func (r *run) all() (err error) {
	r.session, err = r.base.Sandbox(r.ctx, access.DefinitionsOnly)
	if err != nil {
		return err
	}
	r.session.Warn = func(warning diag.Warning) { r.undefined = append(r.undefined, warning) }
	r.start()
	err = r.session.Each(r.unit.Script.Script, r.visit)
	if errors.Is(err, engine.ErrQuit) {
		return nil
	}
	return err
}

// start gives the session its variables and its database.
func (r *run) start() {
	for name, value := range r.variables {
		r.session.Variables[name] = value
		if _, isSetting := r.session.Settings.Lookup(name); !isSetting {
			_ = r.session.Set(name, value) // for ${hiveconf:name}; a name that no setting can have stays a variable
		}
	}
	for key, value := range r.unit.Variables {
		_ = r.session.Set(key, value) // the shell script's mistakes are not the SQL's
	}
	r.undefined = nil
	database := cmp.Or(r.unit.Database, r.unit.defaults.Database)
	if strings.Contains(database, "${") {
		database = invent(strings.Trim(database, "${}"))
	}
	if r.session.Database == state.DefaultDatabase {
		r.session.Database = strings.ToLower(cmp.Or(database, state.DefaultDatabase))
	}
	r.choseDatabase = database != "" || r.session.Database != state.DefaultDatabase
	r.provideDatabase(r.session.Database)
}

// visit checks a statement, unless it comes with an error already.
func (r *run) visit(statement engine.Statement, err error) error {
	hasUndefined := len(r.undefined) > 0
	for _, warning := range r.undefined {
		r.findings = append(r.findings, r.findingAt(statement.File, warning.Pos, Warning, warning.Text))
	}
	if statement.File != r.unit.File && !slices.Contains(r.unit.sourced, statement.File) {
		r.unit.sourced = append(r.unit.sourced, statement.File)
	}
	r.assignments.use(statement.AsWritten().Text)
	switch verb := statement.Verb(); {
	case err == nil && (verb == "set" || verb == "reset"):
		err = r.set(statement)
	case err == nil && !statement.IsLocal():
		r.checkStatement(statement)
	}
	if err != nil && !hasUndefined {
		pos, message := diag.Split(err)
		r.add(statement, pos, Error, message)
	}
	r.undefined = nil // what a statement said as it ran is about minihive, not the script
	return cmp.Or(r.warehouseFault, r.ctx.Err())
}

// set leaves undefined variables in the value, so that each gets a stand-in that suits the place where it is used.
func (r *run) set(statement engine.Statement) error {
	key, value, assigns := strings.Cut(statement.Text[len("set"):], "=")
	key = strings.TrimSpace(key)
	value = strings.TrimSpace(value)
	if pinned, ok := r.pinned[key]; ok {
		return r.session.Set(key, pinned)
	}
	isCircular := strings.Contains(value, "${"+key+"}") || strings.HasPrefix(key, "hivevar:") && strings.Contains(value, "${"+bareName(key)+"}")
	if isCircular {
		return nil
	}
	if assigns {
		r.assignments.set(key, value)
	}
	err := r.session.Apply(r.ctx, statement)
	for _, format := range []string{conf.DefaultFormat.Key, conf.DefaultManagedFormat.Key, conf.DefaultSerDe.Key} {
		r.session.Settings.Reset(format) // with no data to read, it does not matter
	}
	return err
}

func (r *run) checkStatement(statement engine.Statement) {
	best, doubt := r.bestAttempt(statement)
	statement = best.statement
	if best.err == nil {
		best.err = r.apply(best)
	}
	r.addStep(best)
	if best.err == nil {
		r.noteAssumptions(best)
		return
	}
	pos, message := diag.Split(best.err)
	doubt = cmp.Or(doubt, best.doubt())
	if doubt != "" {
		r.add(statement, pos, Warning, fmt.Sprintf("not checked, because %s: %s", doubt, message))
		r.defineUnknown(best)
		return
	}
	r.add(statement, pos, Error, message)
	if missing := best.missing(); missing != nil {
		added := &r.findings[len(r.findings)-1]
		added.Message = fmt.Sprintf("table %s does not exist", ShowVariables(missing.String()))
		added.missing = missing.tableName
	}
}

// noteAssumptions warns of what had to be taken on trust for a statement to bind.
func (r *run) noteAssumptions(a *attempt) {
	for _, database := range a.databases {
		_, noted := r.unit.assumed[database]
		if !noted && !r.databases[database] && !isInvented(database) {
			text := fmt.Sprintf("no script creates the database %s; it is taken to exist", database)
			r.unit.assumed[database] = r.findingAt(a.statement.File, a.statement.Pos(), Warning, text)
		}
	}
	for _, ref := range a.tables {
		taken := r.borrowed[ref.String()]
		if ref.firstUse && taken != nil && taken.String() != ref.String() && !isInvented(taken.String()+ref.String()) {
			r.add(a.statement, ref.pos, Warning, fmt.Sprintf("no script creates %s; it is taken to be %s", ref, taken))
		}
	}
}

func (r *run) add(statement engine.Statement, pos diag.Pos, severity Severity, message string) {
	r.findings = append(r.findings, r.findingAt(statement.File, statement.WrittenPos(pos), severity, message))
}

// findingAt takes a place in the SQL as it is written, which may lie within a shell script.
func (r *run) findingAt(file string, pos diag.Pos, severity Severity, message string) Finding {
	if file == r.unit.File {
		pos = r.unit.PosInFile(pos)
	}
	return Finding{File: file, Line: pos.Line, Column: pos.Column, Severity: severity, Message: ShowVariables(message)}
}

func (r *run) addStep(a *attempt) {
	place := r.findingAt(a.statement.File, a.statement.Pos(), "", "")
	step := Step{File: place.File, Line: place.Line, Bound: a.err == nil, Aliases: map[string]string{}}
	step.Temporary = createsTemporary(a.tree)
	step.View = a.tree.Is(ast.CreateView)
	if step.View && step.Bound {
		a.bound = r.bindView(a.tables[0].tableName)
	}
	if a.bound != nil {
		step.Graph = a.bound.Graph
	}
	for _, definitions := range []map[string]*definition{r.borrowed, r.own} {
		for _, name := range a.namesInUse() {
			if d := definitions[name]; d != nil && d.String() != name && !isInvented(d.name) {
				step.Aliases[name] = d.String()
			}
		}
	}
	lists := map[use]*[]string{reading: &step.Reads, writing: &step.Writes, creating: &step.Creates}
	for _, ref := range a.tables {
		if list := lists[ref.use]; list != nil {
			*list = append(*list, cmp.Or(step.Aliases[ref.String()], ref.String()))
		}
	}
	if len(a.tables) > 0 || !step.Bound {
		r.steps = append(r.steps, step)
	}
}

// bindView returns a view's query as if that wrote the view, or nil.
func (r *run) bindView(name tableName) *engine.Prepared {
	tree, err := r.session.Parse(fmt.Sprintf("SELECT * FROM %s.%s", engine.QuoteName(name.database), engine.QuoteName(name.name)))
	if err != nil {
		return nil
	}
	bound, err := r.session.Prepare(r.ctx, tree)
	if err != nil {
		return nil
	}
	_ = bound.Close() // in memory it holds no locks
	bound.Graph.Sinks[0].Desc.(*ir.FileSink).Target = &meta.Target{Table: bound.Graph.Inputs[0].Table}
	return bound
}

// namesInUse lists the tables that the statement names, and those behind its views.
func (a *attempt) namesInUse() []string {
	names := map[string]bool{}
	for _, ref := range a.tables {
		names[ref.String()] = true
	}
	if a.bound != nil && a.bound.Graph != nil {
		for _, input := range a.bound.Graph.Inputs {
			names[input.Table.FullName()] = true
		}
	}
	return slices.Collect(maps.Keys(names))
}
