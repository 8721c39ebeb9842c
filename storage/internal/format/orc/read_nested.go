package orc

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/rle"
)

func (t *tree) newNestedReader(column *binding) (columnReader, error) {
	var lengths, tags *rle.IntReader
	switch column.stored.Kind {
	case message.List, message.Map:
		lengths = t.openUnsigned(column.stored, message.Length)
	case message.Union:
		tags = t.openEncoded(column.stored, message.Data, rle.Bytes, true)
	}
	var children []columnReader
	for _, child := range column.children {
		reader, err := t.newReader(child)
		if err != nil {
			return nil, err
		}
		children = append(children, reader)
	}
	switch column.stored.Kind {
	case message.Struct:
		return &structReader{members: children}, nil
	case message.Union:
		return &unionReader{tags: tags, alternatives: children[1:]}, nil
	default:
		return &listReader{lengths: lengths, children: children, elementSize: max(childrenSize(column.to), 1)}, nil
	}
}

// slotSize is what a value takes in a vector, apart from long strings and the elements of lists.
func slotSize(t types.Type) int64 {
	switch t.Layout() {
	case types.Bools:
		return 1
	case types.Int128s, types.Views:
		return 16
	case types.Members:
		return childrenSize(t)
	default:
		return 8
	}
}

func childrenSize(t types.Type) (size int64) {
	for _, child := range t.Fields() {
		size += slotSize(child.Type)
	}
	return size
}

type structReader struct{ members []columnReader }

func (r *structReader) read(out *vec.Vector, n int, picked picks) error {
	out.ResetDirty(picked.count(n))
	for i, member := range r.members {
		if err := member.read(out.Child(i), n, picked); err != nil {
			return err
		}
	}
	return nil
}

func (r *structReader) skip(n int) error {
	for _, member := range r.members {
		if err := member.skip(n); err != nil {
			return err
		}
	}
	return nil
}

// trustedElementBytes is the most memory that elements are given on the word of their lists' lengths alone.
const trustedElementBytes = 16 << 20

// listReader reads arrays, whose one child is their elements, and maps, whose two are their keys and values.
type listReader struct {
	lengths     *rle.IntReader
	children    []columnReader
	elementSize int64
	spans       []vec.Span
	elements    picks
}

func (r *listReader) read(out *vec.Vector, n int, picked picks) error {
	lengths, total, err := nextLengths(r.lengths, n)
	if err != nil {
		return err
	}
	if total > maxValueBytes/r.elementSize {
		return errTooLong
	}
	r.spans = vec.Resize(r.spans, n)
	offset := int32(0)
	for i, length := range lengths {
		r.spans[i] = vec.Span{Off: offset, Len: int32(length)}
		offset += int32(length)
	}
	out.ResetDirty(picked.count(n))
	take(out.Spans(), r.spans, picked)

	if total*r.elementSize > trustedElementBytes {
		return r.readInSteps(out, int(total))
	}
	wanted := wantedElements(r.spans, picked, total)
	if wanted == 0 {
		clear(out.Spans())
		return r.skipElements(total)
	}
	var elements picks
	if wanted < total/2 {
		elements = r.pickElements(out.Spans(), picked)
	}
	for i, child := range r.children {
		if err := child.read(out.Child(i), int(total), elements); err != nil {
			return err
		}
	}
	return nil
}

// wantedElements counts the elements of the picked lists, of which all have so many in total.
func wantedElements(spans []vec.Span, picked picks, total int64) (wanted int64) {
	if picked == nil {
		return total
	}
	for i, place := range picked {
		if i == 0 || place != picked[i-1] {
			wanted += int64(spans[place].Len)
		}
	}
	return wanted
}

// pickElements returns the elements of the picked lists, and points their spans at where those will be.
func (r *listReader) pickElements(spans []vec.Span, picked picks) picks {
	r.elements = r.elements[:0]
	for i, span := range spans {
		if i > 0 && picked[i] == picked[i-1] {
			spans[i] = spans[i-1]
			continue
		}
		spans[i].Off = int32(len(r.elements))
		for element := span.Off; element < span.Off+span.Len; element++ {
			r.elements = append(r.elements, element)
		}
	}
	return r.elements
}

// readInSteps takes memory only for elements that have turned out to be there.
func (r *listReader) readInSteps(out *vec.Vector, total int) error {
	for i, child := range r.children {
		piece := vec.New(out.Child(i).Type)
		for left := total; left > 0; left -= skipStep {
			if err := child.read(piece, min(left, skipStep), nil); err != nil {
				return err
			}
			out.Child(i).Append(piece)
		}
	}
	return nil
}

func (r *listReader) skip(n int) error {
	_, total, err := nextLengths(r.lengths, n)
	if err != nil {
		return err
	}
	return r.skipElements(total)
}

func (r *listReader) skipElements(n int64) error {
	for _, child := range r.children {
		if err := skipMany(child, n); err != nil {
			return err
		}
	}
	return nil
}
