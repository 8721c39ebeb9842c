package datetime

import (
	"sync"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
	"github.com/minihive/minihive/internal/lang/fn"
)

// defaultPattern is for the calls that give none.
const defaultPattern = "yyyy-MM-dd HH:mm:ss"

// patternOptions reads the settings that choose a pattern language.
func patternOptions(call fn.Call) javatime.Options {
	options := javatime.Options{Now: call.Context.Now}
	switch conf.DateFormatter.Get(call.Settings()) {
	case "datetime":
		options.Dialect = javatime.DateTime
	case "simple":
		options.Dialect = javatime.Simple
	}
	switch conf.DateResolverStyle.Get(call.Settings()) {
	case "strict":
		options.Style = javatime.Strict
	case "lenient":
		options.Style = javatime.Lenient
	}
	return options
}

// withPatternOrNull is the code of a function whose second argument is a pattern. Under either of Hive's formatters, a
// pattern that is not valid gives NULL, as it does in Hive.
func withPatternOrNull(call fn.Call, f func(*fn.Row, *javatime.Formatter)) (func() fn.Kernel, error) {
	options := patternOptions(call)
	if options.Dialect == javatime.Mixed {
		return fn.WithPattern(1, options.NewFormatter, f)(call)
	}
	var warning sync.Once
	compileOrNil := func(source string) (*javatime.Formatter, error) {
		pattern, err := options.NewFormatter(source)
		if err != nil {
			warning.Do(func() { call.Warnf("gives NULL, because %v", err) })
		}
		return pattern, nil
	}
	return fn.WithPattern(1, compileOrNil, func(r *fn.Row, pattern *javatime.Formatter) {
		if pattern == nil {
			r.SetNull()
			return
		}
		f(r, pattern)
	})(call)
}

func unixTimeOfText(call fn.Call) (func() fn.Kernel, error) {
	if len(call.Args) > 1 {
		return withPatternOrNull(call, parseUnixTime)
	}
	options := patternOptions(call)
	switch options.Dialect {
	case javatime.Simple:
		return fn.WithPatternOr(1, defaultPattern, options.NewFormatter, parseUnixTime)(call)
	case javatime.DateTime:
		return withOffsets(parseUnixTimeOfLiteral)(call)
	default:
		options.Style = javatime.Strict // as a timestamp's literal is
		return fn.WithPatternOr(1, defaultPattern, options.NewFormatter, func(r *fn.Row, pattern *javatime.Formatter) {
			if seconds, ok := pattern.ParseUnix(r.Text(0), r.Zone()); ok {
				r.SetInt(seconds)
			} else {
				parseUnixTimeOfLiteral(r, &pattern.Offsets)
			}
		})(call)
	}
}

func parseUnixTime(r *fn.Row, pattern *javatime.Formatter) {
	r.SetIntOrNull(pattern.ParseUnix(r.Text(0), r.Zone()))
}

func parseUnixTimeOfLiteral(r *fn.Row, offsets *javatime.Offsets) {
	local, ok := types.ParseHiveTimestamp(r.Bytes(0))
	r.SetIntOrNull(offsets.ToUTC(local, r.Zone()).Hi, ok)
}
