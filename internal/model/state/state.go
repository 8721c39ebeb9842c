// Package state holds what a session remembers from one statement to the next.
package state

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// DefaultDatabase is the database in which a session starts.
const DefaultDatabase = "default"

// State is a session. It serves one statement at a time, and all names in it are in lower case.
type State struct {
	Warehouse access.Warehouse
	Settings  conf.Settings
	Database  string
	// Macros holds the signatures of each temporary macro.
	Macros map[string][]*Macro
	// Functions are those registered from Go. They hide built-in functions of the same name.
	Functions map[string]*fn.Function
	// JavaFunctions are those from CREATE TEMPORARY FUNCTION.
	JavaFunctions map[string]*meta.Function
	// Params holds a literal for each ? of the next statement.
	Params []*expr.Expr
	// Parse reads SQL that is kept as text, such as a view's query.
	Parse func(text string) (*ast.Node, error)
	// Warn is never nil, and must be safe for concurrent use.
	Warn func(diag.Warning)
}

// Macro is a CREATE MACRO. Its body is bound anew at each call.
type Macro struct {
	Params []types.Field // one of type VOID takes any argument as it is
	Body   *ast.Node
}

// HasParam reports whether the macro has a parameter of that name.
func (m *Macro) HasParam(name string) bool {
	return slices.ContainsFunc(m.Params, func(param types.Field) bool { return param.Name == name })
}

// Signature is such as "(x int, y)".
func (m *Macro) Signature() string {
	params := make([]string, len(m.Params))
	for i, param := range m.Params {
		params[i] = param.Name
		if param.Type != types.Void {
			params[i] += " " + param.Type.String()
		}
	}
	return "(" + strings.Join(params, ", ") + ")"
}

// New starts a session with default settings, which discards warnings.
func New(warehouse access.Warehouse) *State {
	return &State{
		Warehouse:     warehouse,
		Settings:      conf.Settings{},
		Database:      DefaultDatabase,
		Macros:        map[string][]*Macro{},
		Functions:     map[string]*fn.Function{},
		JavaFunctions: map[string]*meta.Function{},
		Warn:          func(diag.Warning) {},
	}
}

// Set changes a setting, and warns if Hive would heed it and minihive does not.
func (s *State) Set(key, value string) error {
	if err := s.Settings.Set(key, value); err != nil {
		return err
	}
	if warning := conf.Warning(key, value); warning != "" {
		s.Warn(diag.Warning{Text: warning})
	}
	return nil
}
