package orc

import (
	"fmt"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/rle"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/stream"
)

// tree is the readers of one of a request's columns in one stripe, and their place in it.
type tree struct {
	stripe *stripe
	root   columnReader
	// streams are those that the row index has positions for.
	streams      []indexedStream
	dictionaries []*dictionaryReader

	row        int64 // the next
	rangeEnd   int64 // the row up to which the streams read ahead
	groups     int64 // how many row groups have been read from
	groupsUpTo int64 // the first that has not
}

// indexedStream is a stream, and what decodes it.
type indexedStream struct {
	column *node
	in     *stream.Reader
	// Its numbers in an index entry start at first. The stream takes those up to middle, and the decoder those up to end.
	first, middle, end int
	decoder            interface{ Restart(position []int64) error } // nil for plain bytes
}

func newTree(s *stripe, column *binding) (*tree, error) {
	t := &tree{stripe: s, rangeEnd: s.Rows}
	root, err := t.newReader(column)
	if err != nil || column.stored == nil {
		t.root = root
		return t, err
	}
	for i := len(column.enclosing) - 1; i >= 0; i-- {
		root = withNulls(root, t.openPresent(column.enclosing[i]))
	}
	t.root = root
	return t, nil
}

// open starts to read a stream whose decoder has so many numbers in an index entry.
// A column's streams must be opened in the order of their positions there, and before those of another column.
func (t *tree) open(column *node, kind message.StreamKind, decoderNumbers int) *indexedStream {
	opened := indexedStream{column: column, in: t.stripe.source.Open(t.stripe.columns[column.id].streams[kind])}
	if last := len(t.streams) - 1; last >= 0 && t.streams[last].column == column {
		opened.first = t.streams[last].end
	}
	opened.middle = opened.first + t.stripe.source.PositionSize()
	opened.end = opened.middle + decoderNumbers
	t.streams = append(t.streams, opened)
	return &t.streams[len(t.streams)-1]
}

func (t *tree) openData(column *node) *stream.Reader {
	return t.open(column, message.Data, 0).in
}

func (t *tree) openEncoded(column *node, kind message.StreamKind, encoding rle.Encoding, signed bool) *rle.IntReader {
	opened := t.open(column, kind, 1)
	reader := t.stripe.intReaders.Next()
	reader.Reset(opened.in, encoding, signed)
	opened.decoder = reader
	return reader
}

func (t *tree) openSigned(column *node, kind message.StreamKind) *rle.IntReader {
	return t.openEncoded(column, kind, t.intEncoding(column), true)
}

func (t *tree) openUnsigned(column *node, kind message.StreamKind) *rle.IntReader {
	return t.openEncoded(column, kind, t.intEncoding(column), false)
}

func (t *tree) intEncoding(column *node) rle.Encoding {
	if t.stripe.footer.Encodings[column.id].Kind < message.DirectV2 {
		return rle.Version1
	}
	return rle.Version2
}

func (t *tree) openBits(column *node, kind message.StreamKind) *rle.BitReader {
	opened := t.open(column, kind, 2)
	reader := t.stripe.bitReaders.Next()
	reader.Reset(opened.in)
	opened.decoder = reader
	return reader
}

// openPresent returns nil if the column has no NULLs in the stripe.
func (t *tree) openPresent(column *node) *rle.BitReader {
	if !t.stripe.columns[column.id].has[message.Present] {
		return nil
	}
	return t.openBits(column, message.Present)
}

// newReader makes the readers of a column and of all that it holds.
func (t *tree) newReader(column *binding) (columnReader, error) {
	stored := column.stored
	if stored == nil {
		return missingReader{}, nil
	}
	if t.stripe.footer.Encodings[stored.id].HasDictionary() && !stored.holdsBytes() {
		return nil, fmt.Errorf("%s has a dictionary, which its type cannot", stored.name)
	}
	present := t.openPresent(stored)
	if column.to.IsNested() {
		nested, err := t.newNestedReader(column)
		return withNulls(nested, present), err
	}
	values, err := t.newScalarReader(stored, column.decodedType())
	if err != nil {
		return nil, err
	}
	if converter := newConverter(column); converter != nil {
		values = newConvertingReader(values, converter, t.stripe.options.warn)
	}
	return withNulls(values, present), nil
}

func (t *tree) newScalarReader(column *node, to types.Type) (columnReader, error) {
	switch column.Kind {
	case message.Boolean:
		return &booleanReader{t.openBits(column, message.Data)}, nil
	case message.Byte:
		return &integerReader{data: t.openEncoded(column, message.Data, rle.Bytes, true)}, nil
	case message.Short, message.Int, message.Long:
		return &integerReader{data: t.openSigned(column, message.Data)}, nil
	case message.Date:
		return &dateReader{integerReader{t.openSigned(column, message.Data)}, t.stripe.options.isHybrid(t.stripe.file)}, nil
	case message.Float:
		return &floatReader{data: t.openData(column), size: 4}, nil
	case message.Double:
		return &floatReader{data: t.openData(column), size: 8}, nil
	case message.Decimal:
		return t.newDecimalReader(column, to), nil
	case message.Timestamp, message.Instant:
		return t.newTimestampReader(column)
	default:
		return t.newTextReader(column, to), nil
	}
}

// read makes out the picked ones of the rows from start on. Rows from rangeEnd on will not be wanted soon.
func (t *tree) read(out *vec.Vector, start int64, count int, picked picks, rangeEnd int64) error {
	if err := t.moveTo(start, rangeEnd, t.root.skip); err != nil {
		return err
	}
	t.row += int64(count)
	file := t.stripe.file
	firstGroup := max(file.groupCount(start+1)-1, t.groupsUpTo)
	t.groupsUpTo = file.groupCount(t.row)
	t.groups += t.groupsUpTo - firstGroup
	return t.root.read(out, count, picked)
}

// moveTo goes on to a row: by the index to the start of its row group if that lies ahead, and from there by skip.
func (t *tree) moveTo(row, rangeEnd int64, skip func(n int) error) error {
	if size := t.stripe.file.RowGroupSize; size > 0 {
		if err := t.readAheadUpTo(rangeEnd); err != nil {
			return err
		}
		if group := row / size; group*size > t.row {
			if err := t.seek(int(group)); err != nil {
				return err
			}
		}
	}
	for t.row < row {
		n := min(row-t.row, skipStep)
		if err := skip(int(n)); err != nil {
			return err
		}
		t.row += n
	}
	return nil
}

// positions returns the numbers of each stream in a row group's entries, or nil if a column has no index.
func (t *tree) positions(group int) ([][]int64, error) {
	all := make([][]int64, len(t.streams))
	for i, s := range t.streams {
		index, err := t.stripe.rowIndex(s.column)
		if err != nil || index == nil {
			return nil, err
		}
		all[i] = index[group].Positions
		if len(all[i]) < s.end {
			return nil, nil
		}
	}
	return all, nil
}

func (t *tree) seek(group int) error {
	positions, err := t.positions(group)
	if err != nil || positions == nil {
		return err
	}
	for i, s := range t.streams {
		if err := s.in.Seek(positions[i][s.first:s.middle]); err != nil {
			return err
		}
		if s.decoder == nil {
			continue
		}
		if err := s.decoder.Restart(positions[i][s.middle:s.end]); err != nil {
			return err
		}
	}
	t.row = int64(group) * t.stripe.file.RowGroupSize
	return nil
}

// readAheadUpTo keeps the streams from reading far past the row group that holds the row before end.
func (t *tree) readAheadUpTo(end int64) (err error) {
	if end == t.rangeEnd {
		return nil
	}
	t.rangeEnd = end
	var positions [][]int64
	if next := t.stripe.file.groupCount(end); next < t.stripe.file.groupCount(t.stripe.Rows) {
		positions, err = t.positions(int(next))
	}
	for i, s := range t.streams {
		if positions == nil {
			s.in.ExpectUpTo(nil)
		} else {
			s.in.ExpectUpTo(positions[i][s.first:s.middle])
		}
	}
	return err
}

// dictionary returns that of a column of strings, or nil if its rows come with another.
func (t *tree) dictionary() (*vec.Dictionary, error) {
	reader := t.root
	for {
		switch r := reader.(type) {
		case *nullableReader:
			reader = r.values
		case *dictionaryReader:
			return r.load()
		default:
			return nil, nil
		}
	}
}

// groupsRead counts the row groups that have been read from. t may be nil.
func (t *tree) groupsRead() int64 {
	if t == nil {
		return 0
	}
	return t.groups
}

// memory is how many bytes t holds besides the stripe's buffers. t may be nil.
func (t *tree) memory() (size int) {
	if t == nil {
		return 0
	}
	for _, d := range t.dictionaries {
		size += d.memory()
	}
	return size
}
