package parquet

import (
	"encoding/binary"
	"math/bits"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/encoding"
)

// scalar reads the values of one leaf that are not NULL, a page at a time, in the table's type. A page holds either
// dictionary codes, or values that are PLAIN or have been rewritten so.
type scalar struct {
	pages
	field     *field
	converter *converter
	// entryConverter is another for the dictionary, whose entries may borrow from it.
	entryConverter *converter
	locations      []pageLocation // nil until the offset index has been read

	page, dictionaryPage buffer
	rewritten            []byte
	entries              *vec.Vector
	dict                 *vec.Dictionary // nil until the chunk's is needed

	isCoded bool
	codes   encoding.Hybrid
	rest    []byte // the page's unread values, if it is not coded
	window  plain
	scratch []int32
}

func newScalar(from *source, f *field, to types.Type) (*scalar, error) {
	converter, err := newConverter(f, to)
	if err != nil {
		return nil, err
	}
	s := &scalar{pages: pages{source: from}, field: f, converter: converter, entries: vec.New(to)}
	if s.entryConverter, err = newConverter(f, to); err != nil {
		return nil, err
	}
	s.converter.warn, s.entryConverter.warn = from.warn, from.warn
	return s, nil
}

func (s *scalar) open(group *rowGroup) {
	s.pages.open(&group.chunks[s.field.leaf.index])
	s.dict, s.locations = nil, nil
}

func (s *scalar) release() {
	s.page.release()
	s.dictionaryPage.release()
}

func (s *scalar) size() int {
	return s.page.size() + s.dictionaryPage.size() + cap(s.rewritten) + s.entries.Size()
}

// levelData is the encoded repetition or definition levels of a page.
type levelData struct {
	data     []byte
	width    int
	isLegacy bool
}

// load starts on a data page, and returns its repetition and definition levels.
func (s *scalar) load(h *pageHeader) (levels [2]levelData, err error) {
	data, err := s.body(h, &s.page)
	if err != nil {
		return levels, err
	}
	for i, largest := range [2]int32{s.field.present.rep, s.field.present.def} {
		l, size := levelData{width: bits.Len32(uint32(largest))}, h.levelSizes[i]
		switch {
		case h.kind == spec.DataPageV2 || largest == 0:
		case h.levels[i] == spec.BitPacked:
			l.isLegacy, size = true, (h.values*l.width+7)/8
		case len(data) < 4:
			return levels, encoding.ErrCorrupt
		default:
			size, data = int(binary.LittleEndian.Uint32(data)), data[4:]
		}
		if size > len(data) {
			return levels, encoding.ErrCorrupt
		}
		l.data, data = data[:size], data[size:]
		levels[i] = l
	}
	return levels, s.loadValues(h, data)
}

func (s *scalar) loadValues(h *pageHeader, data []byte) (err error) {
	if s.isCoded = usesCodes(h.encoding) && len(data) > 0; !s.isCoded {
		s.rest, err = s.asPlain(h.encoding, data, h.values)
		return err
	}
	if err := s.loadDictionary(); err != nil {
		return err
	}
	if data[0] > 32 {
		return encoding.ErrCorrupt
	}
	s.codes.Reset(data[1:], int(data[0]), uint32(s.entries.Len()))
	return nil
}

// asPlain rewrites at most limit values.
func (s *scalar) asPlain(from spec.Encoding, data []byte, limit int) (_ []byte, err error) {
	physical, size, out := s.field.leaf.physical, s.field.leaf.size, s.rewritten[:0]
	switch {
	case len(data) == 0 || from == spec.Plain && physical != spec.Boolean:
		return data, nil
	case from == spec.Plain:
		out = encoding.Bits(out, data, limit)
	case from == spec.RLE && physical == spec.Boolean:
		out = encoding.Runs(out, data[min(4, len(data)):], limit)
	case from == spec.DeltaBinaryPacked && (physical == spec.Int32 || physical == spec.Int64):
		out, _, err = encoding.Deltas(out, data, size, limit)
	case from == spec.DeltaLengthByteArray && physical == spec.ByteArray:
		out, err = encoding.DeltaLengths(out, data, limit)
	case from == spec.DeltaByteArray && physical >= spec.ByteArray:
		out, err = encoding.DeltaStrings(out, data, size, limit)
	case from == spec.ByteStreamSplit && size > 0:
		out = encoding.Streams(out, data, size)
	default:
		err = diag.Errorf("encoding %d (%s) of %s values is not supported", int(from), from, physical)
	}
	s.rewritten = out
	return out, err
}

func (s *scalar) loadDictionary() error {
	if s.dict != nil {
		return nil
	}
	if s.dictionary.kind != spec.DictionaryPage {
		return damage("a column lacks its dictionary")
	}
	data, err := s.body(&s.dictionary, &s.dictionaryPage)
	if err != nil {
		return err
	}
	if s.field.leaf.physical == spec.Boolean {
		data = encoding.Bits(nil, data, s.dictionary.values)
	}
	if _, err := s.window.take(data, s.dictionary.values, s.field.leaf.size); err != nil {
		return err
	}
	if err := s.entryConverter.decode(s.entries, &s.window, nil); err != nil {
		return err
	}
	s.entries.Flatten()
	s.dict = &vec.Dictionary{Values: s.entries}
	return nil
}

// skipValues passes over n values of the page.
func (s *scalar) skipValues(n int) (err error) {
	if s.isCoded {
		return s.codes.Skip(n)
	}
	for ; n > 0 && err == nil; n -= vec.BatchRows {
		s.rest, err = s.window.take(s.rest, min(n, vec.BatchRows), s.field.leaf.size)
	}
	return err
}

// readValues passes over n values of the page, and makes out the picked ones.
func (s *scalar) readValues(out *vec.Vector, n int, picked picks) (err error) {
	if !s.isCoded {
		if s.rest, err = s.window.take(s.rest, n, s.field.leaf.size); err != nil {
			return err
		}
		return s.converter.decode(out, &s.window, picked)
	}
	codes := out.ResetCodes(s.dict, picked.count(n))
	if err := s.readCodes(codes, n, picked); err != nil {
		return err
	}
	// A wide decimal is better off narrow than coded, and codes cannot stand for NULL entries.
	if out.Layout() == types.Int128s && out.Type.Kind == types.KindDecimal || s.entries.MayHaveNulls() {
		s.scratch = append(s.scratch[:0], codes...)
		out.Gather(s.entries, s.scratch)
	}
	return nil
}

// sparsePicks is the share of values, as a divisor, below which picking each beats unpacking all.
const sparsePicks = 16

func (s *scalar) readCodes(codes []int32, n int, picked picks) error {
	switch {
	case picked == nil:
		return s.codes.Read(codes)
	case len(picked)*sparsePicks < n:
		return s.codes.Pick(codes, picked, n)
	}
	s.scratch = vec.Resize(s.scratch, n)
	err := s.codes.Read(s.scratch)
	encoding.Take(codes, s.scratch, picked)
	return err
}

// decode fills dst with levels, none above largest.
func (l levelData) decode(dst []int32, largest int32) error {
	switch {
	case l.width == 0:
		clear(dst)
		return nil
	case l.isLegacy:
		return encoding.UnpackLegacy(dst, l.data, l.width, largest)
	}
	var runs encoding.Hybrid
	runs.Reset(l.data, l.width, uint32(largest)+1)
	return runs.Read(dst)
}
