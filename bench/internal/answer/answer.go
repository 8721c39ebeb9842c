// Package answer decides whether two engines gave the same rows.
//
// Text must match exactly. Numbers match to 1e-6 relative or 2e-4 absolute, because Hive computes in decimals where
// other engines use doubles; two integers must be equal. Order counts as far as the query's ORDER BY decides it.
package answer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	relativeTolerance = 1e-6
	absoluteTolerance = 2e-4
)

// Rows is an answer: its rows' cells, as printed.
type Rows [][]string

// Parse reads lines of tab-separated cells.
func Parse(output string) Rows {
	var rows Rows
	for line := range strings.Lines(output) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	return rows
}

// Ordered reports the first place where got differs from want.
func Ordered(got, want Rows) error {
	if len(got) != len(want) {
		return fmt.Errorf("%d rows, want %d", len(got), len(want))
	}
	for i := range got {
		if compareRows(got[i], want[i]) != 0 {
			return fmt.Errorf("row %d is %q, want %q", i+1, got[i], want[i])
		}
	}
	return nil
}

// within reports a row that is in got more often than in all.
func within(got, all Rows) error {
	unused := sorted(all)
	for _, row := range sorted(got) {
		at := slices.IndexFunc(unused, func(other []string) bool { return compareRows(row, other) == 0 })
		if at < 0 {
			return fmt.Errorf("row %q is not expected", row)
		}
		unused[at] = unused[0]
		unused = unused[1:]
	}
	return nil
}

func sorted(rows Rows) Rows { return slices.SortedFunc(slices.Values(rows), compareRows) }

func compareRows(a, b []string) int { return slices.CompareFunc(a, b, compareCells) }

// compareCells sorts numbers before text, and counts close numbers as equal.
func compareCells(a, b string) int {
	if a == b {
		return 0
	}
	x, aIsNumber := number(a)
	y, bIsNumber := number(b)
	switch {
	case aIsNumber && !bIsNumber:
		return -1
	case bIsNumber && !aIsNumber:
		return 1
	case !aIsNumber:
		return strings.Compare(a, b)
	case isInteger(a) && isInteger(b): // their text tells apart those that share a float64
		return cmp.Or(cmp.Compare(x, y), strings.Compare(a, b))
	case math.Abs(x-y) <= max(absoluteTolerance, relativeTolerance*max(math.Abs(x), math.Abs(y))):
		return 0
	}
	return cmp.Compare(x, y)
}

func isInteger(number string) bool { return !strings.ContainsAny(number, ".eE") }

func number(cell string) (float64, bool) {
	digits := strings.TrimPrefix(cell, "-")
	if digits == "" || !unicode.IsDigit(rune(digits[0])) { // ParseFloat would also take "nan" and "inf"
		return 0, false
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, err == nil && !math.IsInf(x, 0)
}
