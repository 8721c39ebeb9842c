package text

import (
	"context"
	"encoding/binary"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

var stringsOrArray = param.Param{
	Wants:   "a string or an array of strings",
	Accepts: func(t types.Type) bool { return param.IsPrimitive(t) || isArrayOfText(t) },
	To:      types.String,
	Keeps:   isArrayOfText,
}

func isArrayOfText(t types.Type) bool { return t.Kind == types.KindArray && t.Element().IsText() }

func bindConcat(call fn.Call) (*fn.Scalar, error) {
	return call.Gives(concatType(call.Types()), concatenate(false))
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

func bindConcatSeparated(call fn.Call) (*fn.Scalar, error) {
	return call.Gives(types.String, concatenate(true))
}

// concatenation is a worker's concat or concat_ws. It measures the results, and then writes one argument after the other
// straight to the output. Within an argument the lengths are alike, so the processor predicts the branches.
type concatenation struct {
	call         fn.Call
	hasSeparator bool
	separators   vec.Strings
	skipped      vec.Bitmap // the rows whose result is NULL

	sizes []int64 // of each row's result, with a separator after every part
	ends  []int   // of what each row has in room so far
	room  []byte
}

func concatenate(hasSeparator bool) fn.Code {
	return func(call fn.Call) (func() fn.Kernel, error) {
		return func() fn.Kernel { return fn.KernelFunc((&concatenation{call: call, hasSeparator: hasSeparator}).eval) }, nil
	}
}

// roomBytes is how much is written at a time. It fits the processor's cache.
const roomBytes = 128 << 10

func (c *concatenation) eval(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
	if c.hasSeparator {
		c.separators = args[0].Strings()
		out.AddNulls(args[0])
		args = args[1:]
	}
	c.skipped = out.Validity()
	c.sizes = vec.Resize(c.sizes, out.Len())
	c.ends = vec.Resize(c.ends, out.Len())
	clear(c.sizes)
	for _, arg := range args {
		c.measure(arg)
	}
	for from := 0; from < out.Len() && ctx.Err() == nil; {
		to, total, err := c.layOut(from)
		if err != nil {
			return err
		}
		c.room = out.Room(total)
		for _, arg := range args {
			c.write(arg, from, to)
		}
		c.makeViews(out, out.Keep(total), from, to)
		from = to
	}
	return ctx.Err()
}

func (c *concatenation) separatorLen(row int) int {
	if !c.hasSeparator {
		return 0
	}
	return c.separators.Views[row].Len()
}

func (c *concatenation) measure(arg *vec.Vector) {
	valid := arg.Validity()
	if arg.Layout() == types.Views {
		for i, view := range vec.Values[vec.View](arg)[:len(c.sizes)] {
			c.sizes[i] += int64((view.Len() + c.separatorLen(i)) * vec.Bit(!valid.IsNull(i)))
		}
		return
	}
	elements := arg.Child(0)
	views := vec.Values[vec.View](elements)
	for i, span := range arg.Spans()[:len(c.sizes)] {
		for at := int(span.Off); at < int(span.Off+span.Len) && !valid.IsNull(i); at++ {
			c.sizes[i] += int64((views[at].Len() + c.separatorLen(i)) * vec.Bit(!elements.IsNull(at)))
		}
	}
}

// layOut gives places to the rows from `from` on, until they fill the room. It leaves a gap for putColumn after each.
func (c *concatenation) layOut(from int) (to, total int, err error) {
	for to = from; to < len(c.sizes) && total < roomBytes; to++ {
		if c.skipped.IsNull(to) {
			c.sizes[to] = 0
		}
		if c.sizes[to] > roomBytes {
			if err := c.call.CheckValueSize(c.sizes[to]); err != nil {
				return 0, 0, err
			}
		}
		c.ends[to] = total
		total += int(c.sizes[to]) + vec.InlineLen
	}
	return to, total + 1, nil // which makes it a long string
}

func (c *concatenation) write(arg *vec.Vector, from, to int) {
	valid := arg.Validity()
	if arg.Layout() == types.Views {
		texts := arg.Strings()
		c.putColumn(&texts, valid, from, to)
		if c.hasSeparator {
			c.putColumn(&c.separators, valid, from, to)
		}
		return
	}
	elements := arg.Child(0)
	texts := elements.Strings()
	spans := arg.Spans()
	for i := from; i < to; i++ {
		for at := range fn.Entries(spans[i]) {
			if !valid.IsNull(i) && !c.skipped.IsNull(i) && !elements.IsNull(at) {
				c.ends[i] += copy(c.room[c.ends[i]:], texts.At(at))
				c.ends[i] += copy(c.room[c.ends[i]:], c.separators.At(i))
			}
		}
	}
}

// putColumn appends a text to each of a range of rows. It writes all of a short one's view, whatever its length.
func (c *concatenation) putColumn(texts *vec.Strings, valid vec.Bitmap, from, to int) {
	room := c.room
	ends := c.ends[from:to]
	skipped := c.skipped
	mayHaveNulls := valid != nil || skipped != nil
	for i, view := range texts.Views[from:to] {
		if mayHaveNulls && (valid.IsNull(from+i) || skipped.IsNull(from+i)) {
			continue
		}
		end := ends[i]
		ends[i] = end + view.Len()
		if view.Len() > vec.InlineLen {
			copy(room[end:], texts.At(from+i))
			continue
		}
		short := room[end : end+vec.InlineLen]
		binary.LittleEndian.PutUint32(short, leadingBytes(view))
		binary.LittleEndian.PutUint64(short[4:], view.Tail)
	}
}

func (c *concatenation) makeViews(out *vec.Vector, whole vec.View, from, to int) {
	results := vec.Values[vec.View](out)
	for i := from; i < to; i++ {
		start := c.ends[i] - int(c.sizes[i])
		end := max(start, c.ends[i]-c.separatorLen(i))
		results[i] = whole.Part(c.room[start:end], start)
	}
}
