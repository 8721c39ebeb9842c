package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"testing"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	spec "github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// The files here come from another writer, or have their footers changed to look so.

func encodedBy[Row any](t testing.TB, rows []Row, options ...library.WriterOption) []byte {
	var out bytes.Buffer
	if err := library.Write(&out, rows, options...); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func withFooter(t *testing.T, data []byte, change func(*spec.FileMetaData)) meta.File {
	start := len(data) - trailerSize - int(binary.LittleEndian.Uint32(data[len(data)-trailerSize:]))
	var metadata spec.FileMetaData
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), data[start:len(data)-trailerSize], &metadata); err != nil {
		t.Fatal(err)
	}
	change(&metadata)
	footer := must(marshal(&metadata))
	return save(t, slices.Concat(data[:start], footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte(magic)))
}

// inferred reads files in their own types, which must be the members given.
func inferred(t *testing.T, members string, files ...meta.File) meta.ScanSpec {
	t.Helper()
	table := tableOf(members)
	table.Kind = meta.Path
	if got := must(newSource().InferColumns(t.Context(), nil, files)); !slices.Equal(got, table.Columns) {
		t.Fatalf("got the columns %v, want %s", got, members)
	}
	return specOf(table, files...)
}

func where(spec meta.ScanSpec, op expr.Op, text string) meta.ScanSpec {
	column := columnOf(spec.Table, 0)
	value, _ := types.ParseText(column.Type, []byte(text))
	spec.Filter = []*expr.Expr{expr.Compare(op, column, expr.Literal(column.Type, value))}
	return spec
}

type encodedRow struct {
	Small  int32   `parquet:"small,delta"`
	Large  int64   `parquet:"large,delta"`
	Word   string  `parquet:"word,delta"`
	Plain  string  `parquet:"plain"`
	Coded  *string `parquet:"coded,dict"`
	Split  float64 `parquet:"split,split"`
	Fixed  [3]byte `parquet:"fixed,delta"`
	IsEven bool    `parquet:"even"`
}

func encodedRows(n int) (rows []encodedRow) {
	for i := range n {
		word := fmt.Sprint("a rather long word ", i/3)
		row := encodedRow{Small: int32(i * -1234567891), Large: int64(i) * 0x7654321012345677, Word: word, Plain: word[i%20:]}
		row.Split, row.Fixed, row.IsEven = float64(i), [3]byte{'k', 'a' + byte(i%7), '!'}, i%2 == 0
		if i%5 > 0 {
			row.Coded = &word
		}
		rows = append(rows, row)
	}
	return rows
}

func TestEveryEncodingInBothPageVersions(t *testing.T) {
	rows := encodedRows(1500)
	var want []string
	for _, r := range rows {
		coded := "NULL"
		if r.Coded != nil {
			coded = *r.Coded
		}
		want = append(want, fmt.Sprintf("%d %d %s %s %s %.1f %s %t", r.Small, r.Large, r.Word, r.Plain, coded, r.Split, r.Fixed, r.IsEven))
	}
	for version := 1; version <= 2; version++ {
		file := save(t, encodedBy(t, rows, library.DataPageVersion(version), library.PageBufferSize(2000), library.Compression(&library.Snappy)))
		const members = "small:int,large:bigint,word:string,plain:string,coded:string,split:double,fixed:binary,even:boolean"
		expectLines(t, inferred(t, members, file), want...)
	}
}

func TestLogicalTypes(t *testing.T) {
	type row struct {
		U8     uint8
		U32    uint32
		U64    uint64
		Millis int64    `parquet:",timestamp(millisecond)"`
		Micros int64    `parquet:",timestamp(microsecond)"`
		Nanos  int64    `parquet:",timestamp(nanosecond)"`
		Fixed  [5]byte  `parquet:",decimal(2:10)"`
		ID     [16]byte `parquet:",uuid"`
		Half   [2]byte
		Void   *int32
	}
	rows := []row{{255, math.MaxUint32, math.MaxUint64, -1, -1, -1,
		[5]byte{255, 255, 255, 255, 133}, [16]byte{0: 1, 15: 255}, [2]byte{0, 0xc1}, nil}}
	file := withFooter(t, encodedBy(t, rows), func(m *spec.FileMetaData) {
		m.Schema[9].LogicalType.Value, m.Schema[10].LogicalType.Value = &spec.Float16Type{}, &spec.NullType{}
	})
	members := "u8:smallint,u32:bigint,u64:decimal(20,0),millis:timestamp,micros:timestamp,nanos:timestamp," +
		"fixed:decimal(10,2),id:string,half:float,void:void"
	expectLines(t, inferred(t, members, file), "255 4294967295 18446744073709551615 1969-12-31 23:59:59.999 1969-12-31 23:59:59.999999 "+
		"1969-12-31 23:59:59.999999999 -1.23 01000000-0000-0000-0000-0000000000ff -2.5 NULL")
}

func TestInt96ThatOverflowedInSpark(t *testing.T) {
	micros := int64(9.1e18)
	julian := micros + julianEpoch*types.SecondsPerDay*1e6 // wraps around
	nanos := uint64(julian % (types.SecondsPerDay * 1e6) * 1e3)
	rows := []struct{ At deprecated.Int96 }{{deprecated.Int96{uint32(nanos), uint32(nanos >> 32), uint32(julian / (types.SecondsPerDay * 1e6))}}}
	want := types.Text(types.Timestamp, types.WideValue(types.Int128{Hi: micros / 1e6}))
	expectLines(t, inferred(t, "at:timestamp", save(t, encodedBy(t, rows))), want)
}

func TestOldListLayouts(t *testing.T) {
	type pair struct{ A, B int32 }
	type row struct {
		Bare     []int32
		TwoLevel struct{ Array []int32 }
		Tuples   struct{ Item []pair }
		Hive     struct {
			Bag []struct{ Element *int32 }
		}
	}
	var full row
	full.Bare, full.TwoLevel.Array, full.Tuples.Item = []int32{1, 2}, []int32{3}, []pair{{4, 5}}
	full.Hive.Bag = []struct{ Element *int32 }{{nil}, {new(int32(6))}}
	file := withFooter(t, encodedBy(t, []row{full, {}}), func(m *spec.FileMetaData) {
		for i, e := range m.Schema {
			if e.Name == "TwoLevel" || e.Name == "Tuples" || e.Name == "Hive" {
				m.Schema[i].ConvertedType = thrift.New(deprecated.List)
			}
		}
	})
	expectLines(t, inferred(t, "bare:array<int>,twolevel:array<int>,tuples:array<struct<a:int,b:int>>,hive:array<int>", file),
		`[1,2] [3] [{"a":4,"b":5}] [null,6]`, "[] [] [] []")
	expectLines(t, specOf(tableOf("tuples:array<struct<c:string,b:double>>"), file), `[{"c":null,"b":5.0}]`, "[]")
	expectLines(t, specOf(tableOf("tuples:array<struct<c:string>>"), file), `[{"c":null}]`, "[]")
	expectLines(t, specOf(tableOf("tuples:map<int,bigint>"), file), "{4:5}", "{}")
	expectError(t, specOf(tableOf("bare:map<int,int>"), file), "array<int>")
}

func TestSchemasEvolve(t *testing.T) {
	old := save(t, encodedBy(t, []struct {
		ID      int32
		Price   float32
		Dropped bool
	}{{1, 1.5, true}}))
	current := save(t, encodedBy(t, []struct {
		Coupon string  `parquet:"coupon"`
		Price  float64 `parquet:"price"`
		ID     int64   `parquet:"id"`
	}{{"VIP", 0.1, 5e9}}))
	expectLines(t, inferred(t, "id:bigint,price:double,dropped:boolean,coupon:string", meta.File{Path: "empty"}, old, current),
		"1 1.5 true NULL", "5000000000 0.1 NULL VIP")
	expectLines(t, specOf(tableOf("id:decimal(12,1),price:string,coupon:varchar(2)"), old, current), "1.0 1.5 NULL", "5000000000.0 0.1 VI")
	expectLines(t, where(specOf(tableOf("coupon:char(2)"), old, current), expr.OpEq, "VI"), "VI")
	expectLines(t, specOf(tableOf("id:tinyint"), old), "1")
	expectLines(t, specOf(tableOf("id:int"), current), "NULL")
	expectLines(t, specOf(tableOf("id:decimal(9,0)"), current), "NULL")
	expectLines(t, specOf(tableOf("price:float"), current), "0.1")
	expectLines(t, specOf(tableOf("price:int"), old), "NULL")
	expectError(t, specOf(tableOf("coupon:int"), current), "stored as string")
	byPlace := tableOf("first:string")
	byPlace.Properties = map[string]string{"parquet.column.index.access": "true"}
	expectLines(t, specOf(byPlace, old, current), "1", "VIP")
}

func TestDecimalsReadAsOtherTypes(t *testing.T) {
	stored := tableOf("x:decimal(6,2)")
	values := vec.Of(stored.Columns[0].Type, types.IntValue(-1500), types.IntValue(4471), types.IntValue(30050))
	file := save(t, encode(t, stored, "", &vec.Batch{Cols: []*vec.Vector{values}, Len: 3}))
	expectLines(t, specOf(tableOf("x:varchar(4)"), file), "-15", "44.7", "300.")
	expectLines(t, specOf(tableOf("x:decimal(3,1)"), file), "-15.0", "44.7", "NULL")
	expectLines(t, where(specOf(tableOf("x:decimal(20,4)"), file), expr.OpGt, "300"), "300.5000")
	tiny := specOf(tableOf("x:tinyint"), file)
	expectLines(t, tiny, "-15", "NULL", "NULL")
	tiny.Filter = []*expr.Expr{expr.IsNull(columnOf(tiny.Table, 0))}
	expectLines(t, tiny, "NULL", "NULL")

	var warnings []string
	source := newSource()
	source.FormatOf = func(*meta.Table) (format.Format, error) {
		return Definition.New(format.Env{Warn: func(text string) { warnings = append(warnings, text) }}), nil
	}
	reader := must(source.Open(t.Context(), tiny)).NewReader()
	defer reader.Close()
	if err := reader.Read(t.Context(), 0, func(*vec.Batch) error { return nil }); err != nil || len(warnings) != 1 {
		t.Errorf("got the warnings %q, and the error %v", warnings, err)
	}
}

func TestDoubtfulBoundsDropNoRow(t *testing.T) {
	withStatistics := func(data []byte, stats spec.Statistics) meta.File {
		return withFooter(t, data, func(m *spec.FileMetaData) { m.RowGroups[0].Columns[0].MetaData.Statistics = stats })
	}
	three := binary.LittleEndian.AppendUint64(nil, math.Float64bits(3))
	doubles := encodedBy(t, []struct{ X float64 }{{3}, {math.NaN()}})
	nans := specOf(tableOf("x:double"), withStatistics(doubles, spec.Statistics{MinValue: three, MaxValue: three}))
	expectLines(t, where(nans, expr.OpNe, "3"), "NaN")
	expectLines(t, where(nans, expr.OpEq, "3"), "3.0")

	words := encodedBy(t, []struct{ X string }{{"Oslo"}, {"北京"}, {"Zug"}})
	signed := withStatistics(words, spec.Statistics{Min: []byte("北京"), Max: []byte("Zug")})
	expectLines(t, where(specOf(tableOf("x:string"), signed), expr.OpEq, "Oslo"), "Oslo")

	one, last := binary.LittleEndian.AppendUint32(nil, 1), binary.LittleEndian.AppendUint32(nil, 5)
	unsigned := withStatistics(encodedBy(t, []struct{ X uint32 }{{1}, {5}, {4e9}}), spec.Statistics{Min: one, Max: last})
	expectLines(t, where(inferred(t, "x:bigint", unsigned), expr.OpGt, "5"), "4000000000")
	expectLines(t, specOf(tableOf("x:bigint"), unsigned), "1", "5", "NULL")

	numbers := save(t, encodedBy(t, []struct{ X int32 }{{9}, {20}, {100}}))
	expectLines(t, where(specOf(tableOf("x:string"), numbers), expr.OpEq, "20"), "20")
	expectLines(t, where(specOf(tableOf("x:decimal(10,4)"), numbers), expr.OpGt, "99.5"), "100.0000")

	file := tableFile{must(readFooter(opened(t, signed))), &readOptions{}}
	unknown := must(file.newBounder(file.columns[0], types.String))
	unknown.field.present.def = 1
	zone := unknown.zone(&statistics{min: []byte("Os"), max: []byte("Zu"), cutShort: true, nulls: absent}, false)
	if zone.NoNulls || zone.Max.Str <= "Zug" {
		t.Errorf("cut bounds with no count of NULLs gave %+v", zone)
	}
}

func TestBothLegacyLZ4Layouts(t *testing.T) {
	raw := bytes.Repeat([]byte("to be or not "), 50)
	block := make([]byte, lz4.CompressBlockBound(len(raw)))
	block = block[:must(lz4.CompressBlock(raw, block, nil))]
	frame := append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(raw))), uint32(len(block))), block...)
	for copies, stored := range map[int][]byte{1: block, 2: slices.Concat(frame, frame)} {
		got := make([]byte, copies*len(raw))
		if err := new(decompressor).decompress(spec.Lz4, got, stored); err != nil || !bytes.Equal(got, bytes.Repeat(raw, copies)) {
			t.Errorf("%d copies: got %q, %v", copies, got, err)
		}
	}
}

func TestSummaryMergesRowGroups(t *testing.T) {
	table := tableOf("n:int")
	group := func(values ...types.Value) *vec.Batch {
		return &vec.Batch{Cols: []*vec.Vector{vec.Of(types.Int, values...)}, Len: len(values)}
	}
	file := save(t, encode(t, table, "", group(types.IntValue(4), types.Null), group(types.Null), group(types.IntValue(-2))))
	footer := must(newFormat().Summarize(tableOf("n:decimal(12,1),missing:date"), opened(t, file)))
	n, missing := footer.Columns[0], footer.Columns[1]
	if footer.Rows != 4 || n.Min.Int() != -20 || n.Max.Int() != 40 || n.Nulls != 2 || missing.Nulls != 4 || missing.Min.Valid {
		t.Errorf("got %+v", footer)
	}
}
