package javaregex

import (
	"regexp/syntax"
	"slices"
	"unicode"
)

// CompileRE2 reads a pattern in the syntax of RE2 instead, which is Go's own. Such a pattern serves only for Matches.
func CompileRE2(source string) (*Regexp, error) {
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	return newRegexp(source, fromRE2(parsed).withoutOptionalEnds(), nil)
}

// fromRE2 drops the groups, and with them the order in which matches are tried.
func fromRE2(re *syntax.Regexp) *node {
	parts := make([]*node, len(re.Sub))
	for i, sub := range re.Sub {
		parts[i] = fromRE2(sub)
	}
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpConcat, syntax.OpCapture:
		return sequence(parts...)
	case syntax.OpAlternate:
		return choice(parts...)
	case syntax.OpStar:
		return repeat(parts[0], 0, unbounded, greedy)
	case syntax.OpPlus:
		return repeat(parts[0], 1, unbounded, greedy)
	case syntax.OpQuest:
		return repeat(parts[0], 0, 1, greedy)
	case syntax.OpRepeat:
		if re.Max < 0 {
			return repeat(parts[0], re.Min, unbounded, greedy)
		}
		return repeat(parts[0], re.Min, re.Max, greedy)
	case syntax.OpLiteral:
		return re2Literal(re)
	case syntax.OpCharClass, syntax.OpNoMatch:
		var set charSet
		for pair := range slices.Chunk(re.Rune, 2) {
			set = append(set, [2]rune(pair))
		}
		return oneOf(set.union(nil))
	case syntax.OpAnyChar:
		return oneOf(anyChar())
	case syntax.OpAnyCharNotNL:
		return oneOf(single('\n').negate())
	default:
		return re2Anchor(re.Op)
	}
}

func re2Literal(re *syntax.Regexp) *node {
	var chars []*node
	for _, c := range re.Rune {
		set := single(c)
		if re.Flags&syntax.FoldCase != 0 {
			for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
				set = set.union(single(other))
			}
		}
		chars = append(chars, oneOf(set))
	}
	return sequence(chars...)
}

func re2Anchor(op syntax.Op) *node {
	switch op {
	case syntax.OpBeginText:
		return anchored(anchor{kind: textStart})
	case syntax.OpEndText:
		return anchored(anchor{kind: textEnd})
	case syntax.OpBeginLine: // which unlike Java's may be at the end of the text
		return &node{kind: behindNode, body: oneOf(single('\n').negate()), negated: true}
	case syntax.OpEndLine:
		return anchored(anchor{kind: lineEnd, lineBreaks: single('\n')})
	case syntax.OpWordBoundary:
		return anchored(anchor{kind: wordEdge, isWord: syntax.IsWordChar})
	default:
		return anchored(anchor{kind: notWordEdge, isWord: syntax.IsWordChar})
	}
}
