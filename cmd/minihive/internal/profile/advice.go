package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/engine"
)

// advice is a finding with its remedy.
type advice struct {
	text string
	sql  string // a clause that the text refers to, if any
}

func (p *Profile) advise() []advice {
	return slices.Concat(p.adviseOnSorting(), p.adviseOnFiles(), p.adviseOnPartitions(), p.adviseOnValues())
}

// skippableIfSorted assumes that each partition is sorted on its own, so that a value lies in one row group of each.
func (p *Profile) skippableIfSorted(f *field) float64 {
	return 1 - max(share(int64(len(p.folders)), int64(p.rowGroups)), f.chanceOfEqualValues())
}

// chanceOfEqualValues is the share of the rows that hold the value of a random row.
func (f *field) chanceOfEqualValues() float64 {
	chance, rest := 0.0, 1.0
	for _, frequent := range f.frequent {
		chance += frequent.share * frequent.share
		rest -= frequent.share
	}
	return chance + rest*rest/float64(max(f.distinct-int64(len(f.frequent)), 1))
}

func (p *Profile) adviseOnSorting() []advice {
	const most, leastGain = 3, 0.3
	var candidates []*field
	var inOrder []string
	for _, f := range p.columns {
		switch {
		case !f.isProbed || f.isPartitionKey:
		case p.skippableIfSorted(f)-f.skippable >= leastGain:
			candidates = append(candidates, f)
		case f.skippable >= leastGain:
			inOrder = append(inOrder, f.name)
		}
	}
	slices.SortStableFunc(candidates, func(a, b *field) int { return cmp.Compare(filterRank(a.typ), filterRank(b.typ)) })
	var all []advice
	for _, f := range candidates[:min(len(candidates), most)] {
		text := fmt.Sprintf("A filter on %s skips %s of the row groups. If you filter on it, sort by it: it would then skip about %s.",
			f.name, percent(f.skippable), percent(p.skippableIfSorted(f)))
		all = append(all, advice{text, p.distribution() + "SORT BY " + engine.QuoteName(f.name)})
	}
	if len(all) > 0 && len(inOrder) > 0 {
		all = append(all, advice{text: "Another order may take away the skipping that these have now: " + strings.Join(inOrder, ", ") + "."})
	}
	return all
}

// filterRank puts first the types that people filter on most.
func filterRank(t types.Type) int {
	switch {
	case t == types.Date || t == types.Timestamp:
		return 0
	case t.IsInteger():
		return 1
	case t.IsText():
		return 2
	default:
		return 3
	}
}

// distribution is the clause that brings the rows of each partition together, with a space after it.
func (p *Profile) distribution() string {
	var keys []string
	for _, f := range p.columns {
		if f.isPartitionKey {
			keys = append(keys, f.name)
		}
	}
	if len(keys) == 0 {
		return ""
	}
	return "DISTRIBUTE BY " + quotedList(keys) + " "
}

func (p *Profile) adviseOnFiles() []advice {
	const leastSaving = 8 // files
	files, small, merged := p.fileCounts()
	if files-merged < leastSaving || merged > files/2 {
		return nil
	}
	text := fmt.Sprintf("%s of the %s files are under %s. Each costs a request and a footer. Written again, they would fit in %s.",
		number(small), number(files), size(smallFileBytes), number(merged))
	return []advice{{text, strings.TrimSpace(p.distribution())}}
}

func (p *Profile) adviseOnPartitions() (all []advice) {
	const highSkew, manyPartitions, tinyPartition = 4, 100, smallFileBytes / 16
	if len(p.folders) < 2 {
		return nil
	}
	if p.skew() >= highSkew {
		largest := p.folders[0]
		all = append(all, advice{text: fmt.Sprintf(
			"The partition %s has %s of the rows, %.0f times the median partition's. A filter for it saves little. "+
				"Another partition key, or a second one, would spread its rows.", largest.name, percent(share(largest.rows, p.rows)), p.skew())})
	}
	if average := p.bytes / int64(len(p.folders)); len(p.folders) >= manyPartitions && average < tinyPartition {
		all = append(all, advice{text: fmt.Sprintf(
			"The %s partitions hold %s on average. Partition by a coarser key, and sort by the present one.",
			number(int64(len(p.folders))), size(average))})
	}
	return all
}

func (p *Profile) adviseOnValues() (all []advice) {
	const manyValues, heavyShare = 100, 0.1
	var empty []string
	for _, f := range p.columns {
		if f.count > 0 && f.nulls == f.count {
			empty = append(empty, f.name)
		}
		if f.distinct >= manyValues && len(f.frequent) > 0 && f.frequent[0].share >= heavyShare && !f.isPartitionKey {
			all = append(all, advice{text: fmt.Sprintf(
				"%s of the values of %s are %q. On a cluster, a join on it sends all those rows to one reducer. Treat that value apart.",
				percent(f.frequent[0].share), f.name, shortened(f.frequent[0].value))})
		}
	}
	if len(empty) > 0 {
		all = append(all, advice{text: "These hold only NULL: " + strings.Join(empty, ", ") + ". Check the job that writes them."})
	}
	return all
}
