package iceberg

import (
	"encoding/binary"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/twmb/murmur3"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/lake"
)

const identity = "identity"

type partitionSpec struct {
	ID     int              `json:"spec-id"`
	Fields []partitionField `json:"fields"`
}

// partitionField derives a value from a column. A transform that is unknown only skips no files, as the specification asks.
type partitionField struct {
	SourceID  int    `json:"source-id"`
	Transform string `json:"transform"`
}

func (m *metadata) findSpec(id int) *partitionSpec {
	i := slices.IndexFunc(m.Specs, func(spec partitionSpec) bool { return spec.ID == id })
	if i < 0 {
		return nil
	}
	return &m.Specs[i]
}

func (s *partitionSpec) isUnpartitioned() bool {
	return !slices.ContainsFunc(s.Fields, func(f partitionField) bool { return f.Transform != "void" })
}

// parameter reads the 16 of bucket[16]. It is 0 for another transform.
func (p partitionField) parameter(transform string) int64 {
	rest, found := strings.CutPrefix(p.Transform, transform+"[")
	number, err := strconv.ParseInt(strings.TrimSuffix(rest, "]"), 10, 32)
	if !found || err != nil {
		return 0
	}
	return max(number, 0)
}

// partitionKey is the same for the files of one partition, even if a type was widened between them.
func (e *entry) partitionKey() string {
	key := strconv.AppendInt(nil, int64(e.spec.ID), 10)
	for i, value := range e.partition {
		switch typed := value.(type) {
		case nil:
			key = append(key, " null"...)
			continue
		case float32:
			value = float64(typed)
		case time.Time:
			if e.spec.Fields[i].Transform == "day" { // which some writers store as a plain number
				value = types.TimestampOf(typed).Days()
			}
		}
		key = strconv.AppendQuote(key, fmt.Sprint(value))
	}
	return string(key)
}

// identityValue returns the partition's value number i, as the column f shows it.
func (e *entry) identityValue(f *field, i int) (types.Value, error) {
	value, ok := f.fromAvro(e.partition[i])
	if !ok {
		return types.Null, diag.InFile(e.path, "its Iceberg partition has %v for %s, which is no %s", e.partition[i], f.Name, f.primitive)
	}
	if f.isInstant() {
		return lake.LocalTime(value), nil
	}
	return value, nil
}

// fromAvro converts a value of f's type. It leaves an instant in UTC.
func (f *field) fromAvro(stored any) (value types.Value, ok bool) {
	switch stored := stored.(type) {
	case nil:
		return types.Null, true
	case bool:
		return types.BoolValue(stored), f.Type == types.Boolean
	case int32:
		return f.fromInteger(int64(stored))
	case int64:
		return f.fromInteger(stored)
	case time.Duration:
		return f.fromInteger(stored.Microseconds())
	case float32:
		return types.FloatValue(float64(stored)), f.Type.IsFloating()
	case float64:
		return types.FloatValue(stored), f.Type.IsFloating()
	case string:
		return types.StringValue(stored), f.Type == types.String
	case []byte:
		return f.fromBytes(stored)
	case [16]byte:
		return f.fromBytes(stored[:])
	case time.Time:
		if f.Type == types.Date {
			return types.IntValue(types.TimestampOf(stored).Days()), true
		}
		return types.WideValue(types.TimestampOf(stored)), f.Type == types.Timestamp
	case *big.Rat:
		unscaled, ok := types.ParseDecimal(f.Type.AsDecimal(), []byte(stored.FloatString(int(f.Type.Scale))))
		return types.WideValue(unscaled), ok && f.Type.Kind == types.KindDecimal
	default:
		return types.Null, false
	}
}

func (f *field) fromInteger(number int64) (value types.Value, ok bool) {
	if f.Type == types.Timestamp {
		return types.WideValue(types.TimestampOf(time.UnixMicro(number).UTC())), true
	}
	return types.IntValue(number), f.Type.IsInteger() || f.Type == types.Date
}

func (f *field) fromBytes(stored []byte) (value types.Value, ok bool) {
	switch {
	case f.primitive == "uuid":
		parsed, err := uuid.FromBytes(stored)
		return types.StringValue(parsed.String()), err == nil
	case f.Type.Kind == types.KindDecimal && len(stored) > 0:
		number := new(big.Int).SetBytes(stored)
		if stored[0] >= 0x80 { // two's complement
			number.Sub(number, new(big.Int).Lsh(big.NewInt(1), uint(8*len(stored))))
		}
		unscaled, ok := types.FromBig(number)
		return types.WideValue(unscaled), ok
	default:
		return types.StringValue(string(stored)), f.Type.Layout() == types.Views
	}
}

// sourceBounds returns the least and the greatest value of f that a transform turns into stored. They are NULL if unknown.
func (p partitionField) sourceBounds(f *field, stored any) (lower, upper types.Value) {
	if width := p.parameter("truncate"); width > 0 {
		return truncatedBounds(f, stored, width)
	}
	count, ok := asInteger(stored)
	if day, isDate := stored.(time.Time); isDate {
		count = types.TimestampOf(day).Days()
		ok = true
	}
	// Early writers rounded times before 1970 the wrong way, which also put some of them into partition 0.
	if !ok || count <= 0 {
		return types.Null, types.Null
	}
	start := p.periodStart(count)
	end := p.periodStart(count + 1)
	if start.IsZero() {
		return types.Null, types.Null
	}
	lower, _ = f.fromAvro(start)
	upper, _ = f.fromAvro(end.Add(-time.Nanosecond))
	return lower, upper
}

// periodStart is when the period with that number since 1970 begins. It is zero for a transform that is not of time.
func (p partitionField) periodStart(count int64) time.Time {
	epoch := time.Unix(0, 0).UTC()
	switch p.Transform {
	case "year":
		return epoch.AddDate(int(count), 0, 0)
	case "month":
		return epoch.AddDate(0, int(count), 0)
	case "day":
		return epoch.AddDate(0, 0, int(count))
	case "hour":
		return time.Unix(count*3600, 0).UTC()
	default:
		return time.Time{}
	}
}

func truncatedBounds(f *field, stored any, width int64) (lower, upper types.Value) {
	lower, ok := f.fromAvro(stored)
	switch {
	case !ok || !lower.Valid:
		return types.Null, types.Null
	case f.Type.Layout() == types.Views:
		return lower, format.PastPrefix(lower.Str)
	}
	// Near the ends of an integer's range, truncation overflows.
	greatest := lower.Num.Add(types.Widen(width - 1))
	narrow, fits := greatest.Narrow()
	if f.Type.IsInteger() && (!fits || types.Int.Wrap(narrow) != narrow && types.Int.Wrap(lower.Int()) == lower.Int()) {
		return types.Null, types.Null
	}
	return lower, types.WideValue(greatest)
}

// bucketOf returns the bucket of a value of f, unless the type is one that files are not skipped by.
func bucketOf(f *field, value types.Value, buckets int64) (bucket int64, ok bool) {
	var hashed []byte
	switch f.primitive {
	case "int", "long", "date", "time":
		hashed = binary.LittleEndian.AppendUint64(nil, uint64(value.Int()))
	case "timestamp":
		hashed = binary.LittleEndian.AppendUint64(nil, uint64(value.Num.Time().UnixMicro()))
	case "string", "binary":
		hashed = []byte(value.Str)
	default:
		return 0, false
	}
	const signBit = 1 << 31
	return int64(murmur3.Sum32(hashed)&^signBit) % buckets, true
}
