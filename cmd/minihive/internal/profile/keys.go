package profile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/engine"
)

const (
	distinctError = 0.05 // more than a distinct count is off by
	// A candidate is first tried on a few rows, and only then on all.
	quickCheckRows  = 50_000
	mostQuickChecks = 60
	mostFullChecks  = 8
)

// findKeys returns the columns that have no NULL and no value twice. If there is none, it looks for one such pair.
func (r *profiler) findKeys(ctx context.Context, p *Profile) ([][]string, error) {
	if p.rows < 2 {
		return nil, nil
	}
	usable := slices.DeleteFunc(slices.Clone(p.columns), func(f *field) bool {
		return f.nulls > 0 || f.distinct < 2 || f.typ.IsNested() || f.typ.IsFloating()
	})
	var singles, pairs []candidate
	for i, first := range usable {
		singles = append(singles, candidate{[]string{first.name}, float64(first.distinct)})
		for _, second := range usable[i+1:] {
			pairs = append(pairs, candidate{[]string{first.name, second.name}, float64(first.distinct) * float64(second.distinct)})
		}
	}
	keys, err := r.uniqueAmong(ctx, singles, p.rows, len(singles))
	if err != nil || len(keys) > 0 {
		return keys, err
	}
	// A pair with far more combinations than rows may be unique by chance.
	slices.SortStableFunc(pairs, func(a, b candidate) int { return cmp.Compare(a.combinations, b.combinations) })
	return r.uniqueAmong(ctx, pairs, p.rows, 1)
}

type candidate struct {
	columns      []string
	combinations float64 // the most that their values can make
}

func (r *profiler) uniqueAmong(ctx context.Context, candidates []candidate, rows int64, wanted int) (keys [][]string, err error) {
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.combinations < (1-distinctError)*float64(rows) })
	fullChecks := 0
	for _, c := range candidates[:min(len(candidates), mostQuickChecks)] {
		unique, err := r.isUnique(ctx, c.columns, min(rows, quickCheckRows))
		if err == nil && unique && rows > quickCheckRows {
			fullChecks++
			unique, err = r.isUnique(ctx, c.columns, rows)
		}
		if err != nil {
			return nil, err
		}
		if unique {
			keys = append(keys, c.columns)
		}
		if len(keys) == wanted || fullChecks == mostFullChecks {
			break
		}
	}
	return keys, nil
}

// isUnique reports whether the columns tell apart so many of the table's rows.
func (r *profiler) isUnique(ctx context.Context, columns []string, rows int64) (unique bool, err error) {
	list := quotedList(columns)
	source := r.from
	if rows <= quickCheckRows {
		source = fmt.Sprintf("(SELECT %s FROM %s LIMIT %d)", list, r.from, rows)
	}
	query := fmt.Sprintf("SELECT count(*) FROM (SELECT DISTINCT %s FROM %s t) combinations", list, source)
	err = r.eachRow(ctx, query, func(row []types.Value) { unique = row[0].Int() == rows })
	return unique, err
}

func quotedList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = engine.QuoteName(name)
	}
	return strings.Join(quoted, ", ")
}
