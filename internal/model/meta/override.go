package meta

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
)

// OverridePrefix starts the properties of a table or partition that hold figures set by UPDATE STATISTICS. They serve for
// estimates only, until the next ANALYZE.
const OverridePrefix = "minihive.stats."

var (
	basicFigures  = []string{"numRows", "rawDataSize"}
	columnFigures = []string{"numDVs", "numNulls", "lowValue", "highValue", "avgColLen", "maxColLen", "numTrues", "numFalses"}
)

// OverrideKey checks a figure of a column, or of the table if that is nil, and returns the property that holds it.
func OverrideKey(column *Column, figure, text string) (string, error) {
	known, key := basicFigures, OverridePrefix+figure
	if column != nil {
		known, key = columnFigures, OverridePrefix+column.Name+"."+figure
	}
	if !slices.Contains(known, figure) {
		return "", diag.Errorf("there is no statistic %s", figure).Hint("use %s", strings.Join(known, ", "))
	}
	valid := false
	if column == nil {
		_, valid = parseCount(text)
	} else {
		valid = setFigure(&ColStatistics{ColType: column.Type}, figure, text)
	}
	if !valid {
		return "", diag.Errorf("%q is not a value for %s", text, figure)
	}
	return key, nil
}

// WithoutOverrides returns a copy of properties without the figures that were set by hand.
func WithoutOverrides(properties map[string]string) map[string]string {
	kept := maps.Clone(properties)
	maps.DeleteFunc(kept, func(key, _ string) bool { return strings.HasPrefix(key, OverridePrefix) })
	return kept
}

// OverriddenRows returns the number of rows that was set by hand among the properties of a table or partition.
func OverriddenRows(properties map[string]string) (rows int64, set bool) {
	return parseCount(properties[OverridePrefix+"numRows"])
}

func parseCount(text string) (int64, bool) {
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil && n >= 0
}

func setFigure(stats *ColStatistics, figure, text string) (valid bool) {
	switch figure {
	case "numDVs":
		stats.CountDistinct, valid = parseCount(text)
		stats.IsEstimated = false
		stats.IsPrimaryKey = false
		stats.Frequent = nil
	case "numNulls":
		stats.NumNulls, valid = parseCount(text)
	case "maxColLen":
		stats.MaxColLen, valid = parseCount(text)
	case "numTrues":
		stats.NumTrues, valid = parseCount(text)
	case "numFalses":
		stats.NumFalses, valid = parseCount(text)
	case "avgColLen":
		stats.AvgColLen, valid = types.ParseFloat(types.Double, []byte(text))
		valid = valid && stats.AvgColLen >= 0 && stats.AvgColLen < 1<<31
	default:
		bound := &stats.Min
		if figure == "highValue" {
			bound = &stats.Max
		}
		if !stats.ColType.IsNested() {
			*bound, valid = types.ParseText(stats.ColType, []byte(text))
		}
		stats.Histogram, stats.Frequent = nil, nil
	}
	return valid
}

// OverrideColumn applies the figures among properties to stats, and reports whether there were any.
func OverrideColumn(stats *ColStatistics, properties map[string]string) (found bool) {
	if len(properties) == 0 {
		return false
	}
	for _, figure := range columnFigures {
		if text, set := properties[OverridePrefix+stats.ColName+"."+figure]; set {
			found = setFigure(stats, figure, text) || found
		}
	}
	return found
}

// Override applies to stats the figures that were set by hand among the properties of a table or partition.
func Override(stats *Statistics, table *Table, properties map[string]string) {
	if rows, set := OverriddenRows(properties); set {
		stats.NumRows, stats.BasicStatsState = rows, StatsPartial
	}
	if size, set := parseCount(properties[OverridePrefix+"rawDataSize"]); set {
		stats.DataSize, stats.BasicStatsState = size, StatsPartial
	}
	for _, column := range table.Columns {
		figures := stats.ColumnStats[column.Name]
		if figures == nil {
			figures = &ColStatistics{ColName: column.Name, ColType: column.Type}
		}
		if OverrideColumn(figures, properties) {
			stats.ColumnStats[column.Name], stats.ColumnStatsState = figures, StatsPartial
		}
	}
}
