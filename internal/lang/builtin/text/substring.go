package text

import (
	"context"
	"encoding/binary"
	"math"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/byteset"
	"github.com/minihive/minihive/internal/lang/builtin/internal/chars"
	"github.com/minihive/minihive/internal/lang/fn"
)

// substringStart turns a position, which counts from 1 or else back from the end, into how many units to skip.
func substringStart(position, size int64) int64 {
	switch {
	case position >= 0:
		return max(position-1, 0)
	case position < -size:
		return size
	default:
		return size + position
	}
}

func charRange(text string, position, length int64) (from, to int) {
	var size int64
	if position < 0 {
		size = chars.Count(text)
	}
	from = chars.Skip(text, substringStart(position, size))
	if length >= int64(len(text)) {
		return from, len(text)
	}
	return from, from + chars.Skip(text[from:], length)
}

func byteRange(text []byte, position, length int64) (from, to int) {
	size := int64(len(text))
	start := min(substringStart(position, size), size)
	return int(start), int(start + min(max(length, 0), size-start))
}

// longText is the size from which the work on one row is worth a look at the context.
const longText = 64 << 10

// cancelledAt returns the context's error, but looks for one only before a row that is long.
func cancelledAt(ctx context.Context, row vec.View) error {
	if row.Len() < longText {
		return nil
	}
	return ctx.Err()
}

func bindSubstring(call fn.Call) (*fn.Scalar, error) {
	if call.Args[0].Type == types.Binary {
		return call.Gives(types.Binary, substring(true))
	}
	return call.Gives(types.String, substring(false))
}

// substring copies no long result: its views point into the argument's buffers.
func substring(countsBytes bool) fn.Code {
	return fn.Stateless(func(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
		texts := args[0].Strings()
		results := vec.Values[vec.View](out)
		var lengths []int64
		if len(args) > 2 {
			lengths = args[2].Int64s()
		}
		out.ShareBuffers(args[0])
		for i, position := range args[1].Int64s()[:len(results)] {
			length := int64(math.MaxInt64)
			if lengths != nil {
				length = lengths[i]
			}
			view := texts.Views[i]
			if position == 1 && uint64(length) <= 4 && view.Head&chars.HighBits>>32 == 0 {
				results[i] = shortPrefix(view, int(length))
				continue
			}
			if err := cancelledAt(ctx, view); err != nil {
				return err
			}
			text := texts.Padded(i)
			from, to := byteRange(text, position, length)
			if !countsBytes && !isShortASCII(view) && !startsWithASCII(text, countedBytes(text, position, from, to)) {
				from, to = charRange(fn.AsText(text), position, length)
			}
			results[i] = view.Part(text[from:to], from)
		}
		return nil
	})
}

// shortPrefix cuts up to four bytes off the start of a view, which holds that many itself.
func shortPrefix(view vec.View, length int) vec.View {
	size := uint64(min(length, view.Len()))
	return vec.View{Head: uint64(leadingBytes(view))&(1<<(8*size)-1)<<32 | size}
}

// countedBytes is how many of a text's first bytes must be ASCII for a range of bytes to be that of the characters.
func countedBytes(text []byte, position int64, from, to int) int {
	switch {
	case position < 0:
		return len(text)
	case to == len(text):
		return min(from+1, len(text))
	default:
		return to + 1
	}
}

// startsWithASCII tests at least n bytes. It is false for a text that is shorter than a word.
func startsWithASCII(text []byte, n int) bool {
	if len(text) < 8 {
		return false
	}
	all := binary.LittleEndian.Uint64(text[max(n, 8)-8:])
	for at := 0; at+8 < n; at += 8 {
		all |= binary.LittleEndian.Uint64(text[at:])
	}
	return all&chars.HighBits == 0
}

func substringIndex(r *fn.Row) {
	text := r.Text(0)
	delimiter := r.Text(1)
	count := r.Int(2)
	switch {
	case delimiter == "" || count == 0:
	case count > 0:
		r.SetPart(0, len(beforeDelimiter(r, text, delimiter, count)))
	default:
		r.SetPart(len(text)-len(afterDelimiter(r, text, delimiter, -count)), len(text))
	}
}

// beforeDelimiter is text up to its nth delimiter. As in Hive, delimiters may overlap.
func beforeDelimiter(r *fn.Row, text, delimiter string, n int64) string {
	end := -1
	for ; n > 0 && !r.Stopped(); n-- {
		at := byteset.Index(text[end+1:], delimiter)
		if at < 0 {
			return text
		}
		end += 1 + at
	}
	return text[:max(end, 0)]
}

// afterDelimiter is text after its nth delimiter from the end.
func afterDelimiter(r *fn.Row, text, delimiter string, n int64) string {
	start := len(text) + 1
	for ; n != 0 && !r.Stopped(); n-- {
		at := strings.LastIndex(text[:start-1], delimiter)
		if at < 0 {
			return text
		}
		start = at + len(delimiter)
	}
	return text[min(start, len(text)):]
}
