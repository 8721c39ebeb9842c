package parquet

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/scan"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tableOf makes a table from the members of a struct type, such as "id:int,tags:array<string>".
func tableOf(members string) *meta.Table {
	table := &meta.Table{}
	for _, f := range must(types.Parse("struct<" + members + ">")).Fields() {
		table.Columns = append(table.Columns, meta.Column{Name: f.Name, Type: f.Type})
	}
	return table
}

func columnOf(table *meta.Table, i int) *expr.Expr {
	return expr.Column(expr.ColID(i+1), table.AllColumns()[i].Type)
}

func save(t testing.TB, data []byte) meta.File {
	path := filepath.Join(t.TempDir(), "data")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return meta.FileOf(must(vfs.Local{}.Stat(t.Context(), path)))
}

func opened(t testing.TB, listed meta.File) *format.File {
	file := format.NewFile(t.Context(), vfs.Local{}, listed)
	t.Cleanup(file.Close)
	return file
}

func newFormat() format.Format { return Definition.New(format.Env{Warn: func(string) {}}) }

func newSource() scan.Source {
	parquet := newFormat()
	return scan.Source{Files: vfs.Local{}, FormatOf: func(*meta.Table) (format.Format, error) { return parquet, nil }}
}

func newWriter(table *meta.Table, settings conf.Settings, out io.Writer) format.Writer {
	parquet := Definition.New(format.Env{Settings: settings, Warn: func(string) {}})
	return must(parquet.NewEncoding(table)).NewEncoder()(out)
}

// encode writes a file with a row group for each batch.
func encode(t testing.TB, table *meta.Table, codec string, groups ...*vec.Batch) []byte {
	var out bytes.Buffer
	w := newWriter(table, conf.Settings{compressionKey: codec}, &out)
	for _, group := range groups {
		if err := w.Write(group, nil); err != nil {
			t.Fatal(err)
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// specOf reads every column of files.
func specOf(table *meta.Table, files ...meta.File) meta.ScanSpec {
	spec := meta.ScanSpec{Table: table, Files: files, Threads: 2, BatchRows: 500, Budget: resource.NewShare(resource.Limits{Memory: 1 << 30}).Budget(), Counts: &meta.ScanCounts{}}
	for i := range table.AllColumns() {
		spec.Columns, spec.Output = append(spec.Columns, meta.ScanColumn{ID: expr.ColID(i + 1), Index: i}), append(spec.Output, expr.ColID(i+1))
	}
	return spec
}

func scanAll(t testing.TB, spec meta.ScanSpec, emit func(*vec.Batch) error) error {
	s, err := newSource().Open(t.Context(), spec)
	if err != nil {
		return err
	}
	defer s.Close()
	reader := s.NewReader()
	defer reader.Close()
	for morsel := 0; morsel < s.Morsels() && err == nil; morsel++ {
		err = reader.Read(t.Context(), morsel, emit)
	}
	return err
}

func readLines(t testing.TB, spec meta.ScanSpec) (all []string, err error) {
	err = scanAll(t, spec, func(batch *vec.Batch) error {
		if batch.Len == 0 || batch.Len > spec.BatchRows {
			t.Errorf("a batch has %d rows", batch.Len)
		}
		all = append(all, lines(batch)...)
		return nil
	})
	return all, err
}

func lines(batches ...*vec.Batch) (all []string) {
	for _, batch := range batches {
		for row := range batch.Len {
			var line []byte
			for _, column := range batch.Cols {
				line = append(types.AppendText(line, column.Type, column.Value(row)), ' ')
			}
			all = append(all, strings.TrimSuffix(string(line), " "))
		}
	}
	return all
}

func expectLines(t *testing.T, spec meta.ScanSpec, want ...string) {
	t.Helper()
	got, err := readLines(t, spec)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got, want) {
		at := 0
		for at < min(len(got), len(want)) && got[at] == want[at] {
			at++
		}
		t.Fatalf("got %d rows, want %d; from row %d:\n got %q\nwant %q", len(got), len(want), at, got[at:min(at+3, len(got))], want[at:min(at+3, len(want))])
	}
}

func expectError(t *testing.T, spec meta.ScanSpec, parts ...string) {
	t.Helper()
	_, err := readLines(t, spec)
	for _, part := range append(parts, spec.Files[0].Path) {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

// valueAt makes values of any type that mostly rise with n.
func valueAt(random *rand.Rand, t types.Type, n int64, nulls float64) types.Value {
	if random.Float64() < nulls {
		return types.Null
	}
	switch t.Layout() {
	case types.Bools:
		return types.BoolValue(n > 0)
	case types.Int64s:
		return types.IntValue(n % [...]int64{100, 30000}[vec.Bit(t != types.TinyInt)])
	case types.Float64s:
		if n%500 == 7 {
			return types.FloatValue([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[random.IntN(3)])
		}
		return types.FloatValue(float64(n) / 4)
	case types.Int128s:
		if t == types.Timestamp {
			return types.WideValue(types.Int128{Hi: n % 6000 * 9_999_999, Lo: uint64(n*n) % 1e9})
		}
		return types.WideValue(types.Product(n, max(n*1e13, 1)))
	case types.Views:
		initial := 'm' + n/40 + max(n, 0)/700*400 // some take two bytes
		return types.StringValue(fmt.Sprintf("%c%04d%s", initial, n%1000, strings.Repeat("é", int(n&7*n&7)*6)))
	}
	var items []types.Value
	for range max(random.IntN(4)*vec.Bit(t.Kind != types.KindStruct), vec.Bit(t.Kind == types.KindStruct)) {
		for i, f := range t.Fields() {
			items = append(items, valueAt(random, f.Type, n+int64(len(items)), nulls*float64(vec.Bit(t.Kind != types.KindMap || i == 1))))
		}
	}
	return types.NestedValue(items...)
}

// randomBatch gives each column its own share of NULLs, number of distinct values, and degree of order.
func randomBatch(random *rand.Rand, table *meta.Table, rows int) *vec.Batch {
	batch := &vec.Batch{Len: rows}
	for _, column := range table.Columns {
		v, nulls := vec.New(column.Type), []float64{0, 0, 0, 0.05, 0.5, 1}[random.IntN(6)]
		start, spread, slope := random.Int64N(2000)-1000, []int64{1, 5, 40, 1000}[random.IntN(4)], random.Int64N(3)*500
		for row := range int64(rows) {
			v.AppendValue(valueAt(random, column.Type, start+random.Int64N(spread)+row*slope/int64(rows), nulls))
		}
		batch.Cols = append(batch.Cols, v)
	}
	return batch
}
