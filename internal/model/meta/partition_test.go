package meta

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/types"
)

// FuzzPartitionName wants any text to name one folder, from which it can be read back.
func FuzzPartitionName(f *testing.F) {
	for _, seed := range []string{"a/b", "../..", `C:\x`, "50%2F", "%", "k=v", "c++", "北京", "\x00\xff", " "} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		keys, want := []Column{{Name: "k", Type: types.String}}, types.StringValue(text)
		name := PartitionName(keys, []types.Value{want})
		if strings.ContainsAny(name, "/\\\x00") || !utf8.ValidString(name) {
			t.Fatalf("%q is not the name of one folder", name)
		}
		if text == "" || text == DefaultPartition {
			want = types.Null
		}
		if values, err := ParsePartition(keys, name); err != nil || types.Compare(values[0], want) != 0 {
			t.Errorf("%q reads back as %v, %v", name, values, err)
		}
	})
}
