package parquet

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/encoding"
)

// valueReader reads the values of one leaf that are not NULL, a page at a time, in the table's type. A page holds either
// dictionary codes, or values that are PLAIN or have been rewritten so.
type valueReader struct {
	pages
	field     *field
	converter *converter // nil if only the levels are wanted
	dictionaryReader

	// The loaded page.
	page                 pageData
	repLevels, defLevels encoding.Levels
	levelCopies          []byte // of a page that comes in pieces
	isCoded              bool
	codes                encoding.Hybrid
	rewritten            []byte
	meanSize             int // of a string

	window  plain
	scratch []int32
}

func newValueReader(from *source, leaf *node) (r *valueReader, err error) {
	r = &valueReader{pages: pages{source: from}, field: leaf.field}
	r.entries = vec.New(leaf.to)
	if leaf.isShapeOnly() {
		return r, nil
	}
	r.converter, err = from.newConverter(leaf.field, leaf.to)
	if err != nil {
		return nil, err
	}
	r.entryConverter, err = from.newConverter(leaf.field, leaf.to)
	return r, err
}

func (r *valueReader) values() *valueReader { return r }

func (r *valueReader) open(group *rowGroup) {
	r.pages.open(group.chunkOf(r.field))
	r.dict = nil
}

func (r *valueReader) release() {
	r.page.release()
	r.dictionaryPage.release()
}

func (r *valueReader) size() int {
	places := cap(r.scratch) + cap(r.window.starts)
	return r.page.size() + cap(r.levelCopies) + cap(r.rewritten) + r.dictionaryPage.size() + r.entries.Size() + 4*places
}

// load starts on a data page.
func (r *valueReader) load(h *pageHeader) error {
	isPlain := h.encoding == spec.Plain && r.field.leaf.physical != spec.Boolean
	if err := r.page.open(&r.pages, h, isPlain); err != nil {
		return err
	}
	r.levelCopies = r.levelCopies[:0]
	if err := r.loadLevels(&r.repLevels, h, h.reps, r.field.present.rep); err != nil {
		return err
	}
	if err := r.loadLevels(&r.defLevels, h, h.defs, r.field.present.def); err != nil {
		return err
	}
	r.isCoded = usesCodes(h.encoding) && r.page.remaining() > 0
	r.meanSize = r.page.remaining()/max(h.values, 1) + 1
	switch {
	case r.converter == nil || isPlain || r.page.remaining() == 0:
		return nil
	case r.isCoded:
		return r.loadCodes()
	default:
		return r.rewriteAsPlain(h)
	}
}

// loadLevels takes the repetition or definition levels, none of them above largest, from the page.
func (r *valueReader) loadLevels(into *encoding.Levels, h *pageHeader, described levelsHeader, largest uint8) error {
	isVersion1 := h.kind == spec.DataPage && largest > 0
	isLegacy := isVersion1 && described.encoding == spec.BitPacked
	size := described.size
	switch {
	case isLegacy:
		size = (h.values*encoding.LevelWidth(largest) + 7) / 8
	case isVersion1:
		length, err := r.takeBytes(lengthSize)
		if err != nil {
			return err
		}
		size = int(binary.LittleEndian.Uint32(length))
	}
	data, err := r.takeBytes(size)
	if r.page.isStreaming() {
		r.levelCopies = append(r.levelCopies, data...)
		data = r.levelCopies[len(r.levelCopies)-len(data):]
	}
	into.Reset(data, largest, isLegacy)
	return err
}

func (r *valueReader) takeBytes(n int) (taken []byte, err error) {
	if n > r.page.remaining() {
		return nil, encoding.ErrCorrupt
	}
	if err := r.page.extend(n); err != nil {
		return nil, err
	}
	taken, r.page.unread = r.page.unread[:n], r.page.unread[n:]
	return taken, nil
}

func (r *valueReader) loadCodes() error {
	if err := r.loadDictionary(); err != nil {
		return err
	}
	width := int(r.page.unread[0])
	if width > encoding.MaxWidth {
		return encoding.ErrCorrupt
	}
	r.codes.Reset(r.page.unread[1:], width, uint32(r.entries.Len()))
	return nil
}

func (r *valueReader) rewriteAsPlain(h *pageHeader) (err error) {
	physical, size := r.field.leaf.physical, r.field.leaf.size
	data := r.page.unread
	out := r.rewritten[:0]
	switch {
	case h.encoding == spec.Plain:
		out = encoding.Bits(out, data, h.values)
	case h.encoding == spec.RLE && physical == spec.Boolean:
		out = encoding.Runs(out, data[min(lengthSize, len(data)):], h.values)
	case h.encoding == spec.DeltaBinaryPacked && (physical == spec.Int32 || physical == spec.Int64):
		out, _, err = encoding.Deltas(out, data, size, h.values)
	case h.encoding == spec.DeltaLengthByteArray && physical == spec.ByteArray:
		out, err = encoding.DeltaLengths(out, data, h.values)
	case h.encoding == spec.DeltaByteArray && physical >= spec.ByteArray:
		out, err = encoding.DeltaStrings(out, data, size, h.values)
	case h.encoding == spec.ByteStreamSplit && size > 0:
		out, err = joinStreams(out, data, size)
	default:
		err = diag.Errorf("encoding %d (%s) of %s values is not supported", int(h.encoding), h.encoding, physical)
	}
	r.rewritten = out
	r.page.unread = out
	return err
}

// joinStreams turns BYTE_STREAM_SPLIT values of size bytes into PLAIN ones, in the memory of dst.
func joinStreams(dst, data []byte, size int) ([]byte, error) {
	var split bytestreamsplit.Encoding
	data = data[:len(data)/size*size]
	dst = vec.Resize(dst, len(data)+slack)[:len(data)]
	var err error
	switch size {
	case 4:
		_, err = split.DecodeInt32(numbersIn[int32](dst), data)
	case 8:
		_, err = split.DecodeInt64(numbersIn[int64](dst), data)
	default:
		_, err = split.DecodeFixedLenByteArray(dst, data, size)
	}
	return dst, err
}

// maxGuess is the most of a page that is decompressed for strings before their lengths are known.
const maxGuess = 1 << 20

// takePlain makes r.window the next n values of a page that is not coded.
func (r *valueReader) takePlain(n int) error {
	if n > r.page.remaining() {
		return encoding.ErrCorrupt
	}
	r.window.begin(n, r.field.leaf.size)
	size := min(n*r.meanSize, maxGuess)
	for {
		if err := r.page.extend(size); err != nil {
			return err
		}
		size = r.window.find(r.page.unread)
		switch {
		case size <= len(r.page.unread):
			r.page.unread = r.page.unread[size:]
			return nil
		case size > r.page.remaining():
			return encoding.ErrCorrupt
		}
	}
}

// valuesWithin returns how many of the next n values take about so many bytes of the page, and at least one.
// It returns n if the page ends before that.
func (r *valueReader) valuesWithin(n, bytes int) (int, error) {
	if r.converter == nil || r.isCoded || r.page.remaining() <= bytes {
		return n, nil
	}
	if size := r.field.leaf.size; size > 0 {
		return min(n, bytes/size+1), nil
	}
	end := 0
	for count := range n {
		if end >= bytes {
			return max(count, 1), nil
		}
		if err := r.page.extend(end + lengthSize); err != nil || end+lengthSize > len(r.page.unread) {
			return n, err
		}
		end += lengthSize + int(binary.LittleEndian.Uint32(r.page.unread[end:]))
	}
	return n, nil
}

// skipValues passes over n values of the page.
func (r *valueReader) skipValues(n int) error {
	switch {
	case r.converter == nil:
		return nil
	case r.isCoded:
		return r.codes.Skip(n)
	}
	for n > 0 {
		step, err := r.valuesWithin(min(n, vec.BatchRows), r.source.largePage)
		if err != nil {
			return err
		}
		if err := r.takePlain(step); err != nil {
			return err
		}
		n -= step
	}
	return nil
}

// readValues passes over n values of the page, and makes out the picked ones.
func (r *valueReader) readValues(out *vec.Vector, n int, picked picks) error {
	if !r.isCoded {
		if err := r.takePlain(n); err != nil {
			return err
		}
		return r.converter.read(out, &r.window, picked)
	}
	codes := out.ResetCodes(r.dict, picked.count(n))
	if err := r.readCodes(codes, n, picked); err != nil {
		return err
	}
	// A wide decimal is better off narrow than coded, and codes cannot stand for NULL entries.
	isWideDecimal := out.Layout() == types.Int128s && out.Type.Kind == types.KindDecimal
	if isWideDecimal || r.entries.MayHaveNulls() {
		r.scratch = append(r.scratch[:0], codes...)
		out.Gather(r.entries, r.scratch)
	}
	return nil
}

// sparsePicks is the share of values, as a divisor, below which picking each beats unpacking all.
const sparsePicks = 16

func (r *valueReader) readCodes(codes []int32, n int, picked picks) error {
	switch {
	case picked == nil:
		return r.codes.Read(codes)
	case len(picked)*sparsePicks < n:
		return r.codes.Pick(codes, picked, n)
	}
	r.scratch = vec.Resize(r.scratch, n)
	err := r.codes.Read(r.scratch)
	encoding.Take(codes, r.scratch, picked)
	return err
}
