package sqltest

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/cmd/minihive/internal/project"
	"github.com/minihive/minihive/cmd/minihive/internal/rowset"
	"github.com/minihive/minihive/internal/engine"
)

// expectation is a comment block after a statement.
type expectation struct {
	line      int // of its heading
	isError   bool
	errorText string
	rows      []string // each from a line after the heading
	// actual is what --update puts in the place of rows.
	actual []string
}

// expectations finds the blocks of a script, by the index of the statement that each follows.
func expectations(script engine.Script, statements []engine.Statement) (map[int]*expectation, *project.Note) {
	found := map[int]*expectation{}
	var open *expectation
	number, last := 0, -1
	for line := range strings.Lines(script.Text) {
		number++
		for last+1 < len(statements) && statements[last+1].Line <= number {
			last++
		}
		comment, isComment := strings.CutPrefix(strings.TrimLeft(strings.TrimRight(line, "\r\n"), " \t"), "--")
		if !isComment {
			_, comment, _ = strings.Cut(line, "--")
			open = nil
		}
		heading, fault := readHeading(comment)
		isMisplaced := last < 0 || found[last] != nil || number < lastLine(statements[last])
		switch {
		case heading == nil && fault == "":
			if open != nil {
				open.rows = append(open.rows, strings.TrimPrefix(comment, " "))
			}
			continue
		case fault != "":
		case isMisplaced:
			fault = "this block follows no statement; is a semicolon missing?"
		default:
			heading.line = number
			found[last], open = heading, heading
			continue
		}
		return nil, &project.Note{Place: project.Place{File: script.File, Line: number, Column: 1}, Message: fault}
	}
	return found, nil
}

func lastLine(statement engine.Statement) int {
	return statement.Line + strings.Count(statement.Text, "\n")
}

// readHeading returns nil for an ordinary comment. It refuses a heading that would otherwise test nothing.
func readHeading(comment string) (heading *expectation, fault string) {
	words, text, hasColon := strings.Cut(comment, ":")
	text = strings.TrimSpace(text)
	switch strings.ToLower(strings.Join(strings.Fields(words), " ")) {
	case "expect error":
		return &expectation{isError: true, errorText: text}, ""
	case "expect":
		if hasColon && text == "" {
			return &expectation{}, ""
		}
		return nil, `write "-- expect:" on a line of its own, and the rows on the lines after it`
	case "expected", "expects":
		if hasColon && text == "" {
			return nil, `write "-- expect:"`
		}
	}
	return nil, ""
}

// compare returns the expected rows that a result lacks, and those that it has besides.
// Lines match if they are the same, or if their cells are once padding and the last digits of doubles are set aside.
func (e *expectation) compare(result *rowset.Set) (missing, extra []string) {
	wanted, got := rowset.WithoutEqual(e.rows, linesOf(result.Rows), func(line string) string { return line })
	onlyWanted, onlyGot := rowset.Subtract(mapLines(wanted, paddedCells), mapLines(got, exactCells), result.Columns)
	return linesOf(onlyWanted), linesOf(onlyGot)
}

// firstOutOfOrder returns the index of the first row that is not the expected one, or -1. There must be as many of both.
func (e *expectation) firstOutOfOrder(result *rowset.Set) int {
	compare := rowset.Comparer(result.Columns)
	for i, line := range linesOf(result.Rows) {
		if line != e.rows[i] && compare(paddedCells(e.rows[i]), exactCells(line)) != 0 {
			return i
		}
	}
	return -1
}

func exactCells(line string) rowset.Row { return strings.Split(line, " | ") }

func paddedCells(line string) rowset.Row {
	cells := strings.Split(line, "|")
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

func mapLines(lines []string, cells func(string) rowset.Row) (rows []rowset.Row) {
	for _, line := range lines {
		rows = append(rows, cells(line))
	}
	return rows
}

func linesOf(rows []rowset.Row) (lines []string) {
	for _, row := range rows {
		lines = append(lines, row.String())
	}
	return lines
}

// rewritten returns a script with the actual rows in those of its blocks that failed.
func rewritten(text string, blocks []*expectation) string {
	ending := "\n"
	if strings.Contains(text, "\r\n") {
		ending = "\r\n"
	}
	lines := slices.Collect(strings.Lines(strings.TrimSuffix(text, ending) + ending))
	slices.SortFunc(blocks, func(a, b *expectation) int { return b.line - a.line })
	for _, block := range blocks {
		var fresh []string
		for _, row := range block.actual {
			fresh = append(fresh, "-- "+row+ending)
		}
		lines = slices.Replace(lines, block.line, block.line+len(block.rows), fresh...)
	}
	return strings.Join(lines, "")
}
