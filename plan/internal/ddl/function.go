package ddl

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/model/ir"
)

func (c *command) showFunctions(context.Context) (ir.Action, error) {
	names := builtin.Names()
	names = slices.AppendSeq(names, maps.Keys(c.session.Functions))
	names = slices.AppendSeq(names, maps.Keys(c.session.Macros))
	names = slices.AppendSeq(names, maps.Keys(c.session.JavaFunctions))
	slices.Sort(names)
	return showNames("tab_name", c.matching(slices.Compact(names))), nil
}

func (c *command) describeFunction(context.Context) (ir.Action, error) {
	name := c.node.Child(0).Name()
	var lines []string
	function := cmp.Or(c.session.Functions[name], builtin.Lookup(name))
	switch {
	case c.session.Macros[name] != nil:
		lines = []string{name + " is a temporary macro."}
	case function != nil:
		lines = strings.Split(cmp.Or(function.Doc, name+" is a function registered from Go."), "\n")
		if c.node.Has(ast.Extended) && len(function.Aliases) > 0 {
			synonyms := append([]string{function.Name}, function.Aliases...)
			synonyms = slices.DeleteFunc(synonyms, func(other string) bool { return other == name })
			lines = append(lines, "Synonyms: "+strings.Join(synonyms, ", "))
		}
	case c.session.JavaFunctions[name] != "":
		lines = []string{name + " is the Java class " + c.session.JavaFunctions[name] + ", which minihive cannot run."}
	default:
		lines = []string{"Function '" + name + "' does not exist."}
	}
	return showNames("tab_name", lines), nil
}
