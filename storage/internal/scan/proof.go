package scan

import (
	"slices"
	"sort"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// outcomes is the results that a condition may have in some rows. Too many only cost time; too few lose rows.
// Without mayBeTrue the rows are skipped, and with nothing else the condition is not evaluated for them.
type outcomes uint8

const (
	mayBeTrue outcomes = 1 << iota
	mayBeFalse
	mayBeNull
	anyOutcome = mayBeTrue | mayBeFalse | mayBeNull
)

func (o outcomes) when(possible bool) outcomes {
	if possible {
		return o
	}
	return 0
}

func (o outcomes) not() outcomes {
	return o&mayBeNull | mayBeFalse.when(o&mayBeTrue != 0) | mayBeTrue.when(o&mayBeFalse != 0)
}

func (o outcomes) and(other outcomes) outcomes {
	const notFalse = mayBeTrue | mayBeNull
	both := o & other
	either := o | other
	neitherNeedBeFalse := o&notFalse != 0 && other&notFalse != 0
	return both&mayBeTrue | either&mayBeFalse | (either & mayBeNull).when(neitherNeedBeFalse)
}

// proof finds the outcomes of a condition. It is safe for concurrent use.
type proof func(known *facts) outcomes

// maxProbes is the most values for which a Bloom filter is asked.
const maxProbes = 256

func (l *layout) proof(e *expr.Expr) proof {
	switch {
	case e.Op == expr.OpAnd:
		return l.proveAnd(e.Args)
	case e.Op == expr.OpOr:
		return l.proveOr(e.Args)
	case e.Op == expr.OpNot:
		return negated(l.proof(e.Args[0]))
	case e.Op == expr.OpIsNull:
		return l.proveNull(e.Args[0])
	case e.Op == expr.OpIsNotNull:
		return negated(l.proveNull(e.Args[0]))
	case e.Op.IsComparison():
		return l.proveComparison(e.Op, e.Args[0], e.Args[1])
	case e.Op == expr.OpNullSafeEq:
		return l.proveNullSafe(e.Args[0], e.Args[1])
	case e.Op == expr.OpIn:
		return l.proveIn(e.Args[0], e.Args[1:])
	case e.Op == expr.OpCall && e.Fn.ID == fn.Like && len(e.Args) == 2 && e.Args[1].Op == expr.OpLiteral:
		return l.proveLike(e.Args[0], e.Args[1].Value.Str)
	default:
		return l.proveComparison(expr.OpEq, e, expr.True)
	}
}

func negated(prove proof) proof { return func(known *facts) outcomes { return prove(known).not() } }

func (l *layout) proveAnd(terms []*expr.Expr) proof {
	proofs := make([]proof, len(terms))
	for i, term := range terms {
		proofs[i] = l.proof(term)
	}
	return allOf(proofs)
}

// proveOr goes by De Morgan's law.
func (l *layout) proveOr(terms []*expr.Expr) proof {
	proofs := make([]proof, len(terms))
	for i, term := range terms {
		proofs[i] = negated(l.proof(term))
	}
	return negated(allOf(proofs))
}

func allOf(proofs []proof) proof {
	return func(known *facts) outcomes {
		result := mayBeTrue
		for _, prove := range proofs {
			result = result.and(prove(known))
			if result == mayBeFalse {
				break
			}
		}
		return result
	}
}

func (l *layout) proveNull(e *expr.Expr) proof {
	zoner := l.zoner(e)
	return func(known *facts) outcomes {
		zone := zoner(known)
		return mayBeTrue.when(!zone.NoNulls) | mayBeFalse.when(!zone.OnlyNulls)
	}
}

func (l *layout) proveComparison(op expr.Op, left, right *expr.Expr) proof {
	switch {
	case left.Op == expr.OpLiteral && right.Op != expr.OpLiteral:
		return l.proveComparison(op.Mirror(), right, left)
	case op == expr.OpNe || op == expr.OpGe || op == expr.OpLe:
		return negated(l.proveComparison(op.Negate(), left, right))
	case op == expr.OpEq && right.Op == expr.OpLiteral:
		return l.proveIn(left, []*expr.Expr{right})
	case op == expr.OpGt:
		op = expr.OpLt
		left, right = right, left
	}
	leftZoner := l.zoner(left)
	rightZoner := l.zoner(right)
	return func(known *facts) outcomes {
		a, b := leftZoner(known), rightZoner(known)
		if a.OnlyNulls || b.OnlyNulls {
			return mayBeNull
		}
		less := a.Gap(&b) < 0
		equal := a.Overlaps(&b)
		greater := b.Gap(&a) < 0
		result := mayBeNull.when(!a.NoNulls || !b.NoNulls)
		if op == expr.OpEq {
			return result | mayBeTrue.when(equal) | mayBeFalse.when(less || greater)
		}
		return result | mayBeTrue.when(less) | mayBeFalse.when(equal || greater)
	}
}

func (l *layout) proveNullSafe(left, right *expr.Expr) proof {
	equal := l.proveComparison(expr.OpEq, left, right)
	bothNull := l.proof(expr.And(expr.IsNull(left), expr.IsNull(right)))
	return func(known *facts) outcomes {
		result := equal(known)
		return (result|bothNull(known))&mayBeTrue | mayBeFalse.when(result != mayBeTrue)
	}
}

func (l *layout) proveIn(e *expr.Expr, items []*expr.Expr) proof {
	var values []types.Value
	miss := mayBeFalse // the outcome for a value that is not listed
	for _, item := range items {
		switch {
		case item.Op != expr.OpLiteral || item.Type.IsNested():
			return func(*facts) outcomes { return anyOutcome }
		case item.IsNull():
			miss = mayBeNull
		default:
			values = append(values, item.Value)
		}
	}
	slices.SortFunc(values, types.Compare)
	zoner := l.zoner(e)
	slot := l.slotOf(e)
	return func(known *facts) outcomes {
		zone := zoner(known)
		if zone.OnlyNulls {
			return mayBeNull
		}
		candidates := within(&zone, values)
		certain := len(candidates) > 0 && zone.Gap(&zone) == 0
		return mayBeTrue.when(certain || known.mayHoldAny(slot, candidates)) | miss.when(!certain) | mayBeNull.when(!zone.NoNulls)
	}
}

// within returns those of the sorted values that lie in the bounds of z.
func within(z *format.Zone, values []types.Value) []types.Value {
	from, _ := slices.BinarySearchFunc(values, z.Min, types.Compare)
	values = values[from:]
	return values[:sort.Search(len(values), func(i int) bool { return z.Max.Valid && types.Compare(values[i], z.Max) > 0 })]
}

// slotOf returns the slot whose values e has, or -1.
func (l *layout) slotOf(e *expr.Expr) int {
	switch {
	case e.Op == expr.OpColumn:
		return l.slots[e.Col]
	case changesNothing(e):
		return l.slotOf(e.Args[0])
	default:
		return -1
	}
}

func (f *facts) mayHoldAny(slot int, values []types.Value) bool {
	if f.mayHold == nil || slot < 0 || len(values) > maxProbes {
		return len(values) > 0
	}
	return slices.ContainsFunc(values, func(value types.Value) bool { return f.mayHold(slot, value) })
}

func (l *layout) proveLike(e *expr.Expr, pattern string) proof {
	if special := strings.IndexAny(pattern, `%_\`); special >= 0 {
		pattern = pattern[:special]
	}
	zoner := l.zoner(e)
	matches := format.Zone{Min: types.StringValue(pattern), Max: format.PastPrefix(pattern)}
	return func(known *facts) outcomes {
		zone := zoner(known)
		return mayBeNull | mayBeFalse | mayBeTrue.when(!zone.OnlyNulls && zone.Overlaps(&matches))
	}
}

func proveKeys(slot int, keys meta.KeySet) proof {
	few := slices.SortedFunc(slices.Values(keys.Few()), types.Compare)
	return func(known *facts) outcomes {
		switch zone := &known.zones[slot]; {
		case zone.OnlyNulls:
			return mayBeFalse
		case few != nil:
			return mayBeFalse | mayBeTrue.when(known.mayHoldAny(slot, within(zone, few)))
		default:
			return mayBeFalse | mayBeTrue.when(!zone.Min.Valid || !zone.Max.Valid || keys.Overlaps(zone.Min, zone.Max))
		}
	}
}
