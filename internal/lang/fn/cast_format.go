package fn

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn/internal/sqltime"
)

// bindCastFormat takes the value, the pattern, and a NULL of the result's type.
func bindCastFormat(call Call) (*Scalar, error) {
	source, err := call.constant(1)
	if err != nil {
		return nil, err
	}
	pattern, err := sqltime.Compile(source.Str)
	switch from, to := call.Args[0].Type, call.Args[2].Type; {
	case err != nil:
		return nil, err
	case from.IsTemporal() && to.IsText():
		call.Args[0] = call.Args[0].cast(types.Timestamp)
		return call.gives(to, via(types.String, eachRow(func(r *row) {
			if r.nullUnless(!r.isNull(0)) {
				r.setBuffer(pattern.Append(r.buffer(), r.wide(0).Time()))
			}
		}), to))
	case !from.IsText() || !to.IsTemporal():
		return nil, call.errorf("converts only between times and strings, not from %s to %s", from, to)
	case !pattern.Readable():
		return nil, call.errorf("cannot read weeks, weekdays or quarters, as in %q", source.Str)
	default:
		return call.gives(to, via(types.Timestamp, eachRow(func(r *row) {
			r.setWideOrNull(pattern.Parse(r.textOr(0, ""), call.Context.Now.Year()))
		}), to))
	}
}
