package parquet

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
)

const smallLimit = 8 << 20

// largestBatch scans under smallLimit, and measures the values of the largest batch.
func largestBatch(t *testing.T, spec meta.ScanSpec, visit func(*vec.Batch)) (bytes, allowed int) {
	spec.Budget = resource.NewShare(resource.Limits{Memory: smallLimit}).Budget()
	spec.BatchRows = vec.BatchRows
	err := scanAll(t, spec, func(batch *vec.Batch) error {
		bytes = max(bytes, batch.Bytes())
		visit(batch)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return bytes, vec.BatchBytes(spec.Budget, spec.Threads)
}

// The long rows lie together, so that the mean size of a row says little.
func TestBatchesOfLongValuesAreCutByBytes(t *testing.T) {
	const rows, longRows, length = 20_000, 300, 40_000
	for _, column := range []string{"x:string", "x:array<int>"} {
		table := tableOf(column)
		v := vec.New(table.Columns[0].Type)
		for row := range rows {
			size := 4
			if row >= rows-longRows {
				size = length
			}
			if v.Type == types.String {
				v.AppendValue(types.StringValue(fmt.Sprint(row, strings.Repeat("x", size))))
			} else {
				v.AppendValue(types.NestedValue(slices.Repeat([]types.Value{types.IntValue(int64(row))}, size/8)...))
			}
		}
		read := 0
		file := save(t, encode(t, table, "", &vec.Batch{Cols: []*vec.Vector{v}, Len: rows}))
		bytes, allowed := largestBatch(t, specOf(table, file), func(batch *vec.Batch) { read += batch.Len })
		if read != rows || bytes > 2*allowed {
			t.Errorf("%s: read %d rows, in batches of up to %d bytes where %d are allowed", column, read, bytes, allowed)
		}
	}
}

func TestALargePageIsReadInPieces(t *testing.T) {
	type row struct {
		ID   int64   `parquet:"id,plain"`
		Text *string `parquet:"text,plain"`
	}
	random := rand.New(rand.NewPCG(8, 0))
	rows := make([]row, 6000)
	var want []string
	for i := range rows {
		rows[i].ID = random.Int64N(4)
		text := "NULL"
		if i%7 > 0 {
			text = strings.Repeat(fmt.Sprint(random.Int64()), 1+random.IntN(80))
			rows[i].Text = &text
		}
		if rows[i].ID == 0 {
			want = append(want, "0 "+text)
		}
	}
	for i, codec := range []compress.Codec{&library.Uncompressed, &library.Snappy, &library.Gzip, &library.Zstd, &library.Lz4Raw} {
		data := encodedBy(t, rows, library.PageBufferSize(64<<20), library.DataPageVersion(1+i%2), library.Compression(codec))
		spec := where(specOf(tableOf("id:bigint,text:string"), save(t, data)), expr.OpEq, "0")
		var got []string
		bytes, allowed := largestBatch(t, spec, func(batch *vec.Batch) { got = append(got, lines(batch)...) })
		if !slices.Equal(got, want) || bytes > 2*allowed {
			t.Errorf("%s: got %d rows for %d, in batches of up to %d bytes", codec, len(got), len(want), bytes)
		}
	}
}
