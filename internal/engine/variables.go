package engine

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
)

const (
	maxSubstitutionDepth = 40 // as Hive's hive.variable.substitute.depth
	maxSubstitutedBytes  = 64 << 20
)

// Substitute replaces variables, also those within the names and values of others.
func (s *Session) Substitute(statement *Statement) error {
	if !strings.Contains(statement.Text, "${") || !conf.SubstituteVariables.Get(s.Settings) {
		return nil
	}
	text := statement.Text
	history := &substitution{written: text}
	for range maxSubstitutionDepth {
		next, replaced := replaceVariables(text, func(name, _, _ string) (string, bool) { return s.variable(name) })
		if len(next) > maxSubstitutedBytes {
			break
		}
		text = next
		if len(replaced) == 0 {
			statement.Text, statement.substitution = text, history
			s.leaveUndefined(statement)
			return nil
		}
		history.passes = append(history.passes, replaced)
	}
	return diag.Errorf("substituting variables does not end").Hint("is one defined by itself?")
}

// leaveUndefined warns of what is left. Hive says nothing, but dt = '${dt}' is seldom meant to match those very letters.
func (s *Session) leaveUndefined(statement *Statement) {
	warned := map[string]bool{}
	text, replaced := replaceVariables(statement.Text, func(name, before, after string) (string, bool) {
		line := before[strings.LastIndexByte(before, '\n')+1:]
		if !warned[name] && !strings.Contains(line, "--") {
			warned[name] = true
			pos := statement.WrittenPos(statement.Pos().Advance(before))
			s.Warn(diag.Warning{Pos: pos, Text: fmt.Sprintf("variable ${%s} is not defined; give it a value with --hivevar", name)})
		}
		if s.Undefined == nil {
			return "", false
		}
		return s.Undefined(name, before, after), true
	})
	statement.Text = text
	statement.substitution.passes = append(statement.substitution.passes, replaced)
}

// replaceVariables makes one pass over the ${name} in text that hold no other.
func replaceVariables(text string, value func(name, before, after string) (string, bool)) (result string, replaced []replacement) {
	var out strings.Builder
	copied := 0
	for at := 0; out.Len() <= maxSubstitutedBytes; {
		found := strings.Index(text[at:], "${")
		if found < 0 {
			break
		}
		start := at + found
		at = start + len("${")
		length := strings.IndexAny(text[at:], "}$ \n")
		if length <= 0 || text[at+length] != '}' {
			continue
		}
		if given, ok := value(text[at:at+length], text[:start], text[at+length+1:]); ok {
			out.WriteString(text[copied:start])
			copied = at + length + 1
			replaced = append(replaced, replacement{start, copied, out.Len(), out.Len() + len(given)})
			out.WriteString(given)
		}
	}
	return out.String() + text[copied:], replaced
}

// variable looks up a name, which may start with its namespace.
func (s *Session) variable(name string) (string, bool) {
	if key, ok := strings.CutPrefix(name, "hiveconf:"); ok {
		value, found := s.Settings.Lookup(key)
		return value, found && !conf.IsSecret(key)
	}
	if key, ok := strings.CutPrefix(name, "env:"); ok && !s.isConfined {
		return os.LookupEnv(key)
	}
	if value, ok := s.Variables[strings.TrimPrefix(name, "hivevar:")]; ok || s.isConfined {
		return value, ok
	}
	return systemProperty(name)
}

// systemProperty answers for the few of Java's properties that scripts use.
func systemProperty(name string) (string, bool) {
	var value string
	switch name {
	case "system:user.name":
		value = cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"))
	case "system:user.home":
		value, _ = os.UserHomeDir()
	case "system:user.dir":
		value, _ = os.Getwd()
	case "system:java.io.tmpdir":
		value = os.TempDir()
	}
	return value, value != ""
}
