package build

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/sql/internal/grammar"
)

func name(p *phrase) *ast.Node {
	text := p.first.text
	if p.first.kind == grammar.HiveLexerQUOTED {
		text = strings.ReplaceAll(text[1:len(text)-1], "``", "`")
		if text == "" {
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
	return leaf(numberKind(digits, text[len(digits):]), p.first.pos, digits)
}

func numberKind(digits, suffix string) ast.Kind {
	switch {
	case suffix == "y":
		return ast.TinyIntLiteral
	case suffix == "s":
		return ast.SmallIntLiteral
	case suffix == "l":
		return ast.BigIntLiteral
	case suffix == "bd":
		return ast.DecimalLiteral
	case suffix == "f":
		return ast.FloatLiteral
	case suffix == "d" || strings.Contains(digits, "e"):
		return ast.DoubleLiteral
	case strings.Contains(digits, "."):
		return ast.NumberLiteral
	default:
		return ast.IntLiteral
	}
}

func stringLiteral(p *phrase) *ast.Node {
	var value strings.Builder
	for _, t := range p.tokens {
		if bytes, isHex := hexBytes(t); isHex {
			value.Write(bytes)
		} else {
			unescape(&value, t.text[1:len(t.text)-1])
		}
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
		text = unescapeOne(out, rest)
	}
}

// unescapeOne resolves the escape whose backslash came right before text, and returns what follows it.
func unescapeOne(out *strings.Builder, text string) (rest string) {
	if unit, ok := codeUnit(text, "u", 4, 16); ok {
		rest = text[len("uXXXX"):]
		if low, ok := codeUnit(rest, `\u`, 4, 16); ok && utf16.IsSurrogate(unit) {
			out.WriteRune(utf16.DecodeRune(unit, low))
			return rest[len(`\uXXXX`):]
		}
		out.WriteRune(unit)
		return rest
	}
	if code, ok := codeUnit(text, "", 3, 8); ok && code <= unicode.MaxASCII {
		out.WriteRune(code)
		return text[len("177"):]
	}
	if special := escapes[text[0]]; special != "" {
		out.WriteString(special)
	} else {
		out.WriteByte(text[0])
	}
	return text[1:]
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
	if charset, ok := strings.CutPrefix(p.first.text, "_"); ok {
		made := node(ast.CharsetLiteral, p.first.pos, p.nodes[1])
		made.Text = charset
		return made
	}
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
	made.Text = rest[1].Text
	if len(rest) > 2 {
		made.Text += " to " + rest[2].Text
	}
	units := []string{"year", "month", "day", "hour", "minute", "second", "year to month", "day to second"}
	if !slices.Contains(units, made.Text) {
		refuse(diag.At(rest[1].Pos, "Hive has no interval of %s", made.Text).Hint("use one of %s", strings.Join(units, ", ")))
	}
	return signed(signs, made)
}

// typeParameters gives the least and the most numbers that each type takes.
var typeParameters = map[string]struct{ least, most int }{
	"boolean": {}, "tinyint": {}, "smallint": {}, "int": {}, "bigint": {}, "float": {}, "double": {}, "string": {},
	"binary": {}, "date": {}, "timestamp": {}, localTimestamp: {}, "void": {},
	"interval_year_month": {}, "interval_day_time": {}, "decimal": {0, 2}, "char": {1, 1}, "varchar": {1, 1},
}

const localTimestamp = "timestamp with local time zone"

var typeSynonyms = map[string]string{
	"integer": "int", "real": "float", "dec": "decimal", "numeric": "decimal", "timestamplocaltz": localTimestamp,
}

// foreignTypes gives Hive's type for those of other databases.
var foreignTypes = map[string]string{
	"datetime": "timestamp", "text": "string", "longtext": "string", "mediumtext": "string", "varchar2": "varchar or string",
	"long": "bigint", "mediumint": "int", "number": "decimal", "bool": "boolean", "blob": "binary",
}

func typeName(p *phrase) string {
	if p.has(grammar.HiveLexerZONE) {
		return localTimestamp
	}
	return cmp.Or(typeSynonyms[p.first.lower()], p.first.lower())
}

func simpleType(p *phrase) *ast.Node {
	made := p.whole(ast.TypeName)
	made.Text = typeName(p)
	counts, ok := typeParameters[made.Text]
	switch {
	case foreignTypes[made.Text] != "":
		refuse(diag.At(made.Pos, "unknown type %s", p.source()).Hint("use %s", foreignTypes[made.Text]))
	case !ok || p.has(grammar.HiveLexerPRECISION) && made.Text != "double":
		known := slices.AppendSeq([]string{"array", "map", "struct"}, maps.Keys(typeParameters))
		refuse(diag.At(made.Pos, "unknown type %s", p.source()).Suggest(made.Text, known))
	case len(p.nodes) < counts.least:
		refuse(diag.At(made.Pos, "type %s needs a length", made.Text).Hint("write %s(20), or use string", made.Text))
	case len(p.nodes) > 0 && counts.most == 0:
		refuse(diag.At(made.Pos, "type %s takes no length", made.Text).Hint("write just %s", made.Text))
	case len(p.nodes) > counts.most:
		refuse(diag.At(made.Pos, "type %s takes at most %d numbers", made.Text, counts.most))
	}
	return made
}
