package serde

import (
	"fmt"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
)

const (
	timestampFormatsKey = "timestamp.formats"
	nanosPerMilli       = 1_000_000
)

// timestampFormats reads the property of that name. It returns nil if there is none.
func timestampFormats(properties Properties) (delimited.TimestampParser, error) {
	if properties[timestampFormatsKey] == "" {
		return nil, nil
	}
	var parsers []delimited.TimestampParser
	for _, source := range splitList(properties[timestampFormatsKey]) {
		parser, err := timestampFormat(source)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be used: %w", timestampFormatsKey, err)
		}
		if source == "millis" { // which Hive tries first
			parsers = append([]delimited.TimestampParser{parser}, parsers...)
		} else {
			parsers = append(parsers, parser)
		}
	}
	return func(text []byte) (types.Int128, bool) {
		for _, parse := range parsers {
			if timestamp, ok := parse(text); ok {
				return timestamp, true
			}
		}
		return types.Int128{}, false
	}, nil
}

func timestampFormat(source string) (delimited.TimestampParser, error) {
	switch source {
	case "millis":
		return parseMillis, nil
	case "iso8601":
		return inLayouts(time.RFC3339), nil
	case "rfc1123":
		return inLayouts(rfc1123Layouts()...), nil
	}
	pattern, err := javatime.Options{Dialect: javatime.DateTime}.Compile(source)
	return func(text []byte) (types.Int128, bool) {
		t, ok := pattern.Parse(string(text), time.UTC)
		return toMillis(t), ok
	}, err
}

// rfc1123Layouts allows, as Java does, for a missing weekday and missing seconds.
func rfc1123Layouts() (layouts []string) {
	for _, date := range []string{"Mon, 2 Jan 2006 ", "2 Jan 2006 "} {
		for _, clock := range []string{"15:04:05 GMT", "15:04:05 -0700", "15:04 GMT", "15:04 -0700"} {
			layouts = append(layouts, date+clock)
		}
	}
	return layouts
}

func inLayouts(layouts ...string) delimited.TimestampParser {
	return func(text []byte) (types.Int128, bool) {
		t, ok := parseTime(text, layouts)
		return toMillis(t), ok
	}
}

func parseTime(text []byte, layouts []string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, string(text)); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

// toMillis gives the time in UTC. Like Hive, it drops what is finer than a millisecond.
func toMillis(t time.Time) types.Int128 { return types.TimestampOf(t.UTC().Truncate(time.Millisecond)) }

func parseMillis(text []byte) (types.Int128, bool) {
	millis, ok := types.ParseInt(types.BigInt, text)
	if !ok { // it may have an exponent
		var f float64
		f, ok = types.ParseFloat(types.Double, text)
		millis = int64(f)
		ok = ok && f > -1<<63 && f < 1<<63
	}
	return fromMillis(millis), ok
}

func fromMillis(millis int64) types.Int128 {
	return types.Seconds(millis/1000, millis%1000*nanosPerMilli)
}

// splitList cuts a property at its commas, except those that have a backslash before them.
func splitList(list string) []string {
	const protected = "\x00"
	items := strings.Split(strings.ReplaceAll(list, `\,`, protected), ",")
	for i, item := range items {
		items[i] = strings.ReplaceAll(item, protected, ",")
	}
	return items
}
