package spark

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
)

const (
	shortMonths = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
	longMonths  = "january|february|march|april|may|june|july|august|september|october|november|december"

	// literalText is what Hive's Timestamp.valueOf reads.
	literalText = `\A` + blank + `\d{1,4}-\d\d?-\d\d?` +
		`(?:[ T](?:[01]?\d|2[0-3]):[0-5]?\d:[0-5]?\d(?:\.\d{1,9})?|T(?:[01]?\d|2[0-3]):[0-5]?\d)?` + blank + `\z`
)

// parseUnixTime reads a text in the ways that javatime's mixed dialect does, by regular expressions. Neither of Spark's
// own parsers agrees with it on short fields, trailing text and days that do not exist.
func (r *renderer) parseUnixTime(e *expr.Expr, text string) string {
	parts := r.pattern(e, 1)
	tolerant := r.newTimeReader(e, parts, false).read(text)
	if len(e.Args) == 1 {
		asLiteral := "IF(" + text + " RLIKE " + quote(literalText) + ", " + r.fromText(text, types.Timestamp) + ", NULL)"
		return "coalesce(" + tolerant + ", " + r.secondsAt(e, asLiteral) + ")"
	}
	if conf.DateResolverStyle.Get(r.env.Settings) != "smart" {
		return r.refuseCall(e, "with "+conf.DateResolverStyle.Key)
	}
	return "coalesce(" + tolerant + ", " + r.newTimeReader(e, parts, true).read(text) + ")"
}

// timeReader is a date pattern as a regular expression.
//
// A tolerant one takes numbers of any width and ignores what follows, but wants each field in its range. An exact one wants
// the pattern's widths and nothing more, but cuts a day back to its month's last, and takes 24:00 for the next midnight.
type timeReader struct {
	*renderer
	call    *expr.Expr
	exact   bool
	regex   string
	letters []string // those of each group
}

func (r *renderer) newTimeReader(e *expr.Expr, parts []patternPart, exact bool) *timeReader {
	reader := &timeReader{renderer: r, call: e, exact: exact, regex: `\A`}
	for i, part := range parts {
		if part.letters == "" {
			reader.regex += regexp.QuoteMeta(part.text)
			continue
		}
		abuts := i+1 < len(parts) && isNumber(parts[i+1].letters)
		field := reader.fieldRegex(part.letters, abuts)
		if field == "" || reader.groupOf(part.letters[:1]) > 0 {
			r.refuseLetters(e, part.letters)
		}
		reader.regex += field
		reader.letters = append(reader.letters, part.letters)
	}
	if exact {
		reader.regex = "(?i)" + reader.regex + `\z`
	}
	return reader
}

func isNumber(letters string) bool {
	return letters != "" && strings.ContainsAny(letters[:1], "yMdHmsS") && !strings.HasPrefix(letters, "MMM")
}

// fieldRegex has one group. It is empty for letters that are not translated.
func (t *timeReader) fieldRegex(letters string, abuts bool) string {
	const mostDigits = 9
	width := len(letters)
	switch {
	case isNumber(letters) && t.exact && width == 1:
		return fmt.Sprintf(`(\d{1,%d})`, mostDigits)
	case isNumber(letters) && t.exact:
		return fmt.Sprintf(`(\d{%d})`, width)
	case isNumber(letters) && abuts:
		return fmt.Sprintf(`[ \t]*+(\d{1,%d}+)`, min(width, mostDigits))
	case isNumber(letters):
		return fmt.Sprintf(`[ \t]*+(\d{1,%d}+)`, mostDigits)
	case letters == "MMM" && t.exact:
		return "(" + shortMonths + ")"
	case letters == "MMMM" && t.exact:
		return "(" + longMonths + ")"
	case letters == "MMM", letters == "MMMM":
		return "((?i)(?>" + longMonths + "|" + shortMonths + "))"
	default:
		return ""
	}
}

// groupOf is 0 if the pattern lacks the letter.
func (t *timeReader) groupOf(letter string) int {
	for i, letters := range t.letters {
		if strings.HasPrefix(letters, letter) {
			return i + 1
		}
	}
	return 0
}

// field spells the number that a letter stands for. It is empty if the pattern lacks the letter.
func (t *timeReader) field(text, letter string) string {
	number := t.groupOf(letter)
	if number == 0 {
		return ""
	}
	found := group(text, t.regex, number)
	switch letters := t.letters[number-1]; {
	case strings.HasPrefix(letters, "MMM"):
		return "find_in_set(lower(substr(" + found + ", 1, 3)), " + quote(strings.ReplaceAll(shortMonths, "|", ",")) + ")"
	case letters == "yy", letters == "y" && !t.exact:
		return t.fill("(CAST($1 AS int) + IF(length($1) = 2, 2000, 0))", found)
	default:
		return as(types.Int, found)
	}
}

// read spells the seconds since 1970, or NULL. make_date and make_timestamp give NULL for a field that is out of range.
func (t *timeReader) read(text string) string {
	fields := []string{
		cmp.Or(t.field(text, "y"), "1970"), cmp.Or(t.field(text, "M"), "1"), cmp.Or(t.field(text, "d"), "1"),
		cmp.Or(t.field(text, "H"), "0"), cmp.Or(t.field(text, "m"), "0"), cmp.Or(t.field(text, "s"), "0"),
		cmp.Or(t.field(text, "S"), "0"),
	}
	local := "IF($6 < 60, make_timestamp($1, $2, $3, $4, $5, $6), NULL)"
	if t.exact {
		const (
			date    = "make_date($1, $2, IF($3 <= 31, least($3, day(last_day(make_date($1, $2, 1)))), NULL))"
			isClock = "$5 < 60 AND $6 < 60 AND ($4 < 24 OR $4 = 24 AND $5 + $6 + $7 = 0)"
		)
		local = "IF($1 > 0 AND " + isClock + ", timestampadd(SECOND, 3600 * $4 + 60 * $5 + $6, CAST(" + date + " AS timestamp)), NULL)"
	}
	return "IF(" + text + " RLIKE " + quote(t.regex) + ", " + t.secondsAt(t.call, t.fill(local, fields...)) + ", NULL)"
}
