package rules

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// PruneParts tells each scan which parts of its nested columns are used. The others may then hold anything.
//
//	SEL item.sku, size(props)
//	  UDTF explode(items) AS item   =>   of items only each sku is read, and of props only the lengths
//	    TS (items, props)
//
// A value that reaches a sink, a key, or any function not named here is used whole.
func PruneParts(g *ir.Graph) {
	if !scansNestedColumns(g) {
		return
	}
	used := usedParts{}
	for op := range g.TopDown() {
		switch desc := op.Desc.(type) {
		case *ir.TableScan:
			desc.Columns = slices.Clone(desc.Columns)
			for i, column := range desc.Columns {
				desc.Columns[i].Parts = used[column.ID]
			}
		case *ir.Select:
			used.addOutputs(desc.Outputs)
		case *ir.Union:
			for branch := range desc.Branches {
				used.addOutputs(desc.Outputs(branch))
			}
		case *ir.TableFunction:
			used.addGenerator(desc)
		default:
			used.addWhole(op.Exprs()...)
		}
	}
}

func scansNestedColumns(g *ir.Graph) bool {
	isNested := func(column meta.ScanColumn) bool { return g.Column(column.ID).Type.IsNested() }
	return slices.ContainsFunc(g.Ops(), func(op *ir.Op) bool {
		scan, ok := op.Desc.(*ir.TableScan)
		return ok && slices.ContainsFunc(scan.Columns, isNested)
	})
}

// usedParts holds the used parts of each column that is read at all.
type usedParts map[expr.ColID]*meta.Parts

// The children of an array and of a map.
const elements, mapKeys, mapValues = 0, 0, 1

func (u usedParts) addWhole(exprs ...*expr.Expr) {
	for _, e := range exprs {
		u.add(e, nil)
	}
}

func (u usedParts) addOutputs(outputs []ir.Output) {
	for _, output := range outputs {
		u.add(output.Expr, u[output.ID])
	}
}

// add notes what is needed to compute some parts of e.
func (u usedParts) add(e *expr.Expr, parts *meta.Parts) {
	switch e.Op {
	case expr.OpColumn:
		if known, isRead := u[e.Col]; isRead {
			parts = parts.Union(known)
		}
		u[e.Col] = parts
	case expr.OpField:
		u.add(e.Args[0], meta.PartsOfChild(e.Index, parts))
	case expr.OpIsNull, expr.OpIsNotNull:
		u.add(e.Args[0], meta.NoChildren())
	case expr.OpCall:
		u.addCall(e, parts)
	default:
		u.addWhole(e.Args...)
	}
}

func (u usedParts) addCall(call *expr.Expr, parts *meta.Parts) {
	switch call.Fn.ID {
	case fn.Size:
		u.add(call.Args[0], meta.NoChildren())
	case fn.Index:
		u.add(call.Args[0], lookedUp(call.Args[0].Type, parts))
		u.addWhole(call.Args[1])
	case fn.ArrayMember:
		members, _ := parts.Child(elements)
		member := int(call.Args[1].Value.Int())
		u.add(call.Args[0], meta.PartsOfChild(elements, meta.PartsOfChild(member, members)))
	case fn.MapKeys:
		u.add(call.Args[0], meta.PartsOfChild(mapKeys, nil))
	case fn.MapValues:
		values, _ := parts.Child(elements)
		u.add(call.Args[0], meta.PartsOfChild(mapValues, values))
	default:
		u.addWhole(call.Args...)
	}
}

// lookedUp is what collection[index] uses, to give some parts of an entry.
func lookedUp(collection types.Type, parts *meta.Parts) *meta.Parts {
	if collection.Kind == types.KindArray {
		return meta.PartsOfChild(elements, parts)
	}
	return meta.PartsOfChild(mapKeys, nil).Union(meta.PartsOfChild(mapValues, parts))
}

func (u usedParts) addGenerator(generator *ir.TableFunction) {
	switch generator.Fn.ID {
	case fn.Explode:
		u.add(generator.Args[0], u.ofChildren(generator.Columns))
	case fn.PosExplode:
		u.add(generator.Args[0], u.ofChildren(generator.Columns[1:]))
	case fn.Inline:
		u.add(generator.Args[0], meta.PartsOfChild(elements, u.ofChildren(generator.Columns)))
	default:
		u.addWhole(generator.Args...)
	}
}

// ofChildren is the used parts of a value whose children become these columns.
func (u usedParts) ofChildren(columns []expr.ColID) *meta.Parts {
	parts := meta.NoChildren()
	for child, id := range columns {
		if childParts, isRead := u[id]; isRead {
			parts = parts.Union(meta.PartsOfChild(child, childParts))
		}
	}
	return parts
}
