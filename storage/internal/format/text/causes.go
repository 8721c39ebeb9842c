package text

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format/text/serde"
)

// usualSeparators are in the order in which they are preferred, if a text has as many of one as of another.
const usualSeparators = "\t\x01|;,"

// explain describes a fault, with its likeliest cause.
func (c *cursor) explain(fault serde.Fault, where place) string {
	switch fault.Kind {
	case serde.OneField:
		return c.explainOneField(fault.Text)
	case serde.Coerced:
		return fmt.Sprintf("%s, and reads as %s, as in Hive", c.notOfType(fault), fault.Detail)
	case serde.BadCell:
		if cause := c.causeOfBadCell(fault, where); cause != "" {
			return c.notOfType(fault) + "; " + cause
		}
		return c.notOfType(fault)
	default:
		return "it " + fault.Detail
	}
}

func (c *cursor) notOfType(fault serde.Fault) string {
	column := c.layout.table.Columns[fault.Column]
	return fmt.Sprintf("%s is not of type %s, for column %s", serde.Excerpt(fault.Text), fault.Type, column.Name)
}

// explainMisfit is for a value that an inferred type cannot hold.
func (c *cursor) explainMisfit(fault serde.Fault) string {
	return fmt.Sprintf("has %s in column %s, which does not fit the type %s that was chosen by the start of the file; %s",
		serde.Excerpt(fault.Text), c.layout.table.Columns[fault.Column].Name, fault.Type, serde.SampleAdvice)
}

func (c *cursor) explainOneField(line []byte) string {
	if len(bytes.TrimSpace(line)) == 0 {
		return "it is blank, and counts as a row, as in Hive"
	}
	if other := c.otherSeparator(line); other != "" {
		return serde.Excerpt(line) + "; " + c.separatorAdvice(other)
	}
	return serde.Excerpt(line) + "; it may be a title, or part of a value that holds a line break"
}

// otherSeparator returns the usual separator, other than the table's, of which text has most.
func (c *cursor) otherSeparator(text []byte) (best string) {
	most := 0
	for candidate := range strings.SplitSeq(usualSeparators, "") {
		count := bytes.Count(text, []byte(candidate))
		if count > most && candidate != c.separator() {
			best = candidate
			most = count
		}
	}
	return best
}

func (c *cursor) separatorAdvice(other string) string {
	spell := strings.NewReplacer("\t", `\t`, "\x01", `\001`).Replace
	clause := "ROW FORMAT DELIMITED FIELDS TERMINATED BY '%s'"
	if c.layout.table.RowFormat() == meta.CSVRows {
		clause = "SERDEPROPERTIES ('separatorChar'='%s')"
	}
	return fmt.Sprintf("the table's separator is '%s' but the file's seems to be '%s', so declare "+clause,
		spell(c.separator()), spell(other), spell(other))
}

// causeOfBadCell looks first at how the line was cut, and then at how the value is spelt. It may find nothing.
func (c *cursor) causeOfBadCell(fault serde.Fault, where place) string {
	if c.separator() == "" {
		return ""
	}
	columns := c.layout.table.Columns
	column := columns[fault.Column]
	text := strings.TrimSpace(string(fault.Text))
	isFirstRow := where.offset == 0 && where.lines == c.file.header
	switch other := c.otherSeparator(fault.Text); {
	case column.Type.IsNested():
		return "check COLLECTION ITEMS and MAP KEYS TERMINATED BY"
	case other != "" && fault.Column == 0 && len(columns) > 1:
		return c.separatorAdvice(other)
	case slices.Contains([]string{"null", "none", "na", "n/a", "#n/a", "nan", "-", `\n`}, strings.ToLower(text)):
		return fmt.Sprintf("if that stands for NULL, declare NULL DEFINED AS '%s'", strings.ReplaceAll(text, `\`, `\\`))
	case column.Type == types.Boolean && slices.Contains([]string{"0", "1", "t", "f"}, strings.ToLower(text)):
		return fmt.Sprintf("Hive reads only true and false, unless you SET %s=true", conf.ExtendedBooleans.Key)
	case where.offset == 0 && spellsName(fault.Text, column.Name) || isFirstRow && !hasDigit(text):
		return headerAdvice(where.lines + 1)
	case strings.HasPrefix(text, `"`) || strings.HasSuffix(text, `"`):
		return "the file seems to quote its fields; " + serde.QuotesAdvice
	default:
		return causeInSpelling(column.Type, text)
	}
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// causeInSpelling takes a value without the spaces around it.
func causeInSpelling(t types.Type, text string) string {
	parses := func(t types.Type, text string) bool { return delimited.Parses(t, []byte(text), nil) }
	withoutMarks := strings.NewReplacer(",", "", ".", "", " ", "", "'", "", "$", "", "€", "", "%", "").Replace(text)
	switch {
	case text == "" || parses(t, text):
		return "Hive allows no spaces around it, so read the column as STRING and CAST it"
	case t == types.Timestamp && hasDigit(text):
		return "Hive reads yyyy-MM-dd HH:mm:ss and the patterns in SERDEPROPERTIES ('timestamp.formats'='dd/MM/yyyy HH:mm')"
	case t == types.Date && hasDigit(text):
		return "Hive reads only yyyy-MM-dd, so read the column as STRING and convert it"
	case t == types.Boolean:
		return "Hive reads only true and false"
	case parses(types.Double, text):
		return "the number does not fit, so use a wider type"
	case parses(types.Double, withoutMarks):
		return "numbers take a decimal point and no other marks, so read the column as STRING and clean it"
	default:
		return "check the order of the columns, and whether an earlier field holds the separator"
	}
}
