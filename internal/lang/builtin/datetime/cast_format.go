package datetime

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/internal/sqltime"
	"github.com/minihive/minihive/internal/lang/fn"
)

// bindCastFormat takes the value, the pattern, and a NULL of the result's type.
func bindCastFormat(call fn.Call) (*fn.Scalar, error) {
	source, err := call.Constant(1)
	if err != nil {
		return nil, err
	}
	pattern, err := sqltime.Compile(source.Str)
	if err != nil {
		return nil, err
	}
	from, to := call.Args[0].Type, call.Args[2].Type
	switch {
	case from.IsTemporal() && to.IsText():
		call.Cast(0, types.Timestamp)
		return call.Gives(to, fn.ThenCast(writeByPattern(pattern), types.String, to))
	case !from.IsText() || !to.IsTemporal():
		return nil, call.Errorf("converts only between times and strings, not from %s to %s", from, to)
	case !pattern.Readable():
		return nil, call.Errorf("cannot read weeks, weekdays or quarters, as in %q", source.Str)
	default:
		thisYear := call.Context.Now.Year()
		read := fn.EachRow(func(r *fn.Row) { r.SetWideOrNull(pattern.Parse(r.TextOr(0, ""), thisYear)) })
		return call.Gives(to, fn.ThenCast(read, types.Timestamp, to))
	}
}

func writeByPattern(pattern sqltime.Pattern) fn.Code {
	return fn.EachRow(func(r *fn.Row) {
		if r.IsNull(0) {
			r.SetNull()
			return
		}
		r.SetBuffer(pattern.Append(r.Buffer(), r.Wide(0).Time()))
	})
}
