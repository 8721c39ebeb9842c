package text

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

const headerAdvice = "if the files start with a header row, set TBLPROPERTIES ('skip.header.line.count'='%d')"

// The inspections look for the mistakes that no cell would show if the columns are all text.

// inspectHeader compares the names in a line that is skipped with those of the columns.
func (f *Format) inspectHeader(where place, line []byte) {
	cells := f.cellsOf(line)
	if other := f.otherSeparator(line); len(cells) > 1 && cells[1] == nil && other != "" {
		f.noteFile(where, f.separatorAdvice(other))
	}
	for i, cell := range cells {
		at := slices.IndexFunc(f.table.Columns, func(column meta.Column) bool { return spellsName(cell, column.Name) })
		if at >= 0 && at != i {
			f.noteFile(where, fmt.Sprintf("its header has %s as field %d, but that is column %d; fields go to columns by position",
				f.table.Columns[at].Name, i+1, at+1))
			return
		}
	}
}

// inspectFirst looks at a file's first row.
func (f *Format) inspectFirst(where place, line []byte) {
	named := 0
	for i, cell := range f.cellsOf(line) {
		named += vec.Bit(f.table.Columns[i].Type.IsText() && spellsName(cell, f.table.Columns[i].Name))
	}
	holdsBytes := !utf8.ValidString(f.separator()) || slices.ContainsFunc(f.table.Columns, isBinary)
	if named == len(f.table.Columns) {
		f.noteFile(where, "it holds the columns' names; "+fmt.Sprintf(headerAdvice, f.header+1))
	} else if !utf8.Valid(line) && f.charset == nil && !holdsBytes {
		f.noteFile(where, "it is not UTF-8; name its encoding, as in TBLPROPERTIES ('serialization.encoding'='GBK') or 'windows-1252'")
	}
}

// cellsOf returns none for a layout without separators.
func (f *Format) cellsOf(line []byte) [][]byte {
	cells := make([][]byte, len(f.table.Columns))
	if f.separator() == "" || f.layout.split(cells, line) != nil {
		return nil
	}
	return cells
}

func (f *Format) noteFile(where place, detail string) {
	f.faults.note(&f.faults.files, 1, where, func() string { return detail })
}

// explainShort describes a line that has no separator.
func (f *Format) explainShort(line []byte) string {
	if len(bytes.TrimSpace(line)) == 0 {
		return "it is blank, and counts as a row, as in Hive"
	}
	if other := f.otherSeparator(line); other != "" {
		return excerpt(line) + "; " + f.separatorAdvice(other)
	}
	return excerpt(line) + "; it may be a title, or part of a value that holds a line break"
}

func isBinary(column meta.Column) bool { return column.Type == types.Binary }

func spellsName(cell []byte, name string) bool {
	return strings.EqualFold(strings.ReplaceAll(strings.Trim(string(cell), `" `), " ", "_"), name)
}

func (f *Format) separator() string {
	switch l := f.layout.(type) {
	case delimitedLayout:
		return l.Separator()
	case csvLayout:
		return string(l.separator)
	default:
		return ""
	}
}

// otherSeparator returns the usual separator, other than the table's, of which text has most.
func (f *Format) otherSeparator(text []byte) (best string) {
	most := 0
	for _, candidate := range []string{"\t", "\x01", "|", ";", ","} {
		if count := bytes.Count(text, []byte(candidate)); count > most && candidate != f.separator() && f.separator() != "" {
			best, most = candidate, count
		}
	}
	return best
}

func (f *Format) separatorAdvice(other string) string {
	spell := strings.NewReplacer("\t", `\t`, "\x01", `\001`).Replace
	clause := "ROW FORMAT DELIMITED FIELDS TERMINATED BY '%s'"
	if f.table.RowFormat() == meta.CSVRows {
		clause = "SERDEPROPERTIES ('separatorChar'='%s')"
	}
	return fmt.Sprintf("the table's separator is '%s' but the file's seems to be '%s', so declare "+clause,
		spell(f.separator()), spell(other), spell(other))
}

// explain describes a cell that did not parse, with its likeliest cause.
func (f *Format) explain(where place, cell []byte) string {
	column := f.table.Columns[where.column]
	detail := fmt.Sprintf("%s is not of type %s, for column %s", excerpt(cell), column.Type, column.Name)
	if cause := f.cause(where, column, cell); cause != "" {
		return detail + "; " + cause
	}
	return detail
}

func (f *Format) cause(where place, column meta.Column, cell []byte) string {
	text := strings.TrimSpace(string(cell))
	parses := func(t types.Type, text string) bool { return !t.IsNested() && delimited.ValidKey(t, []byte(text)) }
	hasDigit := strings.ContainsAny(text, "0123456789")
	switch other := f.otherSeparator(cell); {
	case f.separator() == "":
		return ""
	case column.Type.IsNested():
		return "check COLLECTION ITEMS and MAP KEYS TERMINATED BY"
	case other != "" && where.column == 0 && len(f.table.Columns) > 1:
		return f.separatorAdvice(other)
	case slices.Contains([]string{"null", "none", "na", "n/a", "#n/a", "nan", "-", `\n`}, strings.ToLower(text)):
		return fmt.Sprintf("if that stands for NULL, declare NULL DEFINED AS '%s'", strings.ReplaceAll(text, `\`, `\\`))
	case where.offset == 0 && (spellsName(cell, column.Name) || where.lines == f.header && !hasDigit):
		return fmt.Sprintf(headerAdvice, where.lines+1)
	case strings.HasPrefix(text, `"`) || strings.HasSuffix(text, `"`):
		return "the file seems to quote its fields, which needs ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
	case text == "" || parses(column.Type, text):
		return "Hive allows no spaces around it, so read the column as STRING and CAST it"
	case column.Type.IsTemporal() && hasDigit:
		return "Hive reads only yyyy-MM-dd and yyyy-MM-dd HH:mm:ss, so read the column as STRING and convert it"
	case column.Type == types.Boolean:
		return "Hive reads only true and false"
	case parses(types.Double, text):
		return "the number does not fit, so use a wider type"
	case parses(types.Double, strings.NewReplacer(",", "", ".", "", " ", "", "'", "", "$", "", "€", "", "%", "").Replace(text)):
		return "numbers take a decimal point and no other marks, so read the column as STRING and clean it"
	default:
		return "check the order of the columns, and whether an earlier field holds the separator"
	}
}
