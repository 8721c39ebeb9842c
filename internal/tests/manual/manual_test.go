package manual

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the outputs that the pages show wrongly or not at all")

const root = "../../../"

// pageNames lists the manual's files, from the project's root.
func pageNames(t *testing.T) []string {
	t.Helper()
	docs, err := fs.Glob(os.DirFS(root), "docs/*.md")
	if err != nil || len(docs) == 0 {
		t.Fatalf("no pages in docs/: %v", err)
	}
	return append(docs, "README.md", "CONTRIBUTING.md", "examples/README.md")
}

func readPage(t *testing.T, name string) page {
	t.Helper()
	text, err := os.ReadFile(root + name)
	if err != nil {
		t.Fatal(err)
	}
	return parsePage(string(text))
}

func TestExamples(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples need sh")
	}
	bin := buildCommand(t)
	for _, name := range pageNames(t) {
		t.Run(strings.ReplaceAll(strings.TrimPrefix(name, "docs/"), "/", "-"), func(t *testing.T) {
			t.Parallel()
			runPage(t, name, newSandbox(t, bin))
		})
	}
}

// correction is what an example really printed.
type correction struct {
	block block
	lines []string
}

func runPage(t *testing.T, name string, sandbox *sandbox) {
	p := readPage(t, name)
	examples, err := p.examples()
	if err != nil {
		t.Fatalf("%s:%v", name, err)
	}
	var corrections []correction
	for _, e := range examples {
		var shown string
		if e.output != nil {
			shown = strings.Join(p.lines(*e.output), "\n")
		}
		output, err := sandbox.run(t.Context(), e)
		if err != nil && !mayFail(e, shown, err) {
			t.Fatalf("%s:%d: the example failed: %v\n%s\n--- it printed\n%s", name, e.line, err, e.text, output)
		}
		switch {
		case e.output == nil || matches(shown, output):
		case *update:
			portable := strings.ReplaceAll(output, sandbox.dir, wildcard)
			corrections = append(corrections, correction{*e.output, updated(shown, portable)})
		default:
			t.Errorf("%s:%d: the output differs; -update rewrites it\n%s\n--- the page shows\n%s\n--- it printed\n%s",
				name, e.line, e.text, shown, output)
		}
	}
	writeCorrections(t, name, p, corrections)
}

// mayFail reports whether an example's failure is one that the page means to show.
func mayFail(e example, shown string, err error) bool {
	const cannotRun = 126 // from here on, a status is the shell's and not the command's
	var exit *exec.ExitError
	if e.isSQL || !errors.As(err, &exit) || !exit.Exited() || exit.ExitCode() >= cannotRun {
		return false
	}
	return *update || strings.Trim(shown, ".\n") != ""
}

func writeCorrections(t *testing.T, name string, p page, corrections []correction) {
	if len(corrections) == 0 {
		return
	}
	for _, c := range slices.Backward(corrections) { // an edit moves the lines below it
		p = p.withBody(c.block, c.lines)
	}
	if err := os.WriteFile(root+name, []byte(p.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestLinksLeadToFiles(t *testing.T) {
	code := regexp.MustCompile("`[^`]*`")
	localLink := regexp.MustCompile(`\]\(([\w./-]+)(#[\w-]*)?\)`)
	for _, name := range pageNames(t) {
		p := readPage(t, name)
		blocks, err := p.blocks()
		if err != nil {
			t.Fatalf("%s:%v", name, err)
		}
		for _, b := range blocks {
			clear(p[b.body.start:b.body.end])
		}
		for i, line := range p {
			for _, link := range localLink.FindAllStringSubmatch(code.ReplaceAllString(line, ""), -1) {
				if _, err := os.Stat(root + path.Join(path.Dir(name), link[1])); err != nil {
					t.Errorf("%s:%d: there is no %s", name, i+1, link[1])
				}
			}
		}
	}
}
