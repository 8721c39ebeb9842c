package parquet

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"

	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/thrift"
)

func TestABadFileIsNamed(t *testing.T) {
	table, batch := series(0, 1000)
	good := encode(t, table, "", batch)
	flipped := bytes.Clone(good)
	flipped[200] ^= 1
	for message, data := range map[string][]byte{
		"cut short":            good[:len(good)/2],
		"no footer":            good[:3],
		"not a Parquet file":   []byte("id,word\n1,apple\n"),
		"ORC":                  []byte("ORC and so on"),
		"encrypted":            []byte("PARE....\x04\x00\x00\x00PARE"),
		"longer than the file": []byte("PAR1....\xff\xff\xff\x7fPAR1"),
		"cannot be decoded":    []byte("PAR1\xff\xff\xff\xff\x04\x00\x00\x00PAR1"),
		"checksum":             flipped,
	} {
		expectError(t, specOf(table, save(t, data)), message)
	}
	gone := save(t, good)
	if err := os.Truncate(gone.Path, 100); err != nil {
		t.Fatal(err)
	}
	expectError(t, specOf(table, gone), "was changed while")
	gone.Path += ".old"
	expectError(t, specOf(table, gone), "does not exist")
}

func TestAFileReplacedAfterItsFooterWasReadIsNamedAsChanged(t *testing.T) {
	table, batch := series(0, 1000)
	_, longer := series(5, 3000)
	spec := specOf(table, save(t, encode(t, table, "", batch)))
	opened := must(newSource().Open(t.Context(), spec))
	reader := opened.NewReader()
	defer reader.Close()
	if err := os.Rename(save(t, encode(t, table, "", longer)).Path, spec.Files[0].Path); err != nil {
		t.Fatal(err)
	}
	err := reader.Read(t.Context(), 0, func(*vec.Batch) error { return nil })
	if !errors.Is(err, vfs.ErrChanged) || strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}

// samples returns small files that between them use every codec, encoding and version of page, with no checksums.
func samples(t testing.TB) (files [][]byte) {
	table := tableOf(scalarColumns + "," + nestedColumns)
	for seed, codec := range []string{"none", "snappy", "gzip", "zstd", "lz4", "brotli"} {
		files = append(files, encode(t, table, codec, randomBatch(rand.New(rand.NewPCG(4, uint64(seed))), table, 60)))
	}
	files = append(files, rewritten(t, files[0], library.PageBufferSize(100), library.BloomFilters(library.SplitBlockFilter(10, "i"))))
	files = append(files, encodedBy(t, encodedRows(100), library.DataPageVersion(1)), encodedBy(t, encodedRows(100)))
	for _, file := range files {
		removeChecksums(must(readFooter(opened(t, save(t, file)))), file)
	}
	return files
}

// removeChecksums hides the checksum of each page from the reader, so that damage reaches the decoders.
func removeChecksums(f *file, data []byte) {
	for _, group := range f.groups {
		for _, c := range group.chunks {
			for page := data[c.offset:][:c.size]; len(page) > 0; {
				var header pageHeader
				r := thrift.NewReader(page)
				header.parse(&r)
				hideChecksum(page)
				page = page[int64(r.Pos())+header.body.size:]
			}
		}
	}
}

func hideChecksum(page []byte) {
	r := thrift.NewReader(page)
	for id := range r.Fields() {
		at := r.Pos()
		if id == 4 {
			r.Int()
			page[at-1], page[at] = 0x18, byte(r.Pos()-at-1) // a string of the same length
		}
	}
}

// readAnything reads a file in its own types, with and without a filter, and checks that any error names it.
func readAnything(t *testing.T, file meta.File) {
	columns, err := newSource().InferColumns(t.Context(), nil, []meta.File{file})
	table, enough := &meta.Table{Columns: columns}, errors.New(file.Path)
	if err == nil && len(columns) > 0 {
		_, err = newFormat().Summarize(table, opened(t, file))
		spec := specOf(table, file)
		for i := range columns {
			if columns[i].Type == types.Int {
				spec.Filter = []*expr.Expr{expr.Compare(expr.OpGt, columnOf(table, i), expr.Literal(types.Int, types.IntValue(20)))}
			}
		}
		for _, spec := range []meta.ScanSpec{spec, specOf(table, file)} {
			err = errors.Join(err, scanAll(t, spec, func(batch *vec.Batch) error {
				batch.Clone()
				if spec.Counts.Rows.Load() > 1e5 {
					return enough
				}
				return nil
			}))
		}
	}
	if err != nil && !strings.Contains(err.Error(), file.Path) {
		t.Errorf("the error does not name the file: %v", err)
	}
}

func TestRandomDamageNeverPanics(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 0))
	for _, sample := range samples(t) {
		file := save(t, sample)
		for range 40 {
			data := bytes.Clone(sample)
			for range 1 + random.IntN(3) {
				data[random.IntN(len(data))] ^= byte(1 << random.IntN(8))
			}
			if err := os.WriteFile(file.Path, data, 0o600); err != nil {
				t.Fatal(err)
			}
			readAnything(t, file)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, sample := range samples(f) {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, data []byte) { readAnything(t, save(t, data)) })
}
