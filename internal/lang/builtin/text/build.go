package text

import (
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/byteset"
	"github.com/minihive/minihive/internal/lang/builtin/internal/chars"
	"github.com/minihive/minihive/internal/lang/fn"
)

// The functions here can make a string that is far longer than any of their arguments.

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
	if len(unit) == 1 && size <= vec.InlineLen { // too few to pay for a call
		for i := range copies {
			copies[i] = unit[0]
		}
		return dst
	}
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
	if missing > 0 && len(p.pad) == 1 {
		p.copies = missing
	} else if missing > 0 {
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
	rest := r.Text(0)
	old := r.Text(1)
	replacement := r.Text(2)
	result := r.Buffer()
	for old != "" && !r.Stopped() && r.Fits(int64(len(result)+len(rest))) {
		at := byteset.Index(rest, old)
		if at < 0 {
			break
		}
		result = append(append(result, rest[:at]...), replacement...)
		rest = rest[at+len(old):]
	}
	r.SetBuffer(append(result, rest...))
}
