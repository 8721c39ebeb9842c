package message

// Range is the least and the greatest of some values, and their sum.
type Range[T any] struct{ Min, Max, Sum Optional[T] }

// Statistics describes a column's values in a file, a stripe or a row group. Its kind decides which fields are set.
type Statistics struct {
	Values  Optional[int64] // how many are not NULL
	HasNull Optional[bool]

	// Integers are those of an integer type, days of a Date, or the milliseconds of a timestamp as if it were in UTC.
	Integers Range[int64]
	Doubles  Range[float64]
	// Texts are the digits of a Decimal, or strings. A short string may stand for a bound that was too long.
	Texts     Range[string]
	TextBytes Optional[int64] // the length of all strings or Binary values
	Trues     Optional[int64]
}

const (
	statisticsValues    = 1
	statisticsInteger   = 2
	statisticsDouble    = 3
	statisticsString    = 4
	statisticsBoolean   = 5
	statisticsDecimal   = 6
	statisticsDate      = 7
	statisticsBinary    = 8
	statisticsTimestamp = 9
	statisticsHasNull   = 10

	rangeMin = 1
	rangeMax = 2
	rangeSum = 3

	stringLowerBound = 4
	stringUpperBound = 5
	booleanCounts    = 1
	binarySum        = 1
	timestampMinUTC  = 3
	timestampMaxUTC  = 4
)

// DecodeStatistics is the inverse of Encode. Malformed statistics say nothing.
func DecodeStatistics(data []byte) Statistics {
	var d decoder
	var s Statistics
	for f := range d.fields(data) {
		switch f.number {
		case statisticsValues:
			s.Values = Some(f.size())
		case statisticsHasNull:
			s.HasNull = Some(f.value != 0)
		case statisticsInteger, statisticsDate:
			s.Integers = decodeRange(&d, f.bytes, field.signed)
		case statisticsDouble:
			s.Doubles = decodeRange(&d, f.bytes, field.double)
		case statisticsDecimal:
			s.Texts = decodeRange(&d, f.bytes, func(f field) string { return string(f.bytes) })
		case statisticsString:
			s.decodeStrings(&d, f.bytes)
		case statisticsBoolean:
			s.decodeBooleans(&d, f.bytes)
		case statisticsBinary:
			s.decodeBinary(&d, f.bytes)
		case statisticsTimestamp:
			s.decodeTimestamps(&d, f.bytes)
		}
	}
	if d.err != nil {
		return Statistics{}
	}
	return s
}

func decodeRange[T any](d *decoder, data []byte, value func(field) T) (r Range[T]) {
	for f := range d.fields(data) {
		switch f.number {
		case rangeMin:
			r.Min = Some(value(f))
		case rangeMax:
			r.Max = Some(value(f))
		case rangeSum:
			r.Sum = Some(value(f))
		}
	}
	return r
}

func (s *Statistics) decodeStrings(d *decoder, data []byte) {
	for f := range d.fields(data) {
		switch f.number {
		case rangeMin, stringLowerBound:
			s.Texts.Min = Some(string(f.bytes))
		case rangeMax, stringUpperBound:
			s.Texts.Max = Some(string(f.bytes))
		case rangeSum:
			s.TextBytes = Some(f.signed())
		}
	}
}

func (s *Statistics) decodeBooleans(d *decoder, data []byte) {
	var counts []int64
	for f := range d.fields(data) {
		if f.number == booleanCounts {
			counts = d.appendNumbers(counts, f)
		}
	}
	if len(counts) == 1 {
		s.Trues = Some(counts[0])
	}
}

func (s *Statistics) decodeBinary(d *decoder, data []byte) {
	for f := range d.fields(data) {
		if f.number == binarySum {
			s.TextBytes = Some(f.signed())
		}
	}
}

// decodeTimestamps passes over the older bounds, which are in a time zone that they do not name.
func (s *Statistics) decodeTimestamps(d *decoder, data []byte) {
	for f := range d.fields(data) {
		switch f.number {
		case timestampMinUTC:
			s.Integers.Min = Some(f.signed())
		case timestampMaxUTC:
			s.Integers.Max = Some(f.signed())
		}
	}
}

// Encode returns the message's bytes, for a column of the given kind.
func (s *Statistics) Encode(kind Kind) []byte {
	var e, details encoder
	e.number(statisticsValues, s.Values.Value)
	switch kind {
	case Boolean:
		details.packed(booleanCounts, []int64{s.Trues.Value})
		e.bytes(statisticsBoolean, details)
	case Byte, Short, Int, Long:
		details.signed(rangeMin, s.Integers.Min)
		details.signed(rangeMax, s.Integers.Max)
		details.signed(rangeSum, s.Integers.Sum)
		e.bytes(statisticsInteger, details)
	case Float, Double:
		details.double(rangeMin, s.Doubles.Min)
		details.double(rangeMax, s.Doubles.Max)
		details.double(rangeSum, s.Doubles.Sum)
		e.bytes(statisticsDouble, details)
	case String, Varchar, Char:
		details.text(rangeMin, s.Texts.Min)
		details.text(rangeMax, s.Texts.Max)
		details.signed(rangeSum, s.TextBytes)
		e.bytes(statisticsString, details)
	case Binary:
		details.signed(binarySum, s.TextBytes)
		e.bytes(statisticsBinary, details)
	case Decimal:
		details.text(rangeMin, s.Texts.Min)
		details.text(rangeMax, s.Texts.Max)
		e.bytes(statisticsDecimal, details)
	case Date:
		details.signed(rangeMin, s.Integers.Min)
		details.signed(rangeMax, s.Integers.Max)
		e.bytes(statisticsDate, details)
	case Timestamp, Instant:
		details.signed(timestampMinUTC, s.Integers.Min)
		details.signed(timestampMaxUTC, s.Integers.Max)
		e.bytes(statisticsTimestamp, details)
	}
	if s.HasNull.Value {
		e.number(statisticsHasNull, 1)
	} else {
		e.number(statisticsHasNull, 0)
	}
	return e
}
