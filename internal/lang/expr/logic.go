package expr

import "slices"

// Factor splits pred into conjuncts, taking out of each OR what is common to all its branches:
//
//	(a AND b) OR (a AND c)   =>   a, (b OR c)
func Factor(pred *Expr) []*Expr {
	var conjuncts []*Expr
	for _, conjunct := range pred.Conjuncts() {
		if conjunct.Op == OpOr && !conjunct.Volatile() {
			conjuncts = append(conjuncts, factorOr(conjunct)...)
		} else {
			conjuncts = append(conjuncts, conjunct)
		}
	}
	return conjuncts
}

func factorOr(or *Expr) []*Expr {
	common := or.Args[0].Conjuncts()
	for _, branch := range or.Args[1:] {
		present := NewSet(branch.Conjuncts()...)
		common = slices.DeleteFunc(common, func(e *Expr) bool { return !present.Has(e) })
		if len(common) == 0 {
			return []*Expr{or}
		}
	}
	taken := NewSet(common...)
	rest := make([]*Expr, len(or.Args))
	for i, branch := range or.Args {
		rest[i] = And(slices.DeleteFunc(branch.Conjuncts(), taken.Has)...)
		if rest[i].IsTrue() {
			return common
		}
	}
	return append(common, Or(rest...))
}

// Implied returns a predicate over cols alone that is TRUE wherever pred is. At worst that is TRUE itself.
//
//	(a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4)   =>   a.x = 1 OR a.x = 3
func Implied(pred *Expr, cols ColSet) *Expr {
	if pred.Op != OpAnd && pred.Op != OpOr {
		if pred.Over(cols) && !pred.Volatile() {
			return pred
		}
		return True
	}
	terms := make([]*Expr, len(pred.Args))
	for i, term := range pred.Args {
		terms[i] = Implied(term, cols)
		if pred.Op == OpOr && terms[i].IsTrue() {
			return True
		}
	}
	return pred.WithArgs(Distinct(terms))
}

// Over reports whether e reads no column outside cols.
func (e *Expr) Over(cols ColSet) bool {
	return !e.Any(func(node *Expr) bool { return node.Op == OpColumn && !cols.Has(node.Col) })
}

// AsBound takes apart a comparison of something with a literal other than NULL, whichever is written first.
func (e *Expr) AsBound() (operand *Expr, op Op, literal *Expr, ok bool) {
	if !e.Op.IsComparison() {
		return nil, 0, nil, false
	}
	left, right := e.Args[0], e.Args[1]
	if left.Op == OpLiteral {
		return right, e.Op.Mirror(), left, left.Value.Valid
	}
	return left, e.Op, right, right.Op == OpLiteral && right.Value.Valid
}

// Swells reports whether substituting definitions into exprs would repeat too much. Without such a check, a chain of
// subqueries that each use a column twice would double an expression at every step.
func Swells(definitions map[ColID]*Expr, exprs ...*Expr) bool {
	const mostRepeatedNodes = 256
	var used ColSet
	repeated := 0
	countNode := func(*Expr) bool {
		repeated++
		return repeated > mostRepeatedNodes
	}
	return slices.ContainsFunc(exprs, func(e *Expr) bool {
		return e.Any(func(node *Expr) bool {
			if node.Op != OpColumn || definitions[node.Col] == nil || len(definitions[node.Col].Args) == 0 {
				return false
			}
			again := used.Has(node.Col)
			used.Add(node.Col)
			return again && definitions[node.Col].Any(countNode)
		})
	})
}
