package contracts

import (
	"go/ast"
	"go/types"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestExportedNames holds the public packages to testdata/api.txt. -update adds lines to it, and never removes one.
func TestExportedNames(t *testing.T) {
	const list = root + "testdata/api.txt"
	text, err := os.ReadFile(list)
	if err != nil {
		t.Fatal(err)
	}
	promised, exported := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' }), exportedNames(t)
	if *update {
		promised = slices.Compact(slices.Sorted(slices.Values(append(promised, exported...))))
		if err := os.WriteFile(list, []byte(strings.Join(promised, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range promised {
		if !slices.Contains(exported, line) {
			t.Errorf("a promise is broken: %s", line)
		}
	}
	for _, line := range exported {
		if !slices.Contains(promised, line) {
			t.Errorf("new, and a promise for ever; if it is meant, run with -update: %s", line)
		}
	}
}

func exportedNames(t *testing.T) (lines []string) {
	isPublic := func(dir string) bool { return !slices.Contains(strings.Split(dir, "/"), "internal") }
	eachSource(t, 0, isPublic, func(_ string, file *ast.File) {
		if file.Name.Name == "main" {
			return
		}
		for _, decl := range file.Decls {
			for _, line := range describe(decl) {
				lines = append(lines, file.Name.Name+": "+line)
				if name := internalPackageIn(line, file); name != "" {
					t.Errorf("%s names the internal package %s", line, name)
				}
			}
		}
	})
	return lines
}

func internalPackageIn(line string, file *ast.File) string {
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, `"`)
		name := path.Base(imported)
		if strings.Contains(imported, "/internal/") && regexp.MustCompile(`\b`+name+`\.`).MatchString(line) {
			return name
		}
	}
	return ""
}

func describe(decl ast.Decl) (lines []string) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		receiver := ""
		if decl.Recv != nil {
			receiver = types.ExprString(decl.Recv.List[0].Type)
		}
		if decl.Name.IsExported() && (receiver == "" || ast.IsExported(strings.TrimPrefix(receiver, "*"))) {
			lines = append(lines, strings.TrimPrefix(receiver+".", ".")+decl.Name.Name+" "+signature(decl.Type))
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				lines = append(lines, describeType(spec)...)
			case *ast.ValueSpec:
				lines = append(lines, exportedAmong(spec.Names, decl.Tok.String()+" ", "")...)
			}
		}
	}
	return lines
}

// signature leaves out the names of parameters, which are free to change.
func signature(function *ast.FuncType) string {
	list := func(fields *ast.FieldList) string {
		var parts []string
		for i := 0; fields != nil && i < len(fields.List); i++ {
			parts = append(parts, slices.Repeat([]string{types.ExprString(fields.List[i].Type)}, max(1, len(fields.List[i].Names)))...)
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	return "func" + list(function.Params) + " " + list(function.Results)
}

func describeType(spec *ast.TypeSpec) []string {
	if !spec.Name.IsExported() {
		return nil
	}
	name, underlying := spec.Name.Name, types.ExprString(spec.Type)
	structure, isStruct := spec.Type.(*ast.StructType)
	if !isStruct && !strings.HasPrefix(underlying, "seal.Box[") {
		return []string{"type " + name + " " + underlying}
	}
	lines := []string{"type " + name + " struct"}
	for i := 0; isStruct && i < len(structure.Fields.List); i++ {
		field := structure.Fields.List[i]
		if len(field.Names) == 0 {
			lines = append(lines, name+" embeds "+types.ExprString(field.Type))
		}
		lines = append(lines, exportedAmong(field.Names, name+".", " "+types.ExprString(field.Type))...)
	}
	return lines
}

func exportedAmong(names []*ast.Ident, before, after string) (lines []string) {
	for _, name := range names {
		if name.IsExported() {
			lines = append(lines, before+name.Name+after)
		}
	}
	return lines
}
