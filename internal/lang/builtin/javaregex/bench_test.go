package javaregex

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"testing"
)

func logLines() (lines []string) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 1000 {
		lines = append(lines, fmt.Sprintf(`10.%d.%d.7 - - [09/Feb/2024:10:%02d:00 +0000] "%s /item/%d%s HTTP/1.1" %s %d "%s/%d.0"`,
			random.IntN(256), random.IntN(256), random.IntN(60), pick("GET", "POST"), random.IntN(50000), pick("", ".js", ".html"),
			pick("200", "404"), random.IntN(90000), pick("Chrome", "Safari", "Spider", "curl"), random.IntN(120)))
	}
	return lines
}

// BenchmarkPatterns times 1,000 lines, beside package regexp. A pattern without groups is only tested.
func BenchmarkPatterns(b *testing.B) {
	lines := logLines()
	for _, c := range []struct{ name, source string }{
		{"Words", `(?i)bot|spider|crawl`},
		{"Anchored", `^(?:\d{1,3}\.){3}\d{1,3} .*(?:POST|PUT).* 4\d\d `},
		{"Group", `(Chrome|Safari|Firefox)/([0-9]+)`},
		{"Fields", `^(\S+) \S+ \S+ \[([^\]]+)\] "(\w+) (.*?) HTTP`},
	} {
		re, _ := Compile(c.source)
		matcher, library := re.NewMatcher(), regexp.MustCompile(c.source)
		ours := func(line string) { _, _ = matcher.Matches(b.Context(), line) }
		theirs := func(line string) { library.MatchString(line) }
		if re.Groups() > 0 {
			ours = func(line string) {
				matcher.Reset(b.Context(), line)
				matcher.Find()
			}
			theirs = func(line string) { library.FindStringSubmatchIndex(line) }
		}
		b.Run(c.name+"/minihive", onEach(lines, ours))
		b.Run(c.name+"/regexp", onEach(lines, theirs))
	}
}

func onEach(lines []string, search func(string)) func(*testing.B) {
	return func(b *testing.B) {
		for b.Loop() {
			for _, line := range lines {
				search(line)
			}
		}
	}
}

// A pattern that is not constant may be compiled for each row.
func BenchmarkCompile(b *testing.B) {
	for b.Loop() {
		_, _ = Compile(`(\w+)=([^&]*)&(?i:id|key)=\d+.*\.html`)
	}
}
