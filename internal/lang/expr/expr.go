// Package expr holds typed expression trees. They are immutable, and may share subtrees.
package expr

import (
	"context"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
)

// ColID names a column. It is unique in a statement and never renumbered; 0 is no column.
type ColID int32

// Op is the kind of a node.
type Op uint8

// The kinds of node. Operands that are compared have Alike types, and the results of a Case or Coalesce its own type.
const (
	OpColumn  Op = iota
	OpLiteral    // Value
	OpCall       // Fn(Args), arithmetic included
	OpCast       // Args[0] as Type; NULL if it does not convert
	OpField      // member Index of the struct Args[0]
	OpAnd        // two or more Args, none of them an And
	OpOr         // two or more Args, none of them an Or
	OpNot
	OpIsNull
	OpIsNotNull
	OpEq
	OpNe
	OpLt
	OpLe
	OpGt
	OpGe
	OpNullSafeEq
	OpIn       // Args[0] IN (Args[1:])
	OpCase     // Args are condition, result, condition, result, …, and the ELSE result
	OpCoalesce // the first of Args that is not NULL
)

// Expr is a node.
type Expr struct {
	Op    Op
	Type  types.Type
	Args  []*Expr
	Col   ColID
	Index int
	Value types.Value
	Fn    *fn.Function
	Bound *fn.Scalar

	statement *fn.Context // that a call was bound in
}

// The BOOLEAN literals.
var (
	True  = Literal(types.Boolean, types.BoolValue(true))
	False = Literal(types.Boolean, types.BoolValue(false))
)

// Column refers to a column.
func Column(id ColID, t types.Type) *Expr { return &Expr{Op: OpColumn, Type: t, Col: id} }

// Literal is a constant.
func Literal(t types.Type, value types.Value) *Expr {
	return &Expr{Op: OpLiteral, Type: t, Value: value}
}

// Null is the NULL of a type.
func Null(t types.Type) *Expr { return Literal(t, types.Null) }

// Cast converts e, unless it has that type already.
func Cast(e *Expr, to types.Type) *Expr {
	switch {
	case e.Type == to:
		return e
	case e.IsNull():
		return Null(to)
	default:
		return &Expr{Op: OpCast, Type: to, Args: []*Expr{e}}
	}
}

// Call binds a scalar function to args, and casts them as it asks. Only a literal counts as a constant argument.
func Call(function *fn.Function, statement *fn.Context, args ...*Expr) (*Expr, error) {
	bound, err := function.Scalar(Describe(function, statement, args))
	if err != nil {
		return nil, err
	}
	args = CastAll(args, bound.Params)
	return &Expr{Op: OpCall, Type: bound.Result, Args: args, Fn: function, Bound: bound, statement: statement}, nil
}

// SharedWork returns the first step of a call whose function has that in common with others.
func (e *Expr) SharedWork() (*Expr, error) {
	return Call(e.Bound.Shared.First, e.statement, e.Args[:e.Bound.Shared.Args]...)
}

// Statement returns what a call knows of the statement that it was bound in.
func (e *Expr) Statement() *fn.Context { return e.statement }

// Planning returns the context under which to compute e before the statement runs. It ends if the statement is
// interrupted. Only a call can take long, so an expression without one needs no such context.
func (e *Expr) Planning() context.Context {
	var planning context.Context
	found := e.Any(func(node *Expr) bool {
		if node.statement != nil {
			planning = node.statement.Planning
		}
		return planning != nil
	})
	if !found {
		return context.Background()
	}
	return planning
}

// Describe tells a function of any kind about the arguments of a call.
func Describe(function *fn.Function, statement *fn.Context, args []*Expr) fn.Call {
	call := fn.Call{Name: function.Name, Args: make([]fn.Arg, len(args)), Context: statement}
	for i, arg := range args {
		call.Args[i].Type = arg.Type
		if arg.Op == OpLiteral {
			call.Args[i].Constant = &arg.Value
		}
	}
	return call
}

// CastAll casts each of args to the type in the same place.
func CastAll(args []*Expr, to []types.Type) []*Expr {
	cast := make([]*Expr, len(args))
	for i, arg := range args {
		cast[i] = Cast(arg, to[i])
	}
	return cast
}

// Field takes a member of a struct.
func Field(e *Expr, index int) *Expr {
	return &Expr{Op: OpField, Type: e.Type.Fields()[index].Type, Args: []*Expr{e}, Index: index}
}

// Compare applies one of OpEq to OpNullSafeEq.
func Compare(op Op, left, right *Expr) *Expr { return predicate(op, left, right) }

// Not negates e.
func Not(e *Expr) *Expr { return predicate(OpNot, e) }

// IsNull tests for NULL.
func IsNull(e *Expr) *Expr { return predicate(OpIsNull, e) }

// IsNotNull tests for a value.
func IsNotNull(e *Expr) *Expr { return predicate(OpIsNotNull, e) }

// In tests whether e equals one of items.
func In(e *Expr, items ...*Expr) *Expr { return predicate(OpIn, append([]*Expr{e}, items...)...) }

// Case takes conditions and results in turn, and then the ELSE result.
func Case(args ...*Expr) *Expr { return &Expr{Op: OpCase, Type: args[len(args)-1].Type, Args: args} }

// Coalesce is the first of args that is not NULL.
func Coalesce(args ...*Expr) *Expr { return &Expr{Op: OpCoalesce, Type: args[0].Type, Args: args} }

// And joins terms; with none it is TRUE.
func And(terms ...*Expr) *Expr { return connect(OpAnd, True, terms) }

// Or joins terms; with none it is FALSE.
func Or(terms ...*Expr) *Expr { return connect(OpOr, False, terms) }

func connect(op Op, neutral *Expr, terms []*Expr) *Expr {
	flat := make([]*Expr, 0, len(terms))
	for _, term := range terms {
		if term.Op == op {
			flat = append(flat, term.Args...)
		} else if !Equal(term, neutral) {
			flat = append(flat, term)
		}
	}
	switch len(flat) {
	case 0:
		return neutral
	case 1:
		return flat[0]
	default:
		return predicate(op, flat...)
	}
}

func predicate(op Op, args ...*Expr) *Expr { return &Expr{Op: op, Type: types.Boolean, Args: args} }

// IsNull reports whether e is a literal NULL.
func (e *Expr) IsNull() bool { return e.Op == OpLiteral && !e.Value.Valid }

// IsTrue reports whether e, a BOOLEAN, is the literal TRUE.
func (e *Expr) IsTrue() bool { return e.Op == OpLiteral && e.Value.Bool() }

// IsComparison reports whether op is one of = <> < <= > >=.
func (op Op) IsComparison() bool { return op >= OpEq && op <= OpGe }

// Mirror is the comparison that holds with the operands exchanged.
func (op Op) Mirror() Op {
	switch op {
	case OpLt:
		return OpGt
	case OpLe:
		return OpGe
	case OpGt:
		return OpLt
	case OpGe:
		return OpLe
	default:
		return op
	}
}

// Negate is the comparison that is true exactly when op is false.
func (op Op) Negate() Op {
	return [...]Op{OpEq: OpNe, OpNe: OpEq, OpLt: OpGe, OpLe: OpGt, OpGt: OpLe, OpGe: OpLt}[op]
}

// SortKey is one key of an ordering.
type SortKey struct {
	Expr       *Expr
	Descending bool
	NullsFirst bool
}
