package contracts

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/base/conf"
)

func TestSettingsPage(t *testing.T) {
	const page = root + "docs/settings.md"
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	var honoured, ignored string
	for _, setting := range conf.Declarations() {
		honoured += settingRow(setting.Key, setting.Default, setting.Doc)
	}
	for _, entry := range conf.IgnoredKeys() {
		ignored += settingRow(entry.Key, entry.Default, entry.Instead)
	}
	got := strings.ReplaceAll(string(text), "\r\n", "\n")
	want := withTable(got, "| Key | Default | Meaning |", honoured)
	want = withTable(want, "| Key | Hive's default | In minihive |", ignored)
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if got != want {
		t.Error("docs/settings.md is out of date: run go test ./internal/tests/contracts -update")
	}
}

func settingRow(key, fallback, text string) string {
	if fallback == "" {
		return fmt.Sprintf("| `%s` | none | %s |\n", key, text)
	}
	return fmt.Sprintf("| `%s` | `%s` | %s |\n", key, fallback, text)
}

// withTable replaces the rows of the table that has this header. They end at an empty line, or with the page.
func withTable(page, header, rows string) string {
	header += "\n| --- | --- | --- |\n"
	before, table, _ := strings.Cut(page, header)
	if _, after, found := strings.Cut(table, "\n\n"); found {
		rows += "\n" + after
	}
	return before + header + rows
}
