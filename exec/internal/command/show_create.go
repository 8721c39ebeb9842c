package command

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// script builds a statement that would make a definition again.
type script struct{ lines []string }

func (s *script) add(format string, args ...any) {
	s.lines = append(s.lines, fmt.Sprintf(format, args...))
}

// list adds a heading with its items in parentheses, one a line, unless there are none.
func (s *script) list(heading string, items []string) {
	if len(items) > 0 {
		s.lines = append(s.lines, strings.Split(heading+"(\n  "+strings.Join(items, ",\n  ")+")", "\n")...)
	}
}

// clause adds a keyword and its string, unless that is empty.
func (s *script) clause(keyword, text string) {
	if text != "" {
		s.lines = append(s.lines, keyword, "  "+quote(text))
	}
}

func (s *script) comment(text string) {
	if text != "" {
		s.add("COMMENT %s", quote(text))
	}
}

func (s *script) properties(heading string, values map[string]string) {
	var items []string
	for _, pair := range sortedPairs(values) {
		items = append(items, quote(pair[0])+"="+quote(pair[1]))
	}
	s.list(heading+" ", items)
}

func showCreateDatabase(database *meta.Database) meta.Rows {
	var s script
	s.add("CREATE DATABASE %s", backtick(database.Name))
	s.comment(database.Comment)
	s.clause("LOCATION", database.Location)
	s.properties("WITH DBPROPERTIES", database.Properties)
	return meta.TextRows("createdb_stmt", s.lines)
}

func showCreateTable(show *ir.ShowCreateTable) meta.Rows {
	table := show.Table
	name := backtick(cmp.Or(table.Name, filepath.Base(table.Location)))
	if show.Qualified {
		name = backtick(table.Database) + "." + name
	}
	var s script
	if table.Kind == meta.View {
		s.view(table, name)
	} else {
		s.table(table, name)
	}
	return meta.TextRows("createtab_stmt", s.lines)
}

func (s *script) view(view *meta.Table, name string) {
	s.list("CREATE VIEW "+name, declarations(view.Columns, false))
	s.comment(view.Comment)
	s.properties("TBLPROPERTIES", view.Properties)
	s.lines = append(s.lines, strings.Split("AS "+view.ViewText, "\n")...)
}

func (s *script) table(table *meta.Table, name string) {
	var kind string
	if table.Kind == meta.Temporary {
		kind = "TEMPORARY "
	}
	if !table.OwnsFiles() {
		kind += "EXTERNAL "
	}
	s.list("CREATE "+kind+"TABLE "+name, declarations(table.Columns, true))
	s.comment(table.Comment)
	s.list("PARTITIONED BY ", declarations(table.PartitionKeys, true))
	if table.Buckets.Count > 0 {
		s.list("CLUSTERED BY ", backticks(table.Buckets.Columns))
		s.list("SORTED BY ", sortedBy(table.Buckets))
		s.add("INTO %d BUCKETS", table.Buckets.Count)
	}
	serde, input, output := table.Classes()
	s.clause("ROW FORMAT SERDE", serde)
	s.properties("WITH SERDEPROPERTIES", table.SerDeProperties)
	s.clause("STORED AS INPUTFORMAT", input)
	s.clause("OUTPUTFORMAT", output)
	s.clause("LOCATION", table.Location)
	s.properties("TBLPROPERTIES", table.Properties)
}

func declarations(columns []meta.Column, withTypes bool) []string {
	list := make([]string, len(columns))
	for i, column := range columns {
		list[i] = backtick(column.Name)
		if withTypes {
			list[i] += " " + typeText(column.Type)
		}
		if column.NotNull {
			list[i] += " NOT NULL"
		}
		if column.Default != "" {
			list[i] += " DEFAULT " + column.Default
		}
		if column.Comment != "" {
			list[i] += " COMMENT " + quote(column.Comment)
		}
	}
	return list
}

// typeText is Type.String with the members of structs quoted, since they may be reserved words.
func typeText(t types.Type) string {
	if !t.IsNested() {
		return t.String()
	}
	var members []string
	for _, field := range t.Parameters() {
		member := typeText(field.Type)
		if t.Kind == types.KindStruct {
			member = backtick(field.Name) + ":" + member
		}
		members = append(members, member)
	}
	return t.Kind.String() + "<" + strings.Join(members, ",") + ">"
}

func backtick(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

func backticks(names []string) []string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = backtick(name)
	}
	return quoted
}

func quote(text string) string {
	return "'" + strings.ReplaceAll(visible(strings.ReplaceAll(text, `\`, `\\`)), "'", `\'`) + "'"
}

// visible writes control characters as the escapes of a string literal.
func visible(text string) string {
	var shown []byte
	for _, c := range []byte(text) {
		if i := strings.IndexByte("\t\n\r", c); i >= 0 {
			shown = append(shown, '\\', "tnr"[i])
		} else if c < ' ' {
			shown = fmt.Appendf(shown, `\u%04X`, c)
		} else {
			shown = append(shown, c)
		}
	}
	return string(shown)
}

func sortedBy(buckets meta.Buckets) []string {
	keys := backticks(buckets.SortedBy)
	for i, name := range buckets.SortedBy {
		if slices.Contains(buckets.Descending, name) {
			keys[i] += " DESC"
		}
	}
	return keys
}
