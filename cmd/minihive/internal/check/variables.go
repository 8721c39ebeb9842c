package check

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// role is what an undefined variable stands for, to judge by the text around it.
type role uint8

const (
	inText     role = iota // a part of a string or a comment
	asValue                // an operand
	inName                 // a part of a name
	asName                 // all of a name
	asFormat               // the word after STORED AS
	asAnything             // perhaps whole clauses
)

// isConfined reports whether the rest of the statement means the same whatever the variable holds.
func (r role) isConfined() bool { return r != asName && r != asAnything }

// beforeNames are the words that a table or a database follows.
var beforeNames = []string{"use", "database", "table", "view", "exists", "from", "join", "into"}

func roleOf(before, after string) role {
	const reach = 100 // bytes; a statement may be very long
	words := strings.Fields(strings.ToLower("; ; " + before[max(0, len(before)-reach):]))
	last := words[len(words)-1]
	previous := words[len(words)-2]
	switch {
	case endsInText(before):
		return inText
	case before != "" && isInName(before[len(before)-1]) || after != "" && isInName(after[0]):
		return inName
	case slices.Contains(beforeNames, last):
		return asName
	case previous == "stored" && last == "as":
		return asFormat
	case last == "limit" || strings.ContainsAny(last[len(last)-1:], "=<>+-/"):
		return asValue
	}
	return asAnything
}

// endsInText reports whether a string or a comment is open at the end of SQL.
func endsInText(sql string) bool {
	var closer byte
	for at := 0; at < len(sql); at++ {
		switch c := sql[at]; {
		case closer == 0 && (c == '\'' || c == '"'):
			closer = c
		case closer == 0 && strings.HasPrefix(sql[at:], "--"):
			closer = '\n'
		case c == closer:
			closer = 0
		case c == '\\' && closer != '\n':
			at++
		}
	}
	return closer != 0
}

// standIns lists values to try for a variable, the likeliest first.
func (r role) standIns(variable string) []string {
	name := invent(variable)
	switch r {
	case inText:
		return []string{"2000-01-01", "1", name}
	case asValue:
		return []string{"1", "'2000-01-01'", "NULL", "string"}
	case inName:
		return []string{name, "", "1"}
	case asName:
		return []string{name, ""}
	case asFormat:
		return []string{"textfile"}
	default:
		return []string{"1", "", name, "'2000-01-01'", "string", "(1)", "TRUE"}
	}
}

// An invented name is a variable's own between these, so that it is known wherever it turns up.
const inventedStart, inventedEnd = "var0", "0rav"

var inventedPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(inventedStart + `(\w*?)` + inventedEnd) })

func invent(variable string) string {
	name := strings.Map(func(r rune) rune {
		if isLetterOrDigit(r) {
			return r
		}
		return '_'
	}, bareName(variable))
	return inventedStart + name + inventedEnd
}

func isInvented(text string) bool { return strings.Contains(text, inventedStart) }

// ShowVariables spells the invented parts of names in text as the variables that they stand for.
func ShowVariables(text string) string {
	if !isInvented(text) {
		return text
	}
	return inventedPart().ReplaceAllString(text, "$${$1}")
}

// bareName turns hivevar:db into db.
func bareName(variable string) string { return variable[strings.IndexByte(variable, ':')+1:] }

func isInName(c byte) bool { return c == '_' || c == '.' || c == '`' || isLetterOrDigit(rune(c)) }

func isLetterOrDigit(r rune) bool {
	return '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// assignments notices values that a script overrides before it uses them. Such a script is meant to be run with each:
//
//	SET hivevar:suffix=;
//	SET hivevar:suffix=_backup;
//	CREATE TABLE t${suffix} …
type assignments struct {
	unused, overridden map[string][]string // by key
}

func newAssignments() assignments { return assignments{map[string][]string{}, map[string][]string{}} }

func (a assignments) set(key, value string) { a.unused[key] = append(a.unused[key], value) }

// use takes the text of a statement, as it is written.
func (a assignments) use(text string) {
	for key, values := range a.unused {
		if !strings.Contains(text, bareName(key)+"}") {
			continue
		}
		if len(values) > 1 {
			a.overridden[key] = values[:len(values)-1]
		}
		delete(a.unused, key)
	}
}

// alternatives lists the first overridden value of every variable, then the second, and so on.
func (a assignments) alternatives() (sets []map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(a.overridden)) {
		for i, value := range a.overridden[key] {
			if i == len(sets) {
				sets = append(sets, map[string]string{})
			}
			sets[i][key] = value
		}
	}
	return sets
}
