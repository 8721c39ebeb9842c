package format

import (
	"errors"
	"fmt"
	"strings"
)

// compileNumberFormat reads a pattern, and perhaps after a semicolon a second one that gives the affixes of negative numbers.
func compileNumberFormat(pattern string) (*numberFormat, error) {
	if pattern == "" {
		return &numberFormat{negative: affixes{prefix: "-"}, maxFraction: maxFractionDigits}, nil
	}
	f, err := readNumberFormat(pattern)
	if err != nil {
		return nil, fmt.Errorf("the number pattern %.200q %w", pattern, err)
	}
	return f, nil
}

// maxPatternBytes bounds the work on a pattern, and on each value.
const maxPatternBytes = 4096

func readNumberFormat(pattern string) (*numberFormat, error) {
	if len(pattern) > maxPatternBytes {
		return nil, fmt.Errorf("is longer than %d bytes", maxPatternBytes)
	}
	positive, rest, err := cutSubpattern(pattern)
	if err != nil {
		return nil, err
	}
	f, err := positive.format()
	if err != nil {
		return nil, err
	}
	negative, _, err := cutSubpattern(rest)
	if rest != "" && negative.affixes != positive.affixes {
		f.negative = negative.affixes
	}
	return f, err
}

// subpattern is the part of a pattern for one sign.
type subpattern struct {
	affixes
	marks          string // the # 0 , and . between the affixes
	exponentDigits int
	shift          int
}

const numberMarks = "#0,."

// cutSubpattern reads up to a semicolon.
func cutSubpattern(text string) (s subpattern, rest string, err error) {
	s.prefix, text, err = s.cutAffix(text)
	for err == nil && text != "" && text[0] != ';' { // Java joins marks that text stands between
		text, err = s.cutMarks(text)
		if err != nil {
			break
		}
		var more string
		more, text, err = s.cutAffix(text)
		s.suffix += more
	}
	return s, strings.TrimPrefix(text, ";"), err
}

func (s *subpattern) cutMarks(text string) (rest string, err error) {
	rest = strings.TrimLeft(text, numberMarks)
	s.marks += text[:len(text)-len(rest)]
	exponent, found := strings.CutPrefix(rest, "E")
	if !found {
		return rest, nil
	}
	rest = strings.TrimLeft(exponent, "0")
	s.exponentDigits = len(exponent) - len(rest)
	if s.exponentDigits == 0 {
		return "", errors.New("has an E that no 0 follows; put plain text in single quotes")
	}
	return rest, nil
}

// cutAffix reads up to a mark or a semicolon outside quotes.
func (s *subpattern) cutAffix(text string) (affix, rest string, err error) {
	var out strings.Builder
	quoted := false
	for text != "" && (quoted || strings.IndexByte(numberMarks+";", text[0]) < 0) {
		written, size := text[:1], 1
		switch {
		case strings.HasPrefix(text, "''"):
			size = 2
		case text[0] == '\'':
			written = ""
			quoted = !quoted
		case !quoted:
			written, size = s.special(text)
		}
		out.WriteString(written)
		text = text[size:]
	}
	if quoted {
		return "", "", errors.New("has a quote that is not closed")
	}
	return out.String(), text, nil
}

// special returns what the sign at the start of text is written as, and its size.
func (s *subpattern) special(text string) (written string, size int) {
	switch {
	case strings.HasPrefix(text, "¤¤"):
		return "USD", len("¤¤")
	case strings.HasPrefix(text, "¤"):
		return "$", len("¤")
	case strings.HasPrefix(text, "%"):
		s.shift = 2
	case strings.HasPrefix(text, "‰"):
		s.shift = 3
	}
	return text[:1], 1
}

var errMarks = errors.New("must have its marks in the order of #,##0.00##")

func (s *subpattern) format() (*numberFormat, error) {
	whole, fraction, hasPoint := strings.Cut(s.marks, ".")
	if strings.HasSuffix(whole, ",") || strings.ContainsAny(fraction, ",.") {
		return nil, errMarks
	}
	f := &numberFormat{
		positive: s.affixes, negative: affixes{"-" + s.prefix, s.suffix}, shift: s.shift, exponentDigits: s.exponentDigits,
	}
	if comma := strings.LastIndexByte(whole, ','); comma >= 0 {
		f.groupSize = len(whole) - comma - 1
	}
	whole = strings.ReplaceAll(whole, ",", "")
	wholeZeros := strings.TrimLeft(whole, "#")
	fractionZeros := strings.TrimRight(fraction, "#")
	if strings.Contains(wholeZeros+fractionZeros, "#") {
		return nil, errMarks
	}
	f.minWhole = len(wholeZeros)
	f.maxWhole = len(whole)
	f.minFraction = len(fractionZeros)
	f.maxFraction = len(fraction)
	f.alwaysShowsPoint = hasPoint && (whole == "" || fraction == "")
	if hasPoint && !strings.Contains(s.marks, "0") { // the # next to the point then counts as a 0
		f.minWhole = min(len(whole), 1)
		f.minFraction = min(len(fraction), 1-f.minWhole)
	}
	return f, nil
}
