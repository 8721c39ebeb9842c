package orc

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// TestAnyRowsOfAnyColumn jumps through files as scans do, and checks each value by its row number.
func TestAnyRowsOfAnyColumn(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		table := randomTable(random)
		written := randomBatch(random, table, 1+random.IntN(900))
		file := encode(t, table, written)
		file.isRemote = random.IntN(2) == 0
		request := &format.Request{
			Table: table, Columns: table.ColumnIndexes(), Budget: newBudget(1 << 30), Counts: &meta.ScanCounts{},
			BatchBytes: oneOf(random, 5000, 50000, 1<<20), WorkerBytes: oneOf[int64](random, 1, 1<<30),
		}
		scan := must(newFormat().NewScan(request))
		data := file.opened(t)
		c := scan.NewCursor().(*cursor)
		for _, split := range must(scan.Split(data)) {
			if err := c.Open(data, split); err != nil {
				t.Fatal(err)
			}
			for from := random.Int64N(50); from < split.To; from += random.Int64N(150) {
				to := min(from+1+random.Int64N(300), split.To)
				c.Limit(from, to)
				checkWindows(t, random, c, written, fmt.Sprint("seed ", seed, table.Properties))
				from = to
			}
		}
		c.Close()
	}
}

func checkWindows(t *testing.T, random *rand.Rand, c *cursor, written *vec.Batch, about string) {
	for n := must(c.Next(1 + random.IntN(200))); n > 0; n = must(c.Next(1 + random.IntN(200))) {
		for i, want := range written.Cols {
			if random.IntN(3) == 0 {
				continue
			}
			rows := randomPicks(random, n)
			got, err := c.Column(i, rows)
			if err != nil || got.Len() != rows.count(n) {
				t.Fatalf("%s: column %d: %v", about, i, err)
			}
			for j := range got.Len() {
				row := int(c.RowNumber()) + rows.place(j)
				if types.Compare(got.Value(j), want.Value(row)) != 0 {
					t.Fatalf("%s: row %d of %s is %v, want %v", about, row, want.Type, got.Value(j), want.Value(row))
				}
			}
		}
	}
}

func randomPicks(random *rand.Rand, n int) (rows picks) {
	share := oneOf(random, 0, 0.03, 0.5, 0.95)
	for row := range int32(n) {
		if random.Float64() < share {
			rows = append(rows, row)
		}
	}
	return rows
}

func TestFiltersSkipOnlyRowsThatFail(t *testing.T) {
	skipped := int64(0)
	for seed := range uint64(25) {
		random := rand.New(rand.NewPCG(seed, 2))
		table := randomTable(random)
		written := randomBatch(random, table, 700)
		file := encode(t, table, written)
		for i, column := range written.Cols {
			value := column.Value(random.IntN(written.Len))
			if column.Type.IsNested() || !value.Valid {
				continue
			}
			for op, sign := range map[expr.Op]int{expr.OpEq: 0, expr.OpLt: -1, expr.OpGt: 1} {
				var want []string
				for row := range written.Len {
					if !column.IsNull(row) && types.Compare(column.Value(row), value) == sign {
						want = append(want, types.Text(column.Type, column.Value(row)))
					}
				}
				spec := specOf(table, compare(table, i, op, value))
				spec.Output = spec.Output[i : i+1]
				expectLines(t, file.lines(t, spec), want)
				skipped += spec.Counts.Pages.Skipped.Load()
			}
		}
	}
	if skipped == 0 {
		t.Error("nothing was skipped")
	}
}

// sortedFile has ids in order, and keys that lie all over their range in each row group.
func sortedFile(t *testing.T, properties ...string) (*meta.Table, *memoryFile) {
	const rows = 120_000
	table := tableOf("id:int,key:bigint,name:string", properties...)
	return table, encode(t, table, batchOf(table, rows, func(row, column int) types.Value {
		key := int64(row) * 7919 % rows
		return []types.Value{types.IntValue(int64(row)), types.IntValue(key), types.StringValue(fmt.Sprintf("%x", hashInteger(key)))}[column]
	}))
}

func TestWhatAScanReads(t *testing.T) {
	table, file := sortedFile(t, "orc.stripe.row.count=60000", "orc.row.index.stride=2000", "orc.compress.size=16384",
		"orc.bloom.filter.columns=key", "orc.bloom.filter.fpp=0.0001")
	const groups = 60
	for _, test := range []struct {
		name                           string
		filter                         *expr.Expr
		rows                           int
		files, stripes, groupsOfColumn int64
	}{
		{"past the file's bounds", compare(table, 0, expr.OpLt, types.IntValue(0)), 0, 0, 0, 0},
		{"by the row index", compare(table, 0, expr.OpEq, types.IntValue(70_000)), 1, 1, 1, 1},
		{"by Bloom filters", compare(table, 1, expr.OpEq, types.IntValue(55_555)), 1, 1, 1, 1},
		{"everything", compare(table, 1, expr.OpNe, types.IntValue(55_555)), 119_999, 1, 2, groups},
	} {
		t.Run(test.name, func(t *testing.T) {
			spec := specOf(table, test.filter)
			rows := len(file.lines(t, spec))
			counts := spec.Counts
			got := []int64{int64(rows), counts.Files.Read.Load(), counts.RowGroups.Read.Load(), counts.Pages.Read.Load()}
			want := []int64{int64(test.rows), test.files, test.stripes, 3 * test.groupsOfColumn}
			if !slices.Equal(got, want) || counts.Pages.Read.Load()+counts.Pages.Skipped.Load() != 3*groups {
				t.Errorf("rows, files, stripes and pages are %v, want %v; %d pages skipped", got, want, counts.Pages.Skipped.Load())
			}
			if share := float64(counts.Bytes.Read.Load()) / float64(len(file.data)); test.rows < 2 && share > 0.25 {
				t.Errorf("%.2f of the file was read", share)
			}
		})
	}
}

func TestRemoteReadsAreFew(t *testing.T) {
	table, file := sortedFile(t)
	file.isRemote = true
	file.lines(t, specOf(table))
	const most = 5 // the tail, the stripe's footer, its one large stream, and the small ones before and after that
	if file.reads > most {
		t.Errorf("%d reads, want at most %d", file.reads, most)
	}
}

func TestWindowsAreCutByBytes(t *testing.T) {
	const rows, longRows, longBytes = 3000, 40, 30_000
	for _, properties := range [][]string{{}, {"orc.create.index=false"}, {"orc.dictionary.key.threshold=0"}} {
		for _, members := range []string{"s:string", "s:array<struct<a:string>>", "s:array<bigint>"} {
			table := tableOf(members, properties...)
			long := map[string]types.Value{
				"s:string":                  types.StringValue(strings.Repeat("x", longBytes)),
				"s:array<struct<a:string>>": types.NestedValue(types.NestedValue(types.StringValue(strings.Repeat("x", longBytes)))),
				"s:array<bigint>":           types.NestedValue(slices.Repeat([]types.Value{types.IntValue(1)}, longBytes/8)...),
			}[members]
			file := encode(t, table, batchOf(table, rows, func(row, _ int) types.Value {
				if row >= 1000 && row < 1000+longRows {
					return long
				}
				return types.Null
			}))
			spec := specOf(table)
			spec.Budget = newBudget(1 << 20)
			limit := vec.BatchBytes(spec.Budget, 1) + 32*spec.BatchRows
			total := 0
			err := file.scan(t, spec, func(batch *vec.Batch) error {
				total += batch.Len
				if bytes := batch.Bytes(); bytes > limit {
					t.Errorf("%s %v: a batch has %d bytes, want at most %d", members, properties, bytes, limit)
				}
				return nil
			})
			if err != nil || total != rows {
				t.Errorf("%s %v: got %d rows and error %v", members, properties, total, err)
			}
		}
	}
}

func TestUnusedMembersAreNotRead(t *testing.T) {
	table := tableOf("s:struct<id:int,text:string>")
	file := encode(t, table, batchOf(table, 50_000, func(row, _ int) types.Value {
		if row%3 == 0 {
			return types.Null
		}
		return types.NestedValue(types.IntValue(int64(row)), types.StringValue(fmt.Sprint(hashInteger(int64(row)))))
	}))
	for want, selection := range map[string]meta.Selection{
		"1":                    {Path: []int{0}},
		`{"id":1,"text":null}`: {Parts: meta.PartsOfChild(0, nil)},
	} {
		spec := specOf(table)
		spec.Columns[0].Selection = selection
		expectLines(t, file.lines(t, spec)[:2], []string{"NULL", want})
		if read := spec.Counts.Bytes.Read.Load(); read > int64(len(file.data))/10 {
			t.Errorf("%d of %d bytes were read", read, len(file.data))
		}
	}
}
