package hms

import (
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

// Spark ignores Hive's column statistics, and keeps its own among a table's parameters.
const (
	sparkKey          = "spark.sql.statistics."
	sparkNumRowsKey   = sparkKey + "numRows"
	sparkTotalSizeKey = sparkKey + "totalSize"
	sparkColumnKey    = sparkKey + "colStats." // and a column's name, a dot and a figure's name
)

func putSparkStatistics(parameters map[string]string, s meta.Statistics) {
	if s.BasicStatsState != meta.StatsComplete {
		maps.DeleteFunc(parameters, func(key, _ string) bool { return strings.HasPrefix(key, sparkKey) })
		return
	}
	parameters[sparkNumRowsKey], parameters[sparkTotalSizeKey] = strconv.FormatInt(s.NumRows, 10), strconv.FormatInt(s.TotalFileSize, 10)
	for name, column := range s.ColumnStats {
		t, key := column.ColType, sparkColumnKey+name+"."
		if t.IsNested() {
			continue
		}
		figures := map[string]int64{"version": 2, "distinctCount": column.CountDistinct, "nullCount": column.NumNulls}
		if figures["avgLen"], figures["maxLen"] = sparkWidth(t), sparkWidth(t); t.Layout() == types.Views {
			figures["avgLen"], figures["maxLen"] = int64(math.Ceil(column.AvgColLen)), column.MaxColLen
		}
		for figure, n := range figures {
			parameters[key+figure] = strconv.FormatInt(n, 10)
		}
		for figure, bound := range map[string]types.Value{"min": column.Min, "max": column.Max} {
			if delete(parameters, key+figure); bound.Valid && t.Layout() != types.Views {
				parameters[key+figure] = sparkText(t, bound)
			}
		}
	}
}

// sparkWidth is the bytes that Spark counts for a value of a fixed size.
func sparkWidth(t types.Type) int64 {
	switch {
	case t == types.Boolean, t == types.TinyInt:
		return 1
	case t == types.SmallInt:
		return 2
	case t == types.Int, t == types.Float, t == types.Date:
		return 4
	case t.Precision > types.MaxNarrowPrecision:
		return 16
	}
	return 8
}

// sparkText gives a timestamp exactly six digits after the point, as Spark parses no other.
func sparkText(t types.Type, v types.Value) string {
	text := types.Text(t, v)
	if t != types.Timestamp {
		return text
	}
	const fraction = ".000000"
	whole := len("2006-01-02 15:04:05")
	if len(text) == whole {
		return text + fraction
	}
	return (text + fraction[1:])[:whole+len(fraction)]
}

func decodeSparkColumn(column meta.Column, parameters map[string]string) *meta.ColStatistics {
	figure := func(name string) string { return parameters[sparkColumnKey+column.Name+"."+name] }
	number := func(name string) int64 { return parsed(types.BigInt, figure(name)).Int() }
	if figure("distinctCount") == "" {
		return nil
	}
	s := &meta.ColStatistics{
		ColName: column.Name, ColType: column.Type, CountDistinct: number("distinctCount"), NumNulls: number("nullCount"),
		AvgColLen: float64(number("avgLen")), MaxColLen: number("maxLen"),
	}
	if figure("min") != "" && figure("max") != "" {
		s.Min, s.Max = parsed(column.Type, figure("min")), parsed(column.Type, figure("max"))
	}
	return s
}
