package scan

import (
	"context"
	"sync/atomic"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

// minPartRows is the fewest rows into which a row group is divided. Each part reads the dictionaries again.
const minPartRows = 128 << 10

type scan struct {
	*layout
	format    Format
	batchRows int
	morsels   []morsel
}

// morsel is a split, or a part of one.
type morsel struct {
	Split
	*group
}

// group is shared by the parts of a row group, which counts once: as read if any of them is.
type group struct {
	rows    int64
	waiting atomic.Int64 // parts that have not been skipped
	isRead  atomic.Bool
}

func (g *group) tally(counts *meta.ScanCounts, read bool) {
	switch {
	case read && !g.isRead.Swap(true):
		counts.RowGroups.Read.Add(1)
		counts.Rows.Add(g.rows)
	case !read && g.waiting.Add(-1) == 0:
		counts.RowGroups.Skipped.Add(1)
	}
}

// Open starts to read the files of spec. It reads their footers, and leaves out all that those rule out.
func Open(ctx context.Context, spec meta.ScanSpec, format Format) (meta.Scan, error) {
	s := &scan{layout: newLayout(&spec), format: format, batchRows: spec.BatchRows}
	splits, err := EachFile(ctx, s.admittedFiles(spec.Files), s.split)
	if err != nil {
		return nil, err
	}
	count := 0
	for _, ofFile := range splits {
		count += len(ofFile)
	}
	parts := 1
	if count < 2*spec.Threads {
		parts = spec.Threads
	}
	for _, ofFile := range splits {
		for _, split := range ofFile {
			s.addMorsels(split, int64(parts))
		}
	}
	return s, nil
}

// admittedFiles drops the files that their names and partitions rule out, before any is opened.
func (s *scan) admittedFiles(files []meta.File) (admitted []meta.File) {
	counts, partitions := s.request.Counts, map[*meta.Partition]bool{}
	var known facts
	for _, file := range files {
		s.learn(&known, &Split{File: file})
		passes := s.admits(&known) && s.holdsKeys(&file)
		if file.Partition != nil {
			partitions[file.Partition] = partitions[file.Partition] || passes
		}
		if passes && file.Size > 0 {
			admitted = append(admitted, file)
		} else {
			counts.Files.Skipped.Add(1)
			counts.Bytes.Skipped.Add(file.Size)
		}
	}
	for _, passes := range partitions {
		tally(&counts.Partitions, passes)
	}
	return admitted
}

func tally(of *meta.Tally, read bool) {
	if read {
		of.Read.Add(1)
	} else {
		of.Skipped.Add(1)
	}
}

// holdsKeys tests the constants of a file against the sets of keys on them.
func (s *scan) holdsKeys(file *meta.File) bool {
	for _, c := range s.conditions {
		if c.keys != nil && s.isConstant(c.slots[0]) &&
			len(c.keys.Select(vec.Of(s.types[c.slots[0]], s.constant(c.slots[0], file)), nil)) == 0 {
			return false
		}
	}
	return true
}

// split returns the splits of a file that their indexes do not rule out.
func (s *scan) split(file meta.File) ([]Split, error) {
	splits, err := s.format.Split(s.request, file)
	if err != nil {
		return nil, err
	}
	counts, kept := s.request.Counts, splits[:0]
	var known facts
	for _, split := range splits {
		if s.learn(&known, &split); split.Index == nil || s.admits(&known) {
			kept = append(kept, split)
			continue
		}
		counts.RowGroups.Skipped.Add(1)
		counts.Pages.Skipped.Add(split.Index.Pages)
		counts.Bytes.Skipped.Add(split.Index.Bytes)
	}
	tally(&counts.Files, len(kept) > 0)
	return kept, nil
}

func (s *scan) addMorsels(split Split, parts int64) {
	rows := split.To - split.From
	if parts = min(parts, rows/minPartRows); parts < 1 || split.Index == nil || !split.Index.Divisible {
		parts = 1
	}
	whole := &group{rows: rows}
	whole.waiting.Store(parts)
	for i := range parts {
		part := split
		part.From, part.To = split.From+rows*i/parts, split.From+rows*(i+1)/parts
		s.morsels = append(s.morsels, morsel{part, whole})
	}
}

func (s *scan) Morsels() int { return len(s.morsels) }

func (s *scan) Close() error { return nil }

// Summarize describes files in parallel.
func Summarize(ctx context.Context, table *meta.Table, files []meta.File, format Format) ([]meta.Footer, error) {
	return EachFile(ctx, files, func(file meta.File) (meta.Footer, error) {
		if file.Size == 0 {
			return meta.Footer{Exact: true, Columns: make([]meta.FooterColumn, len(table.Columns))}, nil
		}
		return format.Summarize(table, file)
	})
}

// EachFile maps files in parallel. If several fail, it returns the error of the first.
func EachFile[T any](ctx context.Context, files []meta.File, do func(meta.File) (T, error)) ([]T, error) {
	return resource.Map(ctx, resource.CPU, files, func(_ context.Context, file meta.File) (T, error) { return do(file) })
}
