package container

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// splitBytes is how much of a file one worker reads at a time.
const splitBytes = 4 << 20

// MarkerBytes is the size of a Marker.
const MarkerBytes = 16

// Marker is the bytes that a file has between its blocks.
type Marker [MarkerBytes]byte

// NewMarker chooses one for a new file.
func NewMarker() (marker Marker) {
	rand.Read(marker[:])
	return marker
}

// Header is how that of every file ends: with the first marker.
type Header struct {
	Marker Marker
	Size   int64
}

// EndHeader reads that marker.
func (r *Reader) EndHeader() (header Header) {
	copy(header.Marker[:], r.Take(MarkerBytes))
	header.Size = r.Offset()
	return header
}

// Splits cuts a file into ranges of bytes. Each has the blocks that follow the markers which start in it.
func Splits(file *format.File) (splits []format.Split) {
	for from := int64(0); from < file.Size; from += splitBytes {
		splits = append(splits, format.ByteSplit(file, len(splits), from, from+splitBytes))
	}
	return splits
}

// Blocks reads one split.
type Blocks struct {
	Reader
	marker     Marker
	lastMarker int64 // where it starts
	splitEnd   int64
}

// OpenSplit moves to the first block.
func (b *Blocks) OpenSplit(file *format.File, header Header, split format.Split, counter *meta.Counter) {
	b.marker = header.Marker
	b.splitEnd = split.To
	b.lastMarker = header.Size - MarkerBytes
	if split.From <= b.lastMarker {
		b.Open(file, header.Size, counter)
		return
	}
	b.Open(file, split.From, counter)
	b.lastMarker = split.To
	for b.Offset() < split.To && b.Left() >= MarkerBytes {
		if len(b.data) < MarkerBytes && !b.fill(MarkerBytes) {
			return
		}
		if at := bytes.Index(b.data, b.marker[:]); at >= 0 {
			b.Skip(int64(at))
			b.PassMarker()
			return
		}
		b.Skip(int64(len(b.data)) - MarkerBytes + 1)
	}
}

// PassMarker reads a marker, which must come next.
func (b *Blocks) PassMarker() {
	b.lastMarker = b.Offset()
	if !bytes.Equal(b.Take(MarkerBytes), b.marker[:]) {
		b.Fail(errors.New("the marker between two blocks is wrong"))
	}
}

// HasMore reports whether what comes next belongs to the split. It is false after a failure.
func (b *Blocks) HasMore() bool { return b.lastMarker < b.splitEnd && b.Left() > 0 }

// Sample is what the start of a file holds.
type Sample struct{ Rows, StoredBytes, RawBytes int64 }

// Estimate takes the whole file to be like its sample.
func (s Sample) Estimate(table *meta.Table, file *format.File, header Header) meta.Footer {
	scale := float64(file.Size-header.Size) / float64(max(s.StoredBytes, 1))
	footer := meta.Footer{Rows: int64(scale * float64(s.Rows)), RawSize: int64(scale * float64(s.RawBytes))}
	for range table.Columns {
		footer.Columns = append(footer.Columns, meta.FooterColumn{Nulls: -1, RawSize: footer.RawSize / int64(len(table.Columns))})
	}
	return footer
}

// NameFile says which file an error, if any, was met in. One that is not already meant for the user is damage.
func NameFile(file *format.File, title string, err error) error {
	known, isKnown := errors.AsType[*diag.Error](err)
	switch {
	case err == nil, isKnown && known.File != "", errors.Is(err, context.Canceled):
		return err
	case isKnown:
		return diag.InFile(file.Path, "%w", err)
	default:
		return diag.InFile(file.Path, "damaged %s: %w", title, err).Hint("restore it, or move it out of the table's folder")
	}
}

// WrongKind is the error for a file that does not start as its table's should.
func WrongKind(title string) error {
	return diag.Errorf("this is no %s", title).Hint("check the table's STORED AS clause, or move the file out of its folder")
}
