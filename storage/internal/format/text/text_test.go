package text

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/compress"
	"github.com/minihive/minihive/storage/internal/format"
)

func tableOf(t testing.TB, serde, columns string, properties ...string) *meta.Table {
	row, err := types.Parse("struct<" + columns + ">")
	if err != nil {
		t.Fatal(err)
	}
	table := &meta.Table{Database: "d", Name: "t", Storage: meta.Storage{Format: meta.TextFile, SerDe: serde}, Properties: map[string]string{}}
	for _, field := range row.Fields() {
		table.Columns = append(table.Columns, meta.Column{Name: field.Name, Type: field.Type})
	}
	for pair := range slices.Chunk(properties, 2) {
		table.Properties[pair[0]] = pair[1]
	}
	return table
}

// read returns a file's rows, with | between cells and ; after each row, and then the warnings.
func read(t testing.TB, table *meta.Table, name, content string, splitBytes int64) (rows, warnings string, err error) {
	var files vfs.Memory
	path := "mem://lake/" + name
	if err := vfs.WriteFile(t.Context(), &files, path, []byte(content)); err != nil {
		t.Fatal(err)
	}
	info, _ := files.Stat(t.Context(), path)
	file := format.NewFile(t.Context(), &files, meta.FileOf(info))
	env := format.Env{Warn: func(text string) { warnings += text + "\n" }}
	started, err := definitionOf(table).New(env).NewScan(&format.Request{
		Table: table, Columns: table.ColumnIndexes(), Counts: &meta.ScanCounts{}, BatchBytes: 1 << 20,
		Budget: resource.NewShare(resource.Limits{Threads: 1, Memory: 1 << 30}).Budget(),
	})
	if err != nil {
		return "", "", err
	}
	started.(*scan).splitBytes = splitBytes
	splits, err := started.Split(file)
	cursor := started.NewCursor()
	defer cursor.Close()
	for _, split := range splits {
		err = cmp.Or(err, cursor.Open(file, split))
		for n := 1; n > 0 && err == nil; {
			n, err = cursor.Next(3)
			rows += printWindow(cursor, len(table.Columns), n)
		}
	}
	started.Close()
	return rows, warnings, err
}

func definitionOf(table *meta.Table) format.Definition {
	if table.Format == CSV.Name {
		return CSV
	}
	return Definition
}

// write returns a file that holds one row.
func write(t testing.TB, table *meta.Table, row ...types.Value) (string, error) {
	encoding, err := definitionOf(table).New(format.Env{Warn: func(string) {}}).NewEncoding(table)
	if err != nil {
		t.Fatal(err)
	}
	batch := &vec.Batch{Len: 1}
	for i, value := range row {
		batch.Cols = append(batch.Cols, vec.Of(table.Columns[i].Type, value))
	}
	var out bytes.Buffer
	w := encoding.NewEncoder()(&out)
	err = cmp.Or(w.Write(batch, nil), w.Close())
	return out.String(), err
}

func printWindow(cursor format.Cursor, columns, rows int) string {
	lines := make([]string, rows)
	for i := range min(rows, 1) * columns {
		v, _ := cursor.Column(i, nil)
		for row := range lines {
			lines[row] += types.Text(v.Type, v.Value(row)) + string("|;"[vec.Bit(i == columns-1)])
		}
	}
	return strings.Join(lines, "")
}

func packed[W io.WriteCloser](text string, start func(io.Writer) W) string {
	var out bytes.Buffer
	w := start(&out)
	io.WriteString(w, text) //nolint:errcheck // a buffer takes all
	w.Close()
	return out.String()
}

func hadoopBlock(text string) string {
	chunk := snappy.Encode(nil, []byte(text))
	return string(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(text))), uint32(len(chunk)))) + string(chunk)
}

func TestTheWayAFileWasSavedChangesNothing(t *testing.T) {
	const plain, want = "id,name\n1,pear\n2,北京\n3,\n", "1|pear;2|北京;3|;"
	table := tableOf(t, "", "id:int,name:string", "field.delim", ",", "skip.header.line.count", "1")
	encoder, _ := zstd.NewWriter(nil)
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + plain)) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	for name, content := range map[string]string{
		"plain":        plain,
		"crlf":         strings.ReplaceAll(plain, "\n", "\r\n"),
		"cr":           strings.ReplaceAll(plain, "\n", "\r"),
		"bom":          byteOrderMark + plain,
		"unended":      strings.TrimSuffix(plain, "\n"),
		"utf16":        string(wide),
		"a.gz":         packed(byteOrderMark+plain, gzip.NewWriter),
		"two members":  packed(plain[:11], gzip.NewWriter) + packed(plain[11:], gzip.NewWriter),
		"unpacked.gz":  plain,
		"a.deflate":    packed(plain, zlib.NewWriter),
		"a.zst":        string(encoder.EncodeAll([]byte(plain), nil)),
		"a.lzo":        packed(plain, compress.Lzop.NewWriter),
		"a.snappy":     hadoopBlock(plain[:11]) + hadoopBlock(plain[11:]),
		"snappy frame": packed(plain, snappy.NewBufferedWriter),
	} {
		for _, splitBytes := range []int64{1, 2, 3, 7, 1000} {
			if rows, warnings, err := read(t, table, name, content, splitBytes); rows != want || warnings != "" || err != nil {
				t.Errorf("%s in ranges of %d: %q %s %v", name, splitBytes, rows, warnings, err)
			}
		}
	}
}

func TestCharacterSets(t *testing.T) {
	for _, test := range []struct{ name, content, want string }{
		{"Big5", "1|\xb7\x7c|x\n", "1|會|x;"}, // whose second byte is the separator
		{"Cp1251", "1|\xdf|x\n", "1|Я|x;"},
		// As Hive writes it: a mark before each row, and a line feed of one byte.
		{"UTF-16", "\xfe\xff\x001\x00|\x4e\x0a\x00|\x00x\n\xfe\xff\x002\x00|\x00|\x00y\n", "1|上|x;2||y;"},
		{"UTF-16LE", "1\x00|\x00a\x00|\x00x\x00\n2\x00|\x00|\x00y\x00\n", "1|a|x;2||y;"},
		// As other programs do, and as the first release did.
		{"UTF-16", "\xfe\xff\x001\x00|\x4e\x0a\x00|\x00x\x00\n\x002\x00|\x00|\x00y\x00\n", "1|上|x;2||y;"},
		{"UTF-16", "\xff\xfe1\x00|\x00\x0a\x4e|\x00x\x00\n\x00\xff\xfe2\x00|\x00|\x00y\x00\n\x00", "1|上|x;2||y;"},
	} {
		table := tableOf(t, "", "a:int,b:string,c:string", "field.delim", "|", "serialization.encoding", test.name)
		if rows, warnings, err := read(t, table, "a", test.content, 3); rows != test.want || warnings != "" || err != nil {
			t.Errorf("%q in %s: got %q %s %v", test.content, test.name, rows, warnings, err)
		}
	}
}

func TestEveryCodecIsKnownByItsExtension(t *testing.T) {
	for _, extension := range []string{".gz", ".deflate", ".bz2", ".zst", ".snappy", ".lz4", ".lzo", ".lzo_deflate"} {
		content := packed("1\n2\n", compress.ByExtension(extension).NewWriter)
		if rows, _, err := read(t, tableOf(t, "", "a:int"), "a"+extension, content, 3); rows != "1;2;" || err != nil {
			t.Errorf("%s: got %q, %v", extension, rows, err)
		}
	}
}

func TestRangesOfCSVKeepQuotedLineBreaks(t *testing.T) {
	table := tableOf(t, "", "id:int,note:string")
	table.Format = CSV.Name
	const content = "note,id\r\n\"a\n\"\"b\"\",\n\",1\r\n5\" pipe,2\r\n\r\n\"\n\",3"
	for splitBytes := range int64(len(content)) {
		if rows, _, err := read(t, table, "a", content, splitBytes+1); rows != "1|a\n\"b\",\n;2|5\" pipe;3|\n;" || err != nil {
			t.Errorf("in ranges of %d: got %q, %v", splitBytes+1, rows, err)
		}
	}
}

func TestRangesTakeEachLineOnce(t *testing.T) {
	table, random := tableOf(t, "", "line:string"), rand.New(rand.NewPCG(1, 2))
	for range 60 {
		var content, want string
		for range random.IntN(12) {
			line := strings.Repeat("x", []int{1, 2, 4094, 4095, 9000}[random.IntN(5)])
			content, want = content+line+[]string{"\n", "\r\n", "\r"}[random.IntN(3)], want+line+";"
		}
		splitBytes := int64(2000 + random.IntN(9000))
		if rows, _, err := read(t, table, "a", content, splitBytes); rows != want || err != nil {
			t.Fatalf("%q in ranges of %d: %v", content, splitBytes, err)
		}
	}
}

func TestLayouts(t *testing.T) {
	const nested = "a:array<int>,m:map<string,array<string>>,s:struct<x:int,y:boolean>"
	for _, test := range []struct {
		table         *meta.Table
		content, want string
	}{
		{tableOf(t, "", "a:int,b:string,c:date"), "1\x01\\N\x012024-02-29\x01extra\n2\x01", "1|NULL|2024-02-29;2||NULL;"},
		{
			tableOf(t, "", nested), "1\x02\\N\x01k\x03p\x04q\x02k\x03r\x02j\x017\n\x01\x01\\N\n",
			`[1,null]|{"k":["p","q"],"j":null}|{"x":7,"y":null};[]|{}|NULL;`,
		},
		{tableOf(t, "", "a:string,b:string", "field.delim", "44", "escape.delim", `\`), `a\,b\\,c\nd`, "a,b\\|c\nd;"},
		{tableOf(t, "", "a:string,b:binary", "serialization.null.format", ""), "\x01aGk=\n\\N\x01a b", `NULL|hi;\N|a b;`},
		{tableOf(t, "", "a:char(3),b:decimal(4,1)", "field.delim", "，"), "abcd，1.25", "abc|1.3;"},
		{tableOf(t, "", "a:int", "skip.header.line.count", "2", "skip.footer.line.count", "1"), "t\nh\n1\n2\n3\n4\nend\n", "1;2;3;4;"},
		{tableOf(t, "", "a:string", "serialization.encoding", "GBK"), "\xb1\xb1\xbe\xa9", "北京;"},
		{tableOf(t, "MultiDelimitSerDe", "a:string,b:int", "field.delim", "~~"), "x~y~~2", "x~y|2;"},
		{tableOf(t, "OpenCSVSerde", "a:string,b:string,c:string"), `"a,""b""", "c\"d",5" C:\x` + "\n,\"\"", `a,"b"|c"d|5" C:\x;||NULL;`},
		{tableOf(t, "RegexSerDe", "a:int,b:string", "input.regex", `(\d+) (\w+)?`), "1 x\n2 \n", "1|x;2|NULL;"},
		{
			tableOf(t, "JsonSerDe", nested+",t:string"),
			`{"S":{"Y":true,"z":0},"a":[1,"2",null],"m":{"k":["\u5317"]},"t":{"raw":1}}` + "\n\n{}",
			`[1,2,null]|{"k":["北"]}|{"x":null,"y":true}|{"raw":1};NULL|NULL|NULL|NULL;`,
		},
	} {
		if rows, warnings, err := read(t, test.table, "a", test.content, 5); rows != test.want || warnings != "" || err != nil {
			t.Errorf("%q:\n got %q %s %v\nwant %q", test.content, rows, warnings, err, test.want)
		}
	}
}

func TestFaultsAreExplained(t *testing.T) {
	comma := tableOf(t, "", "id:int,day:date", "field.delim", ",")
	headed := tableOf(t, "", "id:string,day:string", "field.delim", ",", "skip.header.line.count", "1")
	texts := tableOf(t, "", "id:string,day:string", "field.delim", ",")
	for _, test := range []struct {
		table   *meta.Table
		content string
		want    []string
	}{
		{comma, "1,\n2,\n3,\n4,\n5,03/01/2024\n6,x\n", []string{"2 cells of d.t", "a line 5:", "yyyy-MM-dd"}},
		{comma, "id,day\n1,2024-01-01\n", []string{"a line 1:", "skip.header.line.count"}},
		{comma, "1;2024-01-01\n", []string{"TERMINATED BY ';'"}},
		{comma, `"1","2024-01-01"`, []string{"OpenCSVSerde"}},
		{comma, "1,NULL", []string{"1 cell of", "NULL DEFINED AS 'NULL'"}},
		{comma, "3000000000,", []string{"wider type"}},
		{comma, " 1,", []string{"spaces"}},
		{texts, "a\tb\n", []string{`TERMINATED BY '\t'`}},
		{texts, "a,b\n\nc,d\n\n", []string{"2 lines of d.t have only one field", "line 2: it is blank"}},
		{headed, "day,id\na,b\n", []string{"line 1: its header has day as field 1, but that is column 2"}},
		{headed, "id;day\na;1,5\n", []string{"TERMINATED BY ';'"}},
		{texts, "a,1\nb,2\nTotal,\n", []string{"line 3: it looks like a total", "skip.footer.line.count"}},
		{texts, "a, b, c\n", []string{"a space follows each separator"}},
		{tableOf(t, "JsonSerDe", "a:double"), `{"a": NaN}`, []string{"JSON has no NaN"}},
		{tableOf(t, "JsonSerDe", "a:int"), `{"a": 1,, "b": 2}`, []string{`goes wrong at ", \"b\": 2}"`}},
		{texts, "ID,Day\n", []string{"skip.header.line.count"}},
		{texts, "a,\xe9\n", []string{"serialization.encoding"}},
		{texts, "PAR1\x15\x00", []string{"is a Parquet file"}},
		{texts, packed(strings.Repeat("a,b\n", 999), gzip.NewWriter)[:30], []string{"a: ", "unexpected EOF"}},
		{tableOf(t, "OpenCSVSerde", "a:string"), "a\nb\n\"c\nd\"\n", []string{"line 3 has a quote that is not closed"}},
		{tableOf(t, "JsonSerDe", "a:int"), "{}\n{\"a\":\n", []string{"line 2 is not one JSON object"}},
		{tableOf(t, "JsonSerDe", "a:int", "ignore.malformed.json", "true"), "{}\n[\n", []string{"1 line of d.t", "line 2"}},
	} {
		_, warnings, err := read(t, test.table, "a", test.content, 4)
		for _, want := range test.want {
			if said := fmt.Sprint(warnings, err); !strings.Contains(said, want) {
				t.Errorf("%q: %q is not in %s", test.content, want, said)
			}
		}
	}
}

// FuzzRoundTrip writes text in each layout, and wants it back unless the writer said that it could not hold it.
func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"plain", `"`, `a\`, "a,b", "two\nlines\r", "\x02\x03", ` "x" `, "北京", "Obj", "BZh91AY&SY", "\ufeffa", "上ਊ"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text == "" || text == `\N` || !utf8.ValidString(text) {
			t.Skip("text formats cannot tell this from NULL, or JSON cannot hold it")
		}
		const nested = "s:string,m:map<string,array<string>>"
		value := types.StringValue(text)
		for _, table := range []*meta.Table{
			tableOf(t, "", nested, "field.delim", ",", "skip.header.line.count", "2", "skip.footer.line.count", "1"),
			tableOf(t, "", nested, "field.delim", ",", "escape.delim", `\`, "skip.header.line.count", "1"),
			tableOf(t, "", nested, "escape.delim", `\`),
			tableOf(t, "", nested, "serialization.encoding", "UTF-16"),
			tableOf(t, "", nested, "serialization.encoding", "Big5", "textinputformat.record.delimiter", "~~"),
			tableOf(t, "OpenCSVSerde", "a:string,b:string"),
			tableOf(t, "JsonSerDe", nested),
		} {
			second := value
			if table.Columns[1].Type.IsNested() {
				second = types.NestedValue(value, types.NestedValue(value, types.Null))
			}
			content, err := write(t, table, value, second)
			if err != nil && table.Properties["escape.delim"] == "" {
				continue
			}
			want := text + "|" + types.Text(table.Columns[1].Type, second) + ";"
			if rows, _, err := read(t, table, "a", content, 1<<20); rows != want || err != nil {
				t.Errorf("%s %v: got %q, %v, want %q", table.SerDe, table.Properties, rows, err, want)
			}
		}
	})
}

// FuzzRead wants the same rows from any bytes, however the file is cut into ranges.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{"1\x01a\x03b\x02c\x011\x02\\\r\n", `{"m":{"1":[{}]},"i":1e3}`, `"a""`, "\x1f\x8b\x08", "\xff\xfe1\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, serde := range []string{"", "OpenCSVSerde", "JsonSerDe"} {
			table := tableOf(t, serde, "i:int,m:map<int,array<struct<d:decimal(20,2)>>>,t:timestamp", "escape.delim", `\`)
			whole, _, wholeErr := read(t, table, "a", content, 1<<30)
			if parts, _, err := read(t, table, "a", content, 5); (err == nil) != (wholeErr == nil) || err == nil && parts != whole {
				t.Errorf("%s: %q, %v in ranges, but %q, %v at once", serde, parts, err, whole, wholeErr)
			}
		}
	})
}
