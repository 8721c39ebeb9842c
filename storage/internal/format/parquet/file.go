package parquet

import (
	"encoding/binary"
	"io"
	"sync/atomic"
	"unsafe"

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
	maxGroupRows  = 1 << 40
	maxNesting    = 100
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	orcMagic       = "ORC"
	trailerSize    = 8 // the footer's size, and magic
)

// file is a parsed footer.
type file struct {
	meta.File
	origin
	dataEnd   int64 // where the footer starts
	columns   []*field
	groups    []rowGroup
	isCounted atomic.Bool // by a scan
}

func readFooter(listed *format.File) (*file, error) {
	size, err := footerSize(listed, listed.Size)
	if err != nil {
		return nil, err
	}
	f := &file{File: listed.File, dataEnd: listed.Size - trailerSize - size}
	footer := make([]byte, size)
	if _, err := listed.ReadAt(footer, f.dataEnd); err != nil {
		return nil, err
	}
	return f, f.parse(footer)
}

func footerSize(handle io.ReaderAt, fileSize int64) (int64, error) {
	var trailer [trailerSize]byte
	room := fileSize - int64(len(magic)+trailerSize)
	if room >= 0 {
		if _, err := handle.ReadAt(trailer[:], fileSize-trailerSize); err != nil {
			return 0, err
		}
	}
	size := int64(binary.LittleEndian.Uint32(trailer[:]))
	lastMagic := string(trailer[trailerSize-len(magic):])
	switch {
	case lastMagic == encryptedMagic:
		return 0, diag.Errorf("encrypted Parquet files are not supported")
	case lastMagic != magic:
		return 0, explainNoFooter(handle)
	case size > room:
		return 0, damage("its footer claims to be longer than the file")
	case size > maxFooterSize:
		return 0, diag.Errorf("the footer takes %d bytes, and the limit is %d", size, maxFooterSize).
			Hint("rewrite the file with larger row groups")
	}
	return size, nil
}

func explainNoFooter(handle io.ReaderAt) error {
	var start [len(magic)]byte
	n, _ := handle.ReadAt(start[:], 0) // a short read only makes the advice less exact
	switch {
	case string(start[:n]) == magic[:n]:
		return damage("it is cut short, or still being written: there is no footer")
	case string(start[:len(orcMagic)]) == orcMagic:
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
	schema := schemaBuilder{rest: elements[1:], ordered: ordered, origin: &f.origin}
	f.columns = schema.members(elements[0], levels{}, 0)
	if schema.err != nil {
		return schema.err
	}
	var rows int64
	for i, group := range f.groups {
		if len(group.chunks) != schema.leaves || group.rows < 0 || group.rows > maxGroupRows {
			return damaged("row group %d does not match the schema", i)
		}
		f.groups[i].firstRow = rows
		rows += group.rows
	}
	return nil
}

// holds reports whether e lies among the file's data.
func (f *file) holds(e extent) bool {
	return e.offset >= int64(len(magic)) && e.size >= 0 && e.size <= f.dataEnd-e.offset
}

// memory is about what f takes. Its bounds point into the footer, which is therefore kept.
func (f *file) memory() int {
	size := int(f.Size - f.dataEnd)
	for _, group := range f.groups {
		size += len(group.chunks) * int(unsafe.Sizeof(chunk{}))
	}
	return size
}
