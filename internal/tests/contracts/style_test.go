package contracts

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"testing"
)

func TestIfHeadersOnlyDeclareWhatTheyTest(t *testing.T) {
	isHandWritten := func(dir string) bool { return !within(dir, "sql/internal/grammar") }
	eachSource(t, parser.SkipObjectResolution, isHandWritten, func(dir string, file *ast.File) {
		for _, declaration := range file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok {
				continue
			}
			for node := range ast.Preorder(function) {
				if statement, ok := node.(*ast.IfStmt); ok && hidesWork(statement) {
					t.Errorf("%s: %s hides work in the header of an if; give it a line of its own", dir, function.Name)
				}
			}
		}
	})
}

func hidesWork(statement *ast.IfStmt) bool {
	if statement.Init == nil {
		return false
	}
	header, ok := statement.Init.(*ast.AssignStmt)
	if !ok || header.Tok != token.DEFINE {
		return true
	}
	for node := range ast.Preorder(statement.Cond) {
		tested, ok := node.(*ast.Ident)
		if ok && slices.ContainsFunc(header.Lhs, func(declared ast.Expr) bool { return declared.(*ast.Ident).Name == tested.Name }) {
			return false
		}
	}
	return true
}
