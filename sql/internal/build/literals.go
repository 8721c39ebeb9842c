package build

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/sql/internal/grammar"
)

func name(p *phrase) *ast.Node {
	text := p.first.text
	if p.first.kind == grammar.HiveLexerQUOTED {
		if text = strings.ReplaceAll(text[1:len(text)-1], "``", "`"); text == "" {
			refuse(diag.At(p.first.pos, "a name cannot be empty"))
		}
	}
	return leaf(ast.Identifier, p.first.pos, text)
}

func number(p *phrase) *ast.Node {
	text := p.last.lower()
	if p.first.kind == grammar.HiveLexerDOT {
		if strings.ContainsAny(text, ".ysl") {
			refuse(diag.At(p.first.pos, "%s is not a number", p.source()))
		}
		text = "0." + text
	}
	digits := strings.TrimRight(text, "yslbdf")
	kind := ast.IntLiteral
	switch suffix := text[len(digits):]; {
	case suffix == "y":
		kind = ast.TinyIntLiteral
	case suffix == "s":
		kind = ast.SmallIntLiteral
	case suffix == "l":
		kind = ast.BigIntLiteral
	case suffix == "bd":
		kind = ast.DecimalLiteral
	case suffix == "f":
		kind = ast.FloatLiteral
	case suffix == "d" || strings.Contains(digits, "e"):
		kind = ast.DoubleLiteral
	case strings.Contains(digits, "."):
		kind = ast.NumberLiteral
	}
	return leaf(kind, p.first.pos, digits)
}

func stringLiteral(p *phrase) *ast.Node {
	var value strings.Builder
	for _, t := range p.tokens {
		unescape(&value, t.text[1:len(t.text)-1])
	}
	return leaf(ast.StringLiteral, p.first.pos, value.String())
}

// escapes are those that do not stand for the character after the backslash. LIKE needs the last two kept.
var escapes = [256]string{'0': "\x00", 'b': "\b", 'n': "\n", 'r': "\r", 't': "\t", 'Z': "\x1a", '%': `\%`, '_': `\_`}

// unescape resolves Hive's escapes: \uXXXX, three octal digits up to \177, and single characters.
func unescape(out *strings.Builder, text string) {
	for {
		before, rest, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found {
			return
		}
		if unit, ok := codeUnit(rest, "u", 4, 16); ok {
			text = rest[len("uXXXX"):]
			if low, ok := codeUnit(text, `\u`, 4, 16); ok && utf16.IsSurrogate(unit) {
				unit, text = utf16.DecodeRune(unit, low), text[len(`\uXXXX`):]
			}
			out.WriteRune(unit)
		} else if code, ok := codeUnit(rest, "", 3, 8); ok && code <= 0o177 {
			out.WriteRune(code)
			text = rest[3:]
		} else if text = rest[1:]; escapes[rest[0]] != "" {
			out.WriteString(escapes[rest[0]])
		} else {
			out.WriteByte(rest[0])
		}
	}
}

func codeUnit(text, prefix string, digits, base int) (rune, bool) {
	text, ok := strings.CutPrefix(text, prefix)
	if !ok || len(text) < digits {
		return 0, false
	}
	code, err := strconv.ParseUint(text[:digits], base, 16)
	return rune(code), err == nil
}

func constant(p *phrase) *ast.Node {
	if p.first.kind == grammar.HiveLexerNULL {
		return node(ast.Null, p.first.pos)
	}
	return leaf(ast.BooleanLiteral, p.first.pos, p.first.lower())
}

var typedLiterals = map[int]ast.Kind{
	grammar.HiveLexerDATE: ast.DateLiteral, grammar.HiveLexerTIMESTAMP: ast.TimestampLiteral,
	grammar.HiveLexerTIMESTAMPLOCALTZ: ast.TimestampLocalTZLiteral,
}

func typedLiteral(p *phrase) *ast.Node {
	kind, ok := typedLiterals[p.first.kind]
	if !ok {
		refuse(diag.At(p.last.pos, "syntax error at %s", describe(p.last)).
			Hint("an operator or a comma is missing, or an alias is in quotes and not backticks"))
	}
	return leaf(kind, p.first.pos, p.nodes[1].Text)
}

func parameter(p *phrase) *ast.Node {
	p.builder.parameters++
	return leaf(ast.Parameter, p.first.pos, strconv.Itoa(p.builder.parameters-1))
}

func unit(p *phrase) *ast.Node {
	return leaf(symbol, p.first.pos, strings.TrimSuffix(p.first.lower(), "s"))
}

func interval(p *phrase) *ast.Node {
	signs, rest := prefixes(p.nodes)
	made := node(ast.Interval, p.first.pos, rest[0])
	if made.Text = rest[1].Text; len(rest) > 2 {
		made.Text += " to " + rest[2].Text
	}
	units := []string{"year", "month", "day", "hour", "minute", "second", "year to month", "day to second"}
	if !slices.Contains(units, made.Text) {
		refuse(diag.At(rest[1].Pos, "Hive has no interval of %s", made.Text).Hint("use one of %s", strings.Join(units, ", ")))
	}
	return signed(signs, made)
}

// typeParameters gives the least and the most numbers that each type takes.
var typeParameters = map[string][2]int{
	"boolean": {}, "tinyint": {}, "smallint": {}, "int": {}, "bigint": {}, "float": {}, "double": {}, "string": {},
	"binary": {}, "date": {}, "timestamp": {}, localTimestamp: {}, "void": {},
	"interval_year_month": {}, "interval_day_time": {}, "decimal": {0, 2}, "char": {1, 1}, "varchar": {1, 1},
}

const localTimestamp = "timestamp with local time zone"

var typeSynonyms = map[string]string{
	"integer": "int", "real": "float", "dec": "decimal", "numeric": "decimal", "timestamplocaltz": localTimestamp,
}

func simpleType(p *phrase) *ast.Node {
	made := p.whole(ast.TypeName)
	if made.Text = p.first.lower(); p.has(grammar.HiveLexerZONE) {
		made.Text = localTimestamp
	} else if plain, ok := typeSynonyms[made.Text]; ok {
		made.Text = plain
	}
	counts, ok := typeParameters[made.Text]
	switch {
	case !ok || p.has(grammar.HiveLexerPRECISION) && made.Text != "double":
		known := []string{"array", "map", "struct"}
		for name := range typeParameters {
			known = append(known, name)
		}
		refuse(diag.At(made.Pos, "unknown type %s", p.source()).Suggest(made.Text, known))
	case len(p.nodes) < counts[0]:
		refuse(diag.At(made.Pos, "type %s needs a length", made.Text).Hint("write %s(20), or use string", made.Text))
	case len(p.nodes) > counts[1]:
		refuse(diag.At(made.Pos, "type %s takes at most %d numbers", made.Text, counts[1]))
	}
	return made
}
