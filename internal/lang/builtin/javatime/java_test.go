package javatime

import (
	"flag"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/minihive/minihive/internal/lang/builtin/internal/javatest"
)

var (
	rounds = flag.Int("rounds", 1500, "how many random patterns to compare with Java")
	seed   = flag.Uint64("seed", 1, "the seed of those patterns")
)

var dialects = map[string]Options{
	"SMART":   {Dialect: DateTime, Style: Smart},
	"STRICT":  {Dialect: DateTime, Style: Strict},
	"LENIENT": {Dialect: DateTime, Style: Lenient},
	"SIMPLE":  {Dialect: Simple, Now: time.Date(2025, 6, 15, 0, 0, 0, 0, time.UTC)},
}

// answer is our side of testdata/Oracle.java.
func answer(question []string) string {
	action, dialect, zoneName, source, value := question[0], question[1], question[2], question[3], question[4]
	zone, _ := Zone(zoneName)
	pattern, err := dialects[dialect].Compile(source)
	if err != nil {
		return javatest.Failed
	}
	if action == "parse" {
		if t, ok := pattern.Parse(value, zone); ok {
			return strconv.FormatInt(t.UnixMilli(), 10)
		}
		return javatest.Failed
	}
	millis, _ := strconv.ParseInt(value, 10, 64)
	if text, ok := pattern.Append(nil, time.UnixMilli(millis).In(zone)); ok {
		return string(text)
	}
	return javatest.Failed
}

type generator struct{ *rand.Rand }

// pick chooses among alternatives that | separates.
func (g generator) pick(alternatives string) string {
	all := strings.Split(alternatives, "|")
	return all[g.IntN(len(all))]
}

// fill makes a pattern of a template, in which each word stands for one of several spellings.
func (g generator) fill(template string) string {
	spellings := map[string]string{
		"year": "yyyy|yyyy|uuuu|yy|y|yyy|YYYY", "month": "MM|MM|M|MMM|MMMM|LL|LLL", "day": "dd|dd|d", "weekday": "E|EEEE|e|u|c",
		"hour": "HH|HH|H|kk|hh|h|K", "minute": "mm|m", "second": "ss|s", "fraction": "S|SS|SSS|SSSSSS|n",
		"zone": "Z|X|XX|XXX|XXXXX|x|xxx|O|OOOO|ZZZZZ|VV|z|zzzz", "-": "-|/| |.|", ":": ":|:|", "T": " |'T'|, |_",
		"extra": "G|Q|QQQ|D|w|W|F|E|a|A|N|qqqq|MMMMM|GGGG|ppd|'at'|''|#|]|T|ddd",
	}
	var pattern strings.Builder
	for word := range strings.FieldsSeq(template) {
		if alternatives, known := spellings[word]; known {
			word = g.pick(alternatives)
		}
		pattern.WriteString(strings.ReplaceAll(word, "~", " "))
	}
	return pattern.String()
}

func (g generator) pattern() string {
	date := g.pick("year - month - day|year - month - day|day - month - year|weekday ~ month ~ day ~ year|year - DDD|" +
		"YYYY - ww - weekday|year - month ~ W ~ weekday|year - month ~ F ~ weekday|year - month|G ~ year - month - day")
	clock := g.pick("|T hour|T hour : minute|T hour : minute : second|T hour : minute : second . fraction|" +
		"T hour : minute ~a|T hour : minute [:ss[.SSS]]|[ T hour : minute ]|T hour : minute : second fraction")
	end := g.pick("|||~ zone|zone|~ extra|[ ~ zone ]|~ extra ~ extra")
	return g.fill(date + " " + clock + " " + end)
}

func (g generator) moment() (zone string, millis int64) {
	const year = 365 * 24 * 3600 * 1000
	if g.IntN(8) == 0 {
		return "UTC", -420*year - g.Int64N(1500*year) // in the Julian calendar
	}
	millis = 12*year + g.Int64N(50*year)
	if g.IntN(4) == 0 {
		millis = g.Int64N(4*3600_000) + [...]int64{1710061200000, 1730617200000, 1711843200000, 1729987200000}[g.IntN(4)] // clocks change
	}
	return g.pick("UTC|America/Los_Angeles|Europe/Paris|Asia/Shanghai|Asia/Kathmandu|GMT+08:00|-03:30"), millis
}

// damage makes a few of the slips that texts have.
func (g generator) damage(text string) string {
	for range g.IntN(3) {
		at := g.IntN(len(text) + 1)
		before, after := text[:at], text[min(at+1, len(text)):]
		switch g.IntN(8) {
		case 0:
			text = before + after
		case 1:
			text = before + g.pick(" |0|-|+") + text[at:]
		case 2:
			text = strings.ToLower(text)
		case 3:
			text += g.pick(" |x|0| 10:00")
		default:
			if at < len(text) && isDigit(text[at]) {
				text = before + strconv.Itoa(g.IntN(10)) + after
			}
		}
	}
	return text
}

func TestPatternsAgreeWithJava(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(*seed, 2))}
	var questions [][]string
	for range *rounds {
		dialect, pattern := g.pick("SMART|SMART|STRICT|LENIENT|SIMPLE|SIMPLE"), g.pattern()
		zone, millis := g.moment()
		format := []string{"format", dialect, zone, pattern, strconv.FormatInt(millis, 10)}
		questions = append(questions, format)
		text := answer(format)
		if text == javatest.Failed {
			continue
		}
		if !strings.Contains(pattern, "z") { // PST without its S is a name that only Java reads
			text = g.damage(text)
		}
		readersZone := g.pick(zone + "|" + zone + "|UTC")
		questions = append(questions, []string{"parse", dialect, readersZone, pattern, text})
	}
	javatest.Compare(t, "testdata/Oracle.java", questions, answer)
}
