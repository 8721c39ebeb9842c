package spark

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// timeZone spells the statement's zone. Spark's session is in UTC, so that its timestamps stand for Hive's local times.
func (r *renderer) timeZone(e *expr.Expr) string {
	zone := e.Statement().Zone()
	name := javatime.ZoneID(zone)
	if zone == time.Local && strings.HasPrefix(name, "GMT") { // only its present offset is known
		return r.refuseCall(e, "unless "+conf.TimeZone.Key+" names a zone")
	}
	return quote(name)
}

// clockPart also takes a text that is a time of day alone.
func (r *renderer) clockPart(e *expr.Expr, moment string) string {
	if e.Args[0].Type.IsText() {
		timeOfDay := matched("concat('1970-01-01 ', $1)", timestampText)
		onFirstDay := as(types.Timestamp, "concat('1970-01-01', nullif("+timeOfDay+", ''))")
		moment = r.fill("coalesce("+r.fromText("$1", types.Timestamp)+", IF(contains($1, ':'), "+onFirstDay+", NULL))", moment)
	}
	return e.Fn.Name + "(" + moment + ")"
}

// addMonths keeps a month's last day a last day, which Spark's does not.
func (r *renderer) addMonths(e *expr.Expr, args []string) string {
	const day = "IF(to_date($1) = last_day($1), last_day(add_months($1, $2)), add_months($1, $2))"
	moved := r.fill("timestampadd(DAY, datediff("+day+", $1), $1)", args[0], as(types.Int, args[1]))
	return r.formatTime(e, moved, 2)
}

// patternPart is a run of one letter in one of Java's date patterns, or else some text.
type patternPart struct {
	letters, text string
}

// pattern cuts up the date pattern that is a call's argument, or its default if it has none.
func (r *renderer) pattern(e *expr.Expr, argument int) []patternPart {
	source := "yyyy-MM-dd HH:mm:ss"
	if e.Fn.ID == fn.AddMonths {
		source = "yyyy-MM-dd"
	}
	if argument < len(e.Args) {
		source = e.Args[argument].Value.Str
	}
	if source == "" {
		r.refuseCall(e, "with a pattern that is empty or not constant")
	}
	var parts []patternPart
	// Punctuation that has a meaning in some dialect counts as a letter, and so is refused.
	for _, found := range regexp.MustCompile(`(?s)y+|M+|d+|D+|E+|H+|h+|m+|s+|S+|a+|Q+|Z+|X+|'[^']+'|.`).FindAllString(source, -1) {
		switch first := found[0]; {
		case len(found) > 1 && first == '\'' && !strings.Contains(source, "''"):
			parts = append(parts, patternPart{text: strings.Trim(found, "'")})
		case first >= 'a' && first <= 'z', first >= 'A' && first <= 'Z', strings.IndexByte("'[]{}#", first) >= 0:
			parts = append(parts, patternPart{letters: found})
		default:
			parts = append(parts, patternPart{text: found})
		}
	}
	return parts
}

func (r *renderer) refuseLetters(e *expr.Expr, letters string) string {
	return r.refuseCall(e, "with "+letters+" in its pattern")
}

// writtenAlike are the runs of pattern letters that Spark writes as Hive does.
var writtenAlike = []string{
	"M", "MM", "MMM", "MMMM", "d", "dd", "D", "DDD", "E", "EE", "EEE", "EEEE", "H", "HH", "h", "hh", "m", "mm", "s", "ss", "SSS", "a", "Q",
}

func (r *renderer) formatTime(e *expr.Expr, moment string, patternArgument int) string {
	return r.let(moment, func(moment string) string {
		pieces := each(r.pattern(e, patternArgument), func(part patternPart) string {
			switch {
			case part.letters == "":
				return quote(part.text)
			case part.letters[0] == 'y':
				return writeYear(moment, len(part.letters))
			case slices.Contains(writtenAlike, part.letters):
				return "date_format(" + moment + ", " + quote(part.letters) + ")"
			default:
				return r.refuseLetters(e, part.letters)
			}
		})
		return "IF(" + moment + " IS NULL, NULL, concat(" + strings.Join(pieces, ", ") + "))"
	})
}

// writeYear writes the year of the era. As in Java, one that is too long for yyyy gets a plus.
func writeYear(moment string, width int) string {
	year := fmt.Sprintf("IF(year(%[1]s) > 0, year(%[1]s), 1 - year(%[1]s))", moment)
	switch {
	case width == len("yy"):
		return fmt.Sprintf("format_string('%%02d', %s %% 100)", year)
	case width < len("yyyy"):
		return fmt.Sprintf("format_string('%%0%dd', %s)", width, year)
	default:
		return fmt.Sprintf("format_string(IF(%[2]s >= 1e%[1]d, '+%%d', '%%0%[1]dd'), %[2]s)", width, year)
	}
}

func (r *renderer) unixTimestamp(e *expr.Expr, args []string) string {
	switch {
	case len(args) == 0:
		return literal(e.Type, types.IntValue(e.Statement().Now.Unix()))
	case !e.Args[0].Type.IsText():
		return r.secondsAt(e, as(types.Timestamp, args[0]))
	}
	return r.let(args[0], func(text string) string { return r.parseUnixTime(e, text) })
}

// secondsAt counts the seconds from 1970 in UTC to a local time.
func (r *renderer) secondsAt(e *expr.Expr, local string) string {
	return "unix_seconds(to_utc_timestamp(" + local + ", " + r.timeZone(e) + "))"
}
