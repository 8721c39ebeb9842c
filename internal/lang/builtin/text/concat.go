package text

import (
	"context"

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
	return call.Gives(concatType(call.Types()), joiner((*concatenation).join))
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
	return call.Gives(types.String, joiner((*concatenation).joinSeparated))
}

// concatenation is a worker's concat or concat_ws. It measures each result, and then writes it straight to the output.
type concatenation struct {
	call  fn.Call
	parts []part // for each argument
}

// part is an argument that is a string, or an array of strings.
type part struct {
	texts vec.Strings
	valid vec.Bitmap // of texts
	// Of an array:
	spans      []vec.Span
	validSpans vec.Bitmap
}

// rows returns the range of texts that a row of the argument has.
func (p *part) rows(i int) (from, to int) {
	switch {
	case p.spans == nil:
		return i, i + 1
	case p.validSpans.IsNull(i):
		return 0, 0
	default:
		return int(p.spans[i].Off), int(p.spans[i].Off + p.spans[i].Len)
	}
}

func joiner(join func(*concatenation, context.Context, *vec.Vector) error) fn.Code {
	return func(call fn.Call) (func() fn.Kernel, error) {
		return func() fn.Kernel {
			c := &concatenation{call: call, parts: make([]part, len(call.Args))}
			return fn.KernelFunc(func(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
				for k, arg := range args {
					c.parts[k] = partOf(arg)
				}
				return join(c, ctx, out)
			})
		}, nil
	}
}

func partOf(arg *vec.Vector) part {
	if arg.Layout() == types.Spans {
		return part{arg.Child(0).Strings(), arg.Child(0).Validity(), arg.Spans(), arg.Validity()}
	}
	return part{texts: arg.Strings(), valid: arg.Validity()}
}

// checkLong is for a result that is worth a look at the context and at the memory limit.
func (c *concatenation) checkLong(ctx context.Context, size int64) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.call.CheckValueSize(size)
}

func (c *concatenation) join(ctx context.Context, out *vec.Vector) error {
	results := vec.Values[vec.View](out)
	for i := range results {
		if out.IsNull(i) {
			continue
		}
		var size int64
		for k := range c.parts {
			size += int64(c.parts[k].texts.Views[i].Len())
		}
		if size >= longText {
			if err := c.checkLong(ctx, size); err != nil {
				return err
			}
		}
		room := out.Room(int(size))
		for k := range c.parts {
			room = room[c.parts[k].texts.CopyTo(room, i):]
		}
		results[i] = out.Keep(int(size))
	}
	return nil
}

func (c *concatenation) joinSeparated(ctx context.Context, out *vec.Vector) error {
	results := vec.Values[vec.View](out)
	separators := &c.parts[0]
	for i := range results {
		if separators.valid.IsNull(i) {
			out.SetNull(i)
			continue
		}
		separator := separators.texts.Views[i].Len()
		size := c.separatedSize(i, separator)
		if size >= longText {
			if err := c.checkLong(ctx, size); err != nil {
				return err
			}
		}
		c.writeSeparated(out.Room(int(size)), i)
		results[i] = out.Keep(max(int(size)-separator, 0))
	}
	return nil
}

// separatedSize counts a separator after every text.
func (c *concatenation) separatedSize(i, separator int) (size int64) {
	for k := 1; k < len(c.parts); k++ {
		p := &c.parts[k]
		for at, end := p.rows(i); at < end; at++ {
			if !p.valid.IsNull(at) {
				size += int64(p.texts.Views[at].Len() + separator)
			}
		}
	}
	return size
}

func (c *concatenation) writeSeparated(room []byte, i int) {
	for k := 1; k < len(c.parts); k++ {
		p := &c.parts[k]
		for at, end := p.rows(i); at < end; at++ {
			if !p.valid.IsNull(at) {
				room = room[p.texts.CopyTo(room, at):]
				room = room[c.parts[0].texts.CopyTo(room, i):]
			}
		}
	}
}
