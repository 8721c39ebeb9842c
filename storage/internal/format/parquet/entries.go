package parquet

import (
	"bytes"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/encoding"
)

// levelsStep is how many levels are decoded at a time.
const levelsStep = 2048

// entryReader reads a leaf of a nested column. An entry is a pair of levels, with a value if it is defined all the way down.
// A row is one entry or more, and may run across pages.
type entryReader struct {
	*valueReader
	row       int64 // the next to read
	chunkLeft int64 // the entries in the pages not yet loaded, if none was jumped over
	pageLeft  int   // those of the loaded page whose levels are not yet decoded

	// The levels of the window's entries, and then of some more of the loaded page.
	reps, defs []uint8
	length     int // of the window
	// The values of the window's entries up to pageStart are in earlier. The others are still unread in the loaded page.
	pageStart int
	earlier   joiner
}

func newEntryReader(from *source, leaf *node) (*entryReader, error) {
	values, err := newValueReader(from, leaf)
	return &entryReader{valueReader: values, earlier: newJoiner(leaf.to)}, err
}

func (r *entryReader) open(group *rowGroup) {
	r.valueReader.open(group)
	r.row = 0
	r.chunkLeft = r.chunk.values
	r.leavePage()
}

func (r *entryReader) leavePage() {
	r.pageLeft = 0
	r.length = len(r.defs)
	r.dropWindow()
}

func (r *entryReader) dropWindow() {
	r.reps = slices.Delete(r.reps, 0, r.length)
	r.defs = slices.Delete(r.defs, 0, r.length)
	r.length = 0
	r.pageStart = 0
	r.earlier.reset()
}

// readLevels makes the window n rows. Unless only levels are wanted, readWindow must follow.
func (r *entryReader) readLevels(start int64, n int) error {
	if err := r.skipTo(start); err != nil {
		return err
	}
	r.row += int64(n)
	for {
		n = r.addRows(n)
		if n == 0 && r.rowIsComplete() {
			return nil
		}
		if r.pageLeft == 0 {
			if err := r.keepPageValues(); err != nil {
				return err
			}
		}
		if err := r.decodeMore(); err != nil {
			return err
		}
	}
}

// skipTo leaves an empty window before a row.
func (r *entryReader) skipTo(row int64) error {
	r.dropWindow()
	if row == r.row {
		return nil
	}
	if first := r.jump(r.row, row); first > r.row {
		r.row = first
		r.leavePage()
	}
	n := int(row - r.row)
	r.row = row
	for {
		n = r.addRows(n)
		isDone := n == 0 && r.rowIsComplete()
		if err := r.skipValues(r.pageValues()); err != nil {
			return err
		}
		r.dropWindow()
		if isDone {
			return nil
		}
		if err := r.decodeMore(); err != nil {
			return err
		}
	}
}

// rowStart is the repetition level of the first entry of a row.
var rowStart = []byte{0}

// addRows adds the decoded entries of up to n more rows to the window, after the rest of its last row.
// It returns how many rows it lacks then.
func (r *entryReader) addRows(n int) int {
	const blockSize = 128
	rest := r.reps[r.length:]
	for len(rest) > 0 {
		block := rest[:min(len(rest), blockSize)]
		rows := bytes.Count(block, rowStart)
		if rows > n {
			break
		}
		n -= rows
		rest = rest[len(block):]
	}
	for len(rest) > 0 && (n > 0 || rest[0] != 0) {
		n -= vec.Bit(rest[0] == 0)
		rest = rest[1:]
	}
	r.length = len(r.reps) - len(rest)
	return n
}

// rowIsComplete reports whether no further entry belongs to the window's last row.
func (r *entryReader) rowIsComplete() bool {
	if r.length < len(r.reps) || r.field.present.rep == 0 {
		return true
	}
	// With an offset index, every page starts with a row.
	return r.pageLeft == 0 && (r.chunkLeft <= 0 || len(r.locations) > 0)
}

// pageValues counts the window's values that are unread in the loaded page.
func (r *entryReader) pageValues() int {
	return bytes.Count(r.defs[r.pageStart:r.length], []byte{r.field.present.def})
}

// keepPageValues moves those to earlier.
func (r *entryReader) keepPageValues() error {
	n := r.pageValues()
	r.pageStart = r.length
	if n == 0 || r.converter == nil {
		return nil
	}
	if err := r.readValues(r.earlier.piece, n, nil); err != nil {
		return err
	}
	r.earlier.add()
	return nil
}

// decodeMore decodes more levels, from the next page if the loaded one has none left.
func (r *entryReader) decodeMore() (err error) {
	for r.pageLeft == 0 {
		if err := r.nextPage(); err != nil {
			return err
		}
	}
	if len(r.defs) > maxPageValues {
		return diag.Errorf("a row of %s holds more than %d values, which is the limit", r.field.name, maxPageValues)
	}
	if err := r.source.checkFits(int64(len(r.defs))*maxSlotBytes/2, "a row"); err != nil {
		return err
	}
	n := min(r.pageLeft, levelsStep)
	r.pageLeft -= n
	r.reps, err = appendLevels(r.reps, &r.repLevels, r.field.present.rep, n)
	if err != nil {
		return err
	}
	r.defs, err = appendLevels(r.defs, &r.defLevels, r.field.present.def, n)
	return err
}

func appendLevels(dst []uint8, from *encoding.Levels, largest uint8, n int) ([]uint8, error) {
	dst = grown(dst, n)
	added := dst[len(dst)-n:]
	if largest == 0 {
		clear(added)
		return dst, nil
	}
	return dst, from.Read(added)
}

// grown adds n arbitrary items. It doubles, where append's smaller steps would copy a page several times over.
func grown[T any](items []T, n int) []T {
	if n > cap(items)-len(items) {
		items = slices.Grow(items, max(n, len(items)))
	}
	return items[:len(items)+n]
}

func (r *entryReader) nextPage() error {
	header, err := r.nextData()
	if err != nil {
		return err
	}
	r.pageLeft = header.values
	r.chunkLeft -= int64(header.values)
	return r.load(&header)
}

// readWindow makes out the picked ones of the window's values.
func (r *entryReader) readWindow(out *vec.Vector, picked picks) error {
	if r.earlier.isEmpty() {
		return r.readValues(out, r.pageValues(), picked)
	}
	if err := r.keepPageValues(); err != nil {
		return err
	}
	joined := r.earlier.result()
	if picked == nil {
		out.Slice(joined, 0, joined.Len())
	} else {
		out.Gather(joined, picked)
	}
	return nil
}

// rowsWithin stays within a page, but for the last row.
func (r *entryReader) rowsWithin(start int64, n, size int) (int, error) {
	if err := r.skipTo(start); err != nil {
		return 0, err
	}
	most := size/maxSlotBytes + 1
	lacking := r.addRows(n)
	for len(r.defs) == 0 || lacking > 0 && r.length < most && r.pageLeft > 0 {
		if err := r.decodeMore(); err != nil {
			return 0, err
		}
		lacking = r.addRows(lacking)
	}
	entries, err := r.valuesWithin(min(r.length, most), size)
	r.length = 0
	return max(bytes.Count(r.reps[:entries], rowStart), 1), err
}
