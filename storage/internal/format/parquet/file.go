package parquet

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/thrift"
)

// Limits, far above real use, that keep a damaged number from taking all memory.
const (
	maxFooterSize = 256 << 20
	maxPageSize   = 1 << 30
	maxPageValues = 1 << 27
	maxNesting    = 100
)

const (
	magic       = "PAR1"
	trailerSize = 8 // the footer's size, and magic
)

// file is a parsed footer.
type file struct {
	meta.File
	dataEnd   int64 // where the footer starts
	createdBy string
	columns   []*field
	groups    []rowGroup
	// untallied is the size of the footer until a scan has counted it as read.
	untallied atomic.Int64
}

// damage is a fault in a file's contents.
type damage string

func (d damage) Error() string { return string(d) }

func damaged(format string, args ...any) error { return damage(fmt.Sprintf(format, args...)) }

// blame names the file in an error met while reading it.
func blame(path string, err error) error {
	known, isKnown := errors.AsType[*diag.Error](err)
	switch {
	case isKnown && known.File != "", errors.Is(err, context.Canceled):
		return err
	case isKnown:
		return diag.InFile(path, "%w", err)
	case errors.Is(err, io.EOF):
		err = damage("it has become shorter")
	}
	return diag.InFile(path, "damaged Parquet file: %w", err).Hint("restore it, or move it out of the table's folder")
}

func readFooter(listed *format.File) (*file, error) {
	size, err := footerSize(listed, listed.Size)
	if err != nil {
		return nil, err
	}
	f := &file{File: listed.File, dataEnd: listed.Size - trailerSize - size}
	f.untallied.Store(size + trailerSize)
	footer := make([]byte, size)
	if _, err := listed.ReadAt(footer, f.dataEnd); err != nil {
		return nil, err
	}
	return f, f.parse(footer)
}

func footerSize(handle io.ReaderAt, fileSize int64) (int64, error) {
	var trailer [trailerSize]byte
	if fileSize >= int64(len(magic)+trailerSize) {
		if _, err := handle.ReadAt(trailer[:], fileSize-trailerSize); err != nil {
			return 0, err
		}
	}
	size := int64(binary.LittleEndian.Uint32(trailer[:]))
	switch {
	case string(trailer[4:]) == "PARE":
		return 0, diag.Errorf("encrypted Parquet files are not supported")
	case string(trailer[4:]) != magic:
		return 0, explainNoFooter(handle)
	case size > fileSize-trailerSize-int64(len(magic)):
		return 0, damage("its footer claims to be longer than the file")
	case size > maxFooterSize:
		return 0, diag.Errorf("the footer takes %d bytes, and the limit is %d", size, maxFooterSize).
			Hint("rewrite the file with larger row groups")
	}
	return size, nil
}

func explainNoFooter(handle io.ReaderAt) error {
	var start [4]byte
	n, _ := handle.ReadAt(start[:], 0) // a short read only makes the advice less exact
	switch {
	case string(start[:n]) == magic[:n]:
		return damage("it is cut short, or still being written: there is no footer")
	case string(start[:3]) == "ORC":
		return diag.Errorf("this is an ORC file, not Parquet").Hint("read it as ORC, or move it out of the table's folder")
	default:
		return diag.Errorf("not a Parquet file").Hint("check the table's STORED AS clause, or move the file out of its folder")
	}
}

func (f *file) parse(footer []byte) error {
	r := thrift.NewReader(footer)
	elements, ordered := f.parseMetadata(&r)
	if r.Failed() || len(elements) == 0 {
		return damage("its footer cannot be decoded")
	}
	schema := schemaBuilder{rest: elements[1:], ordered: ordered, createdBy: f.createdBy}
	f.columns = schema.members(elements[0], levels{}, 0)
	if schema.err != nil {
		return schema.err
	}
	for i, group := range f.groups {
		if len(group.chunks) != schema.leaves || group.rows < 0 || group.rows > 1<<40 {
			return damaged("row group %d does not match the schema", i)
		}
	}
	return nil
}

// holds reports whether e lies among the file's data.
func (f *file) holds(e extent) bool {
	return e.offset >= int64(len(magic)) && e.size >= 0 && e.size <= f.dataEnd-e.offset
}
