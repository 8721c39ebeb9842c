package command

import (
	"context"
	"fmt"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// maxListedPartitions is how many partitions a warning names.
const maxListedPartitions = 20

// repair brings the catalog's partitions in line with the folders, or warns of the differences.
func (r runner) repair(ctx context.Context, repair *ir.Repair) error {
	diff, err := r.Snapshot.DiffPartitions(ctx, repair.Table, repair.Partitions)
	if err != nil {
		return err
	}
	if !repair.Add {
		r.warnOf("Partitions not in metastore", diff.Unknown)
	}
	if !repair.Drop {
		r.warnOf("Partitions missing from filesystem", diff.Missing)
	}
	var edits []meta.Edit
	if repair.Drop && len(diff.Missing) > 0 {
		edits = append(edits, meta.Change{Kind: meta.DropPartitions, Table: repair.Table, Partitions: diff.Missing})
	}
	if repair.Add && len(diff.Unknown) > 0 {
		edits = append(edits, meta.Change{Kind: meta.PutPartitions, Table: repair.Table, Partitions: diff.Unknown})
	}
	return r.Changes.Stage(ctx, edits...)
}

func (r runner) warnOf(what string, partitions []*meta.Partition) {
	if len(partitions) == 0 {
		return
	}
	var names []string
	for _, partition := range partitions[:min(len(partitions), maxListedPartitions)] {
		names = append(names, partition.Name)
	}
	if more := len(partitions) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	r.Warn(diag.Warning{Pos: r.pos, Text: what + ": " + strings.Join(names, " ")})
}
