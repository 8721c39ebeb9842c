package check

import (
	"slices"
	"strings"
)

// beforeNames are the words that a table or a database follows.
var beforeNames = []string{"use", "database", "table", "view", "exists", "from", "join", "into"}

// standIn is a likely value for a variable that has none, so that the rest of its statement can be checked.
// before and after are the text around the variable.
func standIn(name, before, after string) string {
	switch {
	case endsInString(before):
		return "2000-01-01"
	case touchesName(before, after) || slices.Contains(beforeNames, lastWord(before)):
		return asIdentifier(name)
	}
	return "1"
}

func endsInString(text string) bool {
	line := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.Count(line, "'")%2 == 1 || strings.Count(line, `"`)%2 == 1
}

func touchesName(before, after string) bool {
	return before != "" && inName(before[len(before)-1]) || after != "" && inName(after[0])
}

func lastWord(text string) string {
	const reach = 100 // bytes; a statement may be very long
	words := strings.Fields(text[max(0, len(text)-reach):])
	if len(words) == 0 {
		return ""
	}
	return strings.ToLower(words[len(words)-1])
}

// asIdentifier turns hivevar:my.db into my_db.
func asIdentifier(variable string) string {
	bare := variable[strings.IndexByte(variable, ':')+1:]
	return strings.Map(func(r rune) rune {
		if isLetterOrDigit(r) {
			return r
		}
		return '_'
	}, bare)
}

func inName(c byte) bool { return c == '_' || c == '.' || c == '`' || isLetterOrDigit(rune(c)) }

func isLetterOrDigit(r rune) bool {
	return '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}
