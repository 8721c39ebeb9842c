package engine

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
)

// localCommand is a statement that Hive's client handles itself. Its argument is not SQL.
type localCommand func(*Session) (meta.Rows, error)

// IsLocal reports whether the statement is SET or another that concerns only the session, and has no plan.
func (s Statement) IsLocal() bool { return s.command() != nil }

// IsShell reports whether the statement is a command for the operating system or for Hadoop.
func (s Statement) IsShell() bool { return s.Verb() == "dfs" || strings.HasPrefix(s.Text, "!") }

// Verb is the statement's first word, in lower case.
func (s Statement) Verb() string {
	verb, _ := firstWord(s.Text)
	return verb
}

func (s Statement) command() localCommand {
	verb, rest := firstWord(s.Text)
	object, names := firstWord(rest)
	object = strings.TrimSuffix(object, "s")
	isResource := object == "jar" || object == "file" || object == "archive"
	switch {
	case verb == "set":
		return func(session *Session) (meta.Rows, error) { return session.set(rest, s.Pos()) }
	case verb == "reset":
		return func(session *Session) (meta.Rows, error) { return session.reset(strings.Fields(rest)), nil }
	case verb == "add" && object == "file":
		return func(session *Session) (meta.Rows, error) { return session.addFiles(strings.Fields(names), s.Pos()) }
	case object == "jar" && (verb == "add" || verb == "delete" || verb == "list"):
		return func(session *Session) (meta.Rows, error) {
			return session.jarCommand(verb, strings.Fields(names), s.Pos())
		}
	case verb == "add" && isResource:
		return func(session *Session) (meta.Rows, error) {
			session.Warn(diag.Warning{Pos: s.Pos(), Text: "ADD ARCHIVE has no effect: minihive unpacks no archive"})
			return meta.NoRows(), nil
		}
	case (verb == "delete" || verb == "list") && isResource, verb == "reload":
		return func(*Session) (meta.Rows, error) { return meta.NoRows(), nil }
	case verb == "dfs":
		return func(*Session) (meta.Rows, error) {
			return nil, diag.Errorf("dfs commands cannot be used here").Hint("run this one with minihive -e")
		}
	case s.IsShell():
		return func(*Session) (meta.Rows, error) {
			return nil, diag.Errorf("minihive does not run shell commands").Hint("run this one outside the script")
		}
	}
	return nil
}

func (s *Session) set(argument string, pos diag.Pos) (meta.Rows, error) {
	key, value, assigns := strings.Cut(argument, "=")
	key = strings.TrimSpace(key)
	value = strings.TrimSpace(value)
	words := strings.Fields(strings.ToLower(key))
	switch {
	case assigns:
		if strings.Contains(value, "\n") && !strings.HasPrefix(key, "hivevar:") {
			s.Warn(diag.Warning{Pos: pos, Text: "the value of " + key + " runs over several lines; is a semicolon missing?"})
		}
		return meta.NoRows(), s.Set(key, value)
	case key == "" || key == "-v":
		return meta.TextRows("set", s.listing(key == "-v")), nil
	case len(words) == 3 && words[0] == "time" && words[1] == "zone":
		return meta.NoRows(), s.Settings.Set(conf.TimeZone.Key, strings.Trim(strings.Fields(key)[2], `'"`))
	case len(words) == 2 && words[0] == "role":
		s.Warn(diag.Warning{Pos: pos, Text: "SET ROLE has no effect: minihive checks no privileges"})
		return meta.NoRows(), nil
	case len(words) > 1 && conf.IsSecret(words[0]):
		return nil, diag.Errorf("SET %s has no '='", words[0]).Hint("write SET key=value;")
	case len(words) > 1:
		return nil, diag.Errorf("SET %s has no '='", strings.Join(strings.Fields(key), " ")).Hint("write SET key=value;")
	}
	value, found := s.Settings.Lookup(key)
	if !found {
		value, found = s.variable(key)
		value = conf.Shown(key, value)
	}
	if !found {
		return meta.TextRows("set", []string{key + " is undefined"}), nil
	}
	return meta.TextRows("set", []string{key + "=" + value}), nil
}

// Set does what SET key=value does.
func (s *Session) Set(key, value string) error {
	switch namespace, name, _ := strings.Cut(key, ":"); namespace {
	case "hivevar":
		s.Variables[name] = value
	case "system":
		s.Variables[key] = value
	case "env":
		return diag.Errorf("%s cannot be set", key).Hint("use hivevar:%s", name)
	default:
		return s.setUnlessFixed(strings.TrimPrefix(key, "hiveconf:"), value)
	}
	return nil
}

// listing is what was set; with defaults, also every other setting.
func (s *Session) listing(defaults bool) []string {
	values := maps.Clone(s.Settings)
	for _, declared := range conf.Declarations() {
		if _, set := values[declared.Key]; defaults && !set {
			values[declared.Key] = declared.Default
		}
	}
	for name, value := range s.Variables {
		if !strings.HasPrefix(name, "system:") {
			name = "hivevar:" + name
		}
		values[name] = value
	}
	lines := slices.Sorted(maps.Keys(values))
	for i, key := range lines {
		lines[i] = key + "=" + conf.Shown(key, values[key])
	}
	return lines
}

// Configure sets a key as the session starts. RESET goes back to this value, not to the default.
func (s *Session) Configure(key, value string) error {
	err := s.Set(key, value)
	s.initial = maps.Clone(s.Settings)
	return err
}

func (s *Session) reset(keys []string) meta.Rows {
	if len(keys) == 0 {
		keys = slices.Collect(maps.Keys(s.Settings))
	}
	toDefault := slices.Contains(keys, "-d")
	for _, key := range keys {
		if !s.mayChange(key) {
			continue
		}
		s.Settings.Reset(key)
		if value, ok := s.initial[key]; ok && !toDefault {
			s.Settings[key] = value
		}
	}
	return meta.NoRows()
}

// addFiles records scripts for TRANSFORM. One that is only on the cluster matters only if it is used.
func (s *Session) addFiles(names []string, pos diag.Pos) (meta.Rows, error) {
	files := conf.AddedFiles.Get(s.Settings)
	for _, name := range names {
		file, err := filepath.Abs(strings.TrimPrefix(s.underRoot(strings.Trim(name, `'"`)), "file://"))
		if err == nil {
			_, err = os.Stat(file)
		}
		if err != nil {
			s.Warn(diag.Warning{Pos: pos, Text: "ADD FILE has no effect: " + name + " is not a local file"})
		} else if !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return meta.NoRows(), s.Settings.Set(conf.AddedFiles.Key, strings.Join(files, ","))
}

func (s *Session) underRoot(written string) string {
	return vfs.UnderRoot(conf.Root.Get(s.Settings), written)
}

// ChangesOnlySession reports whether a statement that has a plan leaves the warehouse alone, and changes the session.
func ChangesOnlySession(tree *ast.Node) bool {
	isFunction := slices.Contains([]ast.Kind{ast.CreateMacro, ast.DropMacro, ast.CreateFunction, ast.DropFunction}, tree.Kind)
	return tree.Is(ast.Use) || isFunction && tree.Has(ast.Temporary)
}
