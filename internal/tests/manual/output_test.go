package manual

import (
	"regexp"
	"strings"
	"testing"
)

const wildcard = "..."

// outputLines splits an output. It drops space at the ends of lines, and empty lines at the end, as editors do.
func outputLines(output string) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimRight(output, " \t\r\n")) {
		lines = append(lines, strings.TrimRight(line, " \t\r\n"))
	}
	return lines
}

// matches reports whether a page's lines describe an output.
func matches(shown, output string) bool {
	var pattern strings.Builder
	for _, line := range outputLines(shown) {
		if line == wildcard {
			pattern.WriteString(`(.*\n)?`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), regexp.QuoteMeta(wildcard), ".*") + `\n`)
		}
	}
	var text strings.Builder
	for _, line := range outputLines(output) {
		text.WriteString(line + "\n")
	}
	return regexp.MustCompile(`(?s)^` + pattern.String() + `$`).MatchString(text.String())
}

func TestOutputsMatch(t *testing.T) {
	for _, c := range []struct {
		shown, output string
		want          bool
	}{
		{"a\tb", "a\tb\t\n", true},
		{"a\tb", "a b\n", false},
		{"", "", true},
		{"", "a\n", false},
		{"a", "a\nb\n", false},
		{"a.c", "abc\n", false},
		{"took ... ms", "took 12 ms\n", true},
		{"a\n...\nd", "a\nb\nc\nd\n", true},
		{"a\n...\nd", "a\nd\n", true},
		{"a\n...\nd", "a\nbd\n", false},
	} {
		if got := matches(c.shown, c.output); got != c.want {
			t.Errorf("%q for %q: got %t", c.shown, c.output, got)
		}
	}
}
