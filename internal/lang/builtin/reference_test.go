package builtin

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/lang/builtin/internal/fntest"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/functions.md")

const (
	referencePage = "../../../docs/functions.md"
	tablesMark    = "<!-- What follows is made from the declarations by `go test ./internal/lang/builtin -update`. -->\n"
)

func TestReferencePageIsCurrent(t *testing.T) {
	page, err := os.ReadFile(referencePage)
	fntest.Must(t, err)
	introduction, tables, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), tablesMark)
	if *update {
		fntest.Must(t, os.WriteFile(referencePage, []byte(introduction+tablesMark+referenceTables()), 0o644))
	} else if tables != referenceTables() {
		t.Error("docs/functions.md is out of date; run go test ./internal/lang/builtin -update")
	}
}

func referenceTables() string {
	var tables strings.Builder
	names := strings.NewReplacer("|", `\|`)
	prose := strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "$", `\$`)
	for _, family := range families() {
		fmt.Fprintf(&tables, "\n## %s\n\n| Name | Meaning |\n| --- | --- |\n", family.title)
		for _, function := range family.functions {
			spellings := strings.Join(namesOf(function), "`, `")
			fmt.Fprintf(&tables, "| `%s` | %s |\n", names.Replace(spellings), prose.Replace(function.Doc))
		}
	}
	return tables.String()
}
