package ddl

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/model/state"
)

// SplitFunctionName reads db.f, or f, for which the database is empty.
func SplitFunctionName(identifier *ast.Node) (database, name string) {
	database, name, qualified := strings.Cut(identifier.Name(), ".")
	if !qualified {
		return "", database
	}
	return database, name
}

// FindFunctions returns the catalog's functions of a name: that of the given or else the current database, then that of default.
func FindFunctions(ctx context.Context, env *access.Env, database, name string) ([]*meta.Function, error) {
	var found []*meta.Function
	for _, place := range slices.Compact([]string{cmp.Or(database, env.Database), state.DefaultDatabase}) {
		function, err := env.Snapshot.Catalog().Function(ctx, place, name)
		if errors.Is(err, meta.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		found = append(found, function)
	}
	return found, nil
}

// JavaFunction reads a CREATE FUNCTION statement.
func JavaFunction(env *access.Env, create *ast.Node) (*meta.Function, error) {
	if err := env.Settings.CheckCode("a Java function"); err != nil {
		return nil, diag.Locate(err, create.Pos)
	}
	database, name := SplitFunctionName(create.Child(0))
	function := &meta.Function{Database: cmp.Or(database, env.Database), Name: name, Class: create.Child(1).Text}
	if function.Class == "" {
		return nil, diag.At(create.Child(1).Pos, "function %s needs the name of a Java class", name)
	}
	for _, resource := range create.FindAll(ast.Resource) {
		if !slices.Contains([]string{"jar", "file", "archive"}, resource.Text) {
			return nil, diag.At(resource.Pos, "a function can use a JAR, a FILE or an ARCHIVE, but no %s", resource.Text)
		}
		// A URI that cannot be reached from here is kept as it is, and fails only a call.
		written := resource.Child(0).Text
		location, _ := env.Snapshot.Locate(written)
		function.Resources = append(function.Resources, meta.Resource{Kind: resource.Text, URI: cmp.Or(location, written)})
	}
	return function, nil
}

// lockFunction returns the catalog's entry for the name in the statement, which is empty if there is none.
func (c *command) lockFunction(ctx context.Context) (*meta.Function, error) {
	identifier := c.node.Child(0)
	database, name := SplitFunctionName(identifier)
	database = cmp.Or(database, c.env.Database)
	if err := checkName(identifier, name); err != nil {
		return nil, err
	}
	if _, err := findDatabase(ctx, c.env, identifier, database); err != nil {
		return nil, err
	}
	if err := c.env.Snapshot.Lock(ctx, nil, []*meta.Table{{Database: database}}); err != nil {
		return nil, err
	}
	function, err := c.catalog().Function(ctx, database, name)
	if errors.Is(err, meta.ErrNotFound) {
		return &meta.Function{Database: database, Name: name}, nil
	}
	return function, err
}

// putFunction stores a function, or drops it if nothing is left of it.
func putFunction(function *meta.Function) ir.Action {
	if function.Class == "" && len(function.StandIns) == 0 {
		return edit(meta.Change{Kind: meta.DropFunction, Function: function})
	}
	return edit(meta.Change{Kind: meta.PutFunction, Function: function})
}

// createFunction lets a script declare the same class again.
func (c *command) createFunction(ctx context.Context) (ir.Action, error) {
	function, err := JavaFunction(c.env, c.node)
	if err != nil {
		return nil, err
	}
	old, err := c.lockFunction(ctx)
	if err != nil {
		return nil, err
	}
	if old.Class != "" && old.Class != function.Class {
		return nil, diag.Errorf("function %s %w, as the class %s", old.FullName(), meta.ErrExists, old.Class).Hint("drop it first")
	}
	function.StandIns = old.StandIns
	c.WarnIfUncallable(function, c.node)
	return putFunction(function), nil
}

// dropFunction keeps the stand-ins, since scripts drop a function only to create it again.
func (c *command) dropFunction(ctx context.Context) (ir.Action, error) {
	function, err := c.lockFunction(ctx)
	if err != nil {
		return nil, c.unlessMissing(err)
	}
	if function.Class == "" {
		return nil, c.missingFunction("function", function)
	}
	function.Class, function.Resources = "", nil
	return putFunction(function), nil
}

func (c *command) createMacro(ctx context.Context) (ir.Action, error) {
	function, err := c.lockFunction(ctx)
	if err != nil {
		return nil, err
	}
	if builtin.Lookup(function.Name) != nil {
		warn(c.env, c.node, "%s is also a built-in function, so this macro may have to be called as %s", function.Name, function.FullName())
	}
	function.StandIns, err = c.WithStandIn(function, c.node)
	return putFunction(function), err
}

func (c *command) dropMacro(ctx context.Context) (ir.Action, error) {
	function, err := c.lockFunction(ctx)
	if err != nil {
		return nil, c.unlessMissing(err)
	}
	if len(function.StandIns) == 0 {
		return nil, c.missingFunction("macro", function)
	}
	function.StandIns = nil
	return putFunction(function), nil
}

func (c *command) missingFunction(kind string, function *meta.Function) error {
	if c.node.Has(ast.IfExists) || conf.DropIgnoresMissing.Get(c.env.Settings) {
		return nil
	}
	return diag.Errorf("%s %s %w", kind, function.FullName(), meta.ErrNotFound).Hint("add IF EXISTS")
}

func (c *command) showFunctions(ctx context.Context) (ir.Action, error) {
	names := builtin.Names()
	names = slices.AppendSeq(names, maps.Keys(c.session.Functions))
	names = slices.AppendSeq(names, maps.Keys(c.session.Macros))
	names = slices.AppendSeq(names, maps.Keys(c.session.JavaFunctions))
	databases, err := c.catalog().Databases(ctx)
	if err != nil {
		return nil, err
	}
	for _, database := range databases {
		lasting, err := c.catalog().Functions(ctx, database)
		if err != nil {
			return nil, err
		}
		for _, name := range lasting {
			names = append(names, database+"."+name)
		}
	}
	slices.Sort(names)
	return showNames("tab_name", c.matching(slices.Compact(names))), nil
}

func (c *command) describeFunction(ctx context.Context) (ir.Action, error) {
	lines, err := c.functionDescription(ctx, c.node.Child(0))
	return showNames("tab_name", lines), err
}

func (c *command) functionDescription(ctx context.Context, identifier *ast.Node) ([]string, error) {
	written := identifier.Name()
	if c.session.Macros[written] != nil {
		return []string{written + " is a temporary macro."}, nil
	}
	temporary := c.session.JavaFunctions[written]
	if function := cmp.Or(c.session.Functions[written], builtin.Lookup(written)); function != nil && temporary == nil {
		lines := strings.Split(cmp.Or(function.Doc, written+" is a function registered from Go."), "\n")
		if c.node.Has(ast.Extended) && len(function.Aliases) > 0 {
			synonyms := append([]string{function.Name}, function.Aliases...)
			synonyms = slices.DeleteFunc(synonyms, func(other string) bool { return other == written })
			lines = append(lines, "Synonyms: "+strings.Join(synonyms, ", "))
		}
		return lines, nil
	}
	database, name := SplitFunctionName(identifier)
	lasting, err := FindFunctions(ctx, c.env, database, name)
	var lines []string
	if temporary != nil {
		lines = describeDeclared(written, temporary)
	}
	for _, function := range lasting {
		lines = append(lines, describeDeclared(function.FullName(), function)...)
	}
	if len(lines) == 0 {
		return []string{"Function '" + written + "' does not exist."}, err
	}
	return lines, err
}

func describeDeclared(name string, function *meta.Function) []string {
	var lines []string
	if function.Class != "" {
		lines = append(lines, name+" is the Java class "+function.Class+".")
	}
	for _, resource := range function.Resources {
		lines = append(lines, "Resource: "+resource.URI)
	}
	for _, standIn := range function.StandIns {
		lines = append(lines, strings.Split(standIn, "\n")...)
	}
	return lines
}
