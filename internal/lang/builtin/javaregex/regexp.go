// Package javaregex runs Java's regular expressions. It translates a pattern for Go's linear-time engine where that means
// the same, and else for a backtracking one. What neither can honour is an error.
package javaregex

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// Regexp is a compiled pattern.
type Regexp struct {
	source       string
	names        []string       // of the groups, from 1
	linear       *regexp.Regexp // nil if the pattern needs backtracking
	plainOnly    bool           // linear agrees with Java only on one line of ASCII
	matchesEmpty bool           // linear would skip an empty match that directly follows another
	backtracking func() (*regexp2.Regexp, error)
}

const backtrackingLimit = 10 * time.Second

// Compile reads a pattern in Java's syntax.
func Compile(source string) (*Regexp, error) {
	t, err := translate(source)
	if err != nil {
		return nil, fmt.Errorf("the regular expression %q %w", source, err)
	}
	re := &Regexp{source: source, names: t.names, plainOnly: t.plainOnly}
	re.backtracking = sync.OnceValues(func() (*regexp2.Regexp, error) {
		compiled, err := regexp2.Compile(t.out.exact)
		if err != nil {
			return nil, fmt.Errorf("the regular expression %q is not valid", source)
		}
		compiled.MatchTimeout = backtrackingLimit
		return compiled, nil
	})
	if tree, err := syntax.Parse(t.out.linear, syntax.Perl); err == nil && !t.backtracks {
		re.matchesEmpty = matchesEmpty(tree)
		re.linear, err = regexp.Compile(t.out.linear)
		return re, err
	}
	_, err = re.backtracking()
	return re, err
}

func matchesEmpty(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral, syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL, syntax.OpNoMatch:
		return false
	case syntax.OpAlternate, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(re.Sub, matchesEmpty)
	case syntax.OpRepeat:
		return re.Min == 0 || matchesEmpty(re.Sub[0])
	case syntax.OpConcat:
		return !slices.ContainsFunc(re.Sub, func(part *syntax.Regexp) bool { return !matchesEmpty(part) })
	default:
		return true
	}
}

// Groups counts the capturing groups.
func (re *Regexp) Groups() int { return len(re.names) }

// Literal returns the one text that the pattern matches, if it is as simple as that and has no groups.
func (re *Regexp) Literal() (string, bool) {
	if re.linear == nil || re.plainOnly || re.Groups() > 0 {
		return "", false
	}
	tree, err := syntax.Parse(re.linear.String(), syntax.Perl)
	if err != nil || tree.Op != syntax.OpLiteral || tree.Flags&syntax.FoldCase != 0 {
		return "", false
	}
	return string(tree.Rune), true
}

func (re *Regexp) linearFor(text string) bool {
	for at := 0; re.plainOnly && at < len(text); at++ {
		if c := text[at]; c >= utf8.RuneSelf || c == '\n' || c == '\r' {
			return false
		}
	}
	return re.linear != nil
}

// Match reports whether the pattern matches anywhere in text.
func (re *Regexp) Match(text string) (bool, error) {
	if re.linearFor(text) {
		return re.linear.MatchString(text), nil
	}
	found, err := re.Find(text, 1)
	return len(found) > 0, err
}

// Find returns the first limit matches, or all if limit is negative. Each holds the start and end in bytes of the whole
// match and of every group, or -1 for a group that took no part.
func (re *Regexp) Find(text string, limit int) ([][]int, error) {
	if re.linearFor(text) && (limit == 1 || !re.matchesEmpty) {
		return re.linear.FindAllStringSubmatchIndex(text, limit), nil
	}
	engine, err := re.backtracking()
	if err != nil {
		return nil, err
	}
	var found [][]int
	match, err := engine.FindStringMatch(text)
	for ; match != nil; match, err = engine.FindNextMatch(match) {
		if found = append(found, places(match)); len(found) == limit {
			break
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the regular expression %q backtracks too much on a text of %d bytes; simplify it", re.source, len(text))
	}
	return found, nil
}

func places(match *regexp2.Match) []int {
	var bounds []int
	for _, group := range match.Groups() {
		start, length := -1, 0
		if len(group.Captures) > 0 {
			start, length = group.ByteRange()
		}
		bounds = append(bounds, start, start+length)
	}
	return bounds
}

// Expand appends a replacement for one match in text. In the template, $1 and ${name} are groups, and a backslash quotes.
func (re *Regexp) Expand(dst []byte, template, text string, match []int) ([]byte, error) {
	for template != "" {
		c := template[0]
		switch template = template[1:]; {
		case c == '\\' && template == "":
			return nil, errors.New("the replacement ends in a backslash")
		case c == '\\':
			dst, template = append(dst, template[0]), template[1:]
		case c == '$':
			var group int
			if group, template = re.cutGroup(template); group < 0 {
				return nil, errors.New(`a $ in the replacement names no group; write \\$ for the sign itself`)
			}
			dst = append(dst, Group(text, match, group)...)
		default:
			dst = append(dst, c)
		}
	}
	return dst, nil
}

// cutGroup reads {name}, or as many digits as still number a group. It returns -1 if there is no such group.
func (re *Regexp) cutGroup(template string) (group int, rest string) {
	for n, name := range re.names {
		if rest, found := strings.CutPrefix(template, "{"+name+"}"); found && name != "" {
			return n + 1, rest
		}
	}
	for group = -1; template != "" && template[0]-'0' <= 9; template = template[1:] {
		longer := 10*max(group, 0) + int(template[0]-'0')
		if longer > re.Groups() {
			break
		}
		group = longer
	}
	return group, template
}

// Group is the text of one group of a match, which is empty if the group took no part.
func Group(text string, match []int, n int) string {
	return text[max(match[2*n], 0):max(match[2*n+1], 0)]
}
