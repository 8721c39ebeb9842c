package orc

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/scan"
)

const everyType = "ok:boolean,tiny:tinyint,small:smallint,id:int,big:bigint,single:float,ratio:double,price:decimal(9,2)," +
	"fine:decimal(18,6),wide:decimal(38,10),name:string,label:varchar(20),code:char(15),bytes:binary,day:date,moment:timestamp," +
	"tags:array<string>,stock:map<int,array<timestamp>>,buyer:struct<name:string,place:struct<x:double,ok:boolean>>," +
	"items:array<struct<sku:char(3),price:decimal(20,1)>>,either:uniontype<int,string,array<double>>"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tableOf makes a table from the members of a struct type, and properties such as "orc.compress=NONE".
func tableOf(members string, properties ...string) *meta.Table {
	table := &meta.Table{Name: "t", Storage: meta.Storage{Format: Definition.Name}, Properties: map[string]string{}}
	for _, field := range must(types.Parse("struct<" + members + ">")).Fields() {
		table.Columns = append(table.Columns, meta.Column{Name: field.Name, Type: field.Type})
	}
	for _, property := range properties {
		key, value, _ := strings.Cut(property, "=")
		table.Properties[key] = value
	}
	return table
}

func init() { meta.DeclareFormat(Definition.Traits) }

const memoryPath = "/memory/data.orc"

// memoryFile is a file system of one file.
type memoryFile struct {
	vfs.FS
	data     []byte
	isRemote bool
	reads    int
}

func (m *memoryFile) Traits(string) (vfs.Traits, error)                { return vfs.Traits{Remote: m.isRemote}, nil }
func (m *memoryFile) Open(context.Context, vfs.Info) (vfs.File, error) { return m, nil }
func (m *memoryFile) Verify() error                                    { return nil }
func (m *memoryFile) Close() error                                     { return nil }

func (m *memoryFile) ReadAt(buffer []byte, offset int64) (int, error) {
	m.reads++
	return bytes.NewReader(m.data).ReadAt(buffer, offset)
}

func (m *memoryFile) listed() meta.File {
	return meta.FileOf(vfs.Info{Path: memoryPath, Size: int64(len(m.data))})
}

func (m *memoryFile) opened(t testing.TB) *format.File {
	return format.NewFile(t.Context(), m, m.listed())
}

func newFormat() format.Format { return Definition.New(format.Env{Warn: func(string) {}}) }

func encode(t testing.TB, table *meta.Table, batches ...*vec.Batch) *memoryFile {
	t.Helper()
	var out bytes.Buffer
	writer := must(newFormat().NewEncoding(table)).NewEncoder()(&out)
	for _, batch := range batches {
		if err := writer.Write(batch, nil); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return &memoryFile{data: out.Bytes()}
}

func newBudget(bytes int64) *resource.Budget {
	return resource.NewShare(resource.Limits{Memory: bytes}).Budget()
}

// specOf reads every column.
func specOf(table *meta.Table, filter ...*expr.Expr) meta.ScanSpec {
	spec := meta.ScanSpec{Table: table, Filter: filter, Threads: 1, BatchRows: 500, Budget: newBudget(1 << 30), Counts: &meta.ScanCounts{}}
	for i := range table.Columns {
		spec.Columns = append(spec.Columns, meta.ScanColumn{ID: expr.ColID(i + 1), Index: i})
		spec.Output = append(spec.Output, expr.ColID(i+1))
	}
	return spec
}

func compare(table *meta.Table, column int, op expr.Op, value types.Value) *expr.Expr {
	t := table.Columns[column].Type
	return expr.Compare(op, expr.Column(expr.ColID(column+1), t), expr.Literal(t, value))
}

func (m *memoryFile) scan(t testing.TB, spec meta.ScanSpec, emit func(*vec.Batch) error) error {
	orc := newFormat()
	source := scan.Source{Files: m, FormatOf: func(*meta.Table) (format.Format, error) { return orc, nil }}
	spec.Files = []meta.File{m.listed()}
	opened, err := source.Open(t.Context(), spec)
	if err != nil {
		return err
	}
	defer opened.Close()
	reader := opened.NewReader()
	defer reader.Close()
	for morsel := range opened.Morsels() {
		if err := reader.Read(t.Context(), morsel, emit); err != nil {
			return err
		}
	}
	return nil
}

func (m *memoryFile) lines(t testing.TB, spec meta.ScanSpec) (all []string) {
	t.Helper()
	err := m.scan(t, spec, func(batch *vec.Batch) error {
		all = append(all, linesOf(batch)...)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func linesOf(batch *vec.Batch) (all []string) {
	for row := range batch.Len {
		var cells []string
		for _, column := range batch.Cols {
			cells = append(cells, types.Text(column.Type, column.Value(row)))
		}
		all = append(all, strings.Join(cells, " | "))
	}
	return all
}

func expectLines(t *testing.T, got, want []string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("row %d\n got %s\nwant %s", i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
}

// batchOf makes rows whose cells a function gives.
func batchOf(table *meta.Table, rows int, cell func(row, column int) types.Value) *vec.Batch {
	batch := &vec.Batch{Len: rows}
	for i, column := range table.Columns {
		v := vec.New(column.Type)
		for row := range rows {
			v.AppendValue(cell(row, i))
		}
		batch.Cols = append(batch.Cols, v)
	}
	return batch
}

// randomBatch gives each column its own share of NULLs, number of distinct values, and degree of order.
func randomBatch(random *rand.Rand, table *meta.Table, rows int) *vec.Batch {
	type shape struct {
		nulls                float64
		start, spread, slope int64
	}
	shapes := make([]shape, len(table.Columns))
	for i := range shapes {
		shapes[i] = shape{
			nulls: oneOf(random, 0, 0, 0, 0.05, 0.5, 0.99, 1), start: random.Int64N(2000) - 1500,
			spread: oneOf[int64](random, 1, 5, 40, 2000), slope: random.Int64N(3),
		}
	}
	return batchOf(table, rows, func(row, column int) types.Value {
		s := shapes[column]
		return valueAt(random, table.Columns[column].Type, s.start+random.Int64N(s.spread)+int64(row)*s.slope, s.nulls)
	})
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// valueAt makes values of any type that mostly rise with n.
func valueAt(random *rand.Rand, t types.Type, n int64, nulls float64) types.Value {
	switch {
	case random.Float64() < nulls:
		return types.Null
	case t.IsNested():
		return nestedAt(random, t, n, nulls)
	case t == types.Boolean:
		return types.BoolValue(n > 0)
	case t.IsInteger():
		return types.IntValue(t.Wrap(n * n * n))
	case t.IsFloating() && n%200 == 7:
		return types.FloatValue(oneOf(random, math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1)))
	case t.IsFloating():
		return types.FloatValue(float64(n) / 4)
	case t == types.Date:
		return types.IntValue(n * 211)
	case t == types.Timestamp:
		return types.WideValue(types.Seconds(n*n*n*7-1, n%4*n*n*1000))
	case t.Kind == types.KindDecimal:
		return types.WideValue(types.Pow10(int(n&63) % int(t.Precision-4)).Mul(types.Widen(n)))
	default:
		text := fmt.Sprintf("%c%d%s", 'ě'+n/8, n%1000, strings.Repeat("é ", int(n&7*n&7)*20))
		return types.StringValue(string(t.Clip([]byte(text))))
	}
}

func nestedAt(random *rand.Rand, t types.Type, n int64, nulls float64) types.Value {
	if t.Kind == types.KindUnion {
		tag := random.IntN(len(t.Alternatives()))
		items := make([]types.Value, len(t.Fields()))
		items[0] = types.IntValue(int64(tag))
		items[1+tag] = valueAt(random, t.Alternatives()[tag].Type, n, nulls)
		return types.NestedValue(items...)
	}
	count := 1
	if t.Kind != types.KindStruct {
		count = random.IntN(4)
	}
	var items []types.Value
	for range count {
		for _, field := range t.Fields() {
			items = append(items, valueAt(random, field.Type, n+int64(len(items)), nulls))
		}
	}
	return types.NestedValue(items...)
}

// randomTable has every type, in small row groups and chunks.
func randomTable(random *rand.Rand) *meta.Table {
	return tableOf(everyType,
		"orc.compress="+oneOf(random, "NONE", "NONE", "ZLIB", "SNAPPY", "LZO", "LZ4", "ZSTD"),
		"orc.compress.size="+oneOf(random, "97", "5000", "262144"),
		"orc.row.index.stride="+oneOf(random, "0", "37", "100", "10000"),
		"orc.stripe.row.count="+oneOf(random, "333", "100000"),
		"orc.dictionary.key.threshold="+oneOf(random, "0", "0.8", "1"),
		"orc.encoding.strategy="+oneOf(random, "SPEED", "COMPRESSION"),
		"orc.bloom.filter.columns="+oneOf(random, "", "*"),
		"orc.bloom.filter.fpp=0.2")
}
