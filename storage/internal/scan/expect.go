package scan

import (
	"context"

	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

const (
	// maxExpectedFiles bounds the footers that are read for a scan that may never run. One with more hides its first round trip.
	maxExpectedFiles = 32
	// expectedShare divides the statement's memory.
	expectedShare = 8
	// cheapBytes take about as long as the round trips that fetching them early saves.
	cheapBytes = 2 << 20
)

// Expect implements access.Snapshot. Faults in the files are for the scan itself to report.
func (source Source) Expect(ctx context.Context, spec meta.ScanSpec) (forget func()) {
	if len(spec.Files) > maxExpectedFiles || !spec.Table.Traits().Footers {
		return func() {}
	}
	counts := spec.Counts
	spec.Counts = &meta.ScanCounts{}
	s, err := source.plan(ctx, spec)
	counts.AddFetches(spec.Counts) // of the footers, which the scan itself will find in memory
	if err != nil {
		return func() {}
	}
	defer s.Close()

	groups := s.remoteGroups()
	prefetches, size := s.expectGroups(ctx, groups, counts)
	readsAll := !spec.MayStop && len(spec.Keys) == 0
	var early []format.Tier
	switch {
	case size <= cheapBytes || readsAll && s.mostHaveRows(groups):
		early = []format.Tier{format.Certain, format.Tested, format.Remaining}
	case readsAll:
		early = []format.Tier{format.Certain}
	}
	for _, prefetch := range prefetches {
		for _, tier := range early {
			prefetch.Start(tier)
		}
	}
	memory := spec.Budget.Reserve()
	memory.Resize(int(size))
	return func() {
		for _, prefetch := range prefetches {
			source.Blocks.Forget(prefetch)
		}
		memory.Release()
	}
}

// expectGroups gives the cache as many of the first row groups as it has room for.
func (s *scan) expectGroups(ctx context.Context, groups []morsel, counts *meta.ScanCounts) (prefetches []*format.Prefetch, size int64) {
	limit := min(s.request.Budget.Allowance()/expectedShare, mostAhead)
	for _, m := range groups[:min(len(groups), mostGroupsAhead)] {
		file := s.source.newFile(ctx, *m.file)
		file.CountIn(counts)
		prefetch := s.source.Blocks.Expect(file, m.Extents, limit)
		if prefetch == nil {
			break
		}
		prefetches = append(prefetches, prefetch)
		size += prefetch.Size()
	}
	return prefetches, size
}
