package regex

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/byteset"
	"github.com/minihive/minihive/internal/lang/builtin/javaregex"
	"github.com/minihive/minihive/internal/lang/fn"
)

// byteSplitter is split for the usual pattern, a constant that matches one byte. It works on a whole batch.
type byteSplitter struct {
	fn.Kernel  // for a batch that has a long text
	delimiters byteset.Set
	compute    func(s *byteSplitter, args []*vec.Vector, out *vec.Vector)
	views      []vec.View
}

// constantBytes returns the bytes that a constant pattern matches, if each match is one.
func constantBytes(pattern fn.Arg) (byteset.Set, bool) {
	if pattern.Constant == nil {
		return byteset.Set{}, false
	}
	re, err := javaregex.Compile(pattern.Constant.Str)
	if err != nil {
		return byteset.Set{}, false
	}
	return re.Bytes()
}

func splitAtBytes(byRow func() fn.Kernel, delimiters byteset.Set, compute func(*byteSplitter, []*vec.Vector, *vec.Vector)) func() fn.Kernel {
	return func() fn.Kernel { return &byteSplitter{Kernel: byRow(), delimiters: delimiters, compute: compute} }
}

func (s *byteSplitter) Eval(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
	if slices.ContainsFunc(vec.Values[vec.View](args[0]), func(text vec.View) bool { return text.Len() > shortText }) {
		return s.Kernel.Eval(ctx, args, out)
	}
	s.compute(s, args, out)
	return nil
}

func (s *byteSplitter) splitAll(args []*vec.Vector, out *vec.Vector) {
	texts := args[0].Strings()
	valid := args[0].Validity()
	spans := out.Spans()
	views := s.views[:0]
	for i, whole := range texts.Views[:len(spans)] {
		if valid.IsNull(i) {
			continue
		}
		text := texts.Padded(i)
		first, rest := len(views), 0
		for at := range s.delimiters.Places(fn.AsText(text)) {
			views = append(views, whole.Part(text[rest:at], rest))
			rest = at + 1
		}
		views = append(views, whole.Part(text[rest:], rest))
		spans[i] = span(first, len(views))
	}
	s.views = views
	elements := out.Child(0)
	elements.ResetDirty(len(views))
	elements.ShareBuffers(args[0])
	copy(vec.Values[vec.View](elements), views)
}

// pickParts is split(s, pattern)[n].
func (s *byteSplitter) pickParts(args []*vec.Vector, out *vec.Vector) {
	texts := args[0].Strings()
	results := vec.Values[vec.View](out)
	out.ShareBuffers(args[0])
	for i, ahead := range args[2].Int64s()[:len(results)] {
		text := texts.Padded(i)
		from, to := 0, len(text)
		for at := range s.delimiters.Places(fn.AsText(text)) {
			if ahead <= 0 {
				to = at
				break
			}
			from = at + 1
			ahead--
		}
		results[i] = texts.Views[i].Part(text[from:to], from)
		if ahead != 0 {
			out.SetNull(i)
		}
	}
}
