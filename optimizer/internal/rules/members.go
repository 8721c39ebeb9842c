package rules

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// ScanMembers makes each member of a struct that is used by itself a column of its scan, if the format stores it apart.
// The reader then filters and skips by it as by any column, and joins and sorts do not carry the rest of the struct.
//
//	FIL device.screen.w > 1900         FIL `device.screen.w` > 1900
//	  TS (device)                 =>     TS (`device.screen.w`)
//
// It runs after the estimates, whose statistics are of whole columns.
func ScanMembers(g *ir.Graph) {
	stored := storedStructs(g)
	if len(stored) == 0 {
		return
	}
	s := &memberSplitter{g: g, stored: stored, wanted: map[*ir.Op]expr.ColSet{}, members: map[expr.ColID][]structMember{}}
	for op := range g.TopDown() {
		s.addWanted(op)
		s.replaceFields(op)
	}
	prune(g)
}

// storedStructs finds, for each operator, its columns that are a scan's struct or a struct within one, unchanged.
// An outer join may have made them NULL, which makes their members NULL too.
func storedStructs(g *ir.Graph) map[*ir.Op]expr.ColSet {
	stored := map[*ir.Op]expr.ColSet{}
	for op := range g.BottomUp() {
		var structs expr.ColSet
		below := unionOver(op.Inputs, stored)
		switch desc := op.Desc.(type) {
		case *ir.TableScan:
			for _, column := range desc.Columns {
				if g.Column(column.ID).Type.Kind == types.KindStruct && desc.Table.Traits().Members {
					structs.Add(column.ID)
				}
			}
		case *ir.Select:
			for _, output := range desc.Outputs {
				root, _ := fieldPath(output.Expr)
				if output.Expr.Type.Kind == types.KindStruct && root.Op == expr.OpColumn && below.Has(root.Col) {
					structs.Add(output.ID)
				}
			}
		default:
			if passesColumns(op) {
				structs = below
			}
		}
		if !structs.Empty() {
			stored[op] = structs
		}
	}
	return stored
}

func unionOver(ops []*ir.Op, sets map[*ir.Op]expr.ColSet) (union expr.ColSet) {
	for _, op := range ops {
		union = union.Union(sets[op])
	}
	return union
}

// fieldPath takes a.b.c apart into a, and the places of b and c.
func fieldPath(e *expr.Expr) (root *expr.Expr, path []int) {
	for ; e.Op == expr.OpField; e = e.Args[0] {
		path = append(path, e.Index)
	}
	slices.Reverse(path)
	return e, path
}

// structMember is a column that holds a member of another.
type structMember struct {
	id   expr.ColID
	path []int
}

type memberSplitter struct {
	g       *ir.Graph
	stored  map[*ir.Op]expr.ColSet
	wanted  map[*ir.Op]expr.ColSet        // the members that an operator's consumers may read of it
	members map[expr.ColID][]structMember // by the column of their struct
}

// addWanted has a scan or a SEL yield the wanted members of its structs.
func (s *memberSplitter) addWanted(op *ir.Op) {
	switch desc := op.Desc.(type) {
	case *ir.TableScan:
		desc.Columns = slices.Clip(desc.Columns)
		for _, column := range desc.Columns {
			for _, member := range s.wantedOf(op, column.ID) {
				added := meta.ScanColumn{ID: member.id, Index: column.Index, Selection: meta.Selection{Path: member.path}}
				desc.Columns = append(desc.Columns, added)
			}
		}
	case *ir.Select:
		desc.Outputs = slices.Clip(desc.Outputs)
		for _, output := range desc.Outputs {
			for _, member := range s.wantedOf(op, output.ID) {
				value := output.Expr
				for _, step := range member.path {
					value = expr.Field(value, step)
				}
				desc.Outputs = append(desc.Outputs, ir.Output{ID: member.id, Expr: value})
			}
		}
	}
}

func (s *memberSplitter) wantedOf(op *ir.Op, column expr.ColID) []structMember {
	return without(s.members[column], func(member structMember) bool { return !s.wanted[op].Has(member.id) })
}

// replaceFields has op read members as columns, and asks its inputs for them.
func (s *memberSplitter) replaceFields(op *ir.Op) {
	stored := unionOver(op.Inputs, s.stored)
	if stored.Empty() {
		return
	}
	op.RewriteExprs(func(e *expr.Expr) *expr.Expr { return s.replace(e, stored) })
	wanted := expr.Columns(op.Exprs()...)
	if passesColumns(op) {
		wanted = wanted.Union(s.wanted[op])
	}
	for _, input := range op.Inputs {
		s.wanted[input] = s.wanted[input].Union(wanted)
	}
}

// replace goes from the top, so that it takes the longest paths.
func (s *memberSplitter) replace(e *expr.Expr, stored expr.ColSet) *expr.Expr {
	root, path := fieldPath(e)
	if len(path) > 0 && root.Op == expr.OpColumn && stored.Has(root.Col) {
		return expr.Column(s.memberOf(root.Col, path), e.Type)
	}
	args := make([]*expr.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = s.replace(arg, stored)
	}
	if slices.Equal(args, e.Args) {
		return e
	}
	return e.WithArgs(args)
}

func (s *memberSplitter) memberOf(column expr.ColID, path []int) expr.ColID {
	for _, member := range s.members[column] {
		if slices.Equal(member.path, path) {
			return member.id
		}
	}
	described := s.g.Column(column)
	selection := meta.Selection{Path: path}
	for _, name := range selection.Names(described.Type) {
		described.Name += "." + name
	}
	described.Type = selection.Type(described.Type)
	id := s.g.NewColumn(described)
	s.members[column] = append(s.members[column], structMember{id, path})
	return id
}
