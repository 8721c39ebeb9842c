package hms

import (
	"fmt"
	"math"
	"math/big"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

// isStorable reports whether the metastore can hold a column's figures. Hive takes a missing bound for NULL, so a column
// that has values must have both. The metastore's database cannot hold NaN or infinity.
func isStorable(s *meta.ColStatistics, rows int64) bool {
	t := s.ColType
	switch {
	case t.IsNested(), t.IsInterval(), t == types.Void, t.Kind == types.KindInstant:
		return false
	case t.Layout() == types.Views, t == types.Boolean, s.NumNulls == rows:
		return true
	case !s.Min.Valid || !s.Max.Valid:
		return false
	case t.IsFloating():
		return isFinite(s.Min.Float) && isFinite(s.Max.Float)
	default:
		return true
	}
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// encodeColumn gives a TIMESTAMP's bounds in seconds and as a BIGINT's, which every version of the metastore accepts.
func encodeColumn(s *meta.ColStatistics) *api.ColumnStatisticsData {
	nulls, distinct := s.NumNulls, s.CountDistinct
	data := &api.ColumnStatisticsData{}
	switch t := s.ColType; {
	case t.Kind == types.KindBoolean:
		data.BooleanStats = &api.BooleanColumnStatsData{NumTrues: s.NumTrues, NumFalses: s.NumFalses, NumNulls: nulls}
	case t.IsInteger():
		low, high := encodeBounds(s, types.Value.Int)
		data.LongStats = &api.LongColumnStatsData{LowValue: low, HighValue: high, NumNulls: nulls, NumDVs: distinct}
	case t.Kind == types.KindTimestamp:
		low, high := encodeBounds(s, func(v types.Value) int64 { return v.Num.Hi })
		data.LongStats = &api.LongColumnStatsData{LowValue: low, HighValue: high, NumNulls: nulls, NumDVs: distinct}
	case t.IsFloating():
		low, high := encodeBounds(s, func(v types.Value) float64 { return v.Float })
		data.DoubleStats = &api.DoubleColumnStatsData{LowValue: low, HighValue: high, NumNulls: nulls, NumDVs: distinct}
	case t.Kind == types.KindDecimal:
		low, high := encodeBounds(s, func(v types.Value) api.Decimal { return encodeDecimal(t, v) })
		data.DecimalStats = &api.DecimalColumnStatsData{LowValue: low, HighValue: high, NumNulls: nulls, NumDVs: distinct}
	case t.Kind == types.KindDate:
		low, high := encodeBounds(s, func(v types.Value) api.Date { return api.Date{DaysSinceEpoch: v.Int()} })
		data.DateStats = &api.DateColumnStatsData{LowValue: low, HighValue: high, NumNulls: nulls, NumDVs: distinct}
	case t.IsText():
		data.StringStats = &api.StringColumnStatsData{
			MaxColLen: s.MaxColLen, AvgColLen: s.AvgColLen, NumNulls: nulls, NumDVs: distinct,
		}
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

// modulus is that of a two's complement number of so many bytes.
func modulus(bytes int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(8*bytes)) }

// encodeDecimal writes the digits as Java's BigInteger does: big-endian, in two's complement.
func encodeDecimal(t types.Type, v types.Value) api.Decimal {
	const size = 16
	unsigned := new(big.Int).Mod(v.Num.Big(), modulus(size))
	return api.Decimal{Unscaled: unsigned.FillBytes(make([]byte, size)), Scale: int16(t.Scale)}
}

func decodeDecimal(t types.Type, d api.Decimal) types.Value {
	const signBit = 0x80
	unscaled := new(big.Int).SetBytes(d.Unscaled)
	if len(d.Unscaled) > 0 && d.Unscaled[0]&signBit != 0 {
		unscaled.Sub(unscaled, modulus(len(d.Unscaled)))
	}
	return parseOrNull(t, fmt.Sprintf("%de%d", unscaled, -int(d.Scale)))
}

func parseOrNull(t types.Type, text string) types.Value {
	value, ok := types.ParseText(t, []byte(text))
	if !ok {
		return types.Null
	}
	return value
}

// decodeColumn keeps bounds only if they are of the column's present type.
func decodeColumn(column meta.Column, data *api.ColumnStatisticsData) *meta.ColStatistics {
	t := column.Type
	s := &meta.ColStatistics{ColName: column.Name, ColType: t}
	setCounts := func(nulls, distinct int64) {
		s.NumNulls = nulls
		s.CountDistinct = distinct
	}
	switch {
	case data.BooleanStats != nil:
		d := data.BooleanStats
		setCounts(d.NumNulls, min(d.NumTrues, 1)+min(d.NumFalses, 1))
		s.NumTrues, s.NumFalses = d.NumTrues, d.NumFalses
	case data.LongStats != nil:
		d := data.LongStats
		setCounts(d.NumNulls, d.NumDVs)
		decodeBounds(s, t.IsInteger(), d.LowValue, d.HighValue, types.IntValue)
		decodeBounds(s, t == types.Timestamp, d.LowValue, d.HighValue, timestampAt)
	case data.TimestampStats != nil:
		d := data.TimestampStats
		setCounts(d.NumNulls, d.NumDVs)
		decodeBounds(s, t == types.Timestamp, d.LowValue, d.HighValue,
			func(v api.Timestamp) types.Value { return timestampAt(v.SecondsSinceEpoch) })
	case data.DoubleStats != nil:
		d := data.DoubleStats
		setCounts(d.NumNulls, d.NumDVs)
		decodeBounds(s, t.IsFloating(), d.LowValue, d.HighValue, types.FloatValue)
	case data.DecimalStats != nil:
		d := data.DecimalStats
		setCounts(d.NumNulls, d.NumDVs)
		decodeBounds(s, t.Kind == types.KindDecimal, d.LowValue, d.HighValue,
			func(v api.Decimal) types.Value { return decodeDecimal(t, v) })
	case data.DateStats != nil:
		d := data.DateStats
		setCounts(d.NumNulls, d.NumDVs)
		decodeBounds(s, t == types.Date, d.LowValue, d.HighValue,
			func(v api.Date) types.Value { return types.IntValue(v.DaysSinceEpoch) })
	case data.StringStats != nil:
		d := data.StringStats
		setCounts(d.NumNulls, d.NumDVs)
		s.MaxColLen, s.AvgColLen = d.MaxColLen, d.AvgColLen
	case data.BinaryStats != nil:
		d := data.BinaryStats
		s.NumNulls = d.NumNulls
		s.MaxColLen, s.AvgColLen = d.MaxColLen, d.AvgColLen
		s.IsEstimated = true // Hive counts no distinct values of a BINARY
	}
	return s
}

func timestampAt(seconds int64) types.Value { return types.WideValue(types.Seconds(seconds, 0)) }

func decodeBounds[T any](s *meta.ColStatistics, fitsType bool, low, high *T, decode func(T) types.Value) {
	if fitsType && low != nil && high != nil {
		s.Min, s.Max = decode(*low), decode(*high)
	}
}
