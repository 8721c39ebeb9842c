package manual

import (
	"regexp"
	"slices"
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
			pattern.WriteString(linePattern(line) + `\n`)
		}
	}
	var text strings.Builder
	for _, line := range outputLines(output) {
		text.WriteString(line + "\n")
	}
	return regexp.MustCompile(`(?s)^` + pattern.String() + `$`).MatchString(text.String())
}

// paddedWildcard takes in the spaces before a wildcard, because a longer number in a table has fewer.
var paddedWildcard = regexp.MustCompile(` *` + regexp.QuoteMeta(wildcard))

func linePattern(line string) string {
	literals := paddedWildcard.Split(line, -1)
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	return strings.Join(literals, ".*")
}

// updated returns the lines for a page to show. It keeps those with a wildcard that still fit, as they hide what varies.
func updated(shown, output string) []string {
	lines := outputLines(output)
	for i, line := range lines {
		for _, old := range outputLines(shown) {
			if strings.TrimSpace(old) != wildcard && strings.Contains(old, wildcard) && matches(old, line) {
				lines[i] = old
			}
		}
	}
	return lines
}

func TestUpdateKeepsWildcards(t *testing.T) {
	got := updated("1 row\n...\ntook ... ms", "2 rows\ntook 7 ms\n")
	if want := []string{"2 rows", "took ... ms"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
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
		{"|   ... |", "| 112.5 |\n", true},
		{"a\n...\nd", "a\nd\n", true},
		{"a\n...\nd", "a\nbd\n", false},
	} {
		if got := matches(c.shown, c.output); got != c.want {
			t.Errorf("%q for %q: got %t", c.shown, c.output, got)
		}
	}
}
