package contracts

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/base/conf"
)

func TestSettingsPage(t *testing.T) {
	const page, header = root + "docs/settings.md", "| Key | Default | Meaning |\n| --- | --- | --- |\n"
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	got := strings.ReplaceAll(string(text), "\r\n", "\n")
	introduction, _, _ := strings.Cut(got, header)
	want := introduction + header
	for _, setting := range conf.Declarations() {
		fallback := "none"
		if setting.Default != "" {
			fallback = "`" + setting.Default + "`"
		}
		want += fmt.Sprintf("| `%s` | %s | %s |\n", setting.Key, fallback, setting.Doc)
	}
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if got != want {
		t.Error("docs/settings.md is out of date: run go test ./internal/tests/contracts -update")
	}
}
