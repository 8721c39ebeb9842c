package report

import (
	"errors"
	"slices"
	"strings"
)

// Diff compares the wall times of the queries that two reports share.
func Diff(before, after *Report) (string, error) {
	var text strings.Builder
	for _, run := range after.Runs {
		at := slices.IndexFunc(before.Runs, func(r *Run) bool { return r.Name == run.Name })
		if at >= 0 {
			text.WriteString(diffTable(before.Runs[at], run).String())
		}
	}
	if text.Len() == 0 {
		return "", errors.New("the two results have no workload in common")
	}
	return text.String(), nil
}

func diffTable(before, after *Run) table {
	t := table{Title: after.Name + ": " + Wall.Name, Head: []string{"query", "variant", "before", "after", "ratio", ""}}
	ratios := map[string]Samples{}
	for _, now := range after.Cells {
		old := before.Cell(now.Query, now.Variant)
		if old == nil {
			continue
		}
		ratio := now.Wall.Median() / old.Wall.Median()
		ratios[now.Variant] = append(ratios[now.Variant], ratio)
		row := []string{now.Query, now.Variant, Wall.text(old), Wall.text(now), numberText(ratio), verdict(old, now)}
		t.Rows = append(t.Rows, row)
	}
	for _, variant := range after.Variants {
		t.Rows = append(t.Rows, []string{"geometric mean", variant, "", "", numberText(ratios[variant].GeoMean()), ""})
	}
	return t
}

// verdict calls a change real only when the two sets of samples do not overlap.
func verdict(old, now *Cell) string {
	switch {
	case len(old.Wall) < 2 || len(now.Wall) < 2:
		return ""
	case now.Wall.Min() > old.Wall.Max():
		return "slower"
	case now.Wall.Max() < old.Wall.Min():
		return "faster"
	}
	return ""
}
