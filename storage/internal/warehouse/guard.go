package warehouse

import (
	"cmp"
	"context"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/lake"
)

// deletion is a path whose contents a statement deletes, and on whose behalf.
type deletion struct {
	path      string
	root      string // the table's folder
	table     *meta.Table
	partition string // empty for all of the table
	// loaded is set for a file that LOAD DATA moves away, which no guard concerns.
	loaded bool
}

func (t *txn) deletionOf(table *meta.Table, partition *meta.Partition) (d deletion, err error) {
	d.table = table
	if d.root, err = t.locations.Resolve(table.Location); partition == nil || err != nil {
		d.path = d.root
		return d, err
	}
	d.partition = partition.Name
	d.path, err = t.locations.Resolve(partition.Location)
	return d, err
}

// neighbour is a folder outside d.path but on its file system.
func (d deletion) neighbour() string {
	if d.path != d.root && lake.Within(d.path, d.root) {
		return d.root
	}
	return filepath.Dir(d.path)
}

func (s *staged) deletions() []deletion {
	all := slices.DeleteFunc(slices.Clone(s.dropped), func(d deletion) bool { return d.loaded || !lake.Exists(d.path) })
	for _, f := range s.folders {
		if f.overwrite {
			all = append(all, f.deletion)
		}
	}
	return all
}

// outermost keeps the deletions whose paths exist and lie within no other's.
func outermost(deletions []deletion) (kept []deletion) {
	paths := map[string]bool{}
	for _, d := range slices.SortedFunc(slices.Values(deletions), func(a, b deletion) int { return cmp.Compare(a.path, b.path) }) {
		if !slices.ContainsFunc(slices.Collect(upward(d.path)), func(path string) bool { return paths[path] }) && lake.Exists(d.path) {
			paths[d.path], kept = true, append(kept, d)
		}
	}
	return kept
}

// upward yields path and each folder above it.
func upward(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(path) && filepath.Dir(path) != path {
			path = filepath.Dir(path)
		}
	}
}

// guard refuses deletions that would take along what is not theirs. It compares paths with their links resolved.
func (t *txn) guard(ctx context.Context, deletions []deletion) error {
	if len(deletions) == 0 {
		return nil
	}
	doomed, going := map[string]deletion{}, map[meta.Claim]bool{}
	for _, d := range deletions {
		doomed[lake.Real(d.path)], going[meta.Claim{Table: lockName(d.table), Partition: d.partition}] = d, true
	}
	if err := t.guardPrecious(doomed); err != nil {
		return err
	}
	claimed, err := t.claimedFolders(ctx, deletions)
	if err != nil {
		return err
	}
	for path, claims := range claimed {
		for _, claim := range claims {
			if going[meta.Claim{Table: claim.Table}] || going[meta.Claim{Table: claim.Table, Partition: claim.Partition}] {
				continue
			}
			for above := range upward(path) {
				if d, found := doomed[above]; found && (claim.Table != lockName(d.table) || claim.Partition != "" || above != path) {
					return d.refuse("that would delete the files of " + claimant(claim))
				}
			}
		}
	}
	return guardParts(doomed, claimed, going)
}

// guardParts refuses deletions inside the folder of another table, where they would take some of its rows.
func guardParts(doomed map[string]deletion, claimed map[string][]meta.Claim, going map[meta.Claim]bool) error {
	for path, d := range doomed {
		below := path
		for above := range upward(filepath.Dir(path)) {
			for _, claim := range claimed[above] {
				// Tables may be kept below another's folder, but not in its partitions.
				isPart := d.table.Kind == meta.Path || strings.Contains(filepath.Base(below), "=")
				if isPart && claim.Table != lockName(d.table) && !going[meta.Claim{Table: claim.Table}] {
					return d.refuse("it lies in the folder of " + claimant(claim))
				}
			}
			if other, found := doomed[above]; found && other.table.Kind == meta.Path {
				return d.refuse("it lies in " + other.path + ", which this statement overwrites too")
			}
			below = above
		}
	}
	return nil
}

func (t *txn) guardPrecious(doomed map[string]deletion) error {
	working, _ := os.Getwd() // a process may have neither
	user, _ := os.UserHomeDir()
	for _, precious := range [][2]string{
		{string(t.warehouse.home.root), "the warehouse"}, {working, "the working directory"}, {user, "the home directory"},
	} {
		for above := range upward(lake.Real(precious[0])) {
			if d, found := doomed[above]; found {
				return d.refuse("that would delete " + precious[1])
			}
		}
	}
	for path, d := range doomed {
		if slices.Contains(strings.Split(filepath.ToSlash(path), "/"), ownFolder) || lake.Exists(filepath.Join(path, ownFolder)) {
			return d.refuse("that would destroy a warehouse")
		}
	}
	return nil
}

// claimedFolders maps real paths to those who keep files there.
func (t *txn) claimedFolders(ctx context.Context, deletions []deletion) (map[string][]meta.Claim, error) {
	claims, err := t.catalog.Claims(ctx)
	if err != nil {
		return nil, err
	}
	// A partition that is not in its usual folder may be in a sibling's, which the catalog does not list as a claim.
	listed := map[*meta.Table]bool{}
	for _, d := range deletions {
		if listed[d.table] || d.path == filepath.Join(d.root, d.partition) {
			continue
		}
		siblings, _, err := t.catalog.Partitions(ctx, d.table, meta.PartitionFilter{})
		if listed[d.table] = true; err != nil {
			return nil, err
		}
		for _, sibling := range siblings {
			claims = append(claims, meta.Claim{Table: lockName(d.table), Partition: sibling.Name, Location: sibling.Location})
		}
	}
	claimed := map[string][]meta.Claim{}
	for _, claim := range claims {
		if path, err := t.locations.Resolve(claim.Location); err == nil { // or else it is not on this machine
			path = lake.Real(path)
			claimed[path] = append(claimed[path], claim)
		}
	}
	return claimed, nil
}

func claimant(claim meta.Claim) string {
	if claim.Partition == "" {
		return "the table " + claim.Table
	}
	return "the partition " + claim.Partition + " of " + claim.Table
}

func (d deletion) refuse(reason string) error {
	fault := diag.Errorf("refusing to clear %s: %s", d.path, reason)
	if d.table.OwnsFiles() {
		return fault.Hint("give %s a folder of its own, or drop it without its files after SET TBLPROPERTIES ('EXTERNAL'='TRUE')",
			d.table.FullName())
	}
	return fault.Hint("write to a folder that holds nothing else")
}
