package statistics

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats/internal/wire"
)

// maxFindings is how many statements' findings a table keeps. The oldest make way.
const maxFindings = 256

func findingsFile(statement uint64) string {
	return filepath.Join(findingsDir, fmt.Sprintf("%016x", statement))
}

// Findings implements access.Statistics.
func (s *Service) Findings(ctx context.Context, table *meta.Table, statement uint64) meta.Findings {
	store, err := s.store(ctx, table)
	if err != nil || store.dir == "" {
		return meta.Findings{}
	}
	return store.readFindings(statement)
}

// KeepFindings implements access.Statistics.
func (s *Service) KeepFindings(ctx context.Context, table *meta.Table, statement uint64, findings meta.Findings) {
	if store, err := s.store(ctx, table); err == nil && store.dir != "" {
		_ = store.writeFindings(statement, findings) // in a warehouse that cannot be written, the next plan asks the samples again
	}
}

func (s *Store) readFindings(statement uint64) meta.Findings {
	data, _ := os.ReadFile(filepath.Join(s.dir, findingsFile(statement))) // no data is no record
	r := unseal(data)
	count := r.Len()
	findings := make(meta.Findings, count)
	for range count {
		question := r.Word()
		findings[question] = meta.Finding{r.Float(), r.Float(), r.Float(), r.Float()}
	}
	return findings
}

func (s *Store) writeFindings(statement uint64, findings meta.Findings) error {
	var w wire.Writer
	w.Len(len(findings))
	for _, question := range slices.Sorted(maps.Keys(findings)) {
		w.Word(question)
		for _, number := range findings[question] {
			w.Float(number)
		}
	}
	dir := filepath.Join(s.dir, findingsDir)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	removeOldest(dir, maxFindings)
	return s.replace(findingsFile(statement), seal(nil, w))
}

// removeOldest halves the files of a folder that has reached its limit.
func removeOldest(dir string, limit int) {
	entries, _ := os.ReadDir(dir) // what cannot be listed stays
	if len(entries) < limit {
		return
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, file := range files[:len(files)/2] {
		os.Remove(filepath.Join(dir, file.Name()))
	}
}
