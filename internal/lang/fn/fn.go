// Package fn says what a function is. It holds the declarations that binding, folding, pushdown and SHOW FUNCTIONS read,
// the adapters that functions are written with, and the casts. Hive's own functions are in package builtin.
package fn

import (
	"context"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Function is one declaration. Exactly one of Scalar, Aggregate, Window and Table is set: it checks the arguments of
// a call, and picks the types and the code for them.
type Function struct {
	Name    string
	Aliases []string
	// Doc starts with the call, as in "factorial(n) is 1 * 2 * ... * n, or NULL unless 0 <= n <= 20."
	Doc    string
	ID     ID
	Traits Traits

	Scalar    func(call Call) (*Scalar, error)
	Aggregate func(call Call) (*Aggregate, error)
	Window    func(call Call) (*Window, error)
	Table     func(call Call) (*Table, error)
}

// Signature gives the type to which the caller must cast each argument, and the result's type.
type Signature struct {
	Params []types.Type
	Result types.Type
}

// Kernel computes a scalar function for one worker.
type Kernel interface {
	// Eval computes a batch. out has been Reset to the number of rows and, unless the function SeesNulls, is already
	// NULL wherever an argument is. A kernel may reset out again, to use another form; the evaluator then adds those
	// NULLs back. out may borrow from args. Work that can be long must end soon after ctx does.
	Eval(ctx context.Context, args []*vec.Vector, out *vec.Vector) error
	// Close is called after the last batch.
	Close() error
}

// KernelFunc is a Kernel that has nothing to close.
type KernelFunc func(ctx context.Context, args []*vec.Vector, out *vec.Vector) error

// Eval calls f.
func (f KernelFunc) Eval(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
	return f(ctx, args, out)
}

// Close does nothing.
func (KernelFunc) Close() error { return nil }

// Scalar is a scalar function bound to its arguments' types.
type Scalar struct {
	Signature
	// NewKernel is called for each worker, so a kernel may keep scratch space.
	NewKernel func() Kernel
	// NewLookup may be set if the result is an array or a map. Its kernels compute one element, without the others. They get
	// the index or key as one more argument, and the element is NULL if any argument is.
	NewLookup func() Kernel
	// Shared may be set if calls that differ only in their last arguments have most of their work in common.
	Shared *SharedWork
	// Part is for work in common whose result would be too large to keep for a batch. Such calls are computed together.
	Part *Part
}

// SharedWork is a call in two steps, so that the first is done once for all the calls that have it in common.
type SharedWork struct {
	// First takes so many of the call's first arguments.
	First *Function
	Args  int
	// NewKernel makes the second step, which gets the result of the first after all of the call's arguments.
	NewKernel func() Kernel
}

// Part describes a call that takes its first argument apart, returns one part, and cannot fail. Its other arguments are constant.
type Part struct {
	Name string // which tells it from the function's other parts
	// BindAll binds a call with only the first argument, which gives a STRUCT of the named parts.
	BindAll func(names []string) *Scalar
}

// Aggregate is an aggregate function bound to its arguments' types.
type Aggregate struct {
	Signature
	// State is the type in which partial results travel between workers and to disk.
	State          types.Type
	NewAccumulator func() Accumulator
	// Collects is a hint for the operator, which works differently with states that keep their rows.
	Collects Collection
}

// Collection is a way in which the state of an aggregate keeps the values of its rows.
type Collection uint8

// The collections. The zero value is none.
const (
	List Collection = iota + 1
	Set
)

// Accumulator holds one aggregate's state for each of many groups, numbered from 0. It sees NULL arguments.
type Accumulator interface {
	// Grow adds empty groups until there are n.
	Grow(n int)
	// Add puts row i of args into groups[i].
	Add(groups []int32, args []*vec.Vector) error
	// Save writes the state of groups[i] to row i of out, which has been Reset to that many rows.
	Save(groups []int32, out *vec.Vector)
	// Merge puts row i of what another accumulator saved into groups[i].
	Merge(groups []int32, state *vec.Vector) error
	// Finish is Save for the results. Neither changes the state, so a running window can go on adding.
	Finish(groups []int32, out *vec.Vector) error
	// Size is how many bytes the state holds on to. It is called for every batch.
	Size() int
}

// Table is a table function bound to its arguments' types.
type Table struct {
	Params    []types.Type
	Columns   []types.Field // with Hive's default names
	NewKernel func() TableKernel
	// Finishes is set if a kernel is to be called with no rows after its last batch. What it makes then goes with the last row.
	Finishes bool
}

// TableKernel appends to out, which starts empty, the rows generated from each of the rows of args in turn. For each
// it also appends the number of that row of args to sources, which it returns. out may borrow from args.
type TableKernel func(ctx context.Context, args []*vec.Vector, rows int, out []*vec.Vector, sources []int32) ([]int32, error)

// Window is a function that exists only OVER a window, bound to its arguments' types. Exactly one of Rank and Pick is set.
type Window struct {
	Signature
	// Rank computes row i of out from the row's place alone.
	Rank func(at Place, out *vec.Vector, i int)
	// Pick returns the row whose first argument is the result. If there is none it returns -1, and the result is
	// the argument numbered Fallback of the row itself, or NULL if Fallback is 0.
	Pick     func(at Place) int64
	Fallback int
	// Framed is set if Pick reads the frame. With IgnoreNulls the frame is first trimmed to where the argument is not NULL.
	Framed, IgnoreNulls bool
	// Offset is how many rows after this one lead picks, or before it, if negative. With IgnoreNulls only values count.
	Offset int64
}

// Place is where a row stands in its window partition. Rows count from 0, and a range excludes its end.
type Place struct {
	Row, Rows            int64
	PeerStart, PeerEnd   int64 // the rows that ORDER BY does not tell from this one
	PeerGroup            int64
	FrameStart, FrameEnd int64
}
