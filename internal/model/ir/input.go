package ir

import (
	"slices"

	"github.com/minihive/minihive/internal/model/meta"
)

// Input is a table or view that a statement reads.
type Input struct {
	Table *meta.Table
	// Parents are the views whose queries name it.
	Parents []*Input
	// Partitions names those that the statement's filters leave. The optimizer fills it only for EXPLAIN DEPENDENCY.
	Partitions []string
}

// AddInput records that the statement reads a table or view. Unless parent is nil, it does so through that view.
func (g *Graph) AddInput(table *meta.Table, parent *Input) {
	input := g.Input(table)
	if input == nil {
		input = &Input{Table: table}
		g.Inputs = append(g.Inputs, input)
		if g.inputByName == nil {
			g.inputByName = map[string]*Input{}
		}
		g.inputByName[table.FullName()] = input
	}
	if parent != nil && !slices.Contains(input.Parents, parent) {
		input.Parents = append(input.Parents, parent)
	}
}

// Input returns what AddInput has recorded of a table, or nil.
func (g *Graph) Input(table *meta.Table) *Input { return g.inputByName[table.FullName()] }
