package generate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/data/types"
)

const (
	// Made-up dates lie in the days from firstDay, which is 2024-01-01.
	firstDay, days = 19723, 60
	// Made-up numbers lie between 1 and this. Keys start above it, so that they match nothing by accident.
	largestNumber = 100
	// partitions is how many values a partition key takes if the script does not say which.
	partitions = 3
)

// column is what decides the values that suit a cell.
type column struct {
	id      string // with its table's name
	Name    string
	Type    types.Type
	NotNull bool
	// isKey asks for a value that no other cell has.
	isKey, isPartitionKey bool
}

// values makes up values.
type values struct {
	random *rand.Rand
	keys   int // how many have been given out
	// steps counts the operations that have been computed, so that a search ends alike on every machine.
	steps int
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

func (v *values) fresh(c column) types.Value {
	n := 1 + v.random.IntN(largestNumber)
	if c.isKey {
		v.keys++
		n = largestNumber + v.keys
	} else if c.isPartitionKey {
		n = 1 + n%partitions
	}
	t := c.Type
	switch {
	case t.IsNested():
		return v.nested(c)
	case t.Kind == types.KindBoolean:
		return types.BoolValue(n%2 == 0)
	case t.IsTemporal():
		return v.moment(c, n)
	case t.IsNumeric():
		fraction := 0.0
		if !t.IsInteger() && !c.isKey && !c.isPartitionKey {
			fraction = float64(v.random.IntN(4)) / 4
		}
		return fromNumber(math.Mod(float64(n)+fraction, capacity(t)), t)
	case t.Layout() == types.Views:
		return v.text(c, n)
	}
	return types.Null
}

func (v *values) moment(c column, n int) types.Value {
	if !c.isKey {
		n %= days
	}
	day := int64(firstDay + n)
	if c.Type.Kind == types.KindDate {
		return types.IntValue(day)
	}
	return types.WideValue(types.Seconds(day*types.SecondsPerDay+v.random.Int64N(types.SecondsPerDay), 0))
}

// text is a date if the column's name suggests one, and else that name and a number.
func (v *values) text(c column, n int) types.Value {
	words := strings.Split(c.Name, "_")
	text := cmp.Or(words[len(words)-1], "text") + strconv.Itoa(n)
	if slices.Contains([]string{"dt", "ds", "day", "date"}, words[len(words)-1]) {
		c.Type = types.Date
		text = types.Text(types.Date, v.moment(c, n))
	}
	if room := capacity(c.Type); c.Type.IsText() && float64(len(text)) > room {
		text = strconv.FormatInt(int64(n), 36)
		text = text[max(0, len(text)-int(room)):]
	}
	return types.StringValue(text)
}

func (v *values) nested(c column) types.Value {
	var items []types.Value
	count := 1
	if c.Type.Kind != types.KindStruct {
		count += v.random.IntN(3)
	}
	for range count {
		for i, field := range c.Type.Fields() {
			isMapKey := c.Type.Kind == types.KindMap && i == 0
			items = append(items, v.fresh(column{Name: field.Name, Type: field.Type, isKey: isMapKey}))
		}
	}
	return types.NestedValue(items...)
}

// beyond returns a value above the bound, or below it if direction is -1.
func (v *values) beyond(bound types.Value, t types.Type, direction float64) types.Value {
	switch {
	case t.Kind == types.KindBoolean:
		return types.BoolValue(!bound.Bool())
	case t.IsText():
		return types.StringValue(v.textBeyond(bound.Str, int(direction)))
	case !isScalar(t):
		return v.fresh(column{Type: t})
	}
	x := toNumber(bound, t)
	strides := []float64{unit(t), 1, float64(1 + v.random.IntN(10))}
	switch {
	case t.Kind == types.KindTimestamp:
		strides = append(strides, v.random.Float64()*types.SecondsPerDay, types.SecondsPerDay)
	case t.IsNumeric() && direction > 0:
		strides = append(strides, math.Abs(x)*v.random.Float64()/4, math.Abs(x)*v.random.Float64()*4)
	case t.IsNumeric():
		strides = append(strides, math.Abs(x)*v.random.Float64()/4, math.Abs(x)*v.random.Float64())
	}
	return fromNumber(x+direction*max(pick(v.random, strides), unit(t)), t)
}

// textBeyond keeps the form of a date or of a number.
func (v *values) textBeyond(bound string, direction int) string {
	for _, layout := range layouts {
		if moment, err := time.Parse(layout, bound); err == nil {
			return moment.AddDate(0, 0, direction*(1+v.random.IntN(2)*v.random.IntN(days))).Format(layout)
		}
	}
	if n, err := strconv.Atoi(bound); err == nil {
		next := strconv.Itoa(n + direction)
		return strings.Repeat("0", max(0, len(bound)-len(next))) + next
	}
	if direction > 0 {
		return bound + "x"
	}
	runes := []rune(bound)
	return string(runes[:max(0, len(runes)-1)])
}

// layouts are the usual ways to write a moment in a STRING.
var layouts = []string{time.DateTime, time.DateOnly, "20060102", "2006/01/02", "2006-01", "20060102150405", "02/Jan/2006:15:04:05"}

// momentOf returns the moment that a value stands for, or else some moment.
func (v *values) momentOf(value types.Value, t types.Type) time.Time {
	for _, layout := range layouts {
		if moment, err := time.Parse(layout, types.Text(t, value)); err == nil {
			return moment
		}
	}
	return v.fresh(column{Type: types.Timestamp}).Num.Time()
}

// spellings lists the ways in which a table may hold a moment. Noon is on the same day in nearly every zone.
func spellings(moment time.Time) (texts []string) {
	for _, layout := range layouts {
		texts = append(texts, moment.Format(layout))
	}
	noon := moment.Truncate(24 * time.Hour).Add(12 * time.Hour)
	return append(texts, strconv.FormatInt(noon.Unix(), 10), strconv.FormatInt(moment.Unix(), 10))
}

// isScalar reports whether the values of t lie on a line, as toNumber puts them.
func isScalar(t types.Type) bool { return t.IsNumeric() || t.IsTemporal() }

// toNumber gives a DATE in days, and a TIMESTAMP in seconds.
func toNumber(value types.Value, t types.Type) float64 {
	switch {
	case t.IsFloating():
		return value.Float
	case t.Kind == types.KindTimestamp:
		return float64(value.Num.Hi)
	}
	return value.Num.Float64(int(t.Scale))
}

// fromNumber rounds x, and keeps it within the range of t.
func fromNumber(x float64, t types.Type) types.Value {
	if math.IsNaN(x) {
		return types.Null
	}
	x = min(max(x, -capacity(t)), capacity(t))
	switch t.Kind {
	case types.KindDouble:
		return types.FloatValue(x)
	case types.KindFloat:
		return types.FloatValue(float64(float32(x)))
	case types.KindTimestamp:
		return types.WideValue(types.Seconds(int64(x), 0))
	case types.KindDecimal:
		value, _ := types.ParseText(t, strconv.AppendFloat(nil, x, 'f', -1, 64))
		return value
	}
	return types.IntValue(int64(math.Round(x)))
}

// unitRatio turns a number of one type into one of another.
func unitRatio(from, to types.Type) float64 {
	switch {
	case from.Kind == types.KindDate && to.Kind == types.KindTimestamp:
		return types.SecondsPerDay
	case from.Kind == types.KindTimestamp && to.Kind == types.KindDate:
		return 1.0 / types.SecondsPerDay
	}
	return 1
}

// unit is the least step between values that is worth taking.
func unit(t types.Type) float64 {
	if t.IsFloating() {
		return 0.001
	}
	return math.Pow10(-int(t.Scale))
}

// capacity is the largest value of a type, or the length of its longest text.
func capacity(t types.Type) float64 {
	const lastDay = 2_932_896 // 9999-12-31
	switch {
	case t.IsInteger():
		return math.Exp2(float64(min(t.Bits(), 63)-1)) - 1
	case t.Kind == types.KindDecimal:
		return math.Pow10(int(t.Precision-t.Scale)) - unit(t)
	case t.IsTemporal():
		return lastDay * unitRatio(types.Date, t)
	case t.Length > 0:
		return float64(t.Length)
	}
	return math.MaxFloat32
}

// fit returns a value of an alike type as one of t, if t can hold it.
func fit(value types.Value, t types.Type) (types.Value, bool) {
	switch {
	case !value.Valid:
		return value, true
	case t.IsText():
		return types.StringValue(string(t.Clip([]byte(value.Str)))), true
	case t.IsNumeric():
		return value, math.Abs(toNumber(value, t)) <= capacity(t)
	}
	return value, true
}
