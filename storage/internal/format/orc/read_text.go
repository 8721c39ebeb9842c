package orc

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/rle"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/stream"
)

var errTooLong = errors.New("a string or a list claims to take over 2 GB")

// nextLengths lends n lengths, none of them absurd, and adds them up.
func nextLengths(reader *rle.IntReader, n int) (lengths []int64, total int64, err error) {
	lengths, err = reader.Next(n)
	all := int64(0)
	for _, length := range lengths {
		total += length
		all |= length
	}
	if uint64(all) > maxValueBytes {
		return nil, 0, errTooLong
	}
	return lengths, total, err
}

func (t *tree) newTextReader(column *node, to types.Type) columnReader {
	isPadded := column.Kind == message.Char
	encoding := t.stripe.footer.Encodings[column.id]
	if !encoding.HasDictionary() {
		data := t.openData(column)
		return &textReader{data: data, lengths: t.openUnsigned(column, message.Length), isPadded: isPadded}
	}
	streams := &t.stripe.columns[column.id].streams
	r := &dictionaryReader{codes: t.openUnsigned(column, message.Data), size: encoding.DictionarySize, to: to, isPadded: isPadded}
	r.data = t.stripe.source.Open(streams[message.DictionaryData])
	r.storedLengths = t.stripe.intReaders.Next()
	r.storedLengths.Reset(t.stripe.source.Open(streams[message.Length]), t.intEncoding(column), false)
	t.dictionaries = append(t.dictionaries, r)
	return r
}

// textReader reads strings that lie one after another. The long ones stay where they are in the stream's buffer.
type textReader struct {
	data     *stream.Reader
	lengths  *rle.IntReader
	isPadded bool
	offsets  []uint32
}

func (r *textReader) read(out *vec.Vector, n int, picked picks) error {
	lengths, total, err := nextLengths(r.lengths, n)
	if err != nil {
		return err
	}
	if total > maxValueBytes {
		return errTooLong
	}
	data, err := r.data.Take(int(total))
	if err != nil {
		return err
	}
	out.ResetDirty(picked.count(n))
	out.AddBuffer(data)
	views := vec.Values[vec.View](out)
	if picked == nil {
		viewAll(views, data, lengths)
	} else {
		r.viewPicked(views, data, lengths, picked)
	}
	if r.isPadded {
		trimPadding(out)
	}
	return nil
}

func (r *textReader) viewPicked(views []vec.View, data []byte, lengths []int64, picked picks) {
	r.offsets = vec.Resize(r.offsets, len(lengths))
	offsets := r.offsets
	offset := uint32(0)
	for i, length := range lengths {
		offsets[i] = offset
		offset += uint32(length)
	}
	data = withSlack(data)
	for i, place := range picked {
		views[i] = viewAt(data, uint64(offsets[place]), uint64(lengths[place]))
	}
}

func (r *textReader) skip(n int) error {
	_, total, err := nextLengths(r.lengths, n)
	r.data.Skip(total)
	return err
}

// withSlack lengthens what a stream has lent, so that a whole view's worth can be loaded at any place in it.
func withSlack(data []byte) []byte { return data[:len(data)+stream.Slack] }

// viewAll makes the views of strings that fill data, which is their vector's first buffer.
func viewAll(views []vec.View, data []byte, lengths []int64) {
	data = withSlack(data)
	views = views[:len(lengths)]
	offset := uint64(0)
	for i, length := range lengths {
		views[i] = viewAt(data, offset, uint64(length))
		offset += uint64(length)
	}
}

// viewMask says which of the bytes at a string's start, and whether its offset, go into its view.
type viewMask struct{ head, tail, offset, _ uint64 }

// viewMasks has one for each length that fits a view, and one for all others.
var viewMasks = [vec.InlineLen + 2]viewMask{
	{}, {head: 1<<8 - 1}, {head: 1<<16 - 1}, {head: 1<<24 - 1}, {head: 1<<32 - 1},
	{head: 1<<32 - 1, tail: 1<<8 - 1}, {head: 1<<32 - 1, tail: 1<<16 - 1}, {head: 1<<32 - 1, tail: 1<<24 - 1},
	{head: 1<<32 - 1, tail: 1<<32 - 1}, {head: 1<<32 - 1, tail: 1<<40 - 1}, {head: 1<<32 - 1, tail: 1<<48 - 1},
	{head: 1<<32 - 1, tail: 1<<56 - 1}, {head: 1<<32 - 1, tail: 1<<64 - 1},
	{head: 1<<32 - 1, offset: 1<<32 - 1},
}

// viewAt makes a view without a branch, since short and long strings often alternate.
func viewAt(data []byte, offset, length uint64) vec.View {
	start := (*[vec.InlineLen]byte)(data[offset:])
	mask := &viewMasks[min(length, vec.InlineLen+1)]
	return vec.View{
		Head: length | binary.LittleEndian.Uint64(start[:8])&mask.head<<32,
		Tail: binary.LittleEndian.Uint64(start[4:])&mask.tail | offset&mask.offset<<32,
	}
}

// trimPadding drops the spaces that end each string of a vector with one buffer.
func trimPadding(v *vec.Vector) {
	strings := v.Strings()
	for i, view := range strings.Views {
		text := bytes.TrimRight(strings.At(i), " ")
		if len(text) <= vec.InlineLen {
			strings.Views[i] = vec.InlineView(text)
		} else {
			strings.Views[i].Head -= uint64(view.Len() - len(text))
		}
	}
}

// dictionaryReader reads codes, and keeps them so.
type dictionaryReader struct {
	codes         *rle.IntReader
	data          *stream.Reader
	storedLengths *rle.IntReader
	size          int
	to            types.Type
	isPadded      bool

	lengths    []int64 // nil until they are loaded
	totalBytes int64
	dictionary *vec.Dictionary
}

// loadLengths goes a step at a time, so that a damaged size fails before it takes much memory.
func (r *dictionaryReader) loadLengths() error {
	for len(r.lengths) < r.size {
		lengths, total, err := nextLengths(r.storedLengths, min(r.size-len(r.lengths), skipStep))
		if err != nil {
			return err
		}
		r.lengths = append(r.lengths, lengths...)
		r.totalBytes += total
		if r.totalBytes > maxValueBytes {
			return errTooLong
		}
		if int64(len(r.lengths)) > r.totalBytes+skipStep {
			return errors.New("a dictionary is full of empty strings")
		}
	}
	return nil
}

func (r *dictionaryReader) load() (*vec.Dictionary, error) {
	if r.dictionary != nil {
		return r.dictionary, nil
	}
	if err := r.loadLengths(); err != nil {
		return nil, err
	}
	data, err := r.data.Take(int(r.totalBytes))
	if err != nil {
		return nil, err
	}
	entries := vec.New(r.to)
	entries.ResetDirty(r.size)
	entries.AddBuffer(data)
	viewAll(vec.Values[vec.View](entries), data, r.lengths)
	if r.isPadded {
		trimPadding(entries)
	}
	r.dictionary = &vec.Dictionary{Values: entries}
	return r.dictionary, nil
}

var errBadCode = errors.New("a code lies outside its dictionary")

func (r *dictionaryReader) read(out *vec.Vector, n int, picked picks) error {
	dictionary, err := r.load()
	if err != nil {
		return err
	}
	stored, err := r.codes.Next(n)
	if err != nil {
		return err
	}
	codes := out.ResetCodes(dictionary, picked.count(n))
	size := uint64(r.size)
	for i := range codes {
		code := stored[picked.place(i)]
		if uint64(code) >= size {
			return errBadCode
		}
		codes[i] = int32(code)
	}
	return nil
}

func (r *dictionaryReader) skip(n int) error { return r.codes.Skip(n) }

func (r *dictionaryReader) memory() int {
	size := 8 * cap(r.lengths)
	if r.dictionary != nil {
		size += r.dictionary.Values.Size()
	}
	return size
}
