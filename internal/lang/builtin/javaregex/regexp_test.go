package javaregex

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/lang/builtin/internal/byteset"
	"github.com/minihive/minihive/internal/lang/builtin/internal/fntest"
	"github.com/minihive/minihive/internal/lang/builtin/internal/javatest"
)

var rounds = flag.Int("rounds", 2000, "how many random patterns each test tries")

// generator makes patterns out of lists of alternatives, which spaces separate.
type generator struct {
	*rand.Rand
	atoms, anchors, openings, counts string
}

const (
	commonAtoms  = `a a b b c 1 é 語 ab abc ba1c . \d \w \W \S [ab] [^a] [^é] [a-cé] [\x{4e00}-\x{9fa5}] (?i:B) (?s:.)`
	commonCounts = `* + ? *? +? ?? {2} {1,} {0,2} {1,3}? {2,}?`
)

func javaGenerator(seed uint64) generator {
	return generator{
		Rand:     rand.New(rand.NewPCG(seed, 1)),
		atoms:    commonAtoms + ` \s \R`,
		anchors:  `^ $ $ \b \B \z \Z (?m:^) (?m:$) (?d:$) \G (?<=a) (?<!b|1c) (?<=é.?)`,
		openings: `(?: (?: (?: (?: (?> (?= (?!`,
		counts:   commonCounts + ` *+ ++ ?+`,
	}
}

func (g generator) pick(list string) string {
	alternatives := strings.Fields(list)
	return alternatives[g.IntN(len(alternatives))]
}

// pattern captures only outside of counts and look-arounds, where Java can keep a group of an attempt that has failed.
func (g generator) pattern(depth int, captures bool) string {
	var pattern strings.Builder
	for range 1 + g.IntN(4) {
		switch kind := g.IntN(12); {
		case kind == 0:
			pattern.WriteString(g.pick(g.anchors))
		case kind == 1:
			pattern.WriteString("|")
		case kind == 2 && depth > 0:
			pattern.WriteString(g.pick(g.openings) + g.pattern(depth-1, false) + ")" + g.pick(g.counts))
		case kind == 3 && depth > 0:
			pattern.WriteString(g.pick(g.openings) + g.pattern(depth-1, false) + ")")
		case kind <= 5 && depth > 0 && captures:
			pattern.WriteString("(" + g.pattern(depth-1, true) + ")")
		case kind <= 8:
			pattern.WriteString(g.pick(g.atoms) + g.pick(g.counts))
		default:
			pattern.WriteString(g.pick(g.atoms))
		}
	}
	return pattern.String()
}

// malformedText also has bytes that are not UTF-8.
func (g generator) malformedText() string {
	text := fntest.RandomText(g.Rand, "aaaabbbc1 Bé語\r\nXYZ", 1<<g.IntN(7))
	return strings.NewReplacer("X", "\xe8", "Y", "\xaa", "Z", "\xff").Replace(text)
}

func allMatches(t *testing.T, m *Matcher) (all [][]int) {
	for m.Find() {
		all = append(all, slices.Clone(m.Match()))
	}
	fntest.Must(t, m.Err())
	return all
}

func TestMatchesAgreeWithJava(t *testing.T) {
	g := javaGenerator(1)
	var questions [][]string
	ask := func(pattern string) {
		for range 5 {
			questions = append(questions, []string{pattern, fntest.RandomText(g.Rand, "aaaabbbc1 Bé語RN", 4<<g.IntN(3))})
		}
	}
	for range *rounds {
		ask(g.pattern(2, true))
	}
	for _, pattern := range strings.Fields(`(a|b)\1 (\w+)\s\1 (?i)(b)\1 (a\1?)+ (a)?\1b (a|ab)+ (a*)* (a*|b)+ (?:(a)|b)* (a|b){2,3}c
		(?=(a+))a*b\1 (?<=(a|b))c (|a)+ (a{0,2}){2} a{3,2} a{,2} a**`) {
		for range 10 {
			ask(pattern)
		}
	}
	javatest.Compare(t, "testdata/Oracle.java", questions, func(question []string) string {
		re, err := Compile(question[0])
		if err != nil {
			return javatest.Failed
		}
		text := strings.NewReplacer("R", "\r", "N", "\n").Replace(question[1])
		m := re.NewMatcher()
		m.Reset(t.Context(), text)
		return inJavaTerms(text, allMatches(t, m))
	})
}

func inJavaTerms(text string, matches [][]int) string {
	chars := func(at int) int {
		if at < 0 {
			return at
		}
		return utf8.RuneCountInString(text[:at])
	}
	var answer strings.Builder
	for _, match := range matches {
		for bounds := range slices.Chunk(match, 2) {
			fmt.Fprintf(&answer, "%d:%d ", chars(bounds[0]), chars(bounds[1]))
		}
		answer.WriteString(";")
	}
	return answer.String()
}

// plainCopy compiles a pattern without anything that skips work.
func plainCopy(source string) *Regexp {
	re, _ := Compile(source)
	re.prefilter = nil
	re.onlyAtStart = false
	re.leadingRun = nil
	re.isOneRun = false
	for _, in := range re.program.insts {
		in.startsAnywhere()
		in.branch = -1
		if in.op == opRun && in.node.greed != possessive {
			in.givesBack = true
		}
		if in.op == opRun && in.node.greed == lazy {
			in.op = opLazyRun
		}
		if in.op == opLazyRun {
			in.lazyStops = new(byteset.All())
		}
	}
	re.program.makeTables()
	return re
}

func TestShortcutsAgreeWithPlainBacktracking(t *testing.T) {
	g := javaGenerator(2)
	for range *rounds {
		source := g.pattern(2, true)
		re, err := Compile(source)
		if err != nil {
			continue
		}
		fast, plain := re.NewMatcher(), plainCopy(source).NewMatcher()
		test, err := CompileTest(source)
		fntest.Must(t, err)
		if re.isRegular {
			fast.dfa = newDFA(re.program)
		}
		for range 10 {
			text := g.malformedText()
			plain.Reset(t.Context(), text)
			plain.steps = mostSteps - stepsBetweenChecks // so that it soon gives up
			var want [][]int
			for plain.Find() {
				want = append(want, slices.Clone(plain.Match()))
			}
			if plain.Err() != nil {
				continue
			}
			checkShortcuts(t, fast, text, want)
			if found, _ := test.NewMatcher().Matches(t.Context(), text); found != (want != nil) {
				t.Fatalf("%s in %q: as a test it gives %v", source, text, found)
			}
		}
	}
}

func checkShortcuts(t *testing.T, m *Matcher, text string, want [][]int) {
	for _, withMemo := range []bool{false, true} {
		m.Reset(t.Context(), text)
		if withMemo {
			m.startMemo()
		}
		if got := allMatches(t, m); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%s in %q: got %v, want %v (memo: %v)", m.source, text, got, want, withMemo)
		}
	}
	if found, _ := m.Matches(t.Context(), text); found != (want != nil) {
		t.Fatalf("%s in %q: Matches is %v", m.source, text, found)
	}
}

func TestRE2PatternsAgreeWithGo(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(3, 1)), commonAtoms, `^ $ \b \B (?m:^) (?m:$)`, `(?: (?i: (?U:`, commonCounts}
	for range *rounds {
		source := g.pattern(2, true)
		model := regexp.MustCompile(source)
		re, err := CompileRE2(source)
		fntest.Must(t, err)
		m := re.NewMatcher()
		for range 10 {
			text := g.malformedText()
			if found, _ := m.Matches(t.Context(), text); found != model.MatchString(text) {
				t.Fatalf("%s in %q: Matches is %v", source, text, found)
			}
		}
	}
}

func TestStepsGrowLinearly(t *testing.T) {
	for _, source := range strings.Fields(`(a+)+[^a] (a|aa)*\d?$\b. a*b|a (.*)(.*)(.*)[^a] a?\w+?\W (a*)*[^a] a?a++[^a] (a{1,5})*[^a]`) {
		re, err := Compile(source)
		fntest.Must(t, err)
		steps := func(length int) int {
			m := re.NewMatcher()
			m.Reset(t.Context(), strings.Repeat("a", length))
			allMatches(t, m)
			return m.steps
		}
		if short, long := steps(2000), steps(20000); long > 11*short {
			t.Errorf("%s takes %d steps, and %d on ten times the text", source, short, long)
		}
	}
}

// This pattern needs a state for each way that the last 16 characters can be.
func TestDFAKeepsToItsMemory(t *testing.T) {
	re, err := Compile(`a[ab]{15}$`)
	fntest.Must(t, err)
	random := rand.New(rand.NewPCG(4, 1))
	d := newDFA(re.program)
	for range 200 {
		text := strings.Repeat("b", 16) + fntest.RandomText(random, "ab", 300)
		found, _ := d.matches(t.Context(), text, 0)
		if found != (text[len(text)-16] == 'a') || d.bytes > maxDFABytes+1024 {
			t.Fatalf("%q gives %v, with states of %d bytes", text, found, d.bytes)
		}
	}
	if !d.thrashes {
		t.Error("the states never filled the memory")
	}
}
