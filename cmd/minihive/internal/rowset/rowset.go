// Package rowset holds the rows of results as text, and finds those that two results do not share.
package rowset

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
)

// Null is the cell of a NULL. It is not valid UTF-8, so no text equals it.
const Null = "\xffNULL"

// tolerance allows for floating-point sums that were added in another order.
const tolerance = 1e-9

// Row is cells in the hive format.
type Row []string

// String separates the cells by " | ", and keeps them on one line.
func (r Row) String() string { return spelling.Replace(strings.Join(r, " | ")) }

var spelling = strings.NewReplacer(Null, "NULL", "\n", `\n`, "\r", `\r`)

// Key is equal only for equal rows.
func (r Row) Key() string { return strings.Join(r, "\xff\x00") }

// Pick returns the cells at some places.
func (r Row) Pick(places []int) Row {
	picked := make(Row, len(places))
	for i, place := range places {
		picked[i] = r[place]
	}
	return picked
}

// Set is the rows of a result, in their order.
type Set struct {
	Columns []types.Field
	Rows    []Row
}

// Collect reads and closes a result. It refuses one that takes more than so many bytes.
func Collect(result *engine.Result, limit int64) (*Set, error) {
	const overhead = 24 // bytes for a cell, besides its text
	set := &Set{Columns: result.Columns()}
	var size int64
	return set, result.Drain(func(batch *vec.Batch) error {
		for i := range batch.Len {
			row := make(Row, len(batch.Cols))
			for j, column := range batch.Cols {
				row[j] = Null
				if !column.IsNull(i) {
					row[j] = types.Text(column.Type, column.Value(i))
				}
				size += int64(len(row[j]) + overhead)
			}
			set.Rows = append(set.Rows, row)
		}
		if size > limit {
			return diag.Errorf("the rows to compare take more than %s", humanize.IBytes(uint64(limit))).
				Hint("use less data, or raise minihive.memory.limit")
		}
		return nil
	})
}

// Subtract returns the rows that each of a and b has more often than the other, sorted.
func Subtract(a, b []Row, columns []types.Field) (onlyA, onlyB []Row) {
	a, b = WithoutEqual(a, b, Row.Key)
	compare := Comparer(columns)
	slices.SortFunc(a, compare)
	slices.SortFunc(b, compare)
	for len(a) > 0 && len(b) > 0 {
		switch order := compare(a[0], b[0]); {
		case order < 0:
			onlyA, a = append(onlyA, a[0]), a[1:]
		case order > 0:
			onlyB, b = append(onlyB, b[0]), b[1:]
		default:
			a, b = a[1:], b[1:]
		}
	}
	return append(onlyA, a...), append(onlyB, b...)
}

// WithoutEqual pairs off the items of a and b that have the same key, and returns the rest.
func WithoutEqual[T any](a, b []T, key func(T) string) (restA, restB []T) {
	unpaired := make(map[string]int, len(a))
	for _, item := range a {
		unpaired[key(item)]++
	}
	for _, item := range b {
		if k := key(item); unpaired[k] > 0 {
			unpaired[k]--
		} else {
			restB = append(restB, item)
		}
	}
	for _, item := range a {
		if k := key(item); unpaired[k] > 0 {
			unpaired[k]--
			restA = append(restA, item)
		}
	}
	return restA, restB
}

// Comparer orders rows by their exact columns, and then by the floating-point ones, whose last digits do not count.
func Comparer(columns []types.Field) func(a, b Row) int {
	return func(a, b Row) int {
		if len(a) != len(columns) || len(b) != len(columns) {
			return slices.Compare(a, b)
		}
		for _, floating := range []bool{false, true} {
			for i, column := range columns {
				if column.Type.IsFloating() != floating {
					continue
				}
				if order := CompareCells(a[i], b[i], column.Type); order != 0 {
					return order
				}
			}
		}
		return 0
	}
}

// CompareCells orders two cells of a type.
func CompareCells(a, b string, t types.Type) int {
	if !t.IsFloating() {
		return strings.Compare(a, b)
	}
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	gap := math.Abs(x - y)
	switch {
	case errX != nil || errY != nil:
		return strings.Compare(a, b)
	case !math.IsInf(gap, 0) && gap <= tolerance*min(math.Abs(x), math.Abs(y)):
		return 0
	}
	return types.CompareFloats(x, y)
}

// MarshalJSON writes the cells as strings, and NULL as null.
func (r Row) MarshalJSON() ([]byte, error) {
	cells := make([]*string, len(r))
	for i := range r {
		if r[i] != Null {
			cells[i] = &r[i]
		}
	}
	return json.Marshal(cells)
}
