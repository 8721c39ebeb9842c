package spark

import (
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
)

// regexpExtract is NULL for a group that took no part in the match, where Spark's is empty. To tell the two apart, it puts
// a back reference after the first match, since only one to a group that took part can match.
func (r *renderer) regexpExtract(args []string) string {
	number := "1"
	if len(args) > 2 {
		number = as(types.Int, args[2])
	}
	tookPart := `$1 RLIKE concat('\\A(?>(?s:.*?)(?:', $2, '))\\', $3)`
	return r.fill("IF(regexp_extract($1, $2, $3) = '' AND $3 > 0 AND $1 RLIKE $2 AND NOT "+tookPart+", NULL, regexp_extract($1, $2, $3))",
		args[0], args[1], number)
}

// urlText cuts a URL as java.net.URL does. Spark's parse_url uses java.net.URI, which refuses characters such as a space.
const urlText = `(?s)\A((?i:https?|ftp|file|jar|mailto)):` +
	`(?:(//([^/?#]*@)?([^/?#@]*(?=:\d*(?:[/?#]|\z))|(?:[^/?#@]*\])?[^/?#@:]*)(?::\d*)?)(?![^/?#])|(?!//))` +
	`(([^?#]*)(\?[^#]*)?)(#.*)?\z`

// urlParts take a part from a URL. Those that may be missing are matched with their delimiter, and so are never empty.
var urlParts = []struct {
	name  string
	group int
	sql   string
}{
	{"PROTOCOL", 1, "lower($1)"},
	{"AUTHORITY", 2, "substr(nullif($1, ''), 3)"},
	{"USERINFO", 3, `regexp_replace(nullif($1, ''), '@\\z', '')`},
	{"HOST", 4, "$1"},
	{"FILE", 5, "$1"},
	{"PATH", 6, "$1"},
	{"QUERY", 7, "substr(nullif($1, ''), 2)"},
	{"REF", 8, "substr(nullif($1, ''), 2)"},
}

func (r *renderer) parseURL(e *expr.Expr, args []string) string {
	name, ok := constantText(e.Args[1])
	if !ok || strings.HasPrefix(name, "QUERY:") {
		return r.refuseCall(e, "with a part that is not one constant word")
	}
	part := r.urlPart(args[0], name)
	switch {
	case len(args) == 2:
		return part
	case name != "QUERY":
		return "NULL"
	}
	pair := r.newVariable()
	isWanted := pair + " -> contains(" + pair + ", '=') AND substring_index(" + pair + ", '=', 1) = $2"
	return r.fill("substr(get(filter(split($1, '&'), "+isWanted+"), 0), length($2) + 2)", part, args[2])
}

func (r *renderer) urlPart(url, name string) string {
	trimmed := "regexp_replace(" + url + ", " + quote(`(?U)\A\s+|\s+\z`) + ", '')"
	for _, part := range urlParts {
		if part.name == name {
			return r.fill(part.sql, group("regexp_substr("+trimmed+", "+quote(urlText)+")", urlText, part.group))
		}
	}
	return "NULL"
}

// reflect spells the Java methods that minihive has without a JVM.
func (r *renderer) reflect(e *expr.Expr, args []string) string {
	method := e.Args[0].Value.Str + "." + e.Args[1].Value.Str
	if len(args) > 3 && !strings.EqualFold(strings.ReplaceAll(e.Args[3].Value.Str, "-", ""), "UTF8") {
		return r.refuseCall(e, "with a character set other than UTF-8")
	}
	switch method {
	case "java.util.UUID.randomUUID":
		return "uuid()"
	case "java.net.URLEncoder.encode":
		return "url_encode(" + args[2] + ")"
	case "java.net.URLDecoder.decode":
		return "try_url_decode(" + args[2] + ")"
	default:
		return r.refuseCall(e, "of "+method)
	}
}
