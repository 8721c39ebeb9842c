package lazybinary

import (
	"encoding/hex"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// TestCells pins the bytes, which a round trip alone would not.
func TestCells(t *testing.T) {
	for _, test := range []struct{ typeName, cell, want string }{
		{"int", "90", "-112"},
		{"int", "8770", "-113"},
		{"bigint", "8e0100", "256"},
		{"smallint", "fffe", "-2"},
		{"string", "bf", ""},
		{"char(3)", "612020", "a  "},
		{"decimal(5,2)", "0202ff7f", "-1.29"},
		{"timestamp", "00000001", "1970-01-01 00:00:01"},
		{"timestamp", "8000000134", "1970-01-01 00:00:01.25"},
		{"timestamp", "fffffffffaff", "1969-12-31 23:59:59.5"},
		{"array<string>", "0305016100", `["a",null,""]`},
		{"map<int,array<int>>", "0103070000000100", "{7:[]}"},
		{"struct<a:int,b:boolean>", "0201", `{"a":null,"b":true}`},
		{"uniontype<int,string>", "010178", `{1:"x"}`},
	} {
		parsed, _ := types.Parse(test.typeName)
		cell, _ := hex.DecodeString(test.cell)
		v := vec.New(parsed)
		v.Reset(1)
		err := DecodeCell(cell, v, 0)
		if got := types.Text(parsed, v.Value(0)); err != nil || got != test.want {
			t.Errorf("%s %s: got %s and error %v, want %s", test.typeName, test.cell, got, err, test.want)
		}
		if again, _ := AppendCell(nil, v, 0); hex.EncodeToString(again) != test.cell {
			t.Errorf("%s %s is written as %x", test.typeName, test.cell, again)
		}
	}
}
