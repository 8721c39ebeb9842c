package parquet

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	library "github.com/parquet-go/parquet-go"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
)

const (
	scalarColumns = "b:boolean,t:tinyint,i:int,l:bigint,f:float,d:double,s:string,day:date,at:timestamp," +
		"d9:decimal(9,2),d18:decimal(18,4),d38:decimal(38,6)"
	nestedColumns = "a:array<int>,m:map<string,array<double>>,r:struct<x:boolean,y:array<struct<z:string,w:timestamp>>>,aa:array<array<date>>"
)

func TestEveryTypeComesBackUnderEveryCodec(t *testing.T) {
	table := tableOf(scalarColumns + ",h:smallint,v:varchar(200),y:binary," + nestedColumns)
	for seed, codec := range []string{"", "uncompressed", "GZIP", "zstd", "lz4", "brotli"} {
		random := rand.New(rand.NewPCG(1, uint64(seed)))
		groups := []*vec.Batch{randomBatch(random, table, 1), randomBatch(random, table, 700)}
		if codec == "" {
			groups = append(groups, randomBatch(random, table, pageRows+300))
		}
		expectLines(t, specOf(table, save(t, encode(t, table, codec, groups...))), lines(groups...)...)
	}
}

func TestTimestampsKeepNanosecondsAndEveryYear(t *testing.T) {
	table, v := tableOf("at:timestamp"), vec.New(types.Timestamp)
	want := []string{"0001-01-01 00:00:00.000000001", "1969-12-31 23:59:59.999999999", "9999-12-31 23:59:59.999999999"}
	for _, text := range want {
		value, _ := types.ParseText(types.Timestamp, []byte(text))
		v.AppendValue(value)
	}
	expectLines(t, specOf(table, save(t, encode(t, table, "", &vec.Batch{Cols: []*vec.Vector{v}, Len: v.Len()}))), want...)
}

func TestAnotherReaderAgrees(t *testing.T) {
	type row struct {
		ID   *int64  `parquet:"id"`
		Name *string `parquet:"name"`
	}
	table := tableOf("id:bigint,name:string")
	for seed := range uint64(8) {
		batch := randomBatch(rand.New(rand.NewPCG(2, seed)), table, 2*pageRows+5)
		data := encode(t, table, "", batch)
		got := vec.NewBatch(batch.Types())
		for _, r := range must(library.Read[row](bytes.NewReader(data), int64(len(data)))) {
			id, name := types.Null, types.Null
			if r.ID != nil {
				id = types.IntValue(*r.ID)
			}
			if r.Name != nil {
				name = types.StringValue(*r.Name)
			}
			got.Append(&vec.Batch{Cols: []*vec.Vector{vec.Of(types.BigInt, id), vec.Of(types.String, name)}, Len: 1})
		}
		if !slices.Equal(lines(got), lines(batch)) {
			t.Fatalf("seed %d: the rows differ", seed)
		}
	}
}

func TestDictionaryGivesWayInTheMiddleOfAChunk(t *testing.T) {
	table, v := tableOf("n:bigint"), vec.New(types.BigInt)
	for row := range int64(groupRows + 10) {
		v.AppendValue(types.IntValue(max(row, pageRows)))
	}
	batch := &vec.Batch{Cols: []*vec.Vector{v}, Len: v.Len()}
	file := save(t, encode(t, table, "", batch))
	if groups := must(readFooter(opened(t, file))).groups; len(groups) != 2 || groups[0].chunks[0].onlyCodes {
		t.Errorf("got %d row groups, and onlyCodes = %t", len(groups), groups[0].chunks[0].onlyCodes)
	}
	expectLines(t, specOf(table, file), lines(batch)...)
}

func TestWriterRefusals(t *testing.T) {
	lzo := &meta.Table{Properties: map[string]string{compressionKey: "lzo"}}
	if _, err := newFormat().NewEncoding(lzo); err == nil || !strings.Contains(err.Error(), "lzo") {
		t.Errorf("an unknown codec gave %v", err)
	}
	intervals := &meta.Table{Columns: []meta.Column{{Name: "gap", Type: types.Array(types.DayTime)}}}
	if _, err := newFormat().NewEncoding(intervals); err == nil {
		t.Error("an interval was accepted")
	}
	table := tableOf("m:map<int,int>")
	batch := &vec.Batch{Cols: []*vec.Vector{vec.Of(table.Columns[0].Type, types.NestedValue(types.Null, types.IntValue(1)))}, Len: 1}
	if err := newWriter(table, nil, &bytes.Buffer{}).Write(batch, nil); err == nil {
		t.Error("a NULL key was accepted")
	}
}

func TestAFileWithoutRowsKeepsItsSchema(t *testing.T) {
	table := tableOf(scalarColumns + "," + nestedColumns)
	file := save(t, encode(t, table, ""))
	if columns := must(newSource().InferColumns(t.Context(), nil, []meta.File{file})); !slices.Equal(columns, table.Columns) {
		t.Errorf("got %v", columns)
	}
	expectLines(t, specOf(table, file))
}

// Hive 2 and 3 decode no other form. The sizes are Hive's too.
func TestDecimalsAreBytesOfAFixedLength(t *testing.T) {
	table := tableOf("a:decimal(2,0),b:decimal(9,2),c:decimal(10,2),d:decimal(18,4),e:decimal(19,0),f:decimal(38,6)")
	columns := must(readFooter(opened(t, save(t, encode(t, table, ""))))).columns
	for i, size := range []int{1, 4, 5, 8, 9, 16} {
		if l := columns[i].leaf; l.physical != spec.FixedLenByteArray || l.size != size {
			t.Errorf("%s is a %s of %d bytes", table.Columns[i].Type, l.physical, l.size)
		}
	}
}

func TestAValueThatWouldChangeIsRefused(t *testing.T) {
	for column, value := range map[string]types.Value{
		"x:timestamp": types.WideValue(types.Int128{Hi: math.MaxInt64 / 1000}),
		"x:date":      types.IntValue(math.MaxInt32 + 1),
	} {
		table := tableOf(column)
		batch := &vec.Batch{Cols: []*vec.Vector{vec.Of(table.Columns[0].Type, value)}, Len: 1}
		err := newWriter(table, nil, &bytes.Buffer{}).Write(batch, nil)
		if err == nil || !strings.Contains(err.Error(), "which Parquet cannot store") {
			t.Errorf("%s gave %v", column, err)
		}
	}
}

func TestBloomFiltersHoldEveryValue(t *testing.T) {
	table := tableOf(scalarColumns)
	table.Properties = map[string]string{bloomEnabledKey: "true"}
	random := rand.New(rand.NewPCG(9, 0))
	batch := randomBatch(random, table, pageRows+100)
	all := specOf(table, save(t, encode(t, table, "", batch)))
	for round := range 20 * len(table.Columns) {
		i := round % len(table.Columns)
		value := batch.Cols[i].Value(random.IntN(batch.Len))
		all.Filter = []*expr.Expr{expr.Compare(expr.OpEq, columnOf(table, i), expr.Literal(table.Columns[i].Type, value))}
		all.Output = all.Output[:1]
		if found := must(readLines(t, all)); value.Valid && len(found) == 0 {
			t.Fatalf("%s: %s was not found", table.Columns[i].Name, types.Text(table.Columns[i].Type, value))
		}
	}
}

func TestAnotherReaderUsesOurBloomFilters(t *testing.T) {
	table, batch := series(0, 5000)
	table.Properties = map[string]string{bloomColumnsKey: "Even"}
	data := encode(t, table, "", batch)
	chunks := must(library.OpenFile(bytes.NewReader(data), int64(len(data)))).RowGroups()[0].ColumnChunks()
	if chunks[0].BloomFilter() != nil {
		t.Error("a column that asks for no filter has one")
	}
	falsePositives := 0
	for _, even := range batch.Cols[1].Int64s() {
		if !must(chunks[1].BloomFilter().Check(library.Int64Value(even))) {
			t.Fatalf("%d is not in the filter", even)
		}
		falsePositives += vec.Bit(must(chunks[1].BloomFilter().Check(library.Int64Value(even + 1))))
	}
	if falsePositives > batch.Len/50 {
		t.Errorf("%d of %d absent values pass", falsePositives, batch.Len)
	}
}
