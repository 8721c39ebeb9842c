package main

import (
	"os"
	"path/filepath"
	"strings"
)

// historyFile returns "" if no history is to be kept.
func historyFile() string {
	if file, isSet := os.LookupEnv("MINIHIVE_HISTORY"); isSet {
		return file
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".minihive_history")
}

// loadHistory ignores failures, as saveHistory does: the shell is still of use without a history.
func (sh *shell) loadHistory() {
	file, err := os.Open(historyFile())
	if err != nil {
		return
	}
	defer file.Close()
	_, _ = sh.editor.ReadHistory(file)
}

func (sh *shell) saveHistory(statement string) {
	if strings.TrimSpace(statement) == "" {
		return
	}
	entries := historyEntries(statement)
	for _, entry := range entries {
		sh.editor.AppendHistory(entry)
	}
	file, err := os.OpenFile(historyFile(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600) // appending lets shells share it
	if err != nil {
		return
	}
	defer file.Close()
	_, _ = file.WriteString(strings.Join(entries, "\n") + "\n")
}

// historyEntries makes a statement one entry, unless a comment in it would then swallow the rest.
func historyEntries(statement string) []string {
	if strings.Contains(statement, "--") {
		return strings.Split(statement, "\n")
	}
	return []string{strings.ReplaceAll(statement, "\n", " ")}
}
