package main

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/model/meta"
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
	before, tail := string([]rune(line)[:cursor]), string([]rune(line)[cursor:])
	head = strings.TrimRightFunc(before, inWord)
	word := before[len(head):]
	if word == "" {
		return head, []string{" "}, tail // a tab in pasted text is only space
	}
	var names []string
	if strings.EqualFold(strings.TrimSpace(head), "set") {
		for _, declared := range conf.Declarations() {
			names = append(names, declared.Key)
		}
	} else {
		qualifier := word[:strings.LastIndexByte(word, '.')+1]
		head, word = head+qualifier, word[len(qualifier):]
		names = namesAfter(s, strings.ToLower(strings.TrimSuffix(qualifier, ".")), earlier+"\n"+line, word)
	}
	for _, name := range names {
		if strings.HasPrefix(strings.ToLower(name), strings.ToLower(word)) {
			choices = append(choices, name)
		}
	}
	slices.Sort(choices)
	return head, slices.Compact(choices), tail
}

// namesAfter lists what may follow a qualifier, which may be empty. What the catalog fails to tell is left out.
func namesAfter(s *engine.Session, qualifier, statement, word string) []string {
	ctx, cancel := context.WithTimeout(context.Background(), completionTimeout)
	defer cancel()
	txn := s.Warehouse.Begin(s.Settings, func(string) {})
	defer txn.Close()
	catalog := txn.Catalog()
	databases, _ := catalog.Databases(ctx)
	if slices.Contains(databases, qualifier) {
		tables, _ := catalog.Tables(ctx, qualifier)
		return tables
	}
	tables, _ := catalog.Tables(ctx, s.Database)
	columns := columnsFor(ctx, catalog, statement, s.Database, databases, tables)
	if qualifier != "" {
		return columns
	}
	words := slices.Concat(strings.Fields(keywords), builtin.Names(), slices.Collect(maps.Keys(s.Macros)))
	if word != strings.ToLower(word) {
		words = strings.Fields(strings.ToUpper(strings.Join(words, " ")))
	}
	return slices.Concat(words, databases, tables, columns)
}

func columnsFor(ctx context.Context, catalog meta.Catalog, statement, current string, databases, tables []string) (columns []string) {
	add := func(database, name string) {
		if table, err := catalog.Table(ctx, database, name); err == nil {
			for _, column := range table.AllColumns() {
				columns = append(columns, column.Name)
			}
		}
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(statement), func(r rune) bool { return !inWord(r) }) {
		if database, name, _ := strings.Cut(word, "."); name != "" && slices.Contains(databases, database) {
			add(database, name)
		} else if slices.Contains(tables, word) {
			add(current, word)
		}
	}
	if len(columns) == 0 && len(tables) <= fewTables {
		for _, name := range tables {
			add(current, name)
		}
	}
	return columns
}
