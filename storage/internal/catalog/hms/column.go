package hms

import (
	"fmt"
	"math"
	"math/big"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

// encodeColumn gives a TIMESTAMP's bounds in seconds and as a BIGINT's, which every version of the metastore accepts.
func encodeColumn(s *meta.ColStatistics) *api.ColumnStatisticsData {
	data, nulls, distinct := &api.ColumnStatisticsData{}, s.NumNulls, s.CountDistinct
	switch t := s.ColType; {
	case t.Kind == types.KindBoolean:
		data.BooleanStats = &api.BooleanColumnStatsData{NumTrues: s.NumTrues, NumFalses: s.NumFalses, NumNulls: nulls}
	case t.IsInteger(), t.Kind == types.KindTimestamp:
		low, high := encodeBounds(s, func(v types.Value) int64 { return wholeUnits(t, v) })
		data.LongStats = &api.LongColumnStatsData{LowValue: low, HighValue: high, NumNulls: nulls, NumDVs: distinct}
	case t.IsFloating():
		low, high := encodeBounds(s, func(v types.Value) float64 { return v.Float })
		if low != nil && (math.IsNaN(*high-*low) || math.IsInf(*high-*low, 0)) { // the metastore's database cannot hold NaN or infinity
			low, high = nil, nil
		}
		data.DoubleStats = &api.DoubleColumnStatsData{LowValue: low, HighValue: high, NumNulls: nulls, NumDVs: distinct}
	case t.Kind == types.KindDecimal:
		low, high := encodeBounds(s, func(v types.Value) api.Decimal { return encodeDecimal(t, v) })
		data.DecimalStats = &api.DecimalColumnStatsData{LowValue: low, HighValue: high, NumNulls: nulls, NumDVs: distinct}
	case t.Kind == types.KindDate:
		low, high := encodeBounds(s, func(v types.Value) api.Date { return api.Date{DaysSinceEpoch: v.Int()} })
		data.DateStats = &api.DateColumnStatsData{LowValue: low, HighValue: high, NumNulls: nulls, NumDVs: distinct}
	case t.IsText():
		data.StringStats = &api.StringColumnStatsData{MaxColLen: s.MaxColLen, AvgColLen: s.AvgColLen, NumNulls: nulls, NumDVs: distinct}
	default:
		data.BinaryStats = &api.BinaryColumnStatsData{MaxColLen: s.MaxColLen, AvgColLen: s.AvgColLen, NumNulls: nulls}
	}
	return data
}

func encodeBounds[T any](s *meta.ColStatistics, encode func(types.Value) T) (low, high *T) {
	if !s.Min.Valid || !s.Max.Valid {
		return nil, nil
	}
	return new(encode(s.Min)), new(encode(s.Max))
}

func wholeUnits(t types.Type, v types.Value) int64 {
	if t.Kind == types.KindTimestamp {
		return v.Num.Hi // its seconds
	}
	return v.Int()
}

// encodeDecimal writes the digits as Java's BigInteger does: big-endian, in two's complement.
func encodeDecimal(t types.Type, v types.Value) api.Decimal {
	const size = 16
	unsigned := new(big.Int).Mod(v.Num.Big(), new(big.Int).Lsh(big.NewInt(1), 8*size))
	return api.Decimal{Unscaled: unsigned.FillBytes(make([]byte, size)), Scale: int16(t.Scale)}
}

func decodeDecimal(t types.Type, d api.Decimal) types.Value {
	unscaled := new(big.Int).SetBytes(d.Unscaled)
	if len(d.Unscaled) > 0 && d.Unscaled[0] >= 0x80 {
		unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(d.Unscaled))))
	}
	return parsed(t, fmt.Sprintf("%de%d", unscaled, -int(d.Scale)))
}

func parsed(t types.Type, text string) types.Value {
	if value, ok := types.ParseText(t, []byte(text)); ok {
		return value
	}
	return types.Null
}

// decodeColumn keeps bounds only if they are of the column's present type.
func decodeColumn(column meta.Column, data *api.ColumnStatisticsData) *meta.ColStatistics {
	t, s := column.Type, &meta.ColStatistics{ColName: column.Name, ColType: column.Type}
	isTimestamp := t.Kind == types.KindTimestamp
	seconds := func(n int64) types.Value { return types.WideValue(types.Seconds(n, 0)) }
	if d := data.BooleanStats; d != nil {
		s.NumNulls, s.NumTrues, s.NumFalses = d.NumNulls, d.NumTrues, d.NumFalses
		s.CountDistinct = min(d.NumTrues, 1) + min(d.NumFalses, 1)
	} else if d := data.LongStats; d != nil {
		s.NumNulls, s.CountDistinct = d.NumNulls, d.NumDVs
		decodeBounds(s, t.IsInteger(), d.LowValue, d.HighValue, types.IntValue)
		decodeBounds(s, isTimestamp, d.LowValue, d.HighValue, seconds)
	} else if d := data.TimestampStats; d != nil {
		s.NumNulls, s.CountDistinct = d.NumNulls, d.NumDVs
		decodeBounds(s, isTimestamp, d.LowValue, d.HighValue, func(v api.Timestamp) types.Value { return seconds(v.SecondsSinceEpoch) })
	} else if d := data.DoubleStats; d != nil {
		s.NumNulls, s.CountDistinct = d.NumNulls, d.NumDVs
		decodeBounds(s, t.IsFloating(), d.LowValue, d.HighValue, types.FloatValue)
	} else if d := data.DecimalStats; d != nil {
		s.NumNulls, s.CountDistinct = d.NumNulls, d.NumDVs
		decodeBounds(s, t.Kind == types.KindDecimal, d.LowValue, d.HighValue,
			func(v api.Decimal) types.Value { return decodeDecimal(t, v) })
	} else if d := data.DateStats; d != nil {
		s.NumNulls, s.CountDistinct = d.NumNulls, d.NumDVs
		decodeBounds(s, t == types.Date, d.LowValue, d.HighValue,
			func(v api.Date) types.Value { return types.IntValue(v.DaysSinceEpoch) })
	} else if d := data.StringStats; d != nil {
		s.NumNulls, s.CountDistinct, s.MaxColLen, s.AvgColLen = d.NumNulls, d.NumDVs, d.MaxColLen, d.AvgColLen
	} else if d := data.BinaryStats; d != nil {
		s.NumNulls, s.MaxColLen, s.AvgColLen, s.IsEstimated = d.NumNulls, d.MaxColLen, d.AvgColLen, true
	}
	return s
}

func decodeBounds[T any](s *meta.ColStatistics, fitsType bool, low, high *T, decode func(T) types.Value) {
	if fitsType && low != nil && high != nil {
		s.Min, s.Max = decode(*low), decode(*high)
	}
}
