package fn

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/functions.md")

const (
	referencePage = "../../../docs/functions.md"
	tablesMark    = "<!-- What follows is made from the declarations by `go test ./internal/lang/fn -update`. -->\n"
)

func TestReferencePageIsCurrent(t *testing.T) {
	page, err := os.ReadFile(referencePage)
	if err != nil {
		t.Fatal(err)
	}
	introduction, tables, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), tablesMark)
	if *update {
		if err := os.WriteFile(referencePage, []byte(introduction+tablesMark+referenceTables()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if tables != referenceTables() {
		t.Error("docs/functions.md is out of date; run go test ./internal/lang/fn -update")
	}
}

func referenceTables() string {
	var tables strings.Builder
	names, prose := strings.NewReplacer("|", `\|`), strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "$", `\$`)
	for _, family := range Families() {
		fmt.Fprintf(&tables, "\n## %s\n\n| Name | Meaning |\n| --- | --- |\n", family.Title)
		for _, function := range family.Functions {
			spellings := strings.Join(append([]string{function.Name}, function.Aliases...), "`, `")
			fmt.Fprintf(&tables, "| `%s` | %s |\n", names.Replace(spellings), prose.Replace(function.Doc))
		}
	}
	return tables.String()
}

func TestNamesAreDistinct(t *testing.T) {
	for _, function := range All() {
		for _, name := range append([]string{function.Name}, function.Aliases...) {
			if Lookup(name) != function {
				t.Errorf("%s is declared twice", name)
			}
		}
	}
}

func TestEveryFunctionHasALogicTest(t *testing.T) {
	files, _ := filepath.Glob("../../../testdata/logic/*.test")
	called, call := map[string]bool{}, regexp.MustCompile(`(\w+)\(`)
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range call.FindAllStringSubmatch(string(text), -1) {
			called[match[1]] = true
		}
	}
	for _, function := range All() {
		isCall := strings.HasPrefix(function.Doc, function.Name+"(") // operators are written in other ways
		if isCall && !called[function.Name] && !slices.ContainsFunc(function.Aliases, func(alias string) bool { return called[alias] }) {
			t.Errorf("no file in testdata/logic calls %s", function.Name)
		}
	}
}
