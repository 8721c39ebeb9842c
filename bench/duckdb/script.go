package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// token matches a string, a quoted name, a comment, a semicolon, or other text.
var token = regexp.MustCompile("'[^']*'|\"[^\"]*\"|`[^`]*`|--.*|[^'\"`;-]+|.")

// split cuts a script into statements, drops its comments and turns Hive's backticks into double quotes.
func split(script string) []string {
	var statements []string
	var current strings.Builder
	for _, text := range append(token.FindAllString(script, -1), ";") {
		switch {
		case text == ";":
			if statement := strings.TrimSpace(current.String()); statement != "" {
				statements = append(statements, statement)
			}
			current.Reset()
		case strings.HasPrefix(text, "--"):
		case strings.HasPrefix(text, "`"):
			current.WriteString(strings.ReplaceAll(text, "`", `"`))
		default:
			current.WriteString(text)
		}
	}
	return statements
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func returnsRows(statement string) bool {
	const longestStart = 200 // bytes in which the first word lies
	queryWords := []string{"select", "with", "from", "values", "explain", "describe", "show", "summarize"}
	start := words(statement[:min(len(statement), longestStart)])
	return len(start) > 0 && slices.Contains(queryWords, start[0])
}

// viewsFor declares only the tables that the script mentions, as each declaration costs a read of the table's footer.
func viewsFor(script, data string) ([]string, error) {
	if data == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(data)
	if err != nil {
		return nil, err
	}
	mentioned := words(script)
	var views []string
	for _, entry := range entries {
		if entry.IsDir() && slices.Contains(mentioned, entry.Name()) {
			files := filepath.Join(data, entry.Name(), "**", "*.parquet")
			views = append(views, fmt.Sprintf(`CREATE VIEW "%s" AS FROM read_parquet(%s)`, entry.Name(), quote(files)))
		}
	}
	return views, nil
}
