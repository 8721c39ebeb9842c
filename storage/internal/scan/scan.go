// Package scan reads a table's files, whatever their format. It adds partition columns, proves which parts of a file need
// no reading, applies filters in the cheapest order, and asks the format for other columns only where rows survive.
package scan

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// minPartRows is the fewest rows into which a row group is divided. Each part reads the dictionaries again.
const minPartRows = 128 << 10

type scan struct {
	*layout
	source       Source
	batchRows    int
	expectedRows float64 // that pass the filter
	variants     []*variant
	variantOf    map[*meta.Partition]*variant
	morsels      []morsel
	prefetcher   *prefetcher // nil for local files
}

// variant is one way in which the files are stored. There are several if partitions have formats of their own.
type variant struct {
	format.Scan
	storage meta.Storage
}

// morsel is a split, or a part of one.
type morsel struct {
	format.Split
	*group
	file *meta.File
}

// group is shared by the parts of a row group, which counts once: as read if any of them is.
type group struct {
	rows    int64
	waiting atomic.Int64 // parts that have not been skipped
	isRead  atomic.Bool

	// The prefetcher's mutex guards these.
	prefetch   *format.Prefetch
	unfinished int64 // parts
}

func (g *group) count(counts *meta.ScanCounts, read bool) {
	switch {
	case read && !g.isRead.Swap(true):
		counts.RowGroups.Read.Add(1)
		counts.Rows.Add(g.rows)
	case !read && g.waiting.Add(-1) == 0:
		counts.RowGroups.Skipped.Add(1)
	}
}

// Open starts to read the files of spec. It reads their footers, and leaves out all that those rule out.
func (source Source) Open(ctx context.Context, spec meta.ScanSpec) (access.Scan, error) {
	s, err := source.plan(ctx, spec)
	if err != nil {
		return nil, err
	}
	s.prefetcher = s.newPrefetcher(ctx, spec.MayStop)
	return s, nil
}

// plan finds the morsels.
func (source Source) plan(ctx context.Context, spec meta.ScanSpec) (*scan, error) {
	s := &scan{
		layout: newLayout(&spec), source: source, batchRows: spec.BatchRows, expectedRows: spec.ExpectedRows,
		variantOf: map[*meta.Partition]*variant{},
	}
	files := s.admittedFiles(spec.Files)
	for _, file := range files {
		if err := s.addVariant(file.Partition); err != nil {
			return nil, err
		}
	}
	splits, err := mapFiles(ctx, source, files, s.split)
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
	for i, ofFile := range splits {
		for _, split := range ofFile {
			s.addMorsels(&files[i], split, int64(parts))
		}
	}
	if spec.Pick != nil {
		s.keepMorsels(spec.Pick(len(s.morsels)))
	}
	return s, nil
}

func (s *scan) keepMorsels(picked []int32) {
	all := s.morsels
	s.morsels = nil
	for _, m := range all {
		m.unfinished = 0
	}
	for _, i := range picked {
		s.morsels = append(s.morsels, all[i])
		all[i].unfinished++
	}
}

func (s *scan) newFile(ctx context.Context, listed *meta.File) *format.File {
	file := s.source.newFile(ctx, *listed)
	file.CountIn(s.request.Counts)
	return file
}

// addVariant finds out how the files of a partition, which may be nil, are read.
func (s *scan) addVariant(partition *meta.Partition) error {
	if s.variantOf[partition] != nil {
		return nil
	}
	request := *s.request
	request.Table = s.request.Table.As(partition)
	known := slices.IndexFunc(s.variants, func(v *variant) bool { return v.storage.SameEncoding(request.Table.Storage) })
	if known >= 0 {
		s.variantOf[partition] = s.variants[known]
		return nil
	}
	fileFormat, err := s.source.FormatOf(request.Table)
	if err != nil {
		return err
	}
	started, err := startScan(fileFormat, &request)
	if err != nil {
		return err
	}
	added := &variant{started, request.Table.Storage}
	s.variants = append(s.variants, added)
	s.variantOf[partition] = added
	return nil
}

// admittedFiles drops the files that their names and partitions rule out, before any is opened.
func (s *scan) admittedFiles(files []meta.File) (admitted []meta.File) {
	counts := s.request.Counts
	partitionPasses := map[*meta.Partition]bool{}
	var known facts
	for _, file := range files {
		s.learn(&known, &file, nil)
		passes := s.admits(&known) && s.holdsKeys(&file)
		if file.Partition != nil {
			partitionPasses[file.Partition] = partitionPasses[file.Partition] || passes
		}
		if passes && file.Size > 0 {
			admitted = append(admitted, file)
		} else {
			counts.Files.Skipped.Add(1)
			counts.Bytes.Skipped.Add(file.Size)
		}
	}
	for _, passes := range partitionPasses {
		countOne(&counts.Partitions, passes)
	}
	return admitted
}

func countOne(counter *meta.Counter, read bool) {
	if read {
		counter.Read.Add(1)
	} else {
		counter.Skipped.Add(1)
	}
}

// holdsKeys tests the constants of a file against the sets of keys on them.
func (s *scan) holdsKeys(file *meta.File) bool {
	for _, c := range s.conditions {
		if c.keys == nil || !s.isConstant(c.slots[0]) {
			continue
		}
		value := vec.Of(s.types[c.slots[0]], s.constant(c.slots[0], file))
		if len(c.keys.Select(value, nil)) == 0 {
			return false
		}
	}
	return true
}

// split returns the splits of a file that their indexes do not rule out.
func (s *scan) split(file *format.File) ([]format.Split, error) {
	file.CountIn(s.request.Counts)
	splits, err := s.variantOf[file.Partition].Split(file)
	if err != nil {
		return nil, err
	}
	counts := s.request.Counts
	kept := splits[:0]
	var known facts
	for _, split := range splits {
		s.learn(&known, &file.File, split.Index)
		if split.Index == nil || s.admits(&known) {
			kept = append(kept, split)
			continue
		}
		counts.RowGroups.Skipped.Add(1)
		counts.Pages.Skipped.Add(split.Index.Pages)
		counts.Bytes.Skipped.Add(split.Index.Bytes)
	}
	countOne(&counts.Files, len(kept) > 0)
	return kept, nil
}

// addMorsels divides a split into at most so many parts.
func (s *scan) addMorsels(file *meta.File, split format.Split, most int64) {
	rows := split.To - split.From
	parts := int64(1)
	if split.Index != nil && split.Index.Divisible {
		parts = max(min(most, rows/minPartRows), 1)
	}
	whole := &group{rows: rows, unfinished: parts}
	whole.waiting.Store(parts)
	for i := range parts {
		part := split
		part.From = split.From + rows*i/parts
		part.To = split.From + rows*(i+1)/parts
		s.morsels = append(s.morsels, morsel{part, whole, file})
	}
}

func (s *scan) Morsels() int { return len(s.morsels) }

func (s *scan) Close() error {
	if s.prefetcher != nil {
		s.prefetcher.close()
	}
	for _, v := range s.variants {
		v.Close()
	}
	return nil
}
