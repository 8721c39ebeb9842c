// Package seal lets the public packages pass internal values to one another without
// exporting them. A public type is declared as
//
//	type Plan seal.Box[*ir.Statement]
//
// and only code that may import this package can open it.
package seal

// Box hides one value.
type Box[T any] struct{ value T }

// Wrap hides value in the public type P.
func Wrap[P ~struct{ value T }, T any](value T) *P { return &P{value} }

// Open returns the value hidden in p.
func Open[P ~struct{ value T }, T any](p *P) T { return Box[T](*p).value }
