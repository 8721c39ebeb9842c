package text

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/internal/chars"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// The functions here can make a string that is far longer than any of their arguments.

var stringsOrArray = param.Param{
	Wants:   "a string or an array of strings",
	Accepts: func(t types.Type) bool { return param.IsPrimitive(t) || isArrayOfText(t) },
	To:      types.String,
	Keeps:   isArrayOfText,
}

func isArrayOfText(t types.Type) bool { return t.Kind == types.KindArray && t.Element().IsText() }

func bindConcat(call fn.Call) (*fn.Scalar, error) {
	return call.Gives(concatType(call.Types()), fn.EachRow(concat))
}

// concatType keeps the kind that all arguments share, so that CHARs stay padded.
func concatType(args []types.Type) types.Type {
	var kinds [types.KindBinary + 1]int // how many arguments are of each
	length := 0
	for _, t := range args {
		kinds[t.Kind]++
		length += int(t.Length)
	}
	all := max(len(args), 1)
	switch {
	case kinds[types.KindBinary] == all:
		return types.Binary
	case kinds[types.KindChar] == all && length <= types.MaxCharLength:
		return types.Char(length)
	case kinds[types.KindVarchar] > 0 && kinds[types.KindVarchar]+kinds[types.KindChar] == all && length <= types.MaxVarcharLength:
		return types.Varchar(length)
	default:
		return types.String
	}
}

func concat(r *fn.Row) {
	joined := r.Buffer()
	for k := range r.Args {
		part := r.Bytes(k)
		if !r.Fits(int64(len(joined) + len(part))) {
			return
		}
		joined = append(joined, part...)
	}
	r.SetBuffer(joined)
}

func concatSeparated(r *fn.Row) {
	if r.IsNull(0) {
		r.SetNull()
		return
	}
	separator := r.Bytes(0)
	joined := r.Buffer()
	add := func(part []byte) {
		if r.Fits(int64(len(joined) + len(part) + len(separator))) {
			joined = append(append(joined, part...), separator...)
		}
	}
	for k := 1; k < len(r.Args); k++ {
		switch {
		case r.IsNull(k):
		case r.Args[k].Layout() == types.Views:
			add(r.Bytes(k))
		default:
			elements := r.Args[k].Child(0)
			texts := elements.Strings()
			for at := range fn.Entries(r.Span(k)) {
				if !elements.IsNull(at) {
					add(texts.At(at))
				}
			}
		}
	}
	r.SetBuffer(bytes.TrimSuffix(joined, separator))
}

// repeatedSize is the length of count copies of unit. It stops short of an overflow.
func repeatedSize(unit string, count int64) int64 {
	return int64(len(unit)) * min(max(count, 0), math.MaxInt32)
}

// appendRepeated appends count copies of unit, by doubling.
func appendRepeated(dst []byte, unit string, count int64) []byte {
	size := int(repeatedSize(unit, count))
	start := len(dst)
	dst = slices.Grow(dst, size)[:start+size]
	copies := dst[start:]
	for filled := copy(copies, unit); filled < size; {
		filled += copy(copies[filled:], copies[:filled])
	}
	return dst
}

func repeat(r *fn.Row, unit string, count int64) {
	if r.Fits(repeatedSize(unit, count)) {
		r.SetBuffer(appendRepeated(r.Buffer(), unit, count))
	}
}

// padding is what lpad and rpad make a result of: a text, and copies of a pad, of which the last may be cut.
type padding struct {
	text, pad, last string
	copies          int64
}

// paddingOf reports false if it has made the result NULL, or has failed the call.
func paddingOf(r *fn.Row) (padding, bool) {
	length := r.Int(1)
	p := padding{text: chars.First(r.Text(0), length), pad: r.Text(2)}
	missing := length - chars.Count(p.text)
	if length < 0 || missing > 0 && p.pad == "" {
		r.SetNull()
		return p, false
	}
	if missing > 0 {
		padLength := chars.Count(p.pad)
		p.copies = missing / padLength
		p.last = chars.First(p.pad, missing%padLength)
	}
	return p, r.Fits(int64(len(p.text)) + repeatedSize(p.pad, p.copies))
}

func (p *padding) appendPad(dst []byte) []byte {
	return append(appendRepeated(dst, p.pad, p.copies), p.last...)
}

func padLeft(r *fn.Row) {
	if p, ok := paddingOf(r); ok {
		r.SetBuffer(append(p.appendPad(r.Buffer()), p.text...))
	}
}

func padRight(r *fn.Row) {
	if p, ok := paddingOf(r); ok {
		r.SetBuffer(p.appendPad(append(r.Buffer(), p.text...)))
	}
}

func replace(r *fn.Row) {
	rest, old, replacement := r.Text(0), r.Text(1), r.Text(2)
	result := r.Buffer()
	for old != "" && !r.Stopped() && r.Fits(int64(len(result)+len(rest))) {
		before, after, found := strings.Cut(rest, old)
		if !found {
			break
		}
		result = append(append(result, before...), replacement...)
		rest = after
	}
	r.SetBuffer(append(result, rest...))
}
