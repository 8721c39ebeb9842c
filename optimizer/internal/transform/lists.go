package transform

import (
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/cbo"
	"github.com/minihive/minihive/optimizer/internal/ppd"
	"github.com/minihive/minihive/optimizer/internal/rules"
)

// SyntheticJoinPredicate comes later in these lists than in Hive's: a runtime filter needs the join's build side.

func withoutCBO() []transform {
	return append([]transform{
		pointLookups,
		transitiveFilters.when(conf.PPD, conf.Transitivity),
		constants.when(conf.PPD),
		withSettings("PredicatePushDown", ppd.PushDown).when(conf.PPD),
		constants,
		partitionPruner,
		partitionConditions,
		constants.when(conf.PPD),
		emptyBranches.when(conf.PPD),
		unseenSorts,
	}, finishing(syntheticPredicates)...)
}

func withCBO() []transform {
	return append([]transform{
		{name: "CostBasedOptimizer", apply: costBased, required: true},
		withSettings("SimplePredicatePushDown", ppd.PushDownSimple).when(conf.PPD),
		partitionPruner,
		partitionConditions,
	}, finishing(syntheticPredicates, redundantPredicates)...)
}

func finishing(runtimeFilters ...transform) []transform {
	list := []transform{
		columnPruner,
		withSettings("NonBlockingOpDeDupProc", mergeNeighbours),
		rewrite("IdentityProjectRemover", rules.RemoveIdentityProjections).when(conf.RemoveIdentityProjections),
		withSettings("LimitPushdownOptimizer", pushLimits),
		withStatistics("StatsOptimizer", cbo.AnswerFromStatistics).when(conf.AnswerFromStats),
		{name: "AnnotateWithStatistics", apply: annotate, required: true},
		rewrite("ReduceSinkDeDuplication", rules.RemoveDuplicateExchanges).when(conf.DeduplicateExchanges),
		{name: "SimpleFetchOptimizer", apply: simpleFetch, required: true},
		rewrite("SamplePruner", rules.PruneSamples),
		rewrite("FixedBucketPruningOptimizer", rules.PruneBuckets).when(conf.PPD, conf.BucketPruning),
		withSettings("NestedColumnPruner", pruneNestedColumns),
	}
	return append(list, runtimeFilters...)
}

var (
	pointLookups = withSettings("PointLookupOptimizer", func(g *ir.Graph, s conf.Settings) {
		rules.MakePointLookups(g, conf.PointLookupMin.Get(s))
	}).when(conf.PointLookup)
	constants = withSettings("ConstantPropagate", func(g *ir.Graph, s conf.Settings) {
		rules.PropagateConstants(g, conf.RemoveDuplicateFilters.Get(s) || conf.CBO.Get(s))
	}).when(conf.ConstantPropagation)

	transitiveFilters   = rewrite("PredicateTransitivePropagate", rules.PropagateTransitively)
	partitionPruner     = rewrite("PartitionPruner", rules.PrunePartitions).when(conf.PPD)
	partitionConditions = rewrite("PartitionConditionRemover", rules.RemovePartitionConditions).when(conf.PPD)
	columnPruner        = rewrite("ColumnPruner", rules.PruneColumns)
	emptyBranches       = rewrite("NullScanOptimizer", rules.RemoveEmptyBranches).when(conf.RemoveEmptyBranches)
	unseenSorts         = rewrite("RemoveUnseenSorts", rules.RemoveUnseenSorts).when(conf.RemoveSubquerySorts)
	syntheticPredicates = rewrite("SyntheticJoinPredicate", rules.AddRuntimeFilters).when(conf.PPD, conf.RuntimeFilters)
	redundantPredicates = rewrite("RedundantDynamicPruningConditionsRemoval", rules.RemoveRedundantRuntimeFilters).when(conf.PPD)
)

func mergeNeighbours(g *ir.Graph, settings conf.Settings) {
	rules.MergeNeighbours(g, conf.RemoveDuplicateFilters.Get(settings))
}

func pushLimits(g *ir.Graph, settings conf.Settings) {
	if conf.LimitPushdownMemory.Get(settings) > 0 {
		rules.PushLimits(g)
	}
}

func pruneNestedColumns(g *ir.Graph, settings conf.Settings) {
	if conf.Engine.Get(settings) == "spark" && conf.SparkURL.Get(settings) != "" { // which prunes them itself
		return
	}
	rules.ScanMembers(g)
	rules.PruneParts(g)
}

func annotate(r *run) error { return cbo.Estimate(r.ctx, r.stmt, &r.evidence) }

func simpleFetch(r *run) error {
	r.stmt.Fetch = conf.FetchConversion.Get(r.settings) != "none" && rules.OnlyFetches(r.stmt.Graph)
	return nil
}

// costBased brings the plan to a normal form, lets the CBO choose among its equivalents, and numbers the result anew.
func costBased(r *run) error {
	sink := withSettings("SinkFilters", ppd.Sink)
	projections := rewrite("RemoveProjections", rules.RemoveProjections)
	joins := rewrite("SimplifyJoins", rules.SimplifyJoins)
	distincts := rewrite("RemoveRedundantDistincts", rules.RemoveRedundantDistincts)
	normalize := func() error {
		return r.applyAll(
			columnPruner, projections, unseenSorts, pointLookups, constants, joins, sink,
			// What has sunk meets other filters and joins, which gives every rule something new to work on.
			constants, joins, transitiveFilters, sink,
			pointLookups, constants, emptyBranches, distincts, columnPruner, projections, partitionPruner)
	}
	shareWork := rewrite("SharedWorkOptimizer", rules.ShareWork).when(conf.ShareWork)
	normalForm := transform{name: "normalizing", apply: func(*run) error { return normalize() }}.always()
	search := transform{name: "CostBasedSearch", apply: func(*run) error { return cbo.Optimize(r.ctx, r.stmt, &r.evidence, normalize) }}
	return r.applyAll(
		projections,
		shareWork,
		normalForm,
		search,
		columnPruner,
		rewrite("MergeJoins", rules.MergeJoins).when(conf.MergeJoins),
		rewrite("NarrowJoinInputs", rules.NarrowJoinInputs),
		rewrite("Renumber", rules.Renumber).always(),
	)
}
