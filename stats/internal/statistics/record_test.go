package statistics

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats/internal/sketch"
)

// The records in testdata are in version 1 of the format. Never remake them.
const (
	pinnedGeneration = 0x0123456789abcdef
	pinnedFiles      = fewFiles + 1 // enough for a merged file
)

var pinnedTable = &meta.Table{Name: "t", Storage: meta.Storage{Format: meta.Parquet}, Columns: []meta.Column{
	{Name: "i", Type: types.BigInt}, {Name: "s", Type: types.String}, {Name: "f", Type: types.Double},
	{Name: "d", Type: types.Decimal(30, 2)}, {Name: "b", Type: types.Boolean},
}}

// pinnedRows makes the rows of a file. The first file has enough distinct integers to need HyperLogLog.
func pinnedRows(file int) *vec.Batch {
	batch := vec.NewBatch([]types.Type{types.BigInt, types.String, types.Double, types.Decimal(30, 2), types.Boolean})
	batch.Len = 10
	if file == 0 {
		batch.Len = 1500
	}
	for row := range batch.Len {
		batch.Cols[0].AppendValue(types.IntValue(int64(row - file)))
		batch.Cols[1].AppendValue(types.StringValue(fmt.Sprintf("%0*d", row%3*8, row%5)))
		batch.Cols[2].AppendValue(types.FloatValue(float64(row%7) / 4))
		batch.Cols[3].AppendValue(types.WideValue(types.Int128{Hi: int64(row % 2), Lo: uint64(file)}))
		batch.Cols[4].AppendValue([]types.Value{types.Null, types.BoolValue(true), types.BoolValue(false)}[row%3])
	}
	return batch
}

func pinnedFile(file int) meta.File {
	return meta.File{Path: filepath.Join("t", fmt.Sprint("part-", file)), Size: int64(100 + file), ModTime: 1e18}
}

func pinnedUpdate() *Update {
	update := NewUpdate(pinnedTable)
	drawn := newSampler(pinnedTable, pinnedTable.ColumnIndexes())
	update.samplers = []*sampler{drawn}
	for file := range pinnedFiles {
		collector := NewCollector(pinnedTable, pinnedTable.ColumnIndexes(), minFileSample, &sketch.Scratch{})
		collector.Add(pinnedRows(file), nil)
		summary := collector.Finish()
		summary.Exact = true
		summary.Footer = &meta.Footer{Columns: make([]meta.FooterColumn, len(pinnedTable.Columns))}
		summary.Footer.Columns[0] = meta.FooterColumn{Min: types.IntValue(-4), Max: types.IntValue(9), Nulls: -1, Distinct: 7, RawSize: 80}
		update.Add(pinnedFile(file), summary)
		drawn.draw(pinnedRows(file), []int32{0, 1, 2}, drawn.indexes, drawn.addFile(pinnedFile(file)), nil)
	}
	return update
}

var pinnedFindings = meta.Findings{3: {0.5, 0.25}, 1: {-1}}

var pinnedCounts = []meta.RowCount{{Signature: 1 << 63, Rows: 7, Scanned: 1540}}

func TestRecordsAreStoredAsVersionOne(t *testing.T) {
	store := Open(pinnedTable, meta.StatsPlace{Dir: t.TempDir(), Root: "t"})
	update := pinnedUpdate()
	totals, err := store.mergeTotals(t.Context(), update, false)
	if err != nil {
		t.Fatal(err)
	}
	store.addEntries(update, pinnedGeneration)
	err = errors.Join(store.write(update.segment, totals), store.updateSample(update.samplers),
		store.addRowCounts(pinnedCounts), store.writeFindings(7, pinnedFindings))
	if err != nil {
		t.Fatal(err)
	}
	segment := filepath.Base(store.segmentPath(pinnedGeneration))
	for _, name := range []string{indexFile, mergedFile, sampleFile, runtimeFile, findingsFile(7), segment} {
		got, _ := os.ReadFile(filepath.Join(store.dir, name))
		want, err := os.ReadFile(filepath.Join("testdata", filepath.Base(store.dir), name))
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s differs from its fixture: %v", name, err)
		}
	}
}

func TestVersionOneRecordsLoad(t *testing.T) {
	store := Open(pinnedTable, meta.StatsPlace{Dir: "testdata", Root: "t"})
	var files []meta.File
	for file := range pinnedFiles {
		files = append(files, pinnedFile(file))
	}
	for want, some := range map[string][]meta.File{"1540 rows, -4 to 1499, 7 values": files, "20 rows, -2 to 8, 7 values": files[1:3]} {
		stats := store.View(some).Statistics(pinnedTable.ColumnIndexes())
		if stats.ColumnStatsState != meta.StatsComplete {
			t.Fatalf("the column statistics are %s", stats.ColumnStatsState)
		}
		i, f := stats.ColumnStats["i"], stats.ColumnStats["f"]
		got := fmt.Sprintf("%d rows, %d to %d, %d values", stats.NumRows, i.Min.Int(), i.Max.Int(), f.CountDistinct)
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if rows := store.openRows(sampleFile).decode(); rows.Len() != 15 || rows.Columns[0].Value(14).Int() != -2 || rows.Files[14] != 4 {
		t.Errorf("the sample is %v", rows)
	}
	if counts := store.readRowCounts(); !slices.Equal(counts, pinnedCounts) {
		t.Errorf("the row counts are %v", counts)
	}
	if findings := store.readFindings(7); !maps.Equal(findings, pinnedFindings) {
		t.Errorf("the findings are %v", findings)
	}
	if footers := store.cachedFooters(files); len(footers) != len(files) || footers[0].Columns[0].Distinct != 7 {
		t.Errorf("the cached footers are %v", footers)
	}
}
