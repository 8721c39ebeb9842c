package transform

import (
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/optimizer/internal/ppd"
	"github.com/minihive/minihive/optimizer/internal/rules"
)

// withFiltersSunk returns a copy of the plan in which every filter has sunk, and has pruned partitions. What a statement
// may do and what it depends on are judged on this copy, so that the optimizer's switches change neither.
func (r *run) withFiltersSunk() (*ir.Graph, error) {
	g := r.stmt.Graph.Clone()
	rules.PruneColumns(g)
	rules.RemoveProjections(g)
	ppd.Sink(g, conf.Settings{})
	rules.PropagateTransitively(g)
	ppd.Sink(g, conf.Settings{})
	rules.PrunePartitions(g)
	return g, r.ctx.Err()
}

// partitionsOf names the partitions that a scan reads.
func (r *run) partitionsOf(scan *ir.TableScan) ([]string, error) {
	if len(scan.Table.PartitionKeys) == 0 || scan.Table.Kind == meta.Path {
		return nil, nil
	}
	partitions, _, err := r.stmt.Env.Snapshot.Catalog().Partitions(r.ctx, scan.Table, scan.Partitions)
	names := make([]string, len(partitions))
	for i, partition := range partitions {
		names[i] = partition.Name
	}
	return names, err
}

// listPartitions tells each of the statement's inputs which of its partitions are read.
func (r *run) listPartitions() error {
	g, err := r.withFiltersSunk()
	if err != nil {
		return err
	}
	for _, op := range g.Ops() {
		scan, ok := op.Desc.(*ir.TableScan)
		if !ok {
			continue
		}
		names, err := r.partitionsOf(scan)
		if err != nil {
			return err
		}
		input := g.Input(scan.Table)
		input.Partitions = append(input.Partitions, names...)
	}
	for _, input := range g.Inputs {
		slices.Sort(input.Partitions)
		input.Partitions = slices.Compact(input.Partitions)
	}
	return nil
}

// checkStrictly refuses the joins and scans that the settings forbid.
func (r *run) checkStrictly() error {
	crossRemedy := r.settings.StrictCheck(conf.StrictCartesian)
	filterRemedy := r.settings.StrictCheck(conf.StrictPartitionFilter)
	if crossRemedy == "" && filterRemedy == "" && conf.MaxPartitionsRead.Get(r.settings) < 0 {
		return nil
	}
	g, err := r.withFiltersSunk()
	if err != nil {
		return err
	}
	for _, op := range g.Ops() {
		if crossRemedy != "" && isCrossProduct(op) {
			return diag.Errorf("strict mode refuses a join that has no equality between its sides").
				Hint("a subquery counts as a join; add an equality, or SET %s", crossRemedy)
		}
		scan, ok := op.Desc.(*ir.TableScan)
		if !ok || len(scan.Table.PartitionKeys) == 0 || scan.Table.Kind == meta.Path {
			continue
		}
		if filterRemedy != "" && len(scan.Partitions.Conjuncts) == 0 {
			return diag.Errorf("strict mode refuses to read all partitions of %s", scan.Table.FullName()).
				Hint("filter on %s.%s, or SET %s", scan.Alias, scan.Table.PartitionKeys[0].Name, filterRemedy)
		}
		if err := r.checkPartitionCount(scan); err != nil {
			return err
		}
	}
	return nil
}

func isCrossProduct(op *ir.Op) bool {
	join, ok := op.Desc.(*ir.Join)
	if !ok {
		return false
	}
	keys, _ := op.JoinKeys()
	return len(keys) == 0 && len(join.In) == 0
}

func (r *run) checkPartitionCount(scan *ir.TableScan) error {
	most := conf.MaxPartitionsRead.Get(r.settings)
	if most < 0 {
		return nil
	}
	names, err := r.partitionsOf(scan)
	if err != nil || len(names) <= most {
		return err
	}
	return diag.Errorf("the statement reads %d partitions of %s, but %s is %d",
		len(names), scan.Table.FullName(), conf.MaxPartitionsRead.Key, most).Hint("filter on its keys, or raise that limit")
}
