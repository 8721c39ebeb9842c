package optimizer

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/model/explain"
)

var update = flag.Bool("update", false, "rewrite the plans in testdata/plans")

const plansDir = "../testdata/plans"

// goldenCase is a paragraph of a file in testdata/plans:
//
//	# Why the case is there.
//	plan ppd=true cbo=false hide=ids,SEL show=predicates any.setting=value
//	SELECT …
//	----
//	the plan
//
// explain.Outline lists what hide and show take. "ast" in place of "plan" asks for the TOK_ tree.
type goldenCase struct {
	head, want string // the text above and below the dashes
}

func TestGoldenPlans(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(plansDir, "*.test"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases in %s: %v", plansDir, err)
	}
	f := newFixture(t)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var updated []string
			for _, c := range readCases(t, file) {
				got := c.want
				t.Run("", func(t *testing.T) {
					got = c.run(t, f)
					if got != c.want && !*update {
						t.Errorf("%s\ngot:\n%s\nwant:\n%s\nIf that is right, run go test ./optimizer -update.", c.head, got, c.want)
					}
				})
				updated = append(updated, c.head+"\n----\n"+got+"\n")
			}
			if *update {
				if err := os.WriteFile(file, []byte(strings.Join(updated, "\n")), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func readCases(t *testing.T, file string) []goldenCase {
	var cases []goldenCase
	for paragraph := range strings.SplitSeq(strings.TrimSpace(readText(t, file)), "\n\n") {
		head, want, found := strings.Cut(strings.TrimLeft(paragraph, "\n"), "\n----")
		if !found {
			t.Fatalf("no ---- in the case\n%s", paragraph)
		}
		cases = append(cases, goldenCase{head, strings.Trim(want, "\n")})
	}
	return cases
}

func (c goldenCase) run(t *testing.T, f *fixture) string {
	rest := c.head
	for strings.HasPrefix(rest, "#") {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	directive, query, _ := strings.Cut(rest, "\n")
	if directive == "ast" {
		return strings.TrimSpace(f.optimize(t, "EXPLAIN AST "+query, nil).Explain.AST)
	}
	options := map[string]string{}
	for _, option := range strings.Fields(directive)[1:] {
		key, value, _ := strings.Cut(option, "=")
		options[key] = value
	}
	stmt := f.optimize(t, "EXPLAIN "+query, options)
	lines := explain.Outline(stmt, strings.Split(options["hide"], ","), strings.Split(options["show"], ","))
	return strings.Join(lines, "\n")
}
