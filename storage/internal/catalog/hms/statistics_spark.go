package hms

import (
	"math"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

// Spark ignores Hive's column statistics, and keeps its own among a table's parameters. It answers no query from them.
const (
	sparkStatisticsKey = "spark.sql.statistics."
	sparkNumRowsKey    = sparkStatisticsKey + "numRows"
	sparkTotalSizeKey  = sparkStatisticsKey + "totalSize"
)

func sparkColumnKey(column, figure string) string {
	return sparkStatisticsKey + "colStats." + column + "." + figure
}

func putSparkStatistics(parameters map[string]string, s meta.Statistics) {
	if s.BasicStatsState != meta.StatsComplete {
		deleteByPrefix(parameters, sparkStatisticsKey)
		return
	}
	parameters[sparkNumRowsKey] = strconv.FormatInt(s.NumRows, 10)
	parameters[sparkTotalSizeKey] = strconv.FormatInt(s.TotalFileSize, 10)
	for name, column := range s.ColumnStats {
		if !column.ColType.IsNested() {
			putSparkColumn(parameters, name, column)
		}
	}
}

func putSparkColumn(parameters map[string]string, name string, s *meta.ColStatistics) {
	const version = 2
	average, longest := sparkLengths(s)
	figures := map[string]int64{
		"version": version, "distinctCount": s.CountDistinct, "nullCount": s.NumNulls, "avgLen": average, "maxLen": longest,
	}
	for figure, count := range figures {
		parameters[sparkColumnKey(name, figure)] = strconv.FormatInt(count, 10)
	}
	for figure, bound := range map[string]types.Value{"min": s.Min, "max": s.Max} {
		if bound.Valid && s.ColType.Layout() != types.Views {
			parameters[sparkColumnKey(name, figure)] = sparkText(s.ColType, bound)
		} else {
			delete(parameters, sparkColumnKey(name, figure))
		}
	}
}

// sparkLengths is the bytes that Spark counts for a column's values.
func sparkLengths(s *meta.ColStatistics) (average, longest int64) {
	switch t := s.ColType; {
	case t.Layout() == types.Views:
		return int64(math.Ceil(s.AvgColLen)), s.MaxColLen
	case t == types.Boolean, t == types.TinyInt:
		return 1, 1
	case t == types.SmallInt:
		return 2, 2
	case t == types.Int, t == types.Float, t == types.Date:
		return 4, 4
	case t.Precision > types.MaxNarrowPrecision:
		return 16, 16
	default:
		return 8, 8
	}
}

// sparkText gives a timestamp exactly six digits after the point, as Spark parses no other.
func sparkText(t types.Type, v types.Value) string {
	text := types.Text(t, v)
	if t != types.Timestamp {
		return text
	}
	const zeros = "000000"
	seconds, fraction, _ := strings.Cut(text, ".")
	return seconds + "." + (fraction + zeros)[:len(zeros)]
}

func hasSparkColumn(column meta.Column, parameters map[string]string) bool {
	return parameters[sparkColumnKey(column.Name, "distinctCount")] != ""
}

func decodeSparkColumn(column meta.Column, parameters map[string]string) *meta.ColStatistics {
	text := func(figure string) string { return parameters[sparkColumnKey(column.Name, figure)] }
	number := func(figure string) int64 { return parseOrNull(types.BigInt, text(figure)).Int() }
	s := &meta.ColStatistics{
		ColName:       column.Name,
		ColType:       column.Type,
		CountDistinct: number("distinctCount"),
		NumNulls:      number("nullCount"),
		AvgColLen:     float64(number("avgLen")),
		MaxColLen:     number("maxLen"),
	}
	if text("min") != "" && text("max") != "" {
		s.Min = parseOrNull(column.Type, text("min"))
		s.Max = parseOrNull(column.Type, text("max"))
	}
	return s
}
