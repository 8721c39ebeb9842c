package javaregex

import (
	"cmp"
	"strings"
	"sync"
	"unicode"
)

// The first and last characters of each range in turn.
const (
	whiteSpace      = "\t\r  "
	verticalSpace   = "\n\r\u0085\u0085\u2028\u2029"
	horizontalSpace = "\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000"
)

// shorthand finds what \d, \s, \w, \h or \v stands for.
func (p *parser) shorthand(letter rune) charSet {
	switch {
	case letter == 'h':
		return ranges(horizontalSpace)
	case letter == 'v':
		return ranges(verticalSpace)
	case letter == 'd':
		return p.property("Digit")
	case letter == 's':
		return p.property("Space")
	case p.has("U"):
		return unicodeWord()
	default:
		return ranges("09AZ__az")
	}
}

// asciiClasses are POSIX's, without the flag U.
var asciiClasses = [...]struct{ name, bounds string }{
	{"Lower", "az"}, {"Upper", "AZ"}, {"Alpha", "AZaz"}, {"Digit", "09"}, {"Alnum", "09AZaz"}, {"Punct", "!/:@[`{~"},
	{"Graph", "!~"}, {"Print", " ~"}, {"Blank", "\t\t  "}, {"Cntrl", "\x00\x1f\x7f\x7f"}, {"XDigit", "09AFaf"}, {"Space", whiteSpace},
}

// property finds what \p{name} stands for.
func (p *parser) property(name string) charSet {
	for _, class := range asciiClasses {
		if class.name == name && p.has("U") {
			return unicodeProperty(name)
		}
		if class.name == name {
			return ranges(class.bounds)
		}
	}
	bare := name
	for _, prefix := range [...]string{"Is", "script=", "sc=", "general_category=", "gc="} {
		bare = strings.TrimPrefix(bare, prefix)
	}
	if table := cmp.Or(unicode.Categories[bare], unicode.Scripts[bare]); table != nil {
		return fromTables(table)
	}
	set := unicodeProperty(bare)
	if set == nil {
		p.fail(`has the class \p{` + name + "}, which minihive lacks")
	}
	return set
}

// unicodeProperty returns a binary property, or a POSIX class as Unicode defines it; or nil.
func unicodeProperty(name string) charSet {
	switch strings.ToLower(strings.ReplaceAll(name, "_", "")) {
	case "ascii", "inbasiclatin":
		return ranges("\x00\x7f")
	case "incjkunifiedideographs":
		return ranges("\u4e00\u9fff")
	case "letter":
		return fromTables(unicode.L)
	case "alpha", "alphabetic":
		return fromTables(unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Lowercase, unicode.Other_Uppercase)
	case "lower", "lowercase":
		return fromTables(unicode.Ll, unicode.Other_Lowercase)
	case "upper", "uppercase":
		return fromTables(unicode.Lu, unicode.Other_Uppercase)
	case "titlecase":
		return fromTables(unicode.Lt)
	case "ideographic":
		return fromTables(unicode.Ideographic)
	case "digit":
		return fromTables(unicode.Nd)
	case "alnum":
		return unicodeProperty("Alpha").union(fromTables(unicode.Nd))
	case "xdigit", "hexdigit":
		return fromTables(unicode.Nd, unicode.Hex_Digit)
	case "punct", "punctuation":
		return fromTables(unicode.P)
	case "cntrl", "control":
		return fromTables(unicode.Cc)
	case "space", "whitespace":
		return fromTables(unicode.White_Space)
	case "blank":
		return fromTables(unicode.Zs).union(single('\t'))
	case "graph":
		return fromTables(unicode.L, unicode.M, unicode.N, unicode.P, unicode.S, unicode.Cf, unicode.Co)
	case "print":
		return unicodeProperty("Graph").union(fromTables(unicode.Zs))
	default:
		return nil
	}
}

var unicodeWord = sync.OnceValue(func() charSet {
	return unicodeProperty("Alnum").union(fromTables(unicode.M, unicode.Pc, unicode.Join_Control))
})
