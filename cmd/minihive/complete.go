package main

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/model/access"
)

const (
	keywords = `add all alter analyze and as asc between by case cast cluster columns comment compute create cross cube
		database databases delimited desc describe directory distinct distribute drop else end except exists explain extended
		external fields format formatted from full function functions group grouping having in inner inpath insert intersect
		interval into is join lateral left like limit load local location logical msck not null nulls on or order outer over
		overwrite parquet partition partitioned partitions rename repair reset right rlike rollup row select semi set show sort
		source statistics stored table tables tablesample tblproperties temporary terminated then transform truncate union use
		using values view when where window with`
	// With no table named yet, columns come from the current database if it has no more tables than this.
	fewTables = 50
	// completionTimeout keeps a slow metastore from freezing the line.
	completionTimeout = 2 * time.Second
)

func inWord(r rune) bool { return r == '_' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// complete offers endings for the word before the cursor. Earlier lines of the statement tell which tables matter.
func complete(s *engine.Session, earlier, line string, cursor int) (head string, choices []string, tail string) {
	before := string([]rune(line)[:cursor])
	tail = line[len(before):]
	head = strings.TrimRightFunc(before, inWord)
	word := before[len(head):]
	if word == "" {
		return head, []string{" "}, tail // a tab in pasted text is only space
	}
	if strings.EqualFold(strings.TrimSpace(head), "set") {
		return head, startingWith(word, settingKeys()), tail
	}
	afterDot := strings.LastIndexByte(word, '.') + 1
	qualifier := strings.ToLower(strings.TrimSuffix(word[:afterDot], "."))
	names := namesAfter(s, qualifier, earlier+"\n"+line, word[afterDot:])
	return head + word[:afterDot], startingWith(word[afterDot:], names), tail
}

func settingKeys() (keys []string) {
	for _, declared := range conf.Declarations() {
		keys = append(keys, declared.Key)
	}
	return keys
}

// startingWith leaves out names with control characters, which the editor would print as they are.
func startingWith(prefix string, names []string) (choices []string) {
	for _, name := range names {
		if strings.HasPrefix(strings.ToLower(name), strings.ToLower(prefix)) && render.Printable(name) == name {
			choices = append(choices, name)
		}
	}
	slices.Sort(choices)
	return slices.Compact(choices)
}

// namesAfter lists what may follow a qualifier, which may be empty. What the catalog fails to tell is left out.
func namesAfter(s *engine.Session, qualifier, statement, word string) []string {
	ctx, cancel := context.WithTimeout(context.Background(), completionTimeout)
	defer cancel()
	env := access.Begin(ctx, s.Warehouse, s.Settings, func(diag.Warning) {})
	defer env.Close()
	catalog := env.Snapshot.Catalog()
	databases, _ := catalog.Databases(ctx)
	if slices.Contains(databases, qualifier) {
		tables, _ := catalog.Tables(ctx, qualifier)
		return tables
	}
	tables, _ := catalog.Tables(ctx, s.Database)
	var columns []string
	for _, name := range tablesOfInterest(statement, s.Database, databases, tables) {
		table, err := catalog.Table(ctx, name.database, name.table)
		if err != nil {
			continue
		}
		for _, column := range table.AllColumns() {
			columns = append(columns, column.Name)
		}
	}
	if qualifier != "" {
		return columns
	}
	words := slices.Concat(strings.Fields(keywords), builtin.Names(), slices.Collect(maps.Keys(s.Macros)))
	if word != strings.ToLower(word) {
		words = strings.Fields(strings.ToUpper(strings.Join(words, " ")))
	}
	return slices.Concat(words, databases, tables, columns)
}

type tableName struct{ database, table string }

// tablesOfInterest lists the tables that a statement names, or else all in the current database if those are few.
func tablesOfInterest(statement, current string, databases, tables []string) (names []tableName) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(statement), func(r rune) bool { return !inWord(r) }) {
		database, table, _ := strings.Cut(word, ".")
		if table != "" && slices.Contains(databases, database) {
			names = append(names, tableName{database, table})
		} else if slices.Contains(tables, word) {
			names = append(names, tableName{current, word})
		}
	}
	if len(names) == 0 && len(tables) <= fewTables {
		for _, table := range tables {
			names = append(names, tableName{current, table})
		}
	}
	return names
}
