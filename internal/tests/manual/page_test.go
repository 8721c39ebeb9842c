package manual

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	fence        = "```"
	prompt       = "$ "
	continuation = "> "
)

// span is a range of a page's lines, counted from 0. It does not include end.
type span struct{ start, end int }

// block is a fenced piece of a page.
type block struct {
	language string // all that follows the opening fence
	indent   string // a block in a list is indented
	body     span
}

// example is a script or a shell command, with the place of its output.
type example struct {
	line   int // counted from 1, for messages
	isSQL  bool
	text   string
	output *block // nil if the page does not show the output
}

// page is the lines of a Markdown file.
type page []string

func parsePage(text string) page { return strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n") }

func (p page) String() string { return strings.Join(p, "\n") }

func (p page) blocks() ([]block, error) {
	var blocks []block
	for i := 0; i < len(p); i++ {
		indent, language, found := strings.Cut(p[i], fence)
		if !found || strings.TrimSpace(indent) != "" {
			continue
		}
		length := slices.IndexFunc(p[i+1:], func(line string) bool { return strings.TrimSpace(line) == fence })
		if length < 0 {
			return nil, fmt.Errorf("%d: the block does not end", i+1)
		}
		body := span{i + 1, i + 1 + length}
		blocks = append(blocks, block{language: strings.TrimSpace(language), indent: indent, body: body})
		i = body.end
	}
	return blocks, nil
}

// lines returns a block's body without its indentation.
func (p page) lines(b block) []string {
	var lines []string
	for _, line := range p[b.body.start:b.body.end] {
		lines = append(lines, strings.TrimPrefix(line, b.indent))
	}
	return lines
}

// withBody returns the page with other lines in a block.
func (p page) withBody(b block, lines []string) page {
	indented := make([]string, len(lines))
	for i, line := range lines {
		indented[i] = strings.TrimRight(b.indent+line, " \t")
	}
	return slices.Concat(p[:b.body.start], indented, p[b.body.end:])
}

func (p page) examples() ([]example, error) {
	blocks, err := p.blocks()
	if err != nil {
		return nil, err
	}
	var examples []example
	for i, b := range blocks {
		switch b.language {
		case "sql":
			script := example{line: b.body.start + 1, isSQL: true, text: strings.Join(p.lines(b), "\n")}
			if i+1 < len(blocks) && blocks[i+1].language == "text" {
				script.output = &blocks[i+1]
			}
			examples = append(examples, script)
		case "console":
			commands, err := p.commands(b)
			if err != nil {
				return nil, err
			}
			examples = append(examples, commands...)
		}
	}
	return examples, nil
}

// commands splits a console block.
func (p page) commands(b block) ([]example, error) {
	var commands []example
	for i, line := range p.lines(b) {
		next := b.body.start + i + 1
		text, isCommand := strings.CutPrefix(line, prompt)
		if isCommand {
			output := &block{indent: b.indent, body: span{next, next}}
			commands = append(commands, example{line: next, text: text, output: output})
			continue
		}
		if len(commands) == 0 {
			return nil, fmt.Errorf("%d: a console block must start with %q", next, prompt)
		}
		last := &commands[len(commands)-1]
		if last.continuesWith(line) {
			last.text += "\n" + strings.TrimPrefix(line, continuation)
			last.output.body.start = next
		}
		last.output.body.end = next
	}
	return commands, nil
}

func (e example) continuesWith(line string) bool {
	hasOutput := e.output.body.start < e.output.body.end
	return !hasOutput && (strings.HasSuffix(e.text, `\`) || strings.HasPrefix(line, continuation))
}

func TestExamplesAreFound(t *testing.T) {
	p := parsePage(strings.ReplaceAll(`~sql
SELECT 1;
~
prints
~text
1
~
~sql norun
SELECT …
~
- In a list:
  ~console
  $ cat <<END
  > a
  > END
  a
  $ echo \
    b
  ~
~sql
USE default;
~`, "~", fence))
	examples, err := p.examples()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, e := range examples {
		description := fmt.Sprintf("%d %q", e.line, e.text)
		if e.output != nil {
			description += fmt.Sprintf(" %q", p.lines(*e.output))
		}
		got = append(got, description)
	}
	want := []string{`2 "SELECT 1;" ["1"]`, `13 "cat <<END\na\nEND" ["a"]`, `17 "echo \\\n  b" []`, `21 "USE default;"`}
	if !slices.Equal(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}
