package statistics

import (
	"encoding/binary"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/stats/internal/sketch"
	"github.com/minihive/minihive/stats/internal/wire"
)

// rowRecord is some stored rows of a table. On disk it is the length of its header, the header, and a block for each
// column, so that planning reads only the columns that it needs.
type rowRecord struct {
	layout
	path   string
	rate   float64
	length int
	files  []uint64 // the fingerprints of the files that the rows were taken from
	absent []uint64 // the hashes of keys that were looked up in vain
	blocks map[string]block

	vectors  map[string]*vec.Vector // the blocks that have been read; nil for a damaged one
	hashed   *vec.Vector            // the last column whose hashes were asked for
	hashList []uint64
}

// block is where a column lies in a rowRecord. One whose values were too long to keep has no length.
type block struct {
	offset, length int64
	checksum       uint64
}

// fileBlock is the key of the block that gives each row's place in files.
const fileBlock = "file"

// openRows reads the header of a record. It returns nil if there is none, or it is damaged.
func (s *Store) openRows(name string) *rowRecord {
	if s.dir == "" {
		return nil
	}
	record := &rowRecord{layout: s.layout, path: filepath.Join(s.dir, name), blocks: map[string]block{}, vectors: map[string]*vec.Vector{}}
	prefix := readRange(record.path, 0, 4)
	if prefix == nil {
		return nil
	}
	headerLength := int64(binary.LittleEndian.Uint32(prefix))
	r := unseal(readRange(record.path, 4, headerLength))
	record.rate = r.Float()
	record.length = int(r.Int())
	record.files = readWords(r)
	record.absent = readWords(r)
	offset := 4 + headerLength
	for range r.Len() {
		key := r.Text()
		record.blocks[key] = block{offset: offset, length: r.Int(), checksum: r.Word()}
		offset += record.blocks[key].length
	}
	if r.Err() != nil {
		return nil
	}
	return record
}

// readRange returns nil unless it can read all of the range.
func readRange(path string, offset, length int64) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || offset+length > info.Size() {
		return nil
	}
	data := make([]byte, length)
	if _, err := file.ReadAt(data, offset); err != nil {
		return nil
	}
	return data
}

func readWords(r *wire.Reader) []uint64 {
	words := make([]uint64, r.Len())
	for i := range words {
		words[i] = r.Word()
	}
	return words
}

func writeWords(w *wire.Writer, words []uint64) {
	w.Len(len(words))
	for _, word := range words {
		w.Word(word)
	}
}

// vector returns nil if the block is missing or damaged, or another process has replaced the record.
func (r *rowRecord) vector(key string, t types.Type) *vec.Vector {
	v, read := r.vectors[key]
	b := r.blocks[key]
	if read || b.length == 0 {
		return v
	}
	data := readRange(r.path, b.offset, b.length)
	if xxh3.Hash(data) == b.checksum {
		v = wire.NewReader(data).Vector(t, r.length)
	}
	r.vectors[key] = v
	return v
}

func (r *rowRecord) column(index int) *vec.Vector {
	return r.vector(r.keys[index], r.table.Columns[index].Type)
}

// hashes returns the vec.Hash of each row of a column, or nil if the column is not there.
func (r *rowRecord) hashes(index int) []uint64 {
	column := r.column(index)
	if column == nil {
		return nil
	}
	if r.hashed != column {
		r.hashed = column
		r.hashList = vec.Hash(make([]uint64, 0, r.length), []*vec.Vector{column}, r.length)
	}
	return r.hashList
}

// rowFiles gives each row's place in files. It reports false if that cannot be read.
func (r *rowRecord) rowFiles() ([]int64, bool) {
	v := r.vector(fileBlock, types.BigInt)
	if v == nil {
		return nil, false
	}
	return v.Int64s(), true
}

// indexes lists the columns that were sampled.
func (r *rowRecord) indexes() []int {
	var indexes []int
	for index, key := range r.keys {
		if _, found := r.blocks[key]; found {
			indexes = append(indexes, index)
		}
	}
	return indexes
}

// decode reads the whole record. It returns nil if any of it is damaged.
func (r *rowRecord) decode() *sketch.Rows {
	files, ok := r.rowFiles()
	if !ok {
		return nil
	}
	rows := &sketch.Rows{Rate: r.rate, Indexes: r.indexes(), Files: files}
	for _, index := range rows.Indexes {
		column := r.column(index)
		if column == nil && r.blocks[r.keys[index]].length > 0 {
			return nil
		}
		rows.Columns = append(rows.Columns, column)
	}
	return rows
}

// encodeRows returns the bytes of a record, and the record itself, which needs no file.
func (l layout) encodeRows(rows *sketch.Rows, files, absent []uint64) ([]byte, *rowRecord) {
	record := &rowRecord{
		layout: l, rate: rows.Rate, length: rows.Len(), files: files, absent: absent,
		blocks: map[string]block{}, vectors: map[string]*vec.Vector{},
	}
	var header, body wire.Writer
	header.Float(rows.Rate)
	header.Len(rows.Len())
	writeWords(&header, files)
	writeWords(&header, absent)
	header.Len(1 + len(rows.Indexes))
	addBlock := func(key string, v *vec.Vector) {
		start := len(body)
		if v != nil {
			body.Vector(v)
		}
		header.Text(key)
		header.Len(len(body) - start)
		header.Word(xxh3.Hash(body[start:]))
		record.blocks[key] = block{length: int64(len(body) - start)}
		record.vectors[key] = v
	}
	rowFiles := vec.New(types.BigInt)
	rowFiles.Reset(rows.Len())
	copy(rowFiles.Int64s(), rows.Files)
	addBlock(fileBlock, rowFiles)
	for i, index := range rows.Indexes {
		addBlock(l.keys[index], rows.Columns[i])
	}
	sealed := seal(nil, header)
	data := binary.LittleEndian.AppendUint32(nil, uint32(len(sealed)))
	return append(append(data, sealed...), body...), record
}
